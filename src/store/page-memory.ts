import type { PageMemory, RememberedPage } from '../crawl/page-memory.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import { pack, unpack } from './packed.js';
import { pairsOf } from './pairs.js';

/** Deletes some fields of a hash, a few at a time. */
export async function dropFields(
  redis: RedisClient,
  key: string,
  isUnwanted: (field: string, value: string) => boolean,
): Promise<void> {
  for await (const entries of redis.hscanStream(key, { count: 50 }) as AsyncIterable<string[]>) {
    const unwanted = pairsOf(entries).flatMap(([field, value]) => (isUnwanted(field, value) ? field : []));
    if (unwanted.length > 0) await redis.hdel(key, ...unwanted);
  }
}

/** Needs no fence: an entry is used only for the very bytes and wrapper that it was made from. */
export function pageMemory(redis: RedisClient, site: SiteId): PageMemory {
  const key = siteKey(site, 'list-pages');
  return {
    async get(url) {
      const packed = await redis.hgetBuffer(key, url);
      return packed ? unpack<RememberedPage>(packed) : undefined;
    },
    set: async (url, page) => void (await redis.hset(key, url, await pack(page))),
    async trim(urls, slack) {
      if ((await redis.hlen(key)) > urls.size + slack) await dropFields(redis, key, (url) => !urls.has(url));
    },
  };
}
