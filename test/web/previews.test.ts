import { byTitle } from '../server/served.js';
import { readStream } from '../support/daemon.js';
import { makeProduct, makeProducts, type Product } from '../support/shop.js';
import { foretold, press, rowsOf, shownFrame, situation } from './browser.js';
import { useDashboard } from './rig.js';

const rig = useDashboard();
const TABLE = 'What would be published';

async function tally(site: string) {
  const counts: Record<string, number> = {};
  for (const { op, cause } of await rig.published(site)) counts[`${op} ${cause}`] = (counts[`${op} ${cause}`] ?? 0) + 1;
  return counts;
}

test('a review foretells every held run and every page, with removals, and publishes nothing meanwhile', async () => {
  const shop = await rig.shop({ products: makeProducts(60), pageSize: 6 });
  await rig.add('asking', shop, { repair: 'review' });
  shop.theme = 'tiles';
  const [gone] = shop.products.splice(1, 1, makeProduct(99));
  await rig.served.run('asking');
  await rig.served.siteWhen('asking', (site) => site.reviewPending);
  shop.products[58].price = 1.11;
  await rig.served.run('asking');

  const page = await rig.open('reviews/asking');
  expect(await foretold(page)).toBe('1 added, 1 changed, 1 removed. The site would then have 60 records.');
  expect((await rowsOf(page, TABLE)).map((row) => row.slice(0, 2))).toEqual([
    ['Removed', gone.title],
    ['Changed', shop.products[58].title],
    ['Added', makeProduct(99).title],
  ]);
  expect(await tally('asking')).toEqual({});
  expect(await rig.served.get('/sites/asking')).toMatchObject({ version: 1, heldRuns: 2 });
  expect(await rig.served.redis.client.keys('rewrap:dashboard:copy:*')).toEqual([]);

  await press(page, 'Approve');
  expect(await situation(page, /healthy.*repaired/)).toMatch(
    /repaired after a redesign .* roll back if they are wrong/,
  );
  expect(await tally('asking')).toEqual({ 'added site': 1, 'changed site': 1, 'removed site': 1 });
});

test('a held run is looked at first, and its release removes just what was foretold', async () => {
  const shop = await rig.shop({ products: makeProducts(36), pageSize: 36 });
  await rig.add('thinned', shop, { repair: 'off' });
  shop.products.length = 6;
  shop.card = (_: Product, { link }: any) => link;
  shop.products.forEach((product) => (product.title = `${product.id}`));
  await rig.served.run('thinned');

  const page = await rig.open('sites/thinned');
  await page.getByRole('link', { name: 'Held back' }).click();
  const sentence = await foretold(page);
  expect(sentence).toBe('6 changed, 30 removed. The site would then have 6 records, where it has 36 now.');
  await press(page, 'Release');
  const dialog = page.getByRole('dialog');
  expect(await foretold(dialog)).toBe(sentence);
  await press(dialog, 'Release');
  await page.getByRole('table', { name: 'What it published' }).waitFor();
  expect(await tally('thinned')).toEqual({ 'changed site': 6, 'removed site': 30 });
});

test('a run that read nothing cannot be released, and the site stays broken', async () => {
  const shop = await rig.shop();
  await rig.add('unread', shop, { repair: 'off' });
  shop.theme = 'table';
  const { held } = await rig.served.run('unread');

  const page = await rig.open('sites/unread');
  await press(page, 'Release');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('alert').waitFor();
  expect(await dialog.getByRole('button', { name: 'Release' }).isDisabled()).toBe(true);
  expect((await rig.served.call('POST', `/sites/unread/runs/${held[0]}/release`)).status).toBe(409);
  expect(await rig.served.get('/sites/unread')).toMatchObject({ condition: 'broken', records: 24, heldRuns: 1 });
});

// A record that has a link is known by it under its new name.
test.each([
  ['linked', '36 changed', { 'changed correction': 72 }],
  ['unlinked', '36 added, 36 removed', { 'added correction': 72, 'removed correction': 72 }],
])(
  'fixing and rolling back the key of %s records are corrections, over two versions',
  async (name, counts, published) => {
    const hasLinks = name === 'linked';
    const card = ({ title, brand, sku }: Product, { link, price }: any) =>
      `${hasLinks ? link : `<h3>${title}</h3>`}<p class="brand">${brand}</p><p class="code">${sku}</p><span class="price">${price}</span>`;
    const shop = await rig.shop({ products: makeProducts(36), card });
    const asShown = ({ url, ...others }: any) => (hasLinks ? { ...others, url } : others);
    await rig.add(name, shop, { examples: shop.examples().map(asShown) });
    const hasRunWith = (version: number) => rig.served.siteWhen(name, ({ lastRun }) => lastRun.wrapper === version);
    const replaced = `${counts}. The site would then have 36 records.`;

    const page = await rig.open(`sites/${name}/fix`);
    await press(page, 'title');
    await (await shownFrame(page, 'The saved page')).locator('.code').first().click();
    expect(await foretold(page)).toBe(replaced);
    await press(page, 'Apply the fix');
    expect((await hasRunWith(2)).records).toBe(36);

    // Version 3 reads as version 2 does, so the records go on bearing version 2.
    await rig.served.call('POST', `/sites/${name}/fix`, { field: 'brand', value: shop.products[0].brand, apply: true });
    await hasRunWith(3);
    await press(page, 'Roll back to version 1');
    const dialog = page.getByRole('dialog');
    expect(await foretold(dialog)).toBe(replaced);
    await press(dialog, 'Roll back to version 1');
    await hasRunWith(1);
    expect(await rig.served.records(name)).toEqual(byTitle(shop.records().map(asShown)));
    expect(await tally(name)).toEqual(published);

    await page.getByRole('link', { name: 'Health' }).click();
    expect(await situation(page, 'rolled back')).toMatch(/healthy: .* to version 1, which reads it well/);
    expect((await rig.served.get('/alerts')).items.filter(({ site }: any) => site === name)).toEqual([]);
  },
);

test('a rollback to a version that cannot read the pages says so first, and its alerts follow it', async () => {
  const shop = await rig.shop();
  await rig.add('undone', shop);
  shop.theme = 'table';
  await rig.served.run('undone');
  await rig.served.siteWhen('undone', ({ condition, lastRun }) => condition === 'healthy' && lastRun.wrapper === 2);

  const page = await rig.open('sites/undone/versions');
  await press(page, 'Roll back to version 1');
  const dialog = page.getByRole('dialog');
  expect(await dialog.getByRole('alert').innerText()).toMatch(
    /^The next run would be broken, and would publish nothing/,
  );
  const alertsSoFar = async () =>
    (await readStream(rig.served.redis.client, 'rewrap:alerts'))
      .filter(({ site }) => site === 'undone')
      .map(({ kind, state }) => `${kind} ${state}`);
  const before = await alertsSoFar();
  expect(before.toSorted()).toEqual(['broken firing', 'broken resolved', 'repaired firing']);
  await press(dialog, 'Roll back to version 1');

  await page.getByRole('link', { name: 'Health' }).click();
  expect(await situation(page, 'no longer reads')).toContain("to version 1, which cannot read today's pages");
  await page.getByRole('link', { name: 'Alerts' }).click();
  await page.getByRole('table', { name: 'Firing now' }).getByText('It was rolled back to version 1.').waitFor();
  await page.getByRole('table', { name: 'History' }).getByText('undone was repaired').waitFor();
  expect(await page.getByRole('main').innerText()).not.toContain('Version 2 is in use');
  expect(await alertsSoFar()).toEqual([...before, 'broken firing']);
  expect(await tally('undone')).toEqual({});
});
