import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Manners } from './client.js';
import type { Resource } from './exchange.js';
import { FetchError } from './fetch-error.js';
import type { Network } from './network.js';
import type { Robots } from './robots.js';

/** A host that wants a longer pause is left for a later run, so that it keeps no worker from other sites. */
const MAX_RETRY_AFTER_MS = 120_000;
/** A later run would meet the same Crawl-delay, so it is sat out for much longer. */
const MAX_CRAWL_DELAY_MS = 3_600_000;
const MAX_HOLD_MS = 24 * 3_600_000;

/** `Retry-After` is a number of seconds or a date. */
export function retryAfterMs(header: string, now: number): number {
  const waitMs = /^\s*\d+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Math.min(Math.max(waitMs || 0, 0), MAX_HOLD_MS);
}

export interface SiteManners extends Manners {
  /** For what a page asks for by itself, which is part of the visit that took the turn. */
  withinPage: Manners;
  /** For the sign-in page, which the user named and robots.txt nearly always bans. */
  pacing: Manners;
}

/** Obeys robots.txt, Crawl-delay and Retry-After, and leaves `delayMs` between requests to a host. */
export function goodManners({ pace, robots }: Network, client: Client, delayMs: number): SiteManners {
  async function takeTurn({ host, href }: URL, gapMs: number): Promise<void> {
    for (;;) {
      const { waitMs, isHeld } = await pace.claim(host, Math.min(gapMs, MAX_HOLD_MS));
      if (waitMs === 0) return;
      if (waitMs - 1 > Math.max(isHeld ? MAX_RETRY_AFTER_MS : MAX_CRAWL_DELAY_MS, delayMs)) {
        const cause = isHeld ? '' : ', by a Crawl-delay of over an hour';
        const message = `${host} asks not to be visited for another ${Math.ceil(waitMs / 1000)} s${cause}.`;
        throw new FetchError('retry-later', message, href);
      }
      await sleep(waitMs, undefined, { signal: client.signal });
    }
  }

  async function after({ url, status, headers }: Resource): Promise<void> {
    const waitMs = status >= 400 ? retryAfterMs(headers['retry-after'] ?? '', Date.now()) : 0;
    if (waitMs > 0) await pace.hold(new URL(url).host, waitMs);
  }

  const pacing: Manners = { before: (url) => takeTurn(url, delayMs), after };

  async function permit(url: URL): Promise<Robots> {
    const rules = await robots(url.origin, client, pacing);
    if (rules.allows(url)) return rules;
    throw new FetchError('robots-disallowed', `The site's robots.txt disallows ${url}.`, url.href);
  }

  return {
    before: async (url) => takeTurn(url, Math.max(delayMs, (await permit(url)).crawlDelayMs)),
    after,
    pacing,
    withinPage: { before: async (url) => void (await permit(url)), after },
  };
}
