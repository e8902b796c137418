import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { alertStore } from '../../src/store/alerts.js';
import { RARELY, startDaemon, until, type TestDaemon } from '../support/daemon.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { serve, type TestServer } from '../support/shop-server.js';
import { LIST_FIELDS, makeProducts, startShop, type Shop } from '../support/shop.js';

let redis: TestRedis;
let slack: TestServer;
let shop: Shop;
let other: Shop;
let daemon: TestDaemon;

const file = (sites = { shop, other } as Record<string, Shop>) => ({
  redis: redis.url,
  topics: { products: { fields: LIST_FIELDS } },
  sites: Object.fromEntries(Object.entries(sites).map(([name, each]) => [name, each.site({ schedule: RARELY })])),
  channels: { team: { type: 'slack', url: slack.origin, allowPrivateNetwork: true } },
  routes: [{ channels: 'team', wait: '0s', groupWait: '0s' }],
});
const heard = (text: string) => until(text, () => slack.requests.some(({ body }) => body.includes(text)));
const firing = async () => (await alertStore(redis.client).firing()).map(({ site, kind }) => `${site} ${kind}`);
const calm = () => until('all alerts to end', async () => (await firing()).length === 0);
const run = (site: string) => fetch(`${daemon.url}/api/v1/sites/${site}/run`, { method: 'POST' });
const readiness = async () => (await fetch(`${daemon.url}/readyz`)).status;
const fact = async (name: string) => Number(new RegExp(`${name}(\\d+)`).exec(await redis.client.info('all'))?.[1] ?? 0);
const published = (count: number) =>
  until(`${count} records`, async () => (await redis.client.xlen('rewrap:{products}:records')) === count);

const idle = () => until('the work to end', async () => (await redis.client.keys('{rewrap:jobs}:*:de:*')).length === 0);

async function statusFails(line: string) {
  const { code, stdout, stderr } = await daemon.cli('status');
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(line)]);
}

beforeAll(async () => {
  [redis, slack] = await Promise.all([startRedis(), serve(() => 200)]);
  [shop, other] = await Promise.all([startShop({ pageSize: 400 }), startShop({ products: makeProducts(10, 7) })]);
  daemon = await startDaemon(file());
  await published(34);
  await idle();
});
afterEach(() => void slack.requests.splice(0));
afterAll(async () => {
  await daemon.stop();
  await Promise.all([redis.stop(), slack.close(), shop.close(), other.close()]);
});

test('a full Redis is told to the channels, the stream and `status`', async () => {
  await redis.client.config('SET', 'maxmemory', '1');
  await heard('Redis is full');
  await until('the alert', async () => (await firing()).includes('@redis storage'));
  expect(await readiness()).toBe(503);
  await statusFails('Redis is full');
  expect(daemon.logs.filter(({ msg }) => msg.includes('Redis is full')).length).toBeLessThan(20);

  await redis.client.config('SET', 'maxmemory', '0');
  await heard('Resolved: Redis takes writes again');
  await calm();
  expect(slack.requests).toHaveLength(2);
});

test('a Redis that has no room for a run makes the site fail and the daemon unready, and loses nothing', async () => {
  await idle();
  shop.products = makeProducts(1200);
  await redis.client.config('SET', 'maxmemory', (await fact('used_memory:')) + 250_000);
  await run('shop');
  await until('the alert', async () => (await firing()).includes('shop failing'));
  expect(await readiness()).toBe(503);
  await statusFails('shop is failing in its harvest job: Redis is full');

  await redis.client.config('SET', 'maxmemory', '0');
  await run('shop');
  await published(1210);
  await calm();
  expect(await readiness()).toBe(200);
});

test('a daemon says that another file has stopped its sites, and refuses an empty one', async () => {
  const second = await startDaemon(file({ other }));
  await heard("another file has stopped sites that this one's names: shop").finally(() => second.stop('SIGTERM'));
  await heard('the configuration that was loaded lacks them: shop');
  await statusFails('Stopped, since the configuration lacks them: shop');

  await daemon.reload(file());
  await calm();
  expect((await daemon.reload('')).reason).toBeDefined();
  expect((await daemon.reload({ redis: redis.url })).reason).toContain('no sites and no topics');
  await heard('The configuration was not reloaded');
  expect((await run('shop')).status).toBe(204);
  await daemon.reload(file());
  await calm();
});

test('a site whose harvests kill the daemon is set aside, and one that only died with it is not', async () => {
  const lease = (site: string) => `rewrap:{products}:site:${site}:lease`;
  const hang = () => new Promise<undefined>(() => {});
  async function dieWhileAt(...shops: Shop[]) {
    await until('the harvests to begin', () => shops.every(({ requests }) => requests.length > 0));
    await daemon.stop('SIGKILL');
    // As time would: the leases run out, and the jobs' places in the queue are given up.
    await redis.client.del(lease('shop'), lease('other'));
    await redis.client.del(await redis.client.keys('{rewrap:jobs}:harvest:*'));
    for (const { requests } of [shop, other]) requests.splice(0);
    daemon = await startDaemon(file());
  }
  await idle();
  for (const each of [shop, other]) {
    each.intercept = hang;
    each.requests.splice(0);
  }
  for (let deaths = 0; deaths < 2; deaths++) {
    await Promise.all([run('shop'), run('other')]);
    await dieWhileAt(shop, other);
  }
  await run('shop');
  await until('its harvest to begin', () => shop.requests.length > 0);
  await run('other');
  await until('both jobs to be taken', async () => (await redis.client.llen('{rewrap:jobs}:harvest:active')) === 2);
  await dieWhileAt(shop);

  other.intercept = shop.intercept = undefined;
  expect(await daemon.cli('run', 'shop')).toMatchObject({ code: 1, stderr: expect.stringContaining('set aside') });
  expect((await daemon.cli('run', 'other')).code).toBe(0);
  expect([await firing(), shop.requests]).toEqual([['shop halted'], []]);
  await statusFails('rewrap resume shop');
  await fetch(`${daemon.url}/api/v1/sites/shop/pause`, { method: 'POST' });
  expect(await firing()).toEqual(['shop halted']);
  await fetch(`${daemon.url}/api/v1/sites/shop/resume`, { method: 'POST' });
  await run('shop');
  await until('a harvest', () => shop.requests.length > 0);
  expect(await firing()).toEqual([]);
});

test('a site whose first page lists too many records is refused by the limit, before any learning', async () => {
  const sites = { ...file().sites, long: shop.site({ schedule: RARELY, limits: { maxPageRecords: 100 } }) };
  await daemon.reload({ ...file(), sites });
  await heard('lists more than 100 records. Raise the limit maxPageRecords');
});
