import { setTimeout as sleep } from 'node:timers/promises';
import type { Alert } from '../../src/alerts/alert.js';
import type { Change } from '../../src/changes/change.js';
import { alertStore } from '../../src/store/alerts.js';
import type { RedisClient } from '../../src/store/connect.js';
import { readChanges } from '../../src/store/entries.js';
import { changeText, evidenceLines, timeText } from '../daemon-text.js';
import { print } from '../terminal.js';

export interface Seen {
  changes: Change[];
  alerts: Alert[];
}

/** Prints what enters the streams until `isDone` holds of what has entered since the call. */
export type Watch = (isDone: (seen: Seen) => boolean | Promise<boolean>) => Promise<void>;

const POLL_MS = 100;
const SHOWN_CHANGES = 4;
const SHOWN_REMARKS = 4;

function alertLines({ at, site, kind, state, summary, details }: Alert): string[] {
  if (state === 'resolved') return [`${timeText(at)}  ${site}  no longer ${kind}`];
  const evidence = evidenceLines(details.evidence ?? []).slice(0, SHOWN_REMARKS);
  return [`${timeText(at)}  ${site}  ${kind.padEnd(7)}  ${summary}`, ...evidence];
}

/** Reads the two streams as any consumer would. */
export function watchStreams(redis: RedisClient, topic: string, stop: AbortSignal): Watch {
  const alerts = alertStore(redis);
  const shownAlerts = new Set<string>();
  let from = '-';

  return async (isDone) => {
    const seen: Seen = { changes: [], alerts: [] };
    do {
      await sleep(POLL_MS, undefined, { signal: stop });
      for (const alert of (await alerts.history({ limit: 20 })).items.reverse()) {
        if (shownAlerts.has(alert.id)) continue;
        shownAlerts.add(alert.id);
        seen.alerts.push(alert);
        for (const line of alertLines(alert)) print(`  ${line}`);
      }
      for await (const change of readChanges(redis, topic, from)) {
        from = `(${change.id}`;
        if (seen.changes.push(change) <= SHOWN_CHANGES) print(`  ${changeText(change)}`);
      }
    } while (!(await isDone(seen)));
    if (seen.changes.length > SHOWN_CHANGES) print(`  … and ${seen.changes.length - SHOWN_CHANGES} more`);
  };
}
