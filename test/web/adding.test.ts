import { byTitle } from '../server/served.js';
import { until } from '../support/daemon.js';
import { priceText } from '../support/shop-products.js';
import { serve, type Handler } from '../support/shop-server.js';
import { makeProducts, type Product } from '../support/shop.js';
import { choose, foretold, NEW_TOPIC, openToTeach, press, previewed, saveSite, shownFrame } from './browser.js';
import { useDashboard } from './rig.js';

const rig = useDashboard();

const titlesOf = async (site: string) => (await rig.served.records(site)).map(({ title }) => title);
const sortedTitles = (products: Product[]) => byTitle(products).map(({ title }) => title);

test('an address alone shows its products, says how many to expect, and becomes a site', async () => {
  const shop = await rig.shop({ products: makeProducts(84), statesTotal: true });
  const page = await rig.open('');
  await page.getByRole('link', { name: 'Add your first site' }).click();
  await openToTeach(page, `${shop.origin}/products`, 'products');
  const [first] = shop.products;
  expect((await previewed(page))[0]).toEqual(expect.arrayContaining([first.title, priceText(first)]));

  await press(page, 'Save the site');
  await page.getByText('Expect about 84 records, as the shop states.').waitFor();
  expect((await rig.served.get('/sites')).items).toEqual([]);
  await page.getByText('No sku, gtin or mpn will be read.').waitFor();
  await page.getByLabel('Name of the site').fill('found');
  await choose(page, 'Time zone', 'Asia/Tokyo');
  await press(page, 'Save and run');
  await page.getByRole('link', { name: '84 added' }).waitFor();
  expect(await rig.served.get('/sites/found')).toMatchObject({ topic: 'products', timezone: 'Asia/Tokyo' });
  expect(await rig.served.records('found')).toMatchObject(byTitle(shop.records()).map(({ brand: _, ...rest }) => rest));
});

test('many addresses are pasted together: lists become sites, product pages one site, and what is left out is named', async () => {
  const list = await rig.shop({ products: makeProducts(12, 100) });
  const products = makeProducts(2, 200);
  const pages = await rig.kept(
    serve(({ path }) => {
      const product = products.find(({ id }) => path === `/p/${id}`);
      if (!product) return path === '/contact' ? '<h1>Contact</h1><p>Write to us.</p>' : undefined;
      const offers = { '@type': 'Offer', price: product.price, priceCurrency: 'USD' };
      const stated = JSON.stringify({
        '@context': 'https://schema.org',
        '@type': 'Product',
        name: product.title,
        offers,
      });
      return `<script type="application/ld+json">${stated}</script><h1>${product.title}</h1><p class="price">${priceText(product)}</p><button>Add to cart</button>`;
    }),
  );
  const page = await rig.open('teach');
  const lines = [
    `${list.origin}/products`,
    'ask Ann for this one',
    `${list.origin}/product/${list.products[0].id}`,
    `${pages.origin}/contact`,
    ...products.map(({ id }) => `${pages.origin}/p/${id}`),
  ];
  await page.getByLabel('One address, or many').fill(lines.join('\n'));
  await choose(page, 'Topic', 'products');
  await press(page, 'Open');
  await page.getByText('Line 2: ask Ann for this one').waitFor();
  await page.getByText(/^12 records on its first page/).waitFor();
  await page.getByText(/^No records were found/).waitFor();
  await page.getByText(`A product page: ${products[0].title}, ${priceText(products[0])}`).waitFor();

  await page.getByLabel(`Name for ${new URL(list.origin).host}`).fill('pasted');
  await press(page, 'Add 2 sites');
  await page.getByRole('table', { name: 'Sites' }).waitFor();
  await rig.served.siteWhen('pasted', ({ records }) => records === 12);
  await until('the product pages', async () => (await titlesOf('product-pages')).length === 3);
  expect((await titlesOf('product-pages')).sort()).toEqual(sortedTitles([...products, list.products[0]]).sort());
  expect((await rig.served.get('/sites/pasted')).settings.start).toEqual([lines[0]]);

  await page.getByRole('link', { name: 'Add a site' }).click();
  await page.getByLabel('One address, or many').fill(lines.slice(0, 2).join('\n'));
  await press(page, 'Open');
  await page.getByText('The site pasted watches this already.').waitFor();
  expect(await page.getByLabel(`Add ${lines[0]}`).isChecked()).toBe(false);
});

