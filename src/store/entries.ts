import type { Change } from '../changes/change.js';
import type { RedisClient } from './connect.js';
import { recordsStream } from './keys.js';
import { fieldsOf, pairsOf } from './encoding.js';
import { BATCH_SIZE } from './staging.js';

/** The fields of a record entry, as consumers see them. */
export function entryOfChange(change: Change): string[] {
  const { op, cause, site, key, run, at, url, wrapper, data, before, stale } = change;
  const entry = ['op', op, 'cause', cause, 'site', site, 'key', key, 'run', run, 'at', at, 'url', url];
  entry.push('wrapper', String(wrapper));
  if (data) entry.push('data', JSON.stringify(data));
  if (before) entry.push('before', JSON.stringify(before));
  if (stale) entry.push('stale', JSON.stringify(stale));
  return entry;
}

function changeOfEntry(entry: string[]): Change {
  const change: Record<string, unknown> = {};
  for (const [name, value] of pairsOf(entry)) {
    change[name] = ['data', 'before', 'stale', 'wrapper'].includes(name) ? JSON.parse(value) : value;
  }
  return change as unknown as Change;
}

/** An entry's id is two numbers with a dash between. */
export function isEntryAfter(one: string, other: string): boolean {
  const [[time, sequence], [otherTime, otherSequence]] = [one, other].map((id) => id.split('-').map(Number));
  return time === otherTime ? sequence > otherSequence : time > otherTime;
}

export type ChangeEntry = Change & { id: string };

const changesOf = (entries: [id: string, fields: string[]][]): ChangeEntry[] =>
  entries.map(([id, fields]) => ({ id, ...changeOfEntry(fields) }));

/** A topic's entries from `first` to `last`, both included. Those of other sites may lie between a run's own. */
export async function* readChanges(
  redis: RedisClient,
  topic: string,
  first = '-',
  last = '+',
): AsyncGenerator<ChangeEntry> {
  for (let from = first; ;) {
    const entries = await redis.xrange(recordsStream(topic), from, last, 'COUNT', BATCH_SIZE);
    yield* changesOf(entries);
    if (entries.length < BATCH_SIZE) return;
    from = `(${entries.at(-1)![0]}`;
  }
}

/** The same entries, the newest first. */
export async function* readChangesBackwards(
  redis: RedisClient,
  topic: string,
  first: string,
  last: string,
): AsyncGenerator<ChangeEntry> {
  for (let from = last; ;) {
    const entries = await redis.xrevrange(recordsStream(topic), from, first, 'COUNT', BATCH_SIZE);
    yield* changesOf(entries);
    if (entries.length < BATCH_SIZE) return;
    from = `(${entries.at(-1)![0]}`;
  }
}

/** If a topic's stream has lost its oldest entries: the time of the oldest that it still has. */
export async function trimmedBefore(redis: RedisClient, topic: string, maxLength: number): Promise<number | undefined> {
  const stream = recordsStream(topic);
  if (!(await redis.exists(stream))) return undefined;
  const info = fieldsOf((await redis.xinfo('STREAM', stream)) as unknown[]);
  const length = Number(info.length);
  // Redis 6 does not count what was added, and a restore begins the count anew. A full stream has been trimmed.
  if (!(Number(info['entries-added']) > length) && length < maxLength) return undefined;
  const [oldest] = (info['first-entry'] as [id: string] | null) ?? [String(info['last-generated-id'])];
  return parseInt(oldest);
}

/** The last `backlog` entries, and then each new one until `stop`. It blocks the connection while it waits. */
export async function* tailChanges(
  redis: RedisClient,
  topic: string,
  backlog: number,
  stop: AbortSignal,
): AsyncGenerator<ChangeEntry> {
  const stream = recordsStream(topic);
  const newest = await redis.xrevrange(stream, '+', '-', 'COUNT', Math.max(backlog, 1));
  yield* changesOf(newest.slice(0, backlog).reverse());
  for (let after = newest[0]?.[0] ?? '0'; !stop.aborted;) {
    const entries = (await redis.xread('COUNT', BATCH_SIZE, 'BLOCK', 500, 'STREAMS', stream, after))?.[0][1] ?? [];
    yield* changesOf(entries);
    after = entries.at(-1)?.[0] ?? after;
  }
}
