import type { Page } from '../engine/page/page.js';
import type { Place } from '../changes/listing.js';
import type { RedisClient } from './connect.js';
import { siteKey, stagingKeys, type SiteId } from './keys.js';
import type { Lease, Write } from './lease.js';
import { pack, unpack } from './packed.js';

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
