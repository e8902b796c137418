import { crawlDetails, dueDetails, type DetailCrawl } from '../../jobs/harvest/fetch/details.js';
import { openNetwork } from '../../src/crawl/network.js';
import { conditionsOf } from '../../src/crawl/page-memory.js';
import { detailStore, saveDetails } from '../../src/store/details.js';
import { takeLease, type Lease } from '../../src/store/lease.js';
import { pageMemory } from '../../src/store/crawl-memory.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { makeProducts, startShop, type Shop } from '../support/shop.js';
import { closedAfterEach, crawlIds, productIds, upTo } from './support.js';

const open = closedAfterEach();
const siteId = { topic: 'products', name: 'shop' };
let redis: TestRedis;
beforeAll(async () => void (redis = await startRedis()));
afterEach(() => redis.client.flushall());
afterAll(() => redis.stop());

describe('list pages from run to run', () => {
  async function run(site: Parameters<typeof crawlIds>[0], reuse: string | undefined = 'v1') {
    let reads = 0;
    const read = ({ html }: { html: string }) => (reads++, productIds(html));
    return { ...(await crawlIds(site, { memory: pageMemory(redis.client, siteId), reuse, read })), reads };
  }

  test.each([true, false])('only a changed page is read again (ETags: %s)', async (etags) => {
    const shop = await open(startShop({ etags, pageSize: 8 }));
    expect(await run(shop.site())).toMatchObject({ reads: 3, unchanged: 0 });
    shop.products[10].price = 1;
    expect(await run(shop.site())).toMatchObject({ reads: 1, unchanged: 2, complete: true, ids: upTo(24) });
    expect(shop.requests.slice(-3).map(({ status }) => status)).toEqual(etags ? [304, 200, 304] : [200, 200, 200]);
    expect(await run(shop.site(), 'v2')).toMatchObject({ reads: 3 });
  });

  test('unchanged hubs still lead to their categories, and a new category is found', async () => {
    const shop = await open(startShop({ etags: true }));
    const site = { start: [shop.origin], follow: { include: ['/category/*'] } };
    await run(site);
    shop.categories = [...shop.categories, 'home/bath'];
    shop.products.push({ ...makeProducts(1, 25)[0], categories: ['home/bath'] });
    expect(await run(site)).toMatchObject({ reads: 2, ids: upTo(25) });
  });

  test('a date is a validator only once its second has passed', () => {
    const date = 'Thu, 01 Jan 2026 00:00:10 GMT';
    expect(conditionsOf({ date, 'last-modified': date })).toEqual({});
    const earlier = date.replace(':10', ':09');
    expect(conditionsOf({ date, 'last-modified': earlier })).toEqual({ 'if-modified-since': earlier });
  });

  test('a category that had records is never taken for a hub, and must be missing twice to be a dead link', async () => {
    const shop = await open(startShop());
    const site = { start: [shop.origin], follow: { include: ['/category/*'] } };
    await run(site);
    const [path, url] = ['/category/home/kitchen', `${shop.origin}/category/home/kitchen`];
    shop.intercept = (request) => (request.path === path ? 404 : undefined);
    expect(await run(site)).toMatchObject({ complete: false, failures: [{ code: 'not-found', url }] });
    expect(await run(site)).toMatchObject({ complete: true, deadLinks: expect.arrayContaining([url]) });
    shop.intercept = (request) => (request.path === '/category/home/lighting' ? 'A new design' : undefined);
    expect((await run(site)).hubs).toEqual(['/', '/category/home', '/category/outdoors']);
  });

  test.each([
    ['a hub', '/category/home', (shop: Shop) => ({ start: [shop.origin], follow: { include: ['/category/*'] } })],
    ["a template's page", '/products?page=2', (shop: Shop) => shop.site({ pagination: '?page={page}' })],
  ])('%s that is missing once loses no records', async (_, path, siteOf) => {
    const shop = await open(startShop());
    await run(siteOf(shop));
    shop.intercept = (request) => (request.path === path ? 404 : undefined);
    expect(await run(siteOf(shop))).toMatchObject({ complete: false, codes: ['not-found'] });
    expect(await run(siteOf(shop))).toMatchObject({ complete: true });
  });

  test('a page that repeats the first is reported once', async () => {
    const shop = await open(startShop({ pageSize: 8 }));
    await run(shop.site());
    const { html } = await shop.page();
    shop.intercept = ({ url }) => (url.search === '?page=2' ? html : undefined);
    expect(await run(shop.site())).toMatchObject({ emptied: [`${shop.origin}/products?page=2`] });
    expect(await run(shop.site())).toMatchObject({ emptied: [], ids: upTo(8) });
  });

  test('a pager that is no longer recognised does not shorten the list, and a shorter list is noticed', async () => {
    const shop = await open(startShop({ pageSize: 8 }));
    await run(shop.site());
    shop.pager = 'none';
    expect(await run(shop.site())).toMatchObject({ complete: true, ids: upTo(24) });
    shop.products = makeProducts(16);
    expect(await run(shop.site())).toMatchObject({ complete: true, ids: upTo(16) });
    shop.requests.length = 0;
    await run(shop.site());
    expect(shop.paths()).toEqual(['/products', '/products?page=2']);
  });

  test('pages that a site no longer has are forgotten', async () => {
    const shop = await open(startShop());
    for (const day of upTo(8))
      await run(shop.site({ start: [`${shop.origin}/products?day=${day}`], limits: { maxPages: 2 } }));
    expect(await redis.client.hlen('rewrap:{products}:site:shop:list-pages')).toBeLessThanOrEqual(4);
  });
});

