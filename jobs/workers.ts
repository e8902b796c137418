import { Worker, type Job } from 'bullmq';
import { QUEUE_PREFIX } from '../src/store/keys.js';
import { LeaseLost } from '../src/store/lease.js';
import { JOB_KINDS, type JobKind, type SiteJob } from '../src/store/queues.js';
import { explainRedisError } from '../src/store/redis-error.js';
import { adapt } from './wrappers/adapt.js';
import { prepareComparison } from './answers/market.js';
import type { JobContext } from './context.js';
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

export async function work(context: JobContext, kind: JobKind, job: SiteJob): Promise<void> {
  const site = await findLiveSite(context.redis, job.site);
  // A file has no wrapper to learn, adapt or repair.
  if (!site || (site.config.file && kind !== 'harvest')) return;
  try {
    if (hasNoPages(site)) return await dropRecords(context, site);
    // Detail pages are fetched by their site's own harvest.
    await JOBS[kind](context, kind === 'harvest' ? (site.list ?? site) : site, job);
  } catch (error) {
    if (error instanceof LeaseLost || context.stop.aborted) {
      context.log.info({ site: site.name, job: kind }, 'Job interrupted, and queued again');
      return context.queues.add(kind, site.name);
    }
    const explanation = explainRedisError(error);
    context.log.error({ site: site.name, job: kind, ...(!explanation && { err: error }) }, explanation ?? 'Job failed');
    throw new Error(context.redact(explanation ?? (error as Error).message));
  }
}

/** A dead worker's lease may outlast its job's lock. Taken for a slot, the job would be skipped as one under way. */
const requestOf = ({ data, stalledCounter }: Job<SiteJob>): SiteJob =>
  stalledCounter > 0 ? { site: data.site } : data;

export function startWorkers(context: JobContext): Worker<SiteJob>[] {
  return JOB_KINDS.map((kind) =>
    new Worker<SiteJob>(kind, (job) => work(context, kind, requestOf(job)), {
      connection: context.redis,
      prefix: QUEUE_PREFIX,
      concurrency: kind === 'harvest' ? context.config().concurrency : TEACHING_CONCURRENCY,
      lockDuration: 15_000,
      stalledInterval: 5000,
      maxStalledCount: 3,
      runRetryDelay: 2000,
    }).on('error', (error) => {
      // An outage is reported once, by the connection.
      const explanation = explainRedisError(error);
      if (explanation) context.log.error({ job: kind }, explanation);
      else context.log.debug({ job: kind, err: error }, 'Queue error');
    }),
  );
}
