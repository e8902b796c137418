import { afterAll, beforeAll } from '@jest/globals';
import { setMaxListeners } from 'node:events';
import { pino } from 'pino';
import { openContext, type JobContext } from '../../jobs/context.js';
import { createOperations } from '../../jobs/operations/create-operations.js';
import type { Operations } from '../../jobs/operations/operations.js';
import { reconcile } from '../../jobs/reconcile.js';
import { work } from '../../jobs/workers.js';
import { parseConfig } from '../../src/config/load.js';
import { openNetwork } from '../../src/crawl/network.js';
import type { JobKind } from '../../src/store/queues.js';
import { openThreadPool } from '../../src/threads/thread-pool.js';
import { RARELY, readStream } from '../support/daemon.js';
import { NURSERY_FIELDS, startNursery, type Nursery } from '../support/nursery.js';
import { startRedis, type TestRedis } from '../support/redis.js';

const BUILT_ENGINE = new URL('../../dist/jobs/engine-thread.js', import.meta.url);

/** A daemon's jobs on a real Redis, each done as soon as the one before has ended: hundreds of runs take seconds. */
export function useJobs() {
  const file = { allowPrivateNetwork: true, topics: {} as any, sites: {} as any };
  const queued: [JobKind, string][] = [];
  const shops: Nursery[] = [];
  let config = parseConfig(file);
  let [redis, context, operations] = [] as unknown as [TestRedis, JobContext, Operations];

  beforeAll(async () => {
    redis = await startRedis();
    const { signal: stop } = new AbortController();
    setMaxListeners(0, redis.client, stop);
    context = { ...openContext(redis.client, () => config, pino({ enabled: false })), network: openNetwork(), stop };
    // A thread runs outside jest, which alone can load the sources.
    context.engine = openThreadPool(BUILT_ENGINE, { maxThreads: 1, idleMs: 60_000, timeLimitMs: 60_000 });
    context.queues.add = async (kind, site) => void queued.push([kind, site]);
    operations = createOperations(context);
  });
  afterAll(async () => {
    await Promise.all([
      context.close(),
      context.engine.close(),
      context.network.close(),
      ...shops.map((shop) => shop.close()),
    ]);
    await redis.stop();
  });

  async function workOff() {
    for (let job; (job = queued.shift());) await work(context, job[0], { site: job[1] });
  }

  /** Starts a nursery, adds it as a site in a topic of its own, and harvests it once. */
  return async function addNursery(
    options: Parameters<typeof startNursery>[0] = {},
    own = (_shop: Nursery): object => ({}),
    fields = {},
  ) {
    const shop = await startNursery(options);
    const name = `nursery${shops.push(shop)}`;
    const { start, locale, examples } = shop.settings();
    const site = { topic: name, schedule: RARELY, delayMs: 0, start, locale, examples, ...own(shop) };
    /** A field that is undefined is taken out of the topic, and out of the examples. */
    async function configure(changed: Record<string, unknown>, settings = {}) {
      const kept = (all: object) =>
        Object.fromEntries(Object.entries(all).filter(([each]) => !(each in changed) || changed[each]));
      file.topics = { [name]: { fields: kept({ ...NURSERY_FIELDS, ...changed }) } };
      file.sites = { [name]: { ...site, examples: site.examples?.map(kept), ...settings } };
      config = parseConfig(file);
      await reconcile(context);
    }
    await configure(fields);

    let last = '-';
    /** The record entries since the last call, once all queued work is done. */
    async function news() {
      await workOff();
      const entries = await readStream(redis.client, `rewrap:{${name}}:records`, last);
      if (entries.length > 0) last = `(${entries.at(-1)!.id}`;
      return entries;
    }
    const lastRun = async () => (await operations.site(name)).lastRun!;
    return {
      ...{ name, shop, operations, news, lastRun, configure, context },
      first: await news(),
      async harvest(times = 1) {
        for (let done = 0; done < times; done++) await operations.run(name).then(workOff);
        return news();
      },
      warnings: async () => (await lastRun()).warnings.map(({ code }) => code),
      firing: async () => (await operations.site(name)).alerts,
      doubts: () => operations.doubts(name),
    };
  };
}

export const told = (entries: Record<string, any>[]) =>
  entries
    .map(
      ({ op, data, before }) =>
        `${op} ${(data ?? before).url.split('/').at(-1)}${data ? ` ${data.price?.amount}` : ''}`,
    )
    .sort();
