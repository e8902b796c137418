import type { UsualListing } from '../changes/listing.js';
import type { RedisClient } from './connect.js';
import type { Write } from './lease.js';
import { setKey, type RecordSet } from './records.js';

/** What is usual for each of a site's listings, by the address of its first page. */
export async function readListings(redis: RedisClient, set: RecordSet): Promise<Map<string, UsualListing>> {
  const stored = await redis.hgetall(setKey(set, 'listings'));
  return new Map(Object.entries(stored).map(([url, json]) => [url, JSON.parse(json) as UsualListing]));
}

export function saveListing(set: RecordSet, url: string, listing: UsualListing | undefined): Write {
  const key = setKey(set, 'listings');
  return listing ? ['HSET', key, url, JSON.stringify(listing)] : ['HDEL', key, url];
}

export const forgetListings = (set: RecordSet): Write => ['UNLINK', setKey(set, 'listings')];
