import type { Job } from 'bullmq';
import { countDeadHarvests, forgetDeadHarvests } from '../src/store/lease.js';
import type { JobKind, SiteJob } from '../src/store/queues.js';
import { explainRedisError } from '../src/store/redis-error.js';
import { readStatus } from '../src/store/site-status.js';
import type { Context } from './context.js';
import type { Site } from './site.js';

/**
 * When a daemon dies, so does every job in it. Jobs that have died twice therefore run one at a time, and only the one
 * that is the cause dies a third time.
 */
const DEATHS_TO_SUSPECT = 2;
const DEATHS_TO_HALT = 3;
let lastSuspect: Promise<unknown> = Promise.resolve();

/** Lets a site's jobs run again after it was set aside. */
export async function takeBack({ redis, alerts }: Context, site: Site): Promise<void> {
  await forgetDeadHarvests(redis, site);
  await alerts.resolve(site.name, ['halted', 'failing']);
}

/** Does the work of a job, unless its site is set aside. */
export async function unlessDeadly(
  context: Context,
  site: Site,
  job: Job<SiteJob>,
  work: () => Promise<void>,
): Promise<void> {
  const { redis, alerts, log } = context;
  if ((await alerts.firing(site.name)).some(({ kind }) => kind === 'halted')) return;
  // A job that only waited for its turn alone is not to blame, so one that has had it is marked by its progress.
  const stalls = job.progress ? job.stalledCounter : Math.min(job.stalledCounter, DEATHS_TO_SUSPECT);
  // The queue counts the stalls of one job, and each slot of a schedule is a new one.
  const deaths = Math.max(stalls, await countDeadHarvests(redis, site));
  if (deaths < DEATHS_TO_SUSPECT) return work();
  if (deaths < DEATHS_TO_HALT) {
    const done = lastSuspect.then(() => job.updateProgress(1)).then(work);
    lastSuspect = done.catch(() => {});
    return done;
  }
  const summary = `${site.name} is set aside: a daemon died ${deaths} times in a row while it worked on this site`;
  const action = `Its records stay as they are. Give the daemon more memory or lower the site's limits, and run: rewrap resume ${site.name}`;
  log.error({ site: site.name }, summary);
  await alerts.raise({ site: site.name, kind: 'halted', summary, details: { action } });
}

/** Logs a job's error and raises an alert. Gives the error that the queue is to keep. */
export async function reportFailure(context: Context, site: Site, job: JobKind, error: unknown): Promise<Error> {
  const explanation = explainRedisError(error);
  context.log.error({ site: site.name, job, ...(!explanation && { err: error }) }, explanation ?? 'Job failed');
  const message = context.redact(explanation ?? (error as Error).message);
  const action = `Rewrap tries again on schedule. To try now: rewrap run ${site.name}`;
  const details = { job, failedAt: new Date().toISOString(), byRedis: explanation !== undefined, action };
  const summary = `${site.name} is failing in its ${job} job: ${message}`;
  // A Redis that takes no write at all is reported by the daemon's watch on it.
  await context.alerts.raise({ site: site.name, kind: 'failing', summary, details }).catch(() => {});
  return new Error(message);
}

/** A harvest also ends well when it had nothing to do, so what speaks for it is a newer run. */
export async function reportSuccess({ redis, alerts }: Context, site: Site, job: JobKind): Promise<void> {
  const failure = (await alerts.firing(site.name)).find(({ kind }) => kind === 'failing')?.details;
  if (!failure) return;
  const { lastRun } = (await readStatus(redis, site)).state;
  const hasRunSince = lastRun !== undefined && lastRun.at > String(failure.failedAt);
  if (job === 'harvest' ? hasRunSince : job === failure.job) await alerts.resolve(site.name, ['failing']);
}
