import { primaries, type RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';

/** Deletes all that is stored under a site's name and its detail wrapper's. Its stream entries stay. */
export async function purgeSiteKeys(redis: RedisClient, site: SiteId): Promise<void> {
  // Names hold no character that a pattern gives a meaning to.
  const match = siteKey({ ...site, name: `${site.name}[.:]` }, '').slice(0, -1) + '*';
  for (const server of primaries(redis)) {
    for await (const keys of server.scanStream({ match, count: 1000 }) as AsyncIterable<string[]>) {
      if (keys.length > 0) await redis.unlink(keys);
    }
  }
}