describe('detail pages', () => {
  const network = openNetwork();
  const linkOf = (shop: Shop, id: number) => `${shop.origin}/product/${id}`;

  /** Returns the products whose pages were asked for. */
  async function run(shop: Shop, budget = {}, options: Partial<DetailCrawl<string>> = {}) {
    const store = detailStore(redis.client, siteId);
    const wanted = shop.products.map(({ id, price }) => ({ link: linkOf(shop, id), digest: String(price) }));
    const due = await dueDetails(store, [wanted, wanted], { refreshMs: 60_000, maxPages: 100, tag: 'v1', ...budget });
    shop.requests.length = 0;
    const lease = (await takeLease(redis.client, siteId, 'harvesting')) as Lease;
    await crawlDetails<string>(shop.site({ concurrency: 1 }), {
      network,
      save: (details) => saveDetails(siteId, lease, details),
      due,
      tag: 'v1',
      read: ({ html }) => /class="sku">([^<]+)/.exec(html)![1],
      accept: async (batch) => batch.map(({ reading }) => ({ data: { sku: reading }, version: 1 })),
      ...options,
    }).finally(lease.release);
    return shop.paths().map((path) => Number(path.split('/')[2]));
  }
  const storedOf = async (shop: Shop, id: number) =>
    (await detailStore(redis.client, siteId).get([linkOf(shop, id)]))[0];

  test('are fetched when new, when their list values changed, or when refresh has passed, within the budget', async () => {
    const shop = await open(startShop({ products: makeProducts(5), etags: true }));
    expect(await run(shop, { maxPages: 3 })).toEqual([1, 2, 3]);
    shop.products[0].price = 1;
    expect(await run(shop)).toEqual([4, 5, 1]);
    expect(await run(shop)).toEqual([]);
    expect(await run(shop, { refreshMs: 0, maxPages: 2 })).toEqual([2, 3]);
    expect(shop.requests.map(({ status }) => status)).toEqual([304, 304]);
    expect(await storedOf(shop, 2)).toMatchObject({ failed: false, values: { data: { sku: shop.products[1].sku } } });
  });

  test('one that fails keeps its last values, and is tried again after all others', async () => {
    const shop = await open(startShop({ products: makeProducts(2) }));
    await run(shop);
    shop.intercept = ({ path }) => (path === '/product/1' ? 404 : undefined);
    await run(shop, { refreshMs: 0 });
    expect(await storedOf(shop, 1)).toMatchObject({ failed: true, values: { data: { sku: shop.products[0].sku } } });
    shop.intercept = undefined;
    expect(await run(shop, { refreshMs: 0 })).toEqual([2, 1]);
    expect(await storedOf(shop, 1)).toMatchObject({ failed: false });
  });

  test("one that redirects to the shop's front gives no values", async () => {
    const shop = await open(startShop({ products: makeProducts(1) }));
    const front = '<span class="sku">OF-THE-DAY</span>';
    shop.intercept = ({ path }) => (path === '/' ? front : { status: 302, headers: { location: '/' } });
    await run(shop);
    expect(await storedOf(shop, 1)).toMatchObject({ failed: true });
  });

  test('a crawl that is cut off resumes after its last batch', async () => {
    const shop = await open(startShop({ products: makeProducts(40) }));
    const stop = new AbortController();
    shop.intercept = ({ path }) => void (path === '/product/30' && stop.abort(new Error('Stopped')));
    await expect(run(shop, {}, { signal: stop.signal })).rejects.toThrow('Stopped');
    expect(await run(shop)).toEqual(upTo(40).slice(25));
  });

  test('a broken wrapper ends the crawl and changes no values', async () => {
    const shop = await open(startShop({ products: makeProducts(40) }));
    await run(shop);
    expect(await run(shop, { refreshMs: 0 }, { accept: async () => undefined })).toHaveLength(25);
    expect(await storedOf(shop, 1)).toMatchObject({ failed: true, values: { data: { sku: shop.products[0].sku } } });
  });
});
