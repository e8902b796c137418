import { durationMs } from '../../src/config/building-blocks.js';
import { FetchError } from '../../src/crawl/fetch-error.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { mayAttempt } from '../../src/lifecycle/version.js';
import { LeaseLost } from '../../src/store/lease.js';
import { readAttempts, recordAttempt, type AttemptKind } from '../../src/store/proposals.js';
import { explainRedisError } from '../../src/store/redis-error.js';
import { setProblem, type Problem } from '../../src/store/site-status.js';
import type { Context, JobContext } from '../context.js';
import { showOutcome } from '../notify/sync-alerts.js';
import type { Site } from '../site.js';

/** What an error means for the site, to be shown to a person. One that only interrupted the job is thrown on. */
function problemOf({ log, stop, redact }: JobContext, site: Site, error: unknown): Problem {
  const isBusy = error instanceof LeaseLost || (error instanceof InputError && error.code === 'conflict');
  if (isBusy || stop.aborted || explainRedisError(error)) throw error;
  const message = redact((error as Error).message);
  if (error instanceof FetchError || error instanceof InputError) {
    log.warn({ site: site.name, code: error.code }, message);
    return {
      kind: error instanceof FetchError || error.code === 'page-unavailable' ? 'unavailable' : 'broken',
      message,
    };
  }
  log.error({ site: site.name, err: error }, 'Work on a wrapper failed');
  return { kind: 'broken', message: `Rewrap failed on its pages (${message}). The log has the details.` };
}

/** Raises an alert if `work` fails. The next scheduled harvest asks for it again. */
export async function reportingProblems(context: JobContext, site: Site, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    await setProblem(context.redis, site, problemOf(context, site, error));
    await showOutcome(context, site);
  }
}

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
