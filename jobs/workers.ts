import type { Job, Worker } from 'bullmq';
import { QUEUE_PREFIX } from '../src/store/keys.js';
import { LeaseLost } from '../src/store/lease.js';
import { JOB_KINDS, PacedWorker, type JobKind, type SiteJob } from '../src/store/queues.js';
import { adapt } from './wrappers/adapt.js';
import { prepareComparison } from './answers/market.js';
import type { JobContext } from './context.js';
import { reportFailure, reportSuccess, unlessDeadly } from './failures.js';
import { harvest } from './harvest/harvest.js';
import { learn } from './wrappers/learn.js';
import { repair } from './wrappers/repair.js';
import { dropRecords, hasNoPages } from './publish/removals.js';
import { findLiveSite, type Site } from './site.js';

const JOBS: Record<JobKind, (context: JobContext, site: Site, job: SiteJob) => Promise<void>> = {
  async harvest(context, site, job) {
    await harvest(context, site, job);
    await prepareComparison(context.redis, site);
  },
  learn,
  repair,
  adapt,
};

/** These jobs spend much of their time waiting for pages. The engine's pool bounds their computing. */
const TEACHING_CONCURRENCY = 12;

async function workOn(context: JobContext, kind: JobKind, site: Site, job: SiteJob): Promise<void> {
  // A file has no wrapper to learn, adapt or repair.
  if (site.config.file && kind !== 'harvest') return;
  if (hasNoPages(site)) return dropRecords(context, site);
  // Detail pages are fetched by their site's own harvest.
  await JOBS[kind](context, kind === 'harvest' ? (site.list ?? site) : site, job);
}

/** Does a job that comes from no queue. */
export async function work(context: JobContext, kind: JobKind, job: SiteJob): Promise<void> {
  const site = await findLiveSite(context.redis, job.site);
  if (site) await workOn(context, kind, site, job);
}

async function processJob(context: JobContext, kind: JobKind, job: Job<SiteJob>): Promise<void> {
  const site = await findLiveSite(context.redis, job.data.site);
  if (!site) return;
  const whole = site.list ?? site;
  // A dead worker's lease may outlast its job's lock. Taken for a slot, the job would be skipped as one under way.
  const request = job.stalledCounter > 0 ? { site: site.name } : job.data;
  try {
    await unlessDeadly(context, whole, job, () => workOn(context, kind, site, request));
    await reportSuccess(context, whole, kind);
  } catch (error) {
    if (!(error instanceof LeaseLost || context.stop.aborted)) throw await reportFailure(context, whole, kind, error);
    context.log.info({ site: site.name, job: kind }, 'Job interrupted, and queued again');
    await context.queues.add(kind, site.name);
  }
}

export function startWorkers(context: JobContext): Worker<SiteJob>[] {
  return JOB_KINDS.map((kind) =>
    new PacedWorker<SiteJob>(kind, (job) => processJob(context, kind, job), {
      connection: context.redis,
      prefix: QUEUE_PREFIX,
      concurrency: kind === 'harvest' ? context.config().concurrency : TEACHING_CONCURRENCY,
      lockDuration: 15_000,
      stalledInterval: 5000,
      // A site is set aside long before, and with an alert.
      maxStalledCount: 100,
      runRetryDelay: 2000,
    })
      // What is wrong with Redis is reported once, by the watch on it.
      .on('error', (err) => context.log.debug({ job: kind, err }, 'Queue error')),
  );
}
