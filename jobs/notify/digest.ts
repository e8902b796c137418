import { addToDigest, describeDigest, type Digest } from '../../src/alerts/watch.js';
import type { Rates } from '../../src/answers/offer.js';
import { redactedJson } from '../../src/config/redact.js';
import type { Topic } from '../../src/config/topic-schema.js';
import { newestEntry, readWatch, type WatchState } from '../../src/store/alert-channels.js';
import { entriesAfter } from '../../src/store/alerts.js';
import type { RedisClient } from '../../src/store/connect.js';
import { recordsStream, runsStream } from '../../src/store/keys.js';
import { isEntryAfter, readChanges } from '../../src/store/entries.js';
import { watcher, type Watcher } from '../answers/watcher.js';

/**
 * Reads a topic's streams as any consumer would, and makes a digest of each finished run that a watch rule fits.
 * Its place in them is stored with the digests, so a crash neither loses nor repeats one.
 */
export async function digestRuns(
  redis: RedisClient,
  name: string,
  topic: Topic,
  redact: (text: string) => string,
  rates: Rates = {},
): Promise<void> {
  const { state, replace } = await readWatch(redis, name);
  if (!state) {
    const lastRun = await newestEntry(redis, runsStream(name));
    await replace({ lastRun, lastRecord: await newestEntry(redis, recordsStream(name)), open: [] }, []);
    return;
  }
  const runs = await entriesAfter(redis, runsStream(name), state.lastRun);
  if (runs.length === 0) return;

  const matchesOf = watcher(redis, name, topic, rates);
  const finished: Digest[] = [];
  for (const { id, site, lastEntry } of runs) {
    state.lastRun = id;
    if (!lastEntry) continue;
    if (isEntryAfter(lastEntry, state.lastRecord)) await readUpTo(redis, name, matchesOf, state, lastEntry);
    const own = state.open.filter((digest) => digest.site === site && !isEntryAfter(digest.firstEntry, lastEntry));
    state.open = state.open.filter((digest) => !own.includes(digest));
    finished.push(...own);
  }
  const entries = finished.map(describeDigest).map(({ site, summary, details }) => {
    const entry = { site, kind: 'watch', state: 'firing', at: new Date().toISOString(), summary };
    return Object.entries({ ...entry, details: redactedJson(details, redact) }).flat();
  });
  await replace(state, entries);
}

async function readUpTo(
  redis: RedisClient,
  name: string,
  matchesOf: Watcher,
  state: WatchState,
  lastEntry: string,
): Promise<void> {
  for await (const change of readChanges(redis, name, `(${state.lastRecord}`, lastEntry)) {
    const matches = await matchesOf(change);
    if (matches.length === 0) continue;
    const { site, run, id: firstEntry } = change;
    let digest = state.open.find((open) => open.site === site && open.run === run);
    if (!digest) state.open.push((digest = { site, run, firstEntry, total: 0, changes: [] }));
    addToDigest(digest, matches);
  }
  state.lastRecord = lastEntry;
}
