import { InputError } from '../page/input-error.js';
import type { Client } from './client.js';
import { FORMAT_KEY } from './keys.js';

/** Raised whenever data is stored in a way that an earlier release would misread. */
export const STORE_FORMAT = 1;

/** Refuses a Redis that a newer release has written to. */
export async function checkFormat(redis: Client): Promise<void> {
  const format = await redis.get(FORMAT_KEY);
  if (format === null || Number(format) <= STORE_FORMAT) return;
  throw new InputError(
    'newer-format',
    `This Redis holds Rewrap data of format ${format}, and this release reads format ${STORE_FORMAT}. Upgrade Rewrap.`,
  );
}

export async function claimFormat(redis: Client): Promise<void> {
  await checkFormat(redis);
  await redis.setnx(FORMAT_KEY, STORE_FORMAT);
}
