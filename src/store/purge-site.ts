import { primaries, type RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';

/** The keys that match a pattern, in batches, from each server in turn. */
export async function* scanKeys(redis: RedisClient, match: string): AsyncGenerator<string[]> {
  for (const server of primaries(redis)) {
    for await (const keys of server.scanStream({ match, count: 1000 }) as AsyncIterable<string[]>) {
      if (keys.length > 0) yield keys;
    }
  }
}

/** The keys of a site and of its detail wrapper. Names hold no character that a pattern gives a meaning to. */
export const scanSiteKeys = (redis: RedisClient, site: SiteId): AsyncGenerator<string[]> =>
  scanKeys(redis, siteKey({ ...site, name: `${site.name}[.:]` }, '').slice(0, -1) + '*');

/** Deletes all that is stored under a site's name and its detail wrapper's. Its stream entries stay. */
export async function purgeSiteKeys(redis: RedisClient, site: SiteId): Promise<void> {
  for await (const keys of scanSiteKeys(redis, site)) await redis.unlink(keys);
}
