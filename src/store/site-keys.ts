import { Cluster } from 'ioredis';
import { randomUUID } from 'node:crypto';
import { primaries, type RedisClient } from './connect.js';
import { pairsOf } from './encoding.js';
import { DASHBOARD_PREFIX, SITES_KEY, TOPICS_KEY, siteKey, type SiteId } from './keys.js';

/** The keys that match a pattern, in batches, from each server in turn. */
export async function* scanKeys(redis: RedisClient, match: string): AsyncGenerator<string[]> {
  for (const server of primaries(redis)) {
    for await (const keys of server.scanStream({ match, count: 1000 }) as AsyncIterable<string[]>) {
      if (keys.length > 0) yield keys;
    }
  }
}

/** The keys of a site and of its detail wrapper. Names hold no character that a pattern gives a meaning to. */
const scanSiteKeys = (redis: RedisClient, site: SiteId): AsyncGenerator<string[]> =>
  scanKeys(redis, siteKey({ ...site, name: `${site.name}[.:]` }, '').slice(0, -1) + '*');

/** Deletes all that is stored under a site's name and its detail wrapper's. Its stream entries stay. */
export async function purgeSiteKeys(redis: RedisClient, site: SiteId): Promise<void> {
  for await (const keys of scanSiteKeys(redis, site)) await redis.unlink(keys);
}

export interface SiteCopy {
  /** Every key that it names gets a prefix, so no write reaches the real site or its streams. A SCAN's pattern gets none. */
  redis: RedisClient;
  drop(): Promise<void>;
}

const COPIES = `${DASHBOARD_PREFIX}copy:`;
const WORK_UNDER_WAY = /:(lease|staged(:.*)?)$/;
/** An older copy is one that a crash left behind. */
const LIFETIME_MS = 24 * 60 * 60_000;

// One step, so that the records and the state agree even while the site is being harvested.
const COPY = `
for at = 1, #KEYS, 2 do
  redis.call('COPY', KEYS[at], KEYS[at + 1])
  redis.call('PEXPIRE', KEYS[at + 1], ARGV[1])
end`;

/** A private copy of all that is stored of one site. The prefix has no braces, so a key with a tag keeps its slot. */
export async function copySite(redis: RedisClient, site: SiteId): Promise<SiteCopy> {
  const keyPrefix = `${COPIES}${Date.now()}:${randomUUID()}:`;
  const own = new Set<string>();
  for await (const keys of scanSiteKeys(redis, site)) for (const key of keys) own.add(key);
  for (const keys of [[SITES_KEY, TOPICS_KEY], [...own].filter((key) => !WORK_UNDER_WAY.test(key))]) {
    await redis.eval(COPY, keys.length * 2, ...keys.flatMap((key) => [key, keyPrefix + key]), LIFETIME_MS);
  }
  const prefixed = redis instanceof Cluster ? redis.duplicate([], { keyPrefix }) : redis.duplicate({ keyPrefix });
  // The main connection reports an outage.
  prefixed.on('error', () => {});
  const isDue = (key: string): boolean =>
    key.startsWith(keyPrefix) || parseInt(key.slice(COPIES.length)) < Date.now() - LIFETIME_MS;
  return {
    redis: prefixed,
    async drop() {
      prefixed.disconnect();
      for await (const keys of scanKeys(redis, `${COPIES}*`))
        await Promise.all(keys.filter(isDue).map((key) => redis.unlink(key)));
    },
  };
}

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
