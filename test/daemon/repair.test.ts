import { expect, test } from '@jest/globals';
import { until } from '../support/daemon.js';
import { LIST_FIELDS, makeProducts, type Shop } from '../support/shop.js';
import { THEMES } from '../support/shop-themes.js';
import { byTitle, prices, reprice, useDaemon } from './rig.js';

const rig = useDaemon();
const searches = (shop: Shop) => shop.requests.filter(({ url }) => url.pathname === '/search').length;
const statuses = async (name: string) =>
  (await rig.operations.versions(name)).map(({ number, status }) => `${number} ${status}`);

/** Serves the whole list on one page, in the grid theme after `edit`. */
function editList(shop: Shop, edit: (html: string) => string) {
  shop.intercept = ({ url }) =>
    url.pathname === '/products' ? `<html><body>${edit(THEMES.grid(shop.products))}</body></html>` : undefined;
}

test('a redesign is repaired with the help of the search, publishes nothing, and ends its probation', async () => {
  const site = await rig.addSite();
  site.shop.theme = 'table';
  expect(await site.harvest()).toEqual([]);
  expect(await site.alerts()).toEqual(['broken firing', 'repaired firing', 'broken resolved']);
  expect(searches(site.shop)).toBeGreaterThan(0);
  expect(await statuses(site.name)).toEqual(['2 probation', '1 retired']);
  expect((await rig.operations.runs(site.name))[1]).toMatchObject({
    wrapper: 2,
    firstReading: { wrapper: 1, verdict: { status: 'broken' } },
  });

  reprice(site.shop, 41.5);
  expect(await site.harvest(2)).toMatchObject([{ op: 'changed', cause: 'site', wrapper: '2' }]);
  expect(await statuses(site.name)).toEqual(['2 current', '1 retired']);
  expect((await rig.operations.diff(site.name)).pairs[0]).toMatchObject({ after: { title: expect.any(String) } });
});

test('runs that were held for a review are published in order after it', async () => {
  const site = await rig.addSite({ repair: 'review' });
  const { price } = site.shop.products[0];
  site.shop.theme = 'tiles';
  for (const next of [41, 42, price]) {
    reprice(site.shop, next);
    expect(await site.harvest()).toEqual([]);
  }
  const review = await rig.operations.review(site.name);
  expect(review.pairs.filter(({ changed }) => changed.length > 0)).toMatchObject([{ changed: ['price'] }]);
  expect(review.oldPage?.html).toContain('class="grid"');
  await expect(rig.operations.approve(site.name, 'an older proposal')).rejects.toThrow('has changed');

  await rig.operations.approve(site.name, review.id);
  expect(prices(await site.news())).toEqual(['changed site 41', 'changed site 42', `changed site ${price}`]);
  const runs = (await site.runs()).map(({ run, outcome }) => `${run} ${outcome}`);
  expect(runs.slice(1)).toEqual([
    '2 held',
    '3 held',
    '4 held',
    '2 published',
    '3 published',
    '4 published',
    '5 published',
  ]);
  expect(await site.firing()).toEqual([]);
});

test('a rejected wrapper is not offered again, and the same pages are not tried again', async () => {
  const site = await rig.addSite({ repair: 'review' });
  site.shop.theme = 'table';
  await site.harvest();
  await rig.operations.reject(site.name);
  const asked = searches(site.shop);
  await site.harvest();
  expect(searches(site.shop)).toBe(asked);

  reprice(site.shop, 41.5);
  await site.harvest();
  await until('the second try', () =>
    rig.daemon.logs.some(({ site: name, result }) => name === site.name && /rejected/.test(result)),
  );
  expect(await site.view()).toMatchObject({ version: 1, reviewPending: false, alerts: ['broken'] });
});

test('a review is dropped when the old design comes back, and so are the held runs', async () => {
  const site = await rig.addSite({ repair: 'review' });
  site.shop.theme = 'table';
  await site.harvest();
  site.shop.theme = 'grid';
  expect(await site.harvest()).toEqual([]);
  expect(await site.view()).toMatchObject({ version: 1, reviewPending: false, heldRuns: 0, alerts: [] });
});