test("a lesson with a field of a record's own page outlasts a reload and a restart, and joins a topic", async () => {
  await rig.served.call('PUT', '/topics/joined', { fields: { title: 'text', price: 'price', url: 'url' } });
  const shop = await rig.shop({ products: makeProducts(8) });
  const page = await rig.open('teach');
  const frame = await openToTeach(page, `${shop.origin}/products`, NEW_TOPIC);
  for (const part of ['.name', '.price', '.name']) await frame.locator(part).first().click();
  await previewed(page);
  for (const name of ['colour', 'sku']) {
    await page.getByLabel('Name of a new field').fill(name);
    await press(page, 'Add the field');
  }
  await press(page, "A record's own page");
  await page.getByText(`${shop.origin}/product/1`).waitFor();
  await (await shownFrame(page, 'The page to teach')).locator('.sku').click();
  await page.getByRole('button', { name: shop.products[0].sku }).waitFor();

  await rig.served.restart();
  await page.reload();
  await press(page, 'Save the site');
  await page.getByText('No colour will be read.').waitFor();
  await choose(page, 'Topic', 'joined');
  await page.getByLabel('Name of the site').fill('detailed');
  await press(page, 'Save and run');
  await page.getByRole('link', { name: '8 added' }).waitFor();
  const wanted = shop.records({ withDetails: true }).map(({ title, price, url, sku }) => ({ title, price, url, sku }));
  expect(await rig.served.records('detailed')).toEqual(byTitle(wanted));
  await page.getByRole('link', { name: 'Add a site' }).click();
  await page.getByLabel('One address, or many').waitFor();
});

test("a row of the table of facts on a record's own page is previewed as one value", async () => {
  const facts: Handler = ({ path }) => {
    const id = /^\/product\/(\d+)/.exec(path)?.[1];
    return id && `<h1>Item ${id}</h1><dl><dt>Code</dt><dd>K-${id}07</dd><dt>Origin</dt><dd>Valley ${id}</dd></dl>`;
  };
  const shop = await rig.shop({ products: makeProducts(8), first: facts });
  const page = await rig.open('teach');
  const frame = await openToTeach(page, `${shop.origin}/products`, NEW_TOPIC);
  for (const part of ['.name', '.price', '.name']) await frame.locator(part).first().click();
  await previewed(page);
  await page.getByLabel('Name of a new field').fill('origin');
  await press(page, 'Add the field');
  await press(page, "A record's own page");
  await page.getByText(`${shop.origin}/product/1`).waitFor();
  await (await shownFrame(page, 'The page to teach')).getByText('Valley 1').click();
  await page.getByRole('button', { name: 'Valley 1', exact: true }).waitFor();
  expect(await previewed(page)).toEqual([['Valley 1']]);
});

test('a ban in robots.txt is mentioned before saving', async () => {
  const shop = await rig.shop({ robots: 'User-agent: *\nDisallow: /products' });
  const page = await rig.open('teach');
  await (await openToTeach(page, `${shop.origin}/products`, NEW_TOPIC)).locator('.name').first().click();
  await press(page, 'Save the site');
  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toContain('robots.txt');
});

const LOGIN_FORM =
  '<form method="post"><input name="email"><input name="password" type="password"><button>Sign in</button></form>';

