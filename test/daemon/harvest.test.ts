import { expect, test } from '@jest/globals';
import { until } from '../support/daemon.js';
import { priceText, productPath } from '../support/shop-products.js';
import { frame, THEMES, WALLS } from '../support/shop-themes.js';
import { DETAIL_FIELDS, LIST_FIELDS, makeProducts, type Shop } from '../support/shop.js';
import { byTitle, prices, reprice, useDaemon } from './rig.js';

const rig = useDaemon({ retention: { siteRuns: 4, heldRuns: 2 } });

test('a new site is harvested at once, and after that only its changes are published', async () => {
  const site = await rig.addSite({}, { shop: { etags: true } });
  const { shop } = site;
  expect(await site.published()).toEqual(byTitle(shop.records()));
  expect(site.first[0]).toMatchObject({ op: 'added', cause: 'site', wrapper: '1', run: '1' });
  expect(await site.harvest(2)).toEqual([]);

  shop.products = shop.products.toReversed();
  expect(await site.harvest()).toEqual([]);
  reprice(shop, 41.5);
  shop.products = [...shop.products.slice(0, -1), ...makeProducts(1, 90)];
  expect((await site.harvest()).map(({ op }) => op).sort()).toEqual(['added', 'changed', 'removed']);
  expect(await site.published()).toEqual(byTitle(shop.records()));
  expect((await rig.operations.runs(site.name)).map(({ id }) => id)).toEqual(['5', '4', '3', '2']);
  expect(await site.alerts()).toEqual([]);
});

test('a schedule harvests by itself, until the site is paused', async () => {
  const site = await rig.addSite({ schedule: '* * * * * *' });
  reprice(site.shop, 41.5);
  await until('a scheduled harvest', async () => (await site.entries()).length > site.first.length);
  await rig.operations.pause(site.name);
  const clock = await rig.addSite({ schedule: '* * * * * *' });
  reprice(site.shop, 42.5);
  await until('two more slots', async () => (await clock.runs()).length > 2);
  await rig.operations.pause(clock.name);
  expect(prices(await site.news())).toEqual(['changed site 41.5']);
});

test.each(['robot-check', 'forbidden'] as const)('a %s page touches nothing, and is not repaired', async (wall) => {
  const site = await rig.addSite();
  site.shop.wall = wall;
  expect(await site.harvest(2)).toEqual([]);
  expect((await site.runs()).at(-1)).toMatchObject({ verdict: 'unavailable', outcome: 'skipped' });
  site.shop.wall = undefined;
  expect(await site.harvest()).toEqual([]);
  expect(await site.alerts()).toEqual(['unavailable firing', 'unavailable resolved']);
  expect((await site.view()).version).toBe(1);
});

test('a 403 that thins the data removes nothing, and raises an alert that names it', async () => {
  const site = await rig.addSite({}, { shop: { products: makeProducts(30) } });
  site.shop.intercept = ({ url }) => (url.search === '?page=3' ? 403 : undefined);
  reprice(site.shop, 41.5);
  expect(prices(await site.harvest(2))).toEqual(['changed site 41.5']);
  expect((await site.runs()).at(-1)).toMatchObject({ outcome: 'published', complete: 'false' });
  expect(await site.firing()).toMatchObject([{ kind: 'unavailable', summary: expect.stringContaining('403') }]);
});

/** From now on the shop answers with this page as it is now, but for one text. */
async function spoil(shop: Shop, path: string, text: string, replacement: string) {
  const { html } = await shop.page(path);
  expect(html).toContain(text);
  shop.intercept = (request) => (request.path === path ? html.replace(text, replacement) : undefined);
}

const lastRun = async ({ name }: { name: string }) => (await rig.operations.runs(name))[0];

