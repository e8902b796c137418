import type { StoredRecord } from '../changes/change.js';
import type { RecordData } from '../engine/values/fields.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Lease, Write } from './lease.js';
import { pairsOf } from './encoding.js';
import { BATCH_SIZE } from './staging.js';

/** A site in shadow has records of its own, so that going live starts from what consumers really were sent. */
export interface RecordSet extends SiteId {
  shadow: boolean;
}

export const setName = (set: RecordSet, name: string): string => (set.shadow ? `shadow:${name}` : name);
export const setKey = (set: RecordSet, name: string): string => siteKey(set, setName(set, name));

export const parseGroup = (json: string | null): StoredRecord[] => (json ? (JSON.parse(json) as StoredRecord[]) : []);

/** The records under each key, in the order asked. */
export async function readGroups(redis: RedisClient, set: RecordSet, groups: string[]): Promise<StoredRecord[][]> {
  return groups.length === 0 ? [] : (await redis.hmget(setKey(set, 'records'), ...groups)).map(parseGroup);
}

/** One step of a walk over a site's records, as stored JSON by group. The walk begins and ends with the cursor `0`. */
export async function scanStep(
  redis: RedisClient,
  set: RecordSet,
  cursor: string,
): Promise<{ next: string; groups: Map<string, string> }> {
  const [next, flat] = await redis.hscan(setKey(set, 'records'), cursor, 'COUNT', BATCH_SIZE);
  return { next, groups: new Map(pairsOf(flat)) };
}

/** Every group once, in batches, as stored JSON. */
export async function* scanGroups(redis: RedisClient, set: RecordSet): AsyncGenerator<Map<string, string>> {
  // HSCAN repeats entries when the hash is resized under it.
  const seen = new Set<string>();
  let cursor = '0';
  do {
    const { next, groups } = await scanStep(redis, set, cursor);
    for (const group of groups.keys()) {
      if (seen.has(group)) groups.delete(group);
      seen.add(group);
    }
    if (groups.size > 0) yield groups;
    cursor = next;
  } while (cursor !== '0');
}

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
