import type { PageMemory, RememberedPage } from '../crawl/page-memory.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';

/** Deletes the fields of a hash that are not in `kept`, a few at a time. */
export async function keepOnly(redis: RedisClient, key: string, kept: Set<string>): Promise<void> {
  for await (const entries of redis.hscanStream(key, { count: 50 }) as AsyncIterable<string[]>) {
    const others = entries.filter((field, at) => at % 2 === 0 && !kept.has(field));
    if (others.length > 0) await redis.hdel(key, ...others);
  }
}

/** Needs no fence: an entry is used only for the very bytes and wrapper that it was made from. */
export function pageMemory(redis: RedisClient, site: SiteId): PageMemory {
  const key = siteKey(site, 'list-pages');
  return {
    async get(url) {
      const json = await redis.hget(key, url);
      return json ? (JSON.parse(json) as RememberedPage) : undefined;
    },
    set: async (url, page) => void (await redis.hset(key, url, JSON.stringify(page))),
    async trim(urls, slack) {
      if ((await redis.hlen(key)) > urls.size + slack) await keepOnly(redis, key, urls);
    },
  };
}