test('one page that is a robot check, is empty or repeats another removes nothing, and the rest is published', async () => {
  const site = await rig.addSite({}, { shop: { products: makeProducts(48) } });
  const { shop } = site;
  const empty = frame('All products', '<p>No products found.</p>', 'get');
  const faults = [
    [WALLS['robot-check'], 'page-unavailable'],
    [(await shop.page()).html, 'page-emptied'],
    [empty, 'page-emptied'],
  ] as const;
  for (const [at, [answer, code]] of faults.entries()) {
    shop.intercept = undefined;
    expect(await site.harvest()).toEqual([]);
    shop.intercept = ({ url }) => (url.search === '?page=3' ? answer : undefined);
    reprice(shop, 41 + at);
    expect(prices(await site.harvest())).toEqual([`changed site ${41 + at}`]);
    expect(await lastRun(site)).toMatchObject({ complete: false, warnings: [{ code }] });
  }
  expect(await site.harvest()).toEqual([]);
  expect(await lastRun(site)).toMatchObject({ complete: false, warnings: [{ code: 'records-kept' }] });
  shop.products = shop.products.slice(0, 24);
  expect((await site.harvest()).map(({ op }) => op)).toEqual(Array(24).fill('removed'));
});

test('a value that does not parse keeps its last one, and a detail page that is a robot check fails alone', async () => {
  const site = await rig.addSite(
    (shop) => ({ detail: { link: 'url', fields: Object.keys(DETAIL_FIELDS), examples: shop.detailExamples() } }),
    { fields: { ...LIST_FIELDS, ...DETAIL_FIELDS } },
  );
  const { shop } = site;
  const { price } = shop.products[0];
  shop.products[0].brand = 'Okapi';
  await spoil(shop, '/products', priceText(shop.products[0]), 'Ask us');
  expect(await site.harvest()).toMatchObject([
    { data: { brand: 'Okapi', price: { amount: price } }, stale: ['price'] },
  ]);
  expect((await lastRun(site)).warnings).toEqual([
    { code: 'unparsed-values', message: expect.stringMatching(/price.*: 1, .*Ask us/) },
  ]);

  shop.products.push(...makeProducts(10, 25));
  shop.intercept = ({ path }) => (path === '/product/25' ? WALLS['robot-check'] : undefined);
  const added = await site.harvest();
  expect([added.length, added.filter(({ data }) => data.sku).length]).toEqual([10, 9]);
});

test('a record that loses its key is not removed at the first look', async () => {
  const site = await rig.addSite({ key: ['price'] });
  await spoil(site.shop, '/products', priceText(site.shop.products[4]), 'Ask us');
  expect(await site.harvest()).toEqual([]);
  expect(await lastRun(site)).toMatchObject({
    complete: false,
    warnings: [{ code: 'no-key' }, { code: 'unparsed-values' }],
  });
  expect(await site.harvest()).toMatchObject([{ op: 'removed' }]);
});

test('a key that does not parse in part makes no other record', async () => {
  const site = await rig.addSite({ key: ['title', 'price'] });
  await spoil(site.shop, '/products', priceText(site.shop.products[4]), 'Ask us');
  expect(await site.harvest()).toEqual([]);
  expect((await lastRun(site)).warnings).toMatchObject([{ code: 'no-key' }, { code: 'unparsed-values' }]);
  site.shop.intercept = undefined;
  expect(await site.harvest()).toEqual([]);
});

test('a record that is still listed but not read is kept and named, and others are removed meanwhile', async () => {
  const site = await rig.addSite({ key: ['url'] });
  const { shop } = site;
  const product = shop.products[4];
  await spoil(shop, '/products', ` href="${productPath(product)}"`, '');
  expect(await site.harvest(2)).toEqual([]);
  expect(await lastRun(site)).toMatchObject({
    complete: true,
    warnings: [{ code: 'unread-records', message: expect.stringContaining(product.title) }],
  });
  const last = shop.products.pop()!;
  expect(await site.harvest()).toMatchObject([{ op: 'removed', before: { title: last.title } }]);
  shop.intercept = undefined;
  expect([await site.harvest(), (await lastRun(site)).warnings]).toEqual([[], []]);
});

