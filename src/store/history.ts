import type { Change } from '../changes/change.js';
import type { RedisClient } from './connect.js';
import type { Lease, Write } from './lease.js';
import { pairsOf } from './pairs.js';
import { setKey, type RecordSet } from './records.js';
import { BATCH_SIZE } from './staging.js';

const MAX_REMOVED_RECORDS = 10_000;

/** What a change does not share with the one before it. */
type Step = Omit<Change, 'site' | 'key' | 'before'>;

const parseSteps = (json: string | null): Step[] => (json ? (JSON.parse(json) as Step[]) : []);

/** The writes that add changes to their records' histories, each of which keeps its last `max`. */
export async function extendHistories(
  redis: RedisClient,
  set: RecordSet,
  changes: Change[],
  max: number,
): Promise<Write[]> {
  const [historyKey, removedKey] = [setKey(set, 'history'), setKey(set, 'removed')];
  const keys = [...new Set(changes.map(({ key }) => key))];
  const stored = await redis.hmget(historyKey, ...keys);
  const histories = new Map(keys.map((key, at) => [key, parseSteps(stored[at])]));
  const writes: Write[] = [];
  for (const { site: _site, key, before: _before, ...step } of changes) {
    const steps = histories.get(key)!;
    if (step.op === 'removed') writes.push(['ZADD', removedKey, Date.parse(step.at), key]);
    else if (steps.at(-1)?.op === 'removed') writes.push(['ZREM', removedKey, key]);
    steps.push(step);
  }
  for (const [key, steps] of histories) {
    writes.push(['HSET', historyKey, key, JSON.stringify(steps.slice(-max))]);
  }
  return writes;
}

/** Forgets the records that were removed longest ago. */
export async function pruneHistories(redis: RedisClient, set: RecordSet, lease: Lease): Promise<void> {
  const removedKey = setKey(set, 'removed');
  for (let excess = (await redis.zcard(removedKey)) - MAX_REMOVED_RECORDS; excess > 0; excess -= BATCH_SIZE) {
    const keys = await redis.zrange(removedKey, '0', String(Math.min(excess, BATCH_SIZE) - 1));
    await lease.write([
      ['HDEL', setKey(set, 'history'), ...keys],
      ['ZREM', removedKey, ...keys],
    ]);
  }
}

const changesOf = (set: RecordSet, key: string, steps: Step[]): Change[] =>
  steps.map((step, at) => ({ ...step, site: set.name, key, before: steps[at - 1]?.data }));

/** Oldest first. Empty for a record that is not known. */
export async function readHistory(redis: RedisClient, set: RecordSet, key: string): Promise<Change[]> {
  return changesOf(set, key, parseSteps(await redis.hget(setKey(set, 'history'), key)));
}

/** What `pick` keeps of each record's history, removed records included, in the order of their keys. */
export async function searchHistories(
  redis: RedisClient,
  set: RecordSet,
  pick: (history: Change[]) => Change[],
): Promise<Change[]> {
  const picked = new Map<string, Change[]>();
  const batches = redis.hscanStream(setKey(set, 'history'), { count: BATCH_SIZE }) as AsyncIterable<string[]>;
  for await (const flat of batches) {
    for (const [key, json] of pairsOf(flat)) {
      const changes = pick(changesOf(set, key, parseSteps(json)));
      if (changes.length > 0) picked.set(key, changes);
    }
  }
  return [...picked.keys()].sort().flatMap((key) => picked.get(key)!);
}
