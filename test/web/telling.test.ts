import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { startServed } from '../server/served.js';
import { until } from '../support/daemon.js';
import { euros, NURSERY_FIELDS, priceBox, startNursery } from '../support/nursery.js';
import { makeProducts, type Product } from '../support/shop.js';
import { choose, openToTeach, press, pressAndConfirm, previewed, rowsOf, situation } from './browser.js';
import { useDashboard } from './rig.js';
import type { StyledShop } from './styled-shop.js';

const rig = useDashboard();

/** Waits until the first cells of the records are these. */
const listed = (page: Page, ...titles: string[]) =>
  until(
    `the records ${titles}`,
    async () => String((await rowsOf(page, 'Records')).map(([title]) => title)) === String(titles),
  );

describe('records', () => {
  let shop: StyledShop;
  let gone: Product;

  beforeAll(async () => {
    shop = await rig.shop({ products: makeProducts(53), pageSize: 30 });
    Object.assign(shop.products[4], { title: 'Les Misérables Bookend', brand: 'Okapi', price: 9.9 });
    Object.assign(shop.products[5], { brand: '00412' });
    await rig.add('books', shop);
    gone = shop.products.pop()!;
    shop.products[7].price = 2.5;
    await rig.served.run('books');
  });

  test("a run's counts lead to its records", async () => {
    const page = await rig.open('sites/books');
    await page.getByRole('link', { name: '1 changed, 1 removed' }).click();
    await page.getByRole('table', { name: 'What it published' }).waitFor();
    expect((await rowsOf(page, 'What it published')).map((row) => row.slice(0, 2)).sort()).toEqual([
      ['Changed', shop.products[7].title],
      ['Removed', gone.title],
    ]);
    await page.getByRole('link', { name: gone.title }).click();
    await page.getByRole('table', { name: 'History' }).getByText('Removed').waitFor();
  });

  test('they are found as they are shown, sorted and filtered, removed ones too', async () => {
    const page = await rig.open('sites/books/records');
    for (const words of ['$9.90', 'miserables', 'okapi bookend']) {
      await page.goto(`${rig.served.url}/#/sites/books/records?search=nothing-at-all`);
      await page.getByText('No record matches').waitFor();
      await page.getByLabel('Search records').fill(words);
      await listed(page, 'Les Misérables Bookend');
    }
    await page.getByLabel('Search records').fill('');
    await choose(page, 'Filter by', 'price');
    await page.getByLabel('At most').fill('12');
    await press(page, 'price');
    const cheap = shop.products.filter(({ price }) => price <= 12).sort((a, b) => a.price - b.price);
    await listed(page, ...cheap.map(({ title }) => title));
    await press(page, 'price');
    await listed(page, ...cheap.map(({ title }) => title).reverse());

    await choose(page, 'Filter by', '');
    await press(page, 'Removed');
    await listed(page, gone.title);
  });

  test('Back keeps the search and the page, and an emptied page leads back', async () => {
    const page = await rig.open('sites/books/records?sort=price&order=asc');
    await page.getByLabel('Search records').fill('product');
    await page.waitForURL(/search=product/);
    await press(page, 'Next page');
    const dearest = shop.products.toSorted((a, b) => a.price - b.price).slice(50);
    await listed(page, ...dearest.map(({ title }) => title));
    await page.getByRole('link', { name: dearest[0].title }).click();
    await page.getByRole('table', { name: 'History' }).waitFor();
    await page.goBack();
    await listed(page, ...dearest.map(({ title }) => title));
    expect(await page.getByLabel('Search records').inputValue()).toBe('product');

    shop.products.length = 49;
    await rig.served.run('books');
    await until('the first page', async () => (await rowsOf(page, 'Records')).length === 49);
  });

  test("a downloaded CSV is as Excel reads it in the browser's locale, and the API's is as it was", async () => {
    const page = await rig.open('sites/books/records', { locale: 'de-DE' });
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'CSV' }).click(),
    ]);
    const csv = readFileSync(await download.path(), 'utf8');
    expect(csv).toMatch(/^\ufeff_site;_key;title;brand;price;.*\r\n/);
    expect(csv).toContain(';Les Misérables Bookend;Okapi;9,9;USD;');
    expect(csv).toContain(';"=""00412""";');

    const bytes = await (
      await fetch(`${rig.served.url}/api/v1/topics/wares/export?format=csv&site=books`)
    ).arrayBuffer();
    expect(Buffer.from(bytes).toString()).toMatch(/^_site,_key,[^\r]*,Les Misérables Bookend,Okapi,9\.9,USD,[^\r]*$/);
  });
});

