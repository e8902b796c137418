import { setTimeout as sleep } from 'node:timers/promises';
import type { Operations } from '../../jobs/operations/operations.js';
import { InputError } from '../engine/page/input-error.js';

const PATIENCE_MS = 3000;

/** The daemon's commands wait for a Redis that is away or stuck. A probe or a person must be told at once. */
export async function requireReady(operations: Operations): Promise<void> {
  const reason = await Promise.race([
    operations.ready().catch((error: Error) => error.message),
    sleep(PATIENCE_MS, 'Redis does not answer.', { ref: false }),
  ]);
  if (reason !== undefined) throw new InputError('not-ready', reason);
}

/** A Redis that is nearly full takes a probe and refuses a run. The dashboard still works then, but the daemon does not. */
export async function refusedJob(operations: Operations): Promise<string | undefined> {
  return (await operations.alerts()).find(({ kind, details }) => kind === 'failing' && details.byRedis)?.summary;
}