test('a record that is gone is removed, though a box or an advert names it', async () => {
  const site = await rig.addSite({ key: ['url'] });
  const { shop } = site;
  const [viewed, advertised] = shop.products.splice(4, 2);
  const box = `<aside><h2>Recently viewed</h2><div class="card"><h3>${viewed.title}</h3></div></aside>`;
  const advert = `<div class="card"><p>Sponsored</p><h4>${advertised.title}</h4></div>`;
  await spoil(shop, '/products', '<div class="grid">', `${box}<div class="grid">${advert}`);
  expect(await site.harvest()).toMatchObject([{ op: 'removed' }, { op: 'removed' }]);
  expect((await lastRun(site)).warnings).toEqual([
    { code: 'removed-but-named', message: expect.stringContaining(`1, such as "${advertised.title}"`) },
  ]);
});

test('a category with a new address and template is a break, and a hub that shows off products is not', async () => {
  const site = await rig.addSite((shop) => ({
    start: [`${shop.origin}/`],
    follow: { include: ['/category/*'] },
    repair: 'off',
  }));
  const { shop } = site;
  const lamps = shop.products.filter(({ categories }) => categories.includes('home/lighting'));
  shop.categories = [...shop.categories, 'home/lamps'];
  shop.intercept = ({ path }) =>
    path === '/category/home/lamps' ? frame('Lamps', THEMES.table(lamps), 'get') : undefined;
  expect([await site.harvest(), await site.alerts()]).toEqual([[], []]);
  shop.categories = shop.categories.filter((path) => path !== 'home/lighting');
  expect([await site.harvest(2), await site.alerts()]).toEqual([[], ['broken firing']]);
});

test('an empty listing is held and not repaired, until a person releases it', async () => {
  const site = await rig.addSite();
  site.shop.products = [];
  expect(await site.harvest(3)).toEqual([]);
  expect(await site.alerts()).toEqual(['empty firing']);
  expect((await site.view()).held).toEqual(['4']);

  expect(await rig.operations.release(site.name)).toMatchObject({ outcome: 'released', removed: 24 });
  expect([await site.published(), await site.firing()]).toEqual([[], []]);
});

test('a site that may be empty loses its records at the second look, with no alert', async () => {
  const site = await rig.addSite({ allowEmpty: true });
  site.shop.products = [];
  expect(await site.harvest()).toEqual([]);
  expect(await site.harvest()).toHaveLength(24);
  expect(await site.alerts()).toEqual([]);
});

test('held runs are bounded, and can be discarded', async () => {
  const site = await rig.addSite({ repair: 'off' });
  site.shop.theme = 'table';
  for (const price of [41, 42, 43]) {
    reprice(site.shop, price);
    expect(await site.harvest()).toEqual([]);
  }
  expect((await site.view()).held).toEqual(['3', '4']);
  expect(await site.firing()).toMatchObject([
    { kind: 'broken', details: { action: expect.stringContaining('Repair is off') } },
  ]);
  await expect(rig.operations.discard(site.name, '2')).rejects.toThrow('Its held runs are 3, 4');
  expect(await rig.operations.discard(site.name)).toEqual(['3', '4']);
  expect((await rig.operations.runs(site.name)).map(({ outcome }) => outcome)).toEqual([
    'discarded',
    'discarded',
    'superseded',
    'published',
  ]);
  expect(await rig.redis.client.keys(`*:${site.name}:held:*`)).toEqual([]);
});

test('an example that is not on the page is named, and the site starts once it is put right', async () => {
  const site = await rig.addSite((shop) => ({ examples: [{ ...shop.examples()[0], brand: 'No Such Maker' }] }));
  expect(site.first).toEqual([]);
  expect(await site.firing()).toMatchObject([{ kind: 'broken', summary: expect.stringContaining('brand') }]);
  site.settings.examples = site.shop.examples();
  await rig.reload();
  expect([(await site.news()).length, await site.firing()]).toEqual([24, []]);
});

test('a robot check at the first visit is not blamed on the examples', async () => {
  const site = await rig.addSite({}, { shop: { wall: 'robot-check' } });
  expect(await site.alerts()).toEqual(['unavailable firing']);
  site.shop.wall = undefined;
  expect([(await site.harvest()).length, await site.firing()]).toEqual([24, []]);
});