test("a site's page says its state in one sentence: in a partial outage, while paused, and after a rejection", async () => {
  const shop = await rig.shop();
  await rig.add('troubled', shop, { repair: 'review' });
  const page = await rig.open('sites/troubled');
  expect(await situation(page, 'healthy')).toMatch(/its last run read 24 records .*; there is nothing to do\.$/);

  shop.first = ({ path }) => (path.endsWith('page=2') ? 403 : undefined);
  await press(page, 'Run now');
  expect(await situation(page, 'Part of the site is unavailable')).toContain('nothing was removed');
  await page.getByRole('table', { name: 'Runs' }).getByText('Incomplete', { exact: true }).waitFor();
  await press(page, 'Pause');
  expect(await situation(page, 'paused')).toMatch(/part of the site is unavailable; resume it/);
  await press(page, 'Resume');

  Object.assign(shop, { first: undefined, theme: 'table' });
  await press(page, 'Run now');
  await page.getByRole('link', { name: 'Review it' }).click();
  await pressAndConfirm(page, 'Reject');
  expect(await situation(page, 'rejected')).toMatch(/1 run held back\); fix a field, or teach it anew\.$/);
  expect(await rig.served.get('/sites/troubled')).toMatchObject({ version: 1, reviewPending: false });
});

test('a price in doubt waits for one click, and is then published', async () => {
  const nursery = await rig.kept(startNursery());
  const site = { name: 'nursery', topic: 'plants', newTopic: { fields: NURSERY_FIELDS }, ...nursery.settings() };
  await rig.served.call('POST', '/sites', site);
  await rig.served.siteWhen('nursery', ({ lastRun }) => lastRun);
  nursery.plants[3].price = 30;
  nursery.faults.box = (plant) =>
    plant.id % 8 === 4
      ? `<em class="bedrag knip">${euros(plant.price / 2)} vooraf te knippen</em> ${priceBox(plant)}`
      : undefined;
  await rig.served.run('nursery');

  const page = await rig.open('sites/nursery');
  await situation(page, '1 question');
  nursery.faults.page = (html, number) => (number === 2 ? '<h1>Eerst uw toestemming</h1><button>Ja</button>' : html);
  await press(page, 'Run now');
  await situation(page, 'Part of the site is unavailable');
  nursery.faults.page = undefined;
  await page.getByRole('link', { name: 'Answer' }).click();
  await page.getByRole('blockquote').getByText('vooraf te knippen').waitFor();
  expect((await rig.published('nursery', 'plants')).map(({ data }) => data.price.amount)).not.toContain(30);
  await press(page, /30,00/);
  await page.getByRole('blockquote').waitFor({ state: 'detached' });
  await until('the price', async () =>
    (await rig.published('nursery', 'plants')).some(({ data }) => data.price.amount === 30),
  );
});

test('rules that are mended before any good run were not "repaired after a redesign"', async () => {
  const shop = await rig.shop({ products: makeProducts(12) });
  const start = [`${shop.origin}/products`];
  await rig.served.call('PUT', '/topics/early', { fields: { title: 'text', price: 'price' } });
  const examples = shop.examples().map(({ title, price }) => ({ title, price }));
  let asked = 0;
  // The examples are learned from one look of the page, and the first run meets another.
  shop.first = ({ path }) => void (path === '/products' && ++asked > 1 && (shop.theme = 'table'));
  await rig.served.call('POST', '/sites', { name: 'early', topic: 'early', start, examples });

  const page = await rig.open('sites/early/versions');
  await page.getByText('Learned again, since the first rules did not fit every page').waitFor();
  await page.getByRole('link', { name: 'Health' }).click();
  expect(await situation(page, 'healthy')).not.toContain('redesign');
});

