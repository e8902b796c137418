import { byTitle } from '../server/served.js';
import { until } from '../support/daemon.js';
import { priceText } from '../support/shop-products.js';
import { serve } from '../support/shop-server.js';
import { makeProducts } from '../support/shop.js';
import {
  highlighted,
  NEW_TOPIC,
  openToTeach,
  press,
  pressAndConfirm,
  previewed,
  rowsOf,
  saveSite,
  shownFrame,
} from './browser.js';
import { HOSTILE_VALUES, hostileMarkup } from './hostile.js';
import { useDashboard } from './rig.js';

const rig = useDashboard();
const teach = () => rig.open('teach');

test('clicking one record teaches a site of a new topic', async () => {
  const shop = await rig.shop({ theme: 'tiles' });
  const page = await teach();
  const frame = await openToTeach(page, `${shop.origin}/products`, NEW_TOPIC);
  const record = frame.locator('.x-tile').nth(1);

  await record.locator('strong').click();
  expect(await previewed(page)).toHaveLength(12);
  expect(await highlighted(page, 'The page to teach', 0)).toEqual(shop.products.slice(0, 12).map(({ title }) => title));

  await record.locator('.x-cost').click();
  await record.locator('strong').click();
  await page.getByLabel('Name of a new field').fill('brand');
  await press(page, 'Add the field');
  await record.locator('.x-label').click();
  await previewed(page);
  await saveSite(page, 'clicked', 'goods');

  expect(await rig.served.get('/sites/clicked')).toMatchObject({
    schedule: '0 6 * * 1',
    lastRun: { verdict: { status: 'healthy', reasons: [] }, outcome: 'published' },
  });
  expect(await rig.served.records('clicked')).toEqual(byTitle(shop.records()));
});

test('a proposal is offered before the first click, and a click corrects one field of it', async () => {
  await rig.add('known', await rig.shop());
  const shop = await rig.shop({ theme: 'table', products: makeProducts(24, 40) });
  const page = await teach();
  const frame = await openToTeach(page, `${shop.origin}/products`, 'wares');

  const [first, second] = shop.products;
  expect((await previewed(page))[0]).toEqual(expect.arrayContaining([first.title, priceText(first)]));
  await page.getByLabel('Value of brand').click();
  await frame.getByText(first.brand).first().click();
  expect((await previewed(page))[1].slice(0, 3)).toEqual([second.title, second.brand, priceText(second)]);
  await saveSite(page, 'proposed');
  expect((await rig.served.get('/sites/proposed/versions')).items).toMatchObject([{ approved: true }]);
  expect(await rig.served.records('proposed')).toEqual(byTitle(shop.records()));
});

test('what Rewrap would add to the clicked fields is told before saving', async () => {
  const shop = await rig.shop({ products: makeProducts(8) });
  const page = await teach();
  const frame = await openToTeach(page, `${shop.origin}/products`, 'wares');
  await press(page, 'Start from nothing');
  await frame.locator('.name').first().click();
  await press(page, 'Save the site');
  await page.getByText(/^Rewrap also found price, such as \$\d/).waitFor();
});

test('a site whose examples failed is taught anew, changed and removed', async () => {
  const shop = await rig.shop();
  const examples = [{ title: 'Not on the page' }];
  await rig.served.call('POST', '/sites', {
    name: 'failed',
    topic: 'wares',
    start: [`${shop.origin}/products`],
    examples,
  });
  const page = await rig.open('sites/failed');
  await page.getByRole('link', { name: 'Teach it anew' }).click();
  const frame = await shownFrame(page, 'The page to teach');
  for (const part of ['.name a', '.brand', '.price', '.name a']) await frame.locator(part).first().click();
  await press(page, 'Save the site');
  await press(page, 'Save and run');
  await page.getByRole('link', { name: '24 added' }).waitFor();
  expect(await rig.served.records('failed')).toEqual(byTitle(shop.records()));

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('combobox', { name: 'After a redesign' }).selectOption('review');
  await press(page, 'Save');
  await rig.served.siteWhen('failed', ({ repair }) => repair === 'review');
  await pressAndConfirm(page, 'Remove');
  await page.getByRole('table', { name: 'Sites' }).waitFor();
  expect((await rig.served.call('GET', '/sites/failed')).status).toBe(404);
});

test('the keyboard alone teaches, and corrects a cell of the preview', async () => {
  const products = makeProducts(6);
  // Nothing in the first record tells that, where there is a trade price, it is the one wanted.
  const trade = (index: number) => (index % 2 ? `<p><u>$${index}.25</u></p>` : '');
  const items = products.map(
    (each, index) => `<li><h2>${each.title}</h2><p><b>${priceText(each)}</b></p>${trade(index)}</li>`,
  );
  const site = await rig.kept(serve({ '/': `<ul>${items.join('')}</ul>` }));
  const page = await teach();
  await openToTeach(page, site.origin, NEW_TOPIC);
  const keys = async (...names: string[]) => {
    for (const name of names) await page.keyboard.press(name);
  };

  await keys('ArrowDown', 'Enter', 'ArrowDown', 'Enter');
  expect((await previewed(page))[1][1]).toBe(priceText(products[1]));

  await page.locator('.preview tbody button[tabindex="0"]').focus();
  await keys('ArrowDown', 'ArrowRight', 'Enter', 'ArrowDown', 'ArrowDown', 'Enter');
  const prices = (await previewed(page)).map((row) => row[1]);
  expect(prices).toEqual(products.map((each, index) => (index % 2 ? `$${index}.25` : priceText(each))));
});