const forMembers: Handler = ({ path, method, body, headers }) => {
  if (path === '/robots.txt') return undefined;
  if (path !== '/login') return headers.cookie ? undefined : { status: 302, headers: { location: '/login' } };
  if (method === 'GET' || body !== 'email=ann%40shop.example&password=open-sesame') return LOGIN_FORM;
  return { status: 303, headers: { location: '/products', 'set-cookie': 'member=ann' } };
};

test('a shop behind a login is taught, and taught anew with its own settings; the password is never shown', async () => {
  const shop = await rig.shop({ products: makeProducts(8), first: forMembers });
  const page = await rig.open('teach');
  await page.getByText('JavaScript and login').click();
  await page.getByLabel('The shop needs a login').check();
  await page.getByLabel('Address of the login page').fill(`${shop.origin}/login`);
  await page.getByLabel('Type as email').fill('ann@shop.example');
  await page.getByLabel('Type as password').fill('open-sesame');
  await (await openToTeach(page, `${shop.origin}/products`, NEW_TOPIC)).locator('.brand').first().click();
  await previewed(page);
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain('open-sesame');
  await saveSite(page, 'members', 'trade');
  expect(JSON.stringify(await rig.served.get('/sites/members'))).not.toContain('open-sesame');

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'Teach it anew' }).click();
  await (await shownFrame(page, 'The page to teach')).locator('.name').first().click();
  await press(page, 'Save the site');
  expect(await foretold(page)).toMatch(/^8 added, 7 removed\. The site would then have 8 records/);
  await press(page, 'Save and run');
  await page.getByRole('link', { name: '8 added, 7 removed' }).waitFor();
  expect(await titlesOf('members')).toEqual(sortedTitles(shop.products));
});

test('categories, "load more" and a price watch are set in Settings', async () => {
  const shop = await rig.shop({ pageSize: 6 });
  const kitchen = shop.products.filter(({ categories }) => categories.includes('home/kitchen'));
  await rig.add('set', shop, { start: [`${shop.origin}/category/home/kitchen`], examples: shop.examples(kitchen) });
  const page = await rig.open('sites/set/settings');
  async function saveAndRun() {
    await Promise.all([page.waitForResponse((answer) => answer.request().method() === 'PATCH'), press(page, 'Save')]);
    return rig.served.run('set');
  }

  await page.getByLabel('List pages or categories').fill(`${shop.origin}/category/home`);
  await page.getByLabel('Also follow links to categories like').fill('/category/home/*');
  expect(await saveAndRun()).toMatchObject({ records: 12 });

  await choose(page, 'What to watch for', 'price drops by');
  await page.getByLabel('The percent').fill('20');
  await press(page, 'Watch');
  await page.getByText('price drops by 20%').waitFor();
  await page.getByText(/^Nothing is sent until the configuration file has a channel/).waitFor();
  const { items } = await rig.served.get('/topics');
  expect(items).toContainEqual(expect.objectContaining({ name: 'wares', watch: [{ field: 'price', dropsBy: 20 }] }));

  await page.getByLabel('List pages or categories').fill(`${shop.origin}/app/button`);
  await page.getByLabel('Also follow links to categories like').fill('');
  await choose(page, 'JavaScript', 'button');
  await page.getByLabel("The button's CSS selector").fill('#more');
  const { records, settings } = await saveAndRun();
  expect([records, settings.follow, settings.render]).toEqual([24, undefined, { loadMore: '#more' }]);
});

test('a JSON reply is shown as a page, and taught by clicks', async () => {
  const items = makeProducts(5).map(({ title, price }) => ({ label: title, cost: `$${price}` }));
  const feed = await rig.kept(
    serve({ '/': { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ items }) } }),
  );
  const page = await rig.open('teach');
  const frame = await openToTeach(page, feed.origin, NEW_TOPIC);
  for (const part of ['.label', '.cost']) await frame.locator(part).first().click();
  expect((await previewed(page)).map((row) => row.slice(0, 2))).toEqual(items.map(Object.values));
});
