import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { INSPECTION_KEY } from '../../src/store/keys.js';
import { setDueAt } from '../../src/store/site-status.js';
import { RARELY, readStream, replay, startDaemon, until, type TestDaemon } from '../support/daemon.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { LIST_FIELDS, startShop, type Shop } from '../support/shop.js';

let redis: TestRedis;
let shop: Shop;
const daemons: TestDaemon[] = [];
beforeAll(async () => ([redis, shop] = await Promise.all([startRedis(), startShop()])));
afterEach(async () => {
  await Promise.all(daemons.splice(0).map((daemon) => daemon.stop()));
  await redis.client.flushall();
});
afterAll(() => Promise.all([redis.stop(), shop.close()]));

const stream = (name: string) => readStream(redis.client, `rewrap:{products}:${name}`);
async function start(settings = {}) {
  const sites = { shop: shop.site({ schedule: RARELY, ...settings }) };
  const daemon = await startDaemon({ redis: redis.url, topics: { products: { fields: LIST_FIELDS } }, sites });
  daemons.push(daemon);
  return daemon;
}

test('SIGTERM lets the harvest under way finish, and exits with 0', async () => {
  const daemon = await start();
  await until('the first run', async () => (await stream('runs')).length === 1);
  let stopped: Promise<number | null> | undefined;
  shop.intercept = async () => {
    stopped ??= daemon.stop('SIGTERM');
    await daemon.logged(/Stopping/);
    return undefined;
  };
  await daemon.cli('run', 'shop', '--no-wait');
  await until('the harvest to begin', () => stopped !== undefined);
  expect(await stopped).toBe(0);
  shop.intercept = undefined;
  expect((await stream('runs'))[1]).toMatchObject({ outcome: 'published', complete: 'true' });
});

test('two daemons harvest a slot once, and one that comes after a kill -9 publishes nothing again', async () => {
  const schedule = '* * * * * *';
  await Promise.all([start({ schedule }), start({ schedule })]);
  await until('eight runs', async () => (await stream('runs')).length >= 8);
  const times = (await stream('runs')).slice(2).map(({ at }) => Date.parse(at));
  // A late run may share its second with the next. Two runs of every slot would be twice as many as the seconds.
  expect(times.length).toBeLessThanOrEqual((times.at(-1)! - times[0]) / 1000 + 3);

  await Promise.all(daemons.splice(0).map((daemon) => daemon.stop('SIGKILL')));
  const before = (await stream('runs')).length;
  await start({ schedule });
  await until('a run after the restart', async () => (await stream('runs')).length > before);
  const entries = await stream('records');
  expect([entries.length, replay(entries).size, new Set(entries.map(({ wrapper }) => wrapper))]).toEqual([
    24,
    24,
    new Set(['1']),
  ]);
});

test('after a long stop a site is overdue, until it is harvested', async () => {
  const first = await start();
  await until('the first run', async () => (await stream('runs')).length === 1);
  await first.stop('SIGTERM');
  await setDueAt(redis.client, { topic: 'products', name: 'shop' }, Date.now() - 3_600_000);
  await redis.client.del(...(await redis.client.keys(`${INSPECTION_KEY}:*`)));
  const second = await start();
  await second.cli('run', 'shop');
  const alerts = () => readStream(redis.client, 'rewrap:alerts');
  await until('the alert to end', async () => (await alerts()).length > 1);
  expect((await alerts()).map(({ kind, state }) => `${kind} ${state}`)).toEqual(['overdue firing', 'overdue resolved']);
});

test('a Redis of a newer format is refused, and left as it is', async () => {
  await redis.client.set('rewrap:format', 7);
  await expect(start()).rejects.toThrow(/exited with 2:.*format 7/s);
  expect(await redis.client.keys('*')).toEqual(['rewrap:format']);
});