test('a click takes the value that is meant, and a value that is not on the page is explained', async () => {
  const card = (title: string, dollars: number) =>
    `<div class="card"><h3><a href="/p/${dollars}" title="${title}">${title.slice(0, 9)}...</a></h3>
     <p>Now only <span class="p"><i>$</i><b>${dollars}</b><sup>50</sup></span></p></div>`;
  const cover = '<style>.card { position: relative } a::after { content: ""; position: absolute; inset: 0 }</style>';
  const cards = makeProducts(5).map(({ title }, index) => card(title, 11 + index));
  const site = await rig.kept(serve({ '/': cover + cards.join('') }));
  const page = await teach();
  const frame = await openToTeach(page, site.origin, NEW_TOPIC);

  for (const part of ['a', 'b', 'b']) await frame.locator(`.card ${part}`).first().click({ force: true });
  expect((await previewed(page))[4]).toEqual([makeProducts(5)[4].title, '$15.50', `${site.origin}/p/15`]);

  await page.getByLabel('Value of title').fill('Something else entirely');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').innerText()).toContain('Something else entirely');
  expect(await page.getByRole('button', { name: 'Save the site' }).isDisabled()).toBe(true);
});

test('a click takes one name of several, and the sentence around a marked keyword', async () => {
  const products = makeProducts(5);
  const items = products.map(
    ({ title, brand }) => `<li><p>A <em>fine</em> ${title}</p><div><span>by ${brand} and Ada Byron</span></div></li>`,
  );
  const site = await rig.kept(serve({ '/': `<ul>${items.join('')}</ul>` }));
  await rig.served.call('PUT', '/topics/notes', { fields: { summary: 'text', makers: { type: 'text', many: true } } });
  const page = await teach();
  const frame = await openToTeach(page, site.origin, 'notes');

  await frame.locator('em').first().click();
  const names = frame.locator('span').first();
  const { width } = (await names.boundingBox())!;
  for (const x of [30, width - 15]) await names.click({ position: { x, y: 8 } });
  expect((await previewed(page))[3]).toEqual([`A fine ${products[3].title}`, `${products[3].brand}, Ada Byron`]);
});

test("a page keeps its own styles, and another host's only when asked", async () => {
  const css = (body: string) => ({ headers: { 'content-type': 'text/css' }, body });
  const other = await rig.kept(serve({ '/far.css': css('p { color: rgb(0, 0, 9) }') }));
  const site = await rig.kept(
    serve({
      '/': `<link rel="stylesheet" href="/css/a.css"><link rel="stylesheet" href="${other.origin}/far.css"><h1>Mugs</h1><p>Blue</p>`,
      '/css/a.css': css('@import "b.css";'),
      '/css/b.css': css('h1 { color: rgb(9, 0, 0) }'),
    }),
  );
  const page = await teach();
  const frame = await openToTeach(page, site.origin, NEW_TOPIC);
  const colourOf = (tag: string) =>
    frame.locator(tag).evaluate((element: any) => element.ownerDocument.defaultView.getComputedStyle(element).color);

  await until('the own style', async () => (await colourOf('h1')) === 'rgb(9, 0, 0)');
  expect(other.requests).toEqual([]);
  await press(page, 'Load from 1 other host');
  await until("the other host's style", async () => (await colourOf('p').catch(() => '')) === 'rgb(0, 0, 9)');
  expect(other.requests.map(({ headers }) => headers['user-agent'])).toEqual([expect.stringMatching(/rewrap/i)]);
});

test('a hostile page and hostile values run nothing, and load nothing', async () => {
  const trap = await rig.kept(serve(() => 204));
  const products = makeProducts(8).map((each, index) => ({ ...each, title: HOSTILE_VALUES[index] ?? each.title }));
  const shop = await rig.shop({ products });
  const { html } = await shop.page();
  shop.first = ({ path }) =>
    path === '/products' ? html.replace('<main>', `${hostileMarkup(trap.origin)}<main>`) : undefined;

  const page = await teach();
  const origins = new Set<string>();
  page.context().on('request', (request) => origins.add(new URL(request.url()).origin));
  const frame = await openToTeach(page, `${shop.origin}/products`, NEW_TOPIC);
  await frame.locator('.name').first().click();
  await frame.locator('.price').first().click();
  await frame.locator('.name').first().click();
  for (const text of ['Leave the page', 'Run a script', 'Send the form']) await frame.getByText(text).click();
  expect((await previewed(page)).slice(0, 3).map(([title]) => title)).toEqual(HOSTILE_VALUES);

  // The sandbox and the policy hold by themselves, for whatever the cleaning might miss.
  await page.locator('iframe').evaluate((element: any, markup) => {
    const { body } = element.contentDocument;
    body.append(element.contentDocument.createRange().createContextualFragment(markup));
  }, hostileMarkup(trap.origin));
  await frame.getByText('Run a script').last().click();
  origins.delete(trap.origin);

  await saveSite(page, 'hostile', 'traps');
  await page.getByRole('link', { name: 'Records' }).click();
  await page.getByRole('link', { name: HOSTILE_VALUES[0] }).click();
  await page.getByRole('heading', { name: HOSTILE_VALUES[0] }).waitFor();
  expect((await rowsOf(page, 'History'))[0]).toContain(HOSTILE_VALUES[0]);

  expect(await page.evaluate('window.hacked')).toBeUndefined();
  expect(page.context().pages()).toHaveLength(1);
  expect([...origins]).toEqual([rig.served.url]);
  expect(trap.paths()).toEqual([]);
});
