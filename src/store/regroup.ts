import type { StoredRecord } from '../changes/change.js';
import type { RecordData } from '../engine/values/fields.js';
import type { RedisClient } from './connect.js';
import type { Lease, Write } from './lease.js';
import { parseGroup, scanGroups, setKey, type RecordSet } from './records.js';

const MAX_RECORDS_A_GROUP = 500;

/**
 * Files a site's records under a new key. Each keeps the `key` that consumers know it by, so nothing is published.
 * Returns the writes that put the new filing in place of the old.
 */
export async function regroup(
  redis: RedisClient,
  set: RecordSet,
  lease: Lease,
  keyOf: (data: RecordData) => string | undefined,
): Promise<Write[]> {
  const [recordsKey, nextKey] = [setKey(set, 'records'), setKey(set, 'records:next')];
  await lease.write([['UNLINK', nextKey]]);
  let any = false;
  for await (const batch of scanGroups(redis, set)) {
    const records = [...batch.values()].flatMap(parseGroup);
    // A record that the new key cannot place stays apart, and goes once a complete run has added it anew.
    const wanted = records.map((record) => keyOf(record.data) ?? record.key);
    const filed = await redis.hmget(nextKey, ...wanted);
    const groups = new Map(wanted.map((group, at) => [group, parseGroup(filed[at])]));
    records.forEach((record, at) => {
      const group = groups.get(wanted[at])!;
      if (group.length < MAX_RECORDS_A_GROUP) group.push(record);
      else groups.set(record.key, [record]);
    });
    await lease.write([...groups].map(([group, members]): Write => ['HSET', nextKey, group, JSON.stringify(members)]));
    any = true;
  }
  // RENAME would free the old hash while Redis waits. UNLINK does so in the background.
  return any
    ? [
        ['UNLINK', recordsKey],
        ['RENAME', nextKey, recordsKey],
      ]
    : [];
}

/** Files renamed records under their new names. Each takes its key along, which no new record may then be given. */
export function refile(set: RecordSet, moves: { from: string; to: string; record: StoredRecord }[]): Write[] {
  return moves.flatMap(({ from, to, record }): Write[] => [
    ['HDEL', setKey(set, 'records'), from],
    ['HSET', setKey(set, 'records'), to, JSON.stringify([record])],
    ['HSET', setKey(set, 'moved'), record.key, 1],
  ]);
}

export async function movedAmong(redis: RedisClient, set: RecordSet, keys: string[]): Promise<Set<string>> {
  const found = keys.length > 0 ? await redis.hmget(setKey(set, 'moved'), ...keys) : [];
  return new Set(keys.filter((_, at) => found[at] !== null));
}
