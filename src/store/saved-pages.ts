import type { Page } from '../engine/page/page.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';
import { pack, unpack } from './packed.js';

/**
 * A site keeps three small sets of pages: those that its examples were found on, some of the last run that published
 * whole, and some of a broken run since then.
 */
export type PageSet = 'examples' | 'healthy' | 'broken';

export async function savePages(site: SiteId, set: PageSet, pages: Page[]): Promise<Write> {
  return ['HSET', siteKey(site, 'pages'), set, await pack(pages)];
}

export const dropPages = (site: SiteId, set: PageSet): Write => ['HDEL', siteKey(site, 'pages'), set];

/** The first of the named sets that exists. */
export async function readPages(redis: RedisClient, site: SiteId, ...sets: PageSet[]): Promise<Page[]> {
  for (const set of sets) {
    const packed = await redis.hgetBuffer(siteKey(site, 'pages'), set);
    if (packed) return unpack<Page[]>(packed);
  }
  return [];
}
