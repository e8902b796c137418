import type { RedisClient } from './connect.js';
import { INSPECTION_KEY } from './keys.js';

const MINUTE_MS = 60_000;

/** True for the first daemon that asks in each minute. */
export async function claimInspection(redis: RedisClient, now: number): Promise<boolean> {
  const key = `${INSPECTION_KEY}:${Math.floor(now / MINUTE_MS)}`;
  return (await redis.set(key, 1, 'PX', 2 * MINUTE_MS, 'NX')) !== null;
}
