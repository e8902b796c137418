import type { Wrapper } from '../engine/profile/wrapper.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';
import { pack, unpack } from './packed.js';

const MAX_REFUSALS = 10;

/** A wrapper that a person rejected or rolled back, or that failed its probation. */
export interface Refusal {
  by: 'person' | 'probation';
  wrapper: Wrapper;
}

export async function rememberRefusal(site: SiteId, refusal: Refusal): Promise<Write[]> {
  const key = siteKey(site, 'refusals');
  return [
    ['LPUSH', key, await pack(refusal)],
    ['LTRIM', key, 0, MAX_REFUSALS - 1],
  ];
}

export async function readRefusals(redis: RedisClient, site: SiteId): Promise<Refusal[]> {
  return Promise.all((await redis.lrangeBuffer(siteKey(site, 'refusals'), 0, -1)).map(unpack<Refusal>));
}
