import type { OfferIndex } from '../answers/offer-index.js';
import type { Link } from '../answers/products.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import { dropFields } from './site-keys.js';

const linksKey = (topic: string): string => `rewrap:{${topic}}:links`;

/** Replaces an earlier word on the same two offers. */
export async function saveLink(redis: RedisClient, topic: string, link: Link): Promise<void> {
  const pair = link.offers.map(({ site, key }) => `${site} ${key}`).sort();
  await redis.hset(linksKey(topic), pair.join(' '), JSON.stringify(link));
}

export async function readLinks(redis: RedisClient, topic: string): Promise<Link[]> {
  return (await redis.hvals(linksKey(topic))).map((json) => JSON.parse(json) as Link);
}

/** Forgets what was said of any offer of these sites. */
export function dropLinks(redis: RedisClient, topic: string, sites: string[]): Promise<void> {
  return dropFields(redis, linksKey(topic), (_, json) =>
    (JSON.parse(json) as Link).offers.some(({ site }) => sites.includes(site)),
  );
}

/* A site's index is derived from its records, and kept so that a comparison need not read them all. Losing it costs only time. */

const UNUSED_SECONDS = 30 * 24 * 3600;

const keyOf = (site: SiteId): string => siteKey(site, 'offers');

/** Counts the writes to a site's published records. */
export const readRevision = (redis: RedisClient, site: SiteId): Promise<string | null> =>
  redis.hget(siteKey(site, 'status'), 'revision');

/** `source` names all that the index was derived from. */
export async function hasOfferIndex(redis: RedisClient, site: SiteId, source: string): Promise<boolean> {
  return (await redis.hget(keyOf(site), 'source')) === source;
}

export async function readOfferIndex(
  redis: RedisClient,
  site: SiteId,
  source: string,
): Promise<OfferIndex | undefined> {
  const [stored, hashes, rows] = await redis.hmgetBuffer(keyOf(site), 'source', 'hashes', 'rows');
  return String(stored) === source ? { site: site.name, hashes: hashes!, rows: rows! } : undefined;
}

export async function saveOfferIndex(
  redis: RedisClient,
  site: SiteId,
  source: string,
  { hashes, rows }: OfferIndex,
): Promise<void> {
  const key = keyOf(site);
  // A Redis that is full refuses this, and the comparison is answered all the same.
  await redis
    .multi()
    .hset(key, { source, hashes, rows })
    .expire(key, UNUSED_SECONDS)
    .exec()
    .catch(() => {});
}
