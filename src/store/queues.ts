import { Queue, Worker, type Job, type JobsOptions } from 'bullmq';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RedisClient } from './connect.js';
import { QUEUE_PREFIX } from './keys.js';

export const JOB_KINDS = ['harvest', 'learn', 'repair', 'adapt'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

/** A job says only where to look. What there is to do is read from the site's state, so a repeat does no harm. */
export interface SiteJob {
  site: string;
  scheduled?: boolean;
}

export interface Schedule {
  pattern: string;
  tz: string;
}

export interface Queues {
  of: Record<JobKind, Queue<SiteJob>>;
  /** At most one job of a kind waits for a site, besides one that is running. */
  add(kind: JobKind, site: string, delayMs?: number): Promise<void>;
  /** Like `add`, but a job that waits long must not stand in for one that is wanted now. */
  addLater(kind: JobKind, site: string, delayMs: number): Promise<void>;
  /** Whether a job that was asked for with `add` waits or runs. */
  hasWork(site: string): Promise<boolean>;
  hasWorkers(): Promise<boolean>;
  /** By site, with the time of the next harvest. */
  schedules(): Promise<Map<string, Partial<Schedule> & { next?: number }>>;
  nextSlot(site: string): Promise<number | undefined>;
  schedule(site: string, schedule: Schedule): Promise<void>;
  unschedule(site: string): Promise<void>;
  close(): Promise<void>;
}

const JOB_OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: 'exponential', delay: 5000, jitter: 0.5 },
  removeOnComplete: true,
  removeOnFail: 100,
};

export function openQueues(redis: RedisClient): Queues {
  const open = (kind: JobKind): Queue<SiteJob> =>
    new Queue<SiteJob>(kind, { connection: redis, prefix: QUEUE_PREFIX, streams: { events: { maxLen: 100 } } })
      // The shared connection reports its own outages.
      .on('error', () => {});
  const of = { harvest: open('harvest'), learn: open('learn'), repair: open('repair'), adapt: open('adapt') };

  async function add(kind: JobKind, site: string, id: string, delay?: number): Promise<void> {
    await of[kind].add(kind, { site }, { ...JOB_OPTIONS, delay, deduplication: { id, keepLastIfActive: true } });
  }

  return {
    of,
    add: (kind, site, delayMs) => add(kind, site, site, delayMs),
    addLater: (kind, site, delayMs) => add(kind, site, `${site} later`, delayMs),
    async hasWork(site) {
      const jobs = Object.values(of).flatMap((queue) =>
        [site, `${site}.detail`].map((id) => queue.getDeduplicationJobId(id)),
      );
      return (await Promise.all(jobs)).some(Boolean);
    },
    hasWorkers: async () => (await of.harvest.getWorkersCount()) > 0,
    schedules: async () => new Map((await of.harvest.getJobSchedulers()).map((each) => [each.key, each])),
    nextSlot: async (site) => (await of.harvest.getJobScheduler(site))?.next,
    async schedule(site, schedule) {
      const template = { name: 'harvest', data: { site, scheduled: true }, opts: JOB_OPTIONS };
      await of.harvest.upsertJobScheduler(site, schedule, template);
    },
    unschedule: async (site) => void (await of.harvest.removeJobScheduler(site)),
    close: async () => void (await Promise.all(Object.values(of).map((queue) => queue.close()))),
  };
}

/** BullMQ waits `runRetryDelay` only after a connection error. A Redis that refuses, as a full one does, is asked again at once. */
export class PacedWorker<Data> extends Worker<Data> {
  protected override async moveToActive(token: string, name?: string): Promise<Job<Data>> {
    try {
      return await super.moveToActive(token, name);
    } catch (error) {
      if (!this.closing) await sleep(this.opts.runRetryDelay);
      throw error;
    }
  }
}
