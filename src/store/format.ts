import { InputError } from '../engine/page/input-error.js';
import type { RedisClient } from './connect.js';
import { FORMAT_KEY } from './keys.js';

/** Raised whenever data is stored in a way that an earlier release would misread. */
export const STORE_FORMAT = 2;

/** Stands in place of the format while a backup is being restored. */
export const RESTORING = 'restoring';

/** Refuses a Redis that a newer release has written to, or that holds half a backup. */
export async function checkFormat(redis: RedisClient): Promise<void> {
  const format = await redis.get(FORMAT_KEY);
  if (format === null || Number(format) <= STORE_FORMAT) return;
  if (format === RESTORING) {
    throw new InputError(
      'half-restored',
      'A restore into this Redis has not finished. Run `rewrap restore --replace` again.',
    );
  }
  throw new InputError(
    'newer-format',
    `This Redis holds Rewrap data of format ${format}, and this release reads format ${STORE_FORMAT}. Upgrade Rewrap.`,
  );
}

/**
 * Format 2 only adds to format 1: doubts, what is usual for each listing, the keys that renamed records took along, and
 * wrappers of their own format 2. Each is optional where it is read, so migrating is taking the new number before the
 * first of them is written. It keeps out the release that would misread them.
 */
export async function migrateFormat(redis: RedisClient): Promise<void> {
  await redis.eval(`if redis.call('GET', KEYS[1]) == '1' then redis.call('SET', KEYS[1], 2) end`, 1, FORMAT_KEY);
}

export async function claimFormat(redis: RedisClient): Promise<void> {
  await checkFormat(redis);
  await migrateFormat(redis);
  await redis.setnx(FORMAT_KEY, STORE_FORMAT);
}

export async function isFormatClaimed(redis: RedisClient): Promise<boolean> {
  return (await redis.exists(FORMAT_KEY)) === 1;
}
