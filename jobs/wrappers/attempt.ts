import { durationMs } from '../../src/config/building-blocks.js';
import { mayAttempt } from '../../src/lifecycle/attempts.js';
import { readAttempts, recordAttempt, type AttemptKind } from '../../src/store/proposals.js';
import type { Context, JobContext } from '../context.js';
import type { Site } from '../site.js';
import { problemOf } from '../harvest/problem.js';

/** Whether the cool-down and the daily cap allow a try now. If not, the job is queued for when they do. */
export async function isDue(context: Context, site: Site, kind: AttemptKind, input?: string): Promise<boolean> {
  const { repairCooldown, maxRepairsPerDay } = site.config;
  const limits = { repairCooldownMs: durationMs(repairCooldown), maxRepairsPerDay };
  const permission = mayAttempt(await readAttempts(context.redis, site, kind), limits, Date.now(), input);
  if (permission.allowed) return true;
  context.log.debug({ site: site.name, reason: permission.reason }, `No ${kind} for now`);
  if ('waitMs' in permission) await context.queues.addLater(kind, site.name, permission.waitMs);
  return false;
}

/** Makes a try and returns how it ended. It is counted at its end, so that a crash does not use it up. */
export async function attempt(
  context: JobContext,
  site: Site,
  { kind, input }: { kind: AttemptKind; input: string },
  work: () => Promise<string>,
): Promise<string> {
  const result = await work().catch((error: unknown) => problemOf(context, site, error).message);
  await recordAttempt(context.redis, site, kind, { at: Date.now(), input, result: context.redact(result) });
  context.log.info({ site: site.name, result }, `Tried to ${kind}`);
  return result;
}
