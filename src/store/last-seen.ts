import type { StoredRecord } from '../changes/change.js';
import type { Run } from '../lifecycle/run.js';
import type { RedisClient } from './connect.js';
import type { Lease, Write } from './lease.js';
import { parseGroup, scanGroups, setKey, type RecordSet } from './records.js';
import { readRuns } from './runs.js';
import { withoutStaged } from './staging.js';

/**
 * Most runs show every record, so one time serves for all, under this field. Only a record that the last published
 * run kept without showing it has a time of its own, under its key.
 */
const ALL_OTHERS = '*';

const seenKey = (set: RecordSet): string => setKey(set, 'seen');

function showedAll({ outcome, complete, warnings }: Run): boolean {
  const keptUnseen = warnings.some(({ code }) => code === 'mass-loss' || code === 'unread-records');
  return ['published', 'released', 'shadow'].includes(outcome) && complete && !keptUnseen;
}

/** Data of format 1 has no times. Its runs tell when all records were last seen together. */
async function timeOfAllOthers(redis: RedisClient, set: RecordSet): Promise<string> {
  return (await redis.hget(seenKey(set), ALL_OTHERS)) ?? (await readRuns(redis, set)).find(showedAll)?.at ?? '';
}

/** When a published run last showed each of these records. */
export async function readLastSeen(redis: RedisClient, set: RecordSet, records: StoredRecord[]): Promise<string[]> {
  if (records.length === 0) return [];
  const usual = await timeOfAllOthers(redis, set);
  const own = await redis.hmget(seenKey(set), ...records.map(({ key }) => key));
  return records.map(({ at: changedAt }, index) => {
    const seenAt = own[index] ?? usual;
    return seenAt > changedAt ? seenAt : changedAt;
  });
}

/** The records that a run has kept, though it did not show them. */
export interface Unseen {
  count: number;
  /** The keys of those among them whose group is staged. */
  namesakes: Set<string>;
}

/** Notes that the staged records were seen `at`. A crash half way leaves times that are too old, never too new. */
export async function noteSeen(
  redis: RedisClient,
  set: RecordSet,
  lease: Lease,
  at: string,
  { count, namesakes }: Unseen,
): Promise<void> {
  const key = seenKey(set);
  const advance: Write = ['HSET', key, ALL_OTHERS, at];
  if (count === 0) return lease.write([['UNLINK', key], advance]);
  const before = await timeOfAllOthers(redis, set);
  for await (const groups of scanGroups(redis, set)) {
    const missed = new Set(await withoutStaged(redis, set, [...groups.keys()]));
    const writes = [...groups].flatMap(([group, json]) =>
      parseGroup(json).map((record): Write => {
        const isUnseen = missed.has(group) || namesakes.has(record.key);
        return isUnseen ? ['HSETNX', key, record.key, before] : ['HDEL', key, record.key];
      }),
    );
    await lease.write(writes);
  }
  await lease.write([advance]);
}
