import type { RedisClient } from './connect.js';
import type { SiteId } from './keys.js';

const waitingKey = (topic: string): string => `rewrap:{${topic}}:waiting`;
const ALL = 1_000_000;

/** Notes that a site wants to hear when its topic has a further wrapper to adapt from. */
export async function awaitSource(redis: RedisClient, site: SiteId): Promise<void> {
  await redis.sadd(waitingKey(site.topic), site.name);
}

export function takeWaitingSites(redis: RedisClient, topic: string): Promise<string[]> {
  return redis.spop(waitingKey(topic), ALL);
}