test("a removed site's name passes neither its records nor its pause to another shop", async () => {
  await rig.add('corner', await rig.shop());
  await rig.served.call('POST', '/sites/corner/pause');
  await rig.served.call('DELETE', '/sites/corner');
  const shop = await rig.shop({ products: makeProducts(8, 200) });
  const page = await rig.open('teach');
  await openToTeach(page, `${shop.origin}/products`, 'wares');
  await previewed(page);
  await press(page, 'Save the site');
  await page.getByLabel('Name of the site').fill('corner');
  await press(page, 'Save and run');
  await page.getByText(/was the name of another shop/).waitFor();

  await choose(page, "The removed site's records", 'purge');
  await press(page, 'Save and run');
  await page.getByRole('link', { name: '8 added' }).waitFor();
  expect(await rig.served.get('/sites/corner')).toMatchObject({ records: 8, paused: false });
});

test('a Settings tab that was left open undoes no newer change', async () => {
  await rig.add('shared', await rig.shop());
  const page = await rig.open('sites/shared/settings');
  await choose(page, 'After a redesign', 'off');
  // It hears of no change, as when it is in the background.
  await page.route('**/sites/shared', (route) =>
    route.request().method() === 'GET' ? route.abort() : route.continue(),
  );
  await rig.served.call('PATCH', '/sites/shared', { schedule: '0 6 * * 1' });
  await press(page, 'Save');
  expect(await rig.served.siteWhen('shared', ({ repair }) => repair === 'off')).toMatchObject({
    schedule: '0 6 * * 1',
  });
});

/** Ends TLS in front of an address, as nginx would, with a certificate that no one has signed. */
async function startTlsProxy(target: string) {
  const make = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout -';
  const pem = execFileSync('openssl', make.split(' '), { stdio: ['ignore', 'pipe', 'ignore'] });
  const server = createServer({ key: pem, cert: pem }, (asked, answer) => {
    const headers = { ...asked.headers, host: new URL(target).host };
    const onward = request(target + asked.url, { method: asked.method, headers }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode!, reply.headers)),
    );
    asked.pipe(onward.on('error', () => answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: async () => server.close().closeAllConnections(),
  };
}

test('a fault of TLS is told in a sentence', async () => {
  const shop = await rig.shop();
  const unsigned = await rig.kept(startTlsProxy(shop.origin));
  const page = await rig.open('teach');
  for (const [address, sentence] of [
    [shop.origin.replace('http://', ''), 'no secure connection could be made. If the site has no HTTPS, use http://'],
    [unsigned.origin, 'its certificate is not signed by an authority that this machine trusts'],
  ]) {
    await page.getByLabel('One address, or many').fill(address);
    await press(page, 'Open');
    expect(await page.getByRole('alert').filter({ hasText: sentence }).innerText()).not.toMatch(/SSL|error:|[{}]/);
  }
});

test('a lesson whose page is no longer kept says so, and can be left', async () => {
  const shop = await rig.shop();
  const page = await rig.open('teach');
  await openToTeach(page, `${shop.origin}/products`, 'A new topic');
  await page.evaluate(`localStorage['rewrap.lesson.'] = localStorage['rewrap.lesson.'].replace('"id":"', '"id":"0')`);
  await page.reload();
  expect(await page.getByRole('alert').innerText()).toBe('This page is no longer open. Open it again.');
  await press(page, 'Start over');
  await page.getByLabel('One address, or many').waitFor();
});

test('behind a TLS proxy the cookie is Secure, and signing out ends its session on the server', async () => {
  const token = 'a-token-of-sixteen-or-more';
  const guarded = await startServed({ token });
  try {
    const proxy = await rig.kept(startTlsProxy(guarded.url));
    const page = await rig.browser.open(proxy.origin, undefined, { ignoreHTTPSErrors: true });
    await page.getByLabel('Token').fill(token);
    await press(page, 'Sign in');
    await page.getByText('No sites yet').waitFor();
    const [{ name, value, secure, httpOnly }] = await page.context().cookies();
    expect({ secure, httpOnly }).toEqual({ secure: true, httpOnly: true });

    const withCopy = async () =>
      (await guarded.call('GET', '/sites', undefined, { cookie: `${name}=${value}` })).status;
    expect(await withCopy()).toBe(200);
    await press(page, 'Sign out');
    await page.getByLabel('Token').waitFor();
    expect(await withCopy()).toBe(401);
  } finally {
    await guarded.stop();
  }
});
