import type { Redis } from 'ioredis';
import type { RedisClient } from './connect.js';
import { UPDATES_CHANNEL } from './keys.js';

/** Tells open dashboards to look again. Nothing depends on its arrival. */
export async function announceUpdate(redis: RedisClient, site?: string): Promise<void> {
  await redis.publish(UPDATES_CHANNEL, site ?? '');
}

/** Listens on a connection of its own, until the returned function is called. */
export function followUpdates(redis: RedisClient, listener: (event: { site?: string }) => void): () => void {
  const subscriber = (redis as Redis).duplicate();
  // The main connection reports an outage, and this one subscribes again by itself once it is over.
  subscriber.on('error', () => {});
  subscriber.on('message', (_channel: string, site: string) => listener(site ? { site } : {}));
  subscriber.subscribe(UPDATES_CHANNEL).catch(() => {});
  return () => subscriber.disconnect();
}
