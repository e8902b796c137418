import { byTitle, startServed, TOPICS, type Served } from '../server/served.js';
import { until } from '../support/daemon.js';
import { shownFrame, highlighted, press, pressAndConfirm, rowsOf, startBrowser, type TestBrowser } from './browser.js';
import { startImageHost, startStyledShop, type StyledShop } from './styled-shop.js';

const SETTINGS = {
  healing: {},
  asking: { repair: 'review' },
  emptied: {},
};

const shops = {} as Record<keyof typeof SETTINGS, StyledShop>;
let images: Awaited<ReturnType<typeof startImageHost>>;
let served: Served;
let browser: TestBrowser;

beforeAll(async () => {
  images = await startImageHost();
  const sites: Record<string, object> = {};
  for (const name of Object.keys(SETTINGS) as (keyof typeof SETTINGS)[]) {
    shops[name] = await startStyledShop(images.origin);
    sites[name] = shops[name].site(SETTINGS[name]);
  }
  served = await startServed({ topics: TOPICS, sites });
  browser = await startBrowser();
  for (const name of Object.keys(sites)) await served.siteWhen(name, (site) => site.records === 24);
});

afterEach(async () => expect(await browser.closePages()).toEqual([]));
afterAll(() =>
  Promise.all([browser?.close(), served?.stop(), images?.close(), ...Object.values(shops).map((shop) => shop.close())]),
);

test('a redesign is seen to be repaired without a reload, and can be rolled back', async () => {
  const page = await browser.open(`${served.url}/#/sites/healing`);
  await page.getByText('24 added').waitFor();
  await page.evaluate('window.sameDocument = true');
  shops.healing.theme = 'table';
  shops.healing.products[0].price = 3.21;
  await press(page, 'Run now');

  await until('a healthy run of version 2', async () => {
    const [newest, ...older] = await rowsOf(page, 'Runs');
    return newest.includes('Healthy') && newest.at(-1) === '2' && older.some((row) => row.includes('Broken'));
  });
  expect(await served.records('healing')).toEqual(byTitle(shops.healing.records()));
  expect(
    await page
      .getByRole('img', { name: /^With price/ })
      .locator('canvas')
      .count(),
  ).toBe(1);

  await page.getByRole('link', { name: 'Records' }).click();
  await page.getByLabel('Search records').fill(shops.healing.products[0].title);
  await until('the search', async () => (await rowsOf(page, 'Records')).length === 1);
  await page.getByRole('link', { name: shops.healing.products[0].title }).click();
  await page.getByRole('img', { name: /^price: between \$3\.21 and/ }).waitFor();
  await page.goBack();

  shops.healing.theme = 'grid';
  await page.getByRole('link', { name: 'Versions' }).click();
  await page.getByText('Repaired after a redesign').waitFor();
  await pressAndConfirm(page, 'Roll back to version 1');
  await page.getByRole('heading', { name: 'Version 2 Withdrawn' }).waitFor();
  await served.siteWhen('healing', ({ version, lastRun }) => version === 1 && lastRun.wrapper === 1);
  expect(await page.evaluate('window.sameDocument')).toBe(true);
});

test('a review shows both pages, is corrected by a click, and publishes only once approved', async () => {
  const shop = shops.asking;
  const page = await browser.open(served.url);
  const published = byTitle(shop.records());
  shop.theme = 'tiles';
  shop.products[2].price = 4.56;
  await served.call('POST', '/sites/asking/run');
  await page.getByRole('link', { name: 'A new wrapper waits for you' }).click();

  const titles = shop.products.slice(0, 12).map(({ title }) => title);
  for (const side of ['The old page', 'The new page']) {
    expect(await until(side, async () => (await highlighted(page, side, 0).catch(() => [])).join())).toBe(
      titles.join(),
    );
  }
  await page.getByRole('table', { name: 'What would be published' }).waitFor();
  expect((await rowsOf(page, 'What would be published'))[0]).toEqual(expect.arrayContaining(['Changed', '$4.56']));

  await press(page, 'brand');
  await (await shownFrame(page, 'The new page')).locator('.x-label').first().click();
  await page.getByText(`A person gave "${shop.products[0].brand}"`).waitFor();
  expect(await served.records('asking')).toEqual(published);

  await press(page, 'Approve');
  await page.getByRole('table', { name: 'Runs' }).getByText('1 changed').waitFor();
  expect(await served.records('asking')).toEqual(byTitle(shop.records()));
});

test('on a phone, a site is paused and a held run released', async () => {
  shops.emptied.products = [];
  await served.run('emptied');
  const page = await browser.open(`${served.url}/#/sites/emptied`, { width: 375, height: 700 });
  await page.getByText('The listing is empty').waitFor();
  await pressAndConfirm(page, 'Release');
  await page.getByText('released by hand').waitFor();
  await press(page, 'Pause');
  await page.getByRole('button', { name: 'Resume' }).waitFor();
  expect(await served.get('/sites/emptied')).toMatchObject({ paused: true, heldRuns: 0 });

  for (const view of [
    'sites/emptied',
    'sites/healing/records',
    'sites/healing/versions',
    'sites',
    'sites/healing/runs/1',
    'changes',
    'alerts',
    'queues',
  ]) {
    await page.goto('about:blank');
    await page.goto(`${served.url}/#/${view}`);
    await page.getByRole('table').first().waitFor();
    expect([view, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([view, 375]);
  }
});

test('a daemon with a token asks for it, and one that has gone is reported', async () => {
  const token = 'a-token-of-sixteen-or-more';
  const guarded = await startServed({ token });
  try {
    const page = await browser.open(guarded.url);
    await page.getByLabel('Token').fill('a guess');
    await press(page, 'Sign in');
    await page.getByText('That is not the token.').waitFor();
    await page.getByLabel('Token').fill(token);
    await press(page, 'Sign in');
    await page.getByText('No sites yet').waitFor();

    await guarded.daemon.stop();
    await page.getByText('Reconnecting…').waitFor();
    await page.getByRole('link', { name: 'Queues' }).click();
    expect(await page.getByRole('alert').innerText()).toContain('The daemon does not answer');
  } finally {
    await guarded.stop();
  }
});
