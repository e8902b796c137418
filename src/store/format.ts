import { InputError } from '../engine/page/input-error.js';
import type { RedisClient } from './connect.js';
import { FORMAT_KEY } from './keys.js';

/** Raised whenever data is stored in a way that an earlier release would misread. */
export const STORE_FORMAT = 1;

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

export async function claimFormat(redis: RedisClient): Promise<void> {
  await checkFormat(redis);
  await redis.setnx(FORMAT_KEY, STORE_FORMAT);
}

export async function isFormatClaimed(redis: RedisClient): Promise<boolean> {
  return (await redis.exists(FORMAT_KEY)) === 1;
}
