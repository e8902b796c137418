import type { Attempt } from '../lifecycle/attempts.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';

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
