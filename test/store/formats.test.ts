import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { backUp } from '../../src/store/backup.js';
import { restore } from '../../src/store/backup-restore.js';
import { STORE_FORMAT } from '../../src/store/format.js';
import { RARELY, readStream, replay, startDaemon, until, type TestDaemon } from '../support/daemon.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { startShop, type Shop } from '../support/shop.js';

// formats/ has a data set for each stored format, as the release that brought it wrote it: a site with a changed
// record, a removed one, a held run and a review. WRITE_FORMAT=1 writes the present format's. Never rewrite a released one.
const FOLDER = fileURLToPath(new URL('formats/', import.meta.url));

let [redis, shop, daemon] = [] as unknown as [TestRedis, Shop, TestDaemon];
beforeEach(async () => ([redis, shop] = await Promise.all([startRedis(), startShop()])));
afterEach(async () => {
  await daemon?.stop();
  await Promise.all([redis.stop(), shop.close()]);
});

const stream = (name: string) => readStream(redis.client, `rewrap:{products}:${name}`);
const runs = (count: number) => until(`${count} runs`, async () => (await stream('runs')).length >= count);

async function start() {
  const examples = shop.examples().map(({ url: _, ...record }) => record);
  const topics = { products: { fields: { title: 'text', brand: 'text', price: 'price' } } };
  const sites = { shop: shop.site({ examples, schedule: RARELY, repair: 'review' }) };
  daemon = await startDaemon({ redis: redis.url, topics, sites });
}

function changeShop() {
  shop.products.pop();
  shop.products[5].price = 41.5;
}

function redesignShop() {
  shop.theme = 'table';
  shop.products[5].price = 42.5;
}

if (process.env.WRITE_FORMAT) {
  test('writes the data set of the present format', async () => {
    await start();
    await runs(1);
    for (const step of [changeShop, redesignShop]) {
      step();
      await daemon.cli('run', 'shop');
    }
    await daemon.logged(/Tried to repair/);
    await daemon.stop('SIGTERM');
    expect(await backUp(redis.client, `${FOLDER}${STORE_FORMAT}.backup`)).toBe(1);
  });
}

test('the present format has its data set', () => expect(readdirSync(FOLDER)).toContain(`${STORE_FORMAT}.backup`));

test.each(readdirSync(FOLDER))('a daemon goes on from %s, with nothing lost or repeated', async (file) => {
  await restore(redis.client, FOLDER + file);
  changeShop();
  redesignShop();
  await start();
  expect((await daemon.cli('review', 'shop', '--approve')).stderr).toContain('version 2');
  await runs(5);

  const entries = await stream('records');
  expect(entries.slice(26)).toMatchObject([
    { op: 'changed', run: '3', wrapper: '2', data: { price: { amount: 42.5 } } },
  ]);
  expect(replay(entries).size).toBe(23);
  const [history, diff] = await Promise.all([
    daemon.cli('history', 'shop', entries[26].key),
    daemon.cli('diff', 'shop'),
  ]);
  expect([history.stdout.trim().split('\n').length, diff.code]).toEqual([3, 0]);
});
