import { RARELY, readStream, replay, startDaemon, until, type TestDaemon } from '../support/daemon.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import {
  DETAIL_FIELDS,
  KEYWORDS,
  LIST_FIELDS,
  makeProduct,
  makeProducts,
  startShop,
  type Shop,
} from '../support/shop.js';

let redis: TestRedis;
let shop: Shop;
let daemon: TestDaemon;
beforeEach(async () => void (redis = await startRedis()));
afterEach(async () => {
  await daemon?.stop();
  await Promise.all([shop.close(), redis.stop()]);
});

const changes = () => readStream(redis.client, 'rewrap:{products}:records');
const runs = () => readStream(redis.client, 'rewrap:{products}:runs');
const alerts = async () =>
  (await readStream(redis.client, 'rewrap:alerts')).flatMap(({ site, kind, state }) =>
    state === 'firing' ? `${site} ${kind}` : [],
  );
const byTitle = (records: Iterable<any>) => [...records].sort((a, b) => a.title.localeCompare(b.title));
const published = async () => byTitle(replay(await changes()).values());

async function start(fields: object, site: object, env?: Record<string, string>) {
  const topics = { products: { fields, keywords: KEYWORDS.slice(0, 3) } };
  daemon = await startDaemon({ redis: redis.url, topics, sites: { shop: site } }, env);
}

/** Waits for a published run that began after now. */
async function nextRun() {
  const now = new Date().toISOString();
  return until('a run', async () => (await runs()).find(({ at, outcome }) => at > now && outcome === 'published'));
}

test('a category tree with detail pages is harvested exactly, through a redesign of its lists and then of its detail pages', async () => {
  shop = await startShop({ products: makeProducts(40), pageSize: 6, pager: 'numbers', etags: true });
  shop.categories = [...shop.categories, 'home/empty'];
  shop.products[4].categories.push('outdoors/camping');
  const detail = { link: 'url', fields: Object.keys(DETAIL_FIELDS), examples: shop.detailExamples() };
  const crawl = { start: [`${shop.origin}/`], follow: { include: ['/category/*'] }, schedule: '* * * * * *' };
  await start({ ...LIST_FIELDS, ...DETAIL_FIELDS }, shop.site({ ...crawl, detail }));

  let seen = 0;
  /** Waits until the stream has caught up with the shop, and returns what that took. */
  async function caughtUp() {
    const expected = byTitle(shop.records({ withDetails: true }));
    const canonical = (records: object[]) => JSON.stringify(records.map((record) => Object.entries(record).sort()));
    await until('the stream to match the shop', async () => canonical(await published()) === canonical(expected)).catch(
      () => {},
    );
    expect(await published()).toEqual(expected);
    expect(await nextRun()).toMatchObject({ complete: 'true', added: '0', changed: '0', removed: '0' });
    const fresh = (await changes()).slice(seen);
    seen += fresh.length;
    return fresh;
  }
  const summary = (entries: any[]) => entries.map(({ op, data, before }) => `${op} ${(data ?? before).title}`).sort();
  const detailRequests = () => shop.paths().filter((path) => path.startsWith('/product/'));

  expect((await caughtUp()).filter(({ op }) => op === 'added')).toHaveLength(40);
  expect(await alerts()).toEqual([]);

  // A new category, a product gone and a new price. Only those two detail pages are fetched.
  shop.requests.length = 0;
  const [gone, newcomer] = [shop.products.pop()!, { ...makeProduct(41), categories: ['home/bath'] }];
  shop.categories.push('home/bath');
  shop.products.push(newcomer);
  shop.products[7].price = 12.34;
  expect(summary(await caughtUp())).toEqual([
    `added ${newcomer.title}`,
    `changed ${shop.products[7].title}`,
    `removed ${gone.title}`,
  ]);
  expect(detailRequests().sort()).toEqual(['/product/41', '/product/8']);

  shop.theme = 'table';
  shop.products[9].price = 23.45;
  expect(summary(await caughtUp())).toEqual([`changed ${shop.products[9].title}`]);
  expect(await alerts()).toEqual(['shop broken', 'shop repaired']);

  shop.detailTheme = 'sheet';
  Object.assign(shop.products[11], { price: 34.56, sku: 'KT-99999' });
  const afterDetailRedesign = await caughtUp();
  expect(new Set(summary(afterDetailRedesign))).toEqual(new Set([`changed ${shop.products[11].title}`]));
  expect((await alerts()).slice(2)).toEqual(['shop.detail broken', 'shop.detail repaired']);

  // A detail page that fails keeps its last values, and the run is still complete.
  shop.intercept = ({ path }) => (path === '/product/3' ? 404 : undefined);
  shop.products[2].price = 45.67;
  expect(await caughtUp()).toMatchObject([{ op: 'changed', stale: expect.arrayContaining(['sku', 'description']) }]);
}, 120_000);

test('a script-rendered shop behind a password is harvested in a real browser, and the password is told to no one', async () => {
  shop = await startShop({ pageSize: 8 });
  shop.intercept = ({ headers }) => (headers.authorization === `Basic ${btoa('ann:open-sesame')}` ? undefined : 401);
  const auth = { username: 'ann', password: '${SHOP_PASSWORD}' };
  const site = shop.site({
    start: [`${shop.origin}/app/button`],
    render: { loadMore: '#more' },
    schedule: RARELY,
    auth,
  });
  await start(LIST_FIELDS, site, { SHOP_PASSWORD: 'open-sesame' });

  expect(await until('a run', async () => (await runs())[0])).toMatchObject({ verdict: 'healthy', complete: 'true' });
  expect(await published()).toEqual(byTitle(shop.records()));
  const shown = await (await fetch(`${daemon.url}/api/v1/sites/shop`)).text();
  expect(shown).toContain('/app/button');
  expect(shown + JSON.stringify(daemon.logs)).not.toContain('open-sesame');
  expect(await daemon.stop('SIGTERM')).toBe(0);
});
