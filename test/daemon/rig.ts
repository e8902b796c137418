import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { pino } from 'pino';
import { openContext, type Context } from '../../jobs/context.js';
import { createOperations } from '../../jobs/operations/create-operations.js';
import { parseConfig } from '../../src/config/load.js';
import type { Operations } from '../../jobs/operations/operations.js';
import { RARELY, readStream, replay, startDaemon, until, type TestDaemon } from '../support/daemon.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { KEYWORDS, LIST_FIELDS, startShop, type Shop, type ShopOptions } from '../support/shop.js';

export const byTitle = (records: Iterable<any>) => [...records].sort((a, b) => a.title.localeCompare(b.title));

/** One Redis and one daemon for a file's tests. Each test adds shops of its own, and asks for their harvests. */
export function useDaemon(top = {}) {
  const config = { redis: '', allowPrivateNetwork: true, topics: {} as any, sites: {} as any, ...top };
  const rig = {} as { redis: TestRedis; daemon: TestDaemon; operations: Operations };
  const shops: Shop[] = [];
  let context: Context;

  beforeAll(async () => {
    rig.redis = await startRedis();
    config.redis = rig.redis.url;
    rig.daemon = await startDaemon(config);
    const parsed = parseConfig(config);
    context = openContext(rig.redis.client.setMaxListeners(0), () => parsed, pino({ enabled: false }));
    rig.operations = createOperations(context);
  });
  afterEach(() => expect(rig.daemon.logs.filter(({ level, err }) => !level || err)).toEqual([]));
  afterAll(async () => {
    await rig.daemon?.stop();
    await Promise.all([context?.close(), ...shops.map((shop) => shop.close())]);
    await rig.redis.stop();
  });

  /** Waits until the daemon has nothing left to do for these sites. One job queues the next before it ends. */
  async function settled(...names: string[]) {
    let idle = 0;
    await until(`the work on ${names.join(', ')} to end`, async () => {
      const busy = await Promise.all(names.map((name) => context.queues.hasWork(name)));
      idle = busy.includes(true) ? 0 : idle + 1;
      return idle > 1;
    });
  }

  async function reload() {
    const { msg, reason } = await rig.daemon.reload(config);
    if (reason) throw new Error(`${msg}: ${reason}`);
    await settled(...Object.keys(config.sites));
  }

  /** Starts a shop, adds it to the configuration, and waits for its first harvest. */
  async function addSite(
    settings: object | ((shop: Shop) => object) = {},
    { shop: options = {} as Partial<ShopOptions>, fields = LIST_FIELDS as object, topic = '' } = {},
  ) {
    const shop = await startShop(options);
    const name = `shop${shops.push(shop)}`;
    topic ||= `topic${shops.length}`;
    config.topics[topic] ??= { fields, keywords: KEYWORDS.slice(0, 3) };
    const own = typeof settings === 'function' ? settings(shop) : settings;
    config.sites[name] = shop.site({ topic, schedule: RARELY, repairCooldown: '1s', ...own });
    await reload();

    const ofSite = async (stream: string) =>
      (await readStream(rig.redis.client, stream)).filter(({ site }) => site.split('.')[0] === name);
    const entries = () => ofSite(`rewrap:{${topic}}:records`);
    let seen = 0;
    /** The record entries since the last call, once all that is under way has ended. */
    async function news() {
      await settled(name);
      const fresh = (await entries()).slice(seen);
      seen += fresh.length;
      return fresh;
    }
    return {
      ...{ name, topic, shop, entries, news },
      settings: config.sites[name],
      first: await news(),
      runs: () => ofSite(`rewrap:{${topic}}:runs`),
      alerts: async () => (await ofSite('rewrap:alerts')).map(({ kind, state }) => `${kind} ${state}`),
      firing: async () => (await rig.operations.alerts()).filter(({ site }) => site === name),
      view: () => rig.operations.site(name),
      /** What a consumer of the stream has now. */
      published: async () => byTitle(replay(await entries()).values()),
      async harvest(times = 1) {
        for (let done = 0; done < times; done++) await rig.operations.run(name).then(() => settled(name));
        return news();
      },
    };
  }

  return Object.assign(rig, { config, addSite, reload, settled });
}

export const prices = (entries: Record<string, any>[]) =>
  entries.map(({ op, cause, data, before }) => `${op} ${cause} ${(data ?? before).price.amount}`);

/** Sets the price of a shop's first product. */
export function reprice(shop: Shop, price: number) {
  shop.products = shop.products.with(0, { ...shop.products[0], price });
}
