import { observable } from '../observable.js';
import { apiUrl } from './client.js';
import { useEffect } from 'preact/hooks';
import type { SiteList } from '../../src/server/schemas/sites.js';

const RECONNECT_MS = 2000;
/** Events are best effort, and a queue moves without any. */
const REFRESH_MS = 15_000;

type Listener = (sites?: string[]) => void;
const listeners = new Set<Listener>();

export const connected = observable(true);

/** Tells every view that these sites changed or, without sites, that anything may have. */
export function announceChange(sites?: string[]): void {
  for (const listener of listeners) listener(sites);
}

export function onChange(listener: Listener): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Follows the daemon's events until the returned function is called. A hidden tab gives its connection up. */
export function followEvents(): () => void {
  let source: EventSource | undefined;
  let reconnecting: number | undefined;

  function disconnect(): void {
    source?.close();
    clearTimeout(reconnecting);
  }

  function connect(): void {
    disconnect();
    if (document.hidden) return;
    source = new EventSource(apiUrl(['events']));
    source.addEventListener('open', () => {
      connected.set(true);
      announceChange();
    });
    source.addEventListener('change', (event) => {
      const { sites } = JSON.parse(event.data);
      announceChange(sites.length > 0 ? sites : undefined);
    });
    // The browser itself would give up for good after an error status.
    source.addEventListener('error', () => {
      connected.set(false);
      disconnect();
      reconnecting = window.setTimeout(connect, RECONNECT_MS);
    });
  }

  connect();
  document.addEventListener('visibilitychange', connect);
  const refreshing = setInterval(() => document.hidden || announceChange(), REFRESH_MS);
  return () => {
    disconnect();
    clearInterval(refreshing);
    document.removeEventListener('visibilitychange', connect);
  };
}

/** The sidebar's counts. Listing a thousand sites is the daemon's dearest answer, so the overview shares its own. */
export const siteTotals = observable<SiteList['totals'] | undefined>(undefined);

export function useSharedTotals(list?: SiteList): void {
  useEffect(() => list && siteTotals.set(list.totals), [list]);
}
