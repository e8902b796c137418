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

/** The last time that a person turned a wrapper down, for the site's page to tell. */
export interface LastRefusal {
  how: 'rejected' | 'rolled-back';
  at: string;
}

export const noteRefusal = (site: SiteId, how: LastRefusal['how']): Write => [
  'HSET',
  siteKey(site, 'status'),
  'refusal',
  JSON.stringify({ how, at: new Date().toISOString() }),
];

export async function readLastRefusal(redis: RedisClient, site: SiteId): Promise<LastRefusal | undefined> {
  const json = await redis.hget(siteKey(site, 'status'), 'refusal');
  return json ? (JSON.parse(json) as LastRefusal) : undefined;
}