test('a version that fails on probation is withdrawn, and what it wrote is corrected', async () => {
  const site = await rig.addSite({ maxRepairsPerDay: 1 });
  const { price } = site.shop.products[0];
  site.shop.theme = 'table';
  reprice(site.shop, 41.5);
  expect(prices(await site.harvest())).toEqual(['changed site 41.5']);

  site.shop.theme = 'tiles';
  await site.harvest(2);
  expect(await statuses(site.name)).toEqual(['2 withdrawn', '1 current']);
  site.shop.theme = 'grid';
  reprice(site.shop, price);
  expect(await site.harvest()).toMatchObject([{ op: 'changed', cause: 'correction', wrapper: '1' }]);
});

test('a field is fixed from one value, and the fix rolled back, both as corrections', async () => {
  const withOwnBrand = (html: string) =>
    html.replace(/(<img src="\/img\/(\d+)[^>]*>)/g, '$1<b class="line">Series $2</b>');
  const site = await rig.addSite((shop) => (editList(shop, withOwnBrand), {}));
  const brands = async () => (await site.published()).map(({ brand }) => brand);
  const before = await brands();

  const preview = await rig.daemon.cli('fix', site.name, 'brand', 'Series 2');
  expect(preview.stdout).toContain('24 of 24 records differ');
  expect((await site.view()).version).toBe(1);
  await rig.daemon.cli('fix', site.name, 'brand', 'Series 2', '--apply');
  expect(new Set((await site.news()).map(({ cause, wrapper }) => `${cause} ${wrapper}`))).toEqual(
    new Set(['correction 2']),
  );
  expect((await brands()).every((brand) => /^Series \d+$/.test(brand))).toBe(true);

  expect((await rig.daemon.cli('rollback', site.name)).stderr).toContain('uses version 1');
  expect(new Set((await site.news()).map(({ cause }) => cause))).toEqual(new Set(['correction']));
  expect([await brands(), await statuses(site.name)]).toEqual([before, ['2 withdrawn', '1 current']]);
});

test('when only an optional field breaks, the rest is published and that field is stale', async () => {
  const fields = { ...LIST_FIELDS, price: { type: 'price', required: true } };
  const site = await rig.addSite((shop) => (editList(shop, (html) => html), { repair: 'off' }), { fields });
  editList(site.shop, (html) => html.replace(/<p class="maker">.*?<\/p>/g, ''));
  reprice(site.shop, 41.5);
  expect(await site.harvest()).toMatchObject([{ op: 'changed', stale: ['brand'], data: site.shop.records()[0] }]);
  expect(await site.firing()).toMatchObject([{ kind: 'broken', summary: expect.stringContaining('brand') }]);
});

test('a run that a person releases becomes the new normal', async () => {
  const fields = { ...LIST_FIELDS, price: { type: 'price', required: true } };
  const site = await rig.addSite((shop) => (editList(shop, (html) => html), { repair: 'off' }), { fields });
  editList(site.shop, (html) => html.replaceAll('$', '€'));
  expect(await site.harvest()).toEqual([]);
  expect((await rig.daemon.cli('release', site.name)).stdout).toContain('24 changed');
  await site.harvest();
  expect(await site.view()).toMatchObject({ alerts: [], lastRun: { verdict: { status: 'healthy' } } });
});

test('a site without examples, whose topic is not of products, waits for another to have some', async () => {
  const site = await rig.addSite({ examples: undefined }, { fields: { title: 'text', brand: 'text' } });
  expect((await site.view()).problem).toContain('Give one of them examples');
});

test('a site without examples is adapted from another of its topic', async () => {
  await rig.addSite({}, { topic: 'shared' });
  const shop = { theme: 'tiles' as const, products: makeProducts(24, 13) };
  const newcomer = await rig.addSite({ examples: undefined, repair: 'review' }, { shop, topic: 'shared' });
  await until('the proposal', async () => (await newcomer.view()).reviewPending);

  const { price } = newcomer.shop.examples()[0];
  expect((await rig.daemon.cli('review', newcomer.name, '--correct', 'price', price)).stdout).toContain(`"${price}"`);
  await rig.daemon.cli('review', newcomer.name, '--approve');
  await newcomer.news();
  expect(await newcomer.published()).toEqual(byTitle(newcomer.shop.records()));
  expect([await newcomer.alerts(), await newcomer.firing()]).toEqual([expect.arrayContaining(['adapted firing']), []]);
});
