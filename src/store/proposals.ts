import type { Wrapper } from '../engine/profile/wrapper.js';
import type { Attempt, Review } from '../lifecycle/version.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';
import { pack, unpack } from './encoding.js';

const MAX_ATTEMPTS = 200;

/** The two are counted apart: a new field that cannot be found must not use up the day's repairs. */
export type AttemptKind = 'repair' | 'adapt';

export async function recordAttempt(
  redis: RedisClient,
  site: SiteId,
  kind: AttemptKind,
  attempt: Attempt,
): Promise<void> {
  const key = siteKey(site, `attempts:${kind}`);
  await redis.lpush(key, JSON.stringify(attempt));
  await redis.ltrim(key, 0, MAX_ATTEMPTS - 1);
}

/** Newest first. */
export async function readAttempts(redis: RedisClient, site: SiteId, kind: AttemptKind): Promise<Attempt[]> {
  return (await redis.lrange(siteKey(site, `attempts:${kind}`), 0, -1)).map((json) => JSON.parse(json) as Attempt);
}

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

const waitingKey = (topic: string): string => `rewrap:{${topic}}:waiting`;
const ALL = 1_000_000;

/** Notes that a site wants to hear when its topic has a further wrapper to adapt from. */
export async function awaitSource(redis: RedisClient, site: SiteId): Promise<void> {
  await redis.sadd(waitingKey(site.topic), site.name);
}

export function takeWaitingSites(redis: RedisClient, topic: string): Promise<string[]> {
  return redis.spop(waitingKey(topic), ALL);
}
