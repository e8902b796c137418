import type { StoredRecord } from '../changes/change.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import { pairsOf } from './pairs.js';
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
