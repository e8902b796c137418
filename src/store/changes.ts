import type { Change } from '../changes/change.js';
import type { GroupChange } from '../changes/diff-group.js';
import type { RedisClient } from './connect.js';
import { publishedName, recordsStream, siteKey } from './keys.js';
import type { Lease, Write } from './lease.js';
import { pairsOf } from './encoding.js';
import { setKey, setName, type RecordSet } from './records.js';
import { BATCH_SIZE } from './staging.js';
import { entryOfChange } from './entries.js';

const MAX_REMOVED_RECORDS = 10_000;

/** What a change does not share with the one before it. */
type Step = Omit<Change, 'site' | 'key' | 'before'>;

const parseSteps = (json: string | null): Step[] => (json ? (JSON.parse(json) as Step[]) : []);

/** The writes that add changes to their records' histories, each of which keeps its last `max`. */
async function extendHistories(redis: RedisClient, set: RecordSet, changes: Change[], max: number): Promise<Write[]> {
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

const GROWTH = { added: 1, removed: -1, changed: 0, snapshot: 0 };

/** Writes a batch of records, their histories and their stream entries in one atomic step. */
export async function writeChanges(
  redis: RedisClient,
  set: RecordSet,
  lease: Lease,
  batch: GroupChange[],
  maxHistory: number,
): Promise<void> {
  if (batch.length === 0) return;
  const recordsKey = setKey(set, 'records');
  const writes = batch.map(({ group, records }): Write => {
    return records.length > 0 ? ['HSET', recordsKey, group, JSON.stringify(records)] : ['HDEL', recordsKey, group];
  });
  const changes = batch.flatMap((group) => group.changes).map((change) => ({ ...change, site: publishedName(set) }));
  const growth = changes.reduce((sum, { op }) => sum + GROWTH[op], 0);
  const freed = changes.filter(({ op }) => op === 'removed').map(({ key }) => key);
  const stream = recordsStream(set.topic);
  const entries = set.shadow ? [] : changes.map((change): Write => ['XADD', stream, '*', ...entryOfChange(change)]);
  // Redis does not undo a script that fails half way. A stream key that someone has given another type is the one
  // failure to be expected, so the entries go first: it then stops the batch before any record has changed.
  await lease.write([
    ...entries,
    ...writes,
    ...(freed.length > 0 ? [['HDEL', setKey(set, 'moved'), ...freed] satisfies Write] : []),
    ...(changes.length > 0 ? await extendHistories(redis, set, changes, maxHistory) : []),
    ['HINCRBY', siteKey(set, 'status'), setName(set, 'records'), growth],
    // Tells what is derived from the records that they have moved on.
    ['HINCRBY', siteKey(set, 'status'), setName(set, 'revision'), 1],
  ]);
}
