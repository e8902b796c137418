import type { Review } from '../lifecycle/review.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';
import { pack, unpack } from './packed.js';

// The heading is in the site's status, where an overview finds it without loading pages.
const OPEN = `
redis.call('SET', KEYS[2], ARGV[2])
redis.call('HSET', KEYS[1], 'review', ARGV[1])`;

/** Replaces any earlier review. It needs no lease, and so stops no harvest. */
export async function openReview(redis: RedisClient, site: SiteId, review: Review): Promise<void> {
  const { wrapper: _wrapper, pages: _pages, corrected: _corrected, ...heading } = review;
  await redis.eval(
    OPEN,
    2,
    siteKey(site, 'status'),
    siteKey(site, 'review'),
    JSON.stringify(heading),
    await pack(review),
  );
}

export const closeReview = (site: SiteId): Write[] => [
  ['HDEL', siteKey(site, 'status'), 'review'],
  ['UNLINK', siteKey(site, 'review')],
];

export async function readReview(redis: RedisClient, site: SiteId): Promise<Review | undefined> {
  const packed = await redis.getBuffer(siteKey(site, 'review'));
  return packed ? unpack<Review>(packed) : undefined;
}
