import { barcode, useFiles } from '../answers/price-lists.js';
import { startServed, type Served } from '../server/served.js';
import { until } from '../support/daemon.js';
import { press, pressAndConfirm, rowsOf, startBrowser, type TestBrowser } from './browser.js';

const write = useFiles();
const MARKUP = '<img src=x onerror=alert(1)> Mug';
const list = (site: string, ...rows: string[]) => write(`${site}.csv`, 'title,gtin,price,availability', ...rows);
const harbour = (kettle: number) =>
  list(
    'harbour',
    `Brisk Kettle 1700 ml,${barcode(1)},€${kettle},in`,
    `Toaster,${barcode(2)},€15,out`,
    'Aster Desk Lamp (Brass),,€58,in',
    'Wool throw grey,,€70,in',
  );

let served: Served;
let browser: TestBrowser;

beforeAll(async () => {
  const sites = {
    corner: {
      file: list(
        'corner',
        `Brisk kettle 1.7 l,${barcode(1)},€39,in`,
        `Brisk toaster,${barcode(2)},€25,in`,
        'Aster desk lamp brass,,€60,in',
        'Wool throw,,€75,in',
        `${MARKUP},${barcode(3)},€4,in`,
      ),
    },
    harbour: { file: harbour(42) },
    overseas: { file: list('overseas', `Kettle,${barcode(1)},$40,in`, `Mug,${barcode(3)},£3,in`) },
  };
  served = await startServed({ sites, rates: { EUR: 1, USD: 0.9 } });
  browser = await startBrowser();
  for (const name of Object.keys(sites)) await served.siteWhen(name, ({ records }) => records > 0);
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));
afterAll(() => Promise.all([browser?.close(), served?.stop()]));

test('the cheapest offer in stock is marked, follows a change, and has a chart of all its prices', async () => {
  const page = await browser.open(served.url);
  await page.getByRole('link', { name: 'Compare' }).click();
  await page.getByText('give "rates" for GBP').waitFor();
  expect(await rowsOf(page, 'Products')).toEqual([
    [MARKUP, '€4.00', '–', '£3.00'],
    ['Brisk kettle 1.7 l', '€39.00', '€42.00', '$40.00', '= €36.00', 'Cheapest'],
    ['Brisk toaster', '€25.00', 'Cheapest', '€15.00', 'Out of stock', '–'],
  ]);

  harbour(33);
  write('overseas.csv', 'title,price');
  await Promise.all([served.run('harbour'), served.run('overseas')]);
  await until(
    'the cut and the stale offer',
    async () =>
      (await rowsOf(page, 'Products'))[1].join() === 'Brisk kettle 1.7 l,€39.00,€33.00,Cheapest,$40.00,= €36.00,Stale',
  );
  await page.getByRole('link', { name: 'Brisk kettle' }).click();
  await page
    .getByRole('img', { name: 'Prices over time: corner €39.00, harbour €33.00, overseas €36.00' })
    .locator('canvas')
    .waitFor();

  await pressAndConfirm(page, 'Not this product');
  await until(
    'the offer to leave',
    async () => (await rowsOf(page, 'Offers')).map(([site]) => site).join() === 'overseas,corner',
  );
});

test('a suggested link is confirmed or refused with one click, and the answer lasts', async () => {
  const page = await browser.open(`${served.url}/#/compare`);
  await press(page, 'Suggested links');
  await page.getByRole('row', { name: /Aster/ }).waitFor();
  await press(page.getByRole('row', { name: /Aster/ }), 'Same');
  await press(page.getByRole('row', { name: /Wool/ }), 'Different');
  await page.getByText('No link is suggested').waitFor();

  await served.run('corner');
  await page.reload();
  await page.getByText('No link is suggested').waitFor();
  await press(page, 'Products');
  await page.getByRole('searchbox').fill('lamp');
  await until('one product', async () => (await rowsOf(page, 'Products')).length === 1);
  expect(await rowsOf(page, 'Products')).toEqual([['Aster desk lamp brass', '€60.00', '€58.00', 'Cheapest', '–']]);
});

test('the feed shows what changed, and says when it does not reach back far enough', async () => {
  const page = await browser.open(`${served.url}/#/changes`);
  await page.getByText(MARKUP).waitFor();
  await served.redis.client.xtrim('rewrap:{products}:records', 'MAXLEN', 3);
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('Changed');
  await page.getByText('are no longer kept').waitFor();
  await until('one change', async () => (await rowsOf(page, 'Changes')).length === 1);
  expect((await rowsOf(page, 'Changes'))[0].slice(0, -1)).toEqual([
    'Brisk Kettle 1700 ml',
    'harbour',
    'Changed',
    'price',
    '€42.00',
    '€33.00',
    '-21.4%',
  ]);
  const download = await page.getByRole('link', { name: 'CSV' }).getAttribute('href');
  expect(await (await fetch(served.url + download)).text()).toContain('price,42,33,-21.4,EUR,EUR');
});
