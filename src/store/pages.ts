import type { Place } from '../changes/listing.js';
import type { Page } from '../engine/page/page.js';
import type { RedisClient } from './connect.js';
import { siteKey, stagingKeys, type SiteId } from './keys.js';
import type { Lease, Write } from './lease.js';
import { pack, unpack } from './encoding.js';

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

export interface KeptPage {
  page: Page;
  fetchedAt: string;
  /** It may rightly have no records. */
  mayBeHub: boolean;
  /** Pages that were kept in format 1 have none. */
  place?: Place;
}

const heldKey = (site: SiteId, run: string): string => siteKey(site, `held:${run}`);

/** Stages a page of a run that may be held. Returns the bytes that it takes. */
export async function stagePage(site: SiteId, lease: Lease, kept: KeptPage): Promise<number> {
  const packed = await pack(kept);
  await lease.write([['RPUSH', stagingKeys(site).pages, packed]]);
  return packed.length;
}

/** At least one page must have been staged. */
export const holdStagedPages = (site: SiteId, run: string): Write => [
  'RENAME',
  stagingKeys(site).pages,
  heldKey(site, run),
];

export const dropHeldPages = (site: SiteId, run: string): Write => ['UNLINK', heldKey(site, run)];

export async function* readHeldPages(redis: RedisClient, site: SiteId, run: string): AsyncGenerator<KeptPage> {
  for (let at = 0; ; at++) {
    const packed = await redis.lindexBuffer(heldKey(site, run), at);
    if (!packed) return;
    yield await unpack<KeptPage>(packed);
  }
}
