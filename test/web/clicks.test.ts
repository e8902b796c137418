import { priceText } from '../support/shop-products.js';
import { until } from '../support/daemon.js';
import { makeProducts, type Product } from '../support/shop.js';
import { foretold, NEW_TOPIC, openToTeach, press, previewed, saveSite, shownFrame } from './browser.js';
import { useDashboard } from './rig.js';

const rig = useDashboard();

/** Members pay less, except for the first product. */
const memberPrice = ({ id, price }: Product) => (id === 1 ? price : price - 2);
const twoPrices = (product: Product, { link, price, image }: any) =>
  `<img src="${image}">${link}<p>Members <b class="club">$${memberPrice(product).toFixed(2)}</b></p><p>Regular <b class="all">${price}</b></p>`;

const amountsOf = async (site: string) => (await rig.served.records(site)).map(({ price }) => price.amount).sort();
const regular = (products: Product[]) => products.map(({ price }) => price).sort();

async function teaching(options: object, topic = NEW_TOPIC) {
  const shop = await rig.shop(options);
  const page = await rig.open('teach');
  return { shop, page, frame: await openToTeach(page, `${shop.origin}/products`, topic) };
}

test('a clicked price that equals the one beside it is the one that is learned; a double click fills one field', async () => {
  const { shop, page, frame } = await teaching({ card: twoPrices });
  await frame.locator('.name').first().dblclick();
  await previewed(page);
  expect(await page.getByLabel('Value of price').inputValue()).toBe('');

  await frame.locator('.all').first().click();
  expect((await previewed(page)).map((row) => row[1])).toEqual(shop.products.slice(0, 12).map(priceText));
  await saveSite(page, 'regular', 'clubs');
  expect(await amountsOf('regular')).toEqual(regular(shop.products));
});

test("in Fix, a price that equals an earlier row's former price is taken from its own row", async () => {
  const products = makeProducts(12);
  products[3].price = products[0].price + 5;
  const card = ({ price: now }: Product, { link, price }: any) =>
    `${link}<p>Was <span class="then">$${(now + 5).toFixed(2)}</span></p><p>Now <span class="today">${price}</span></p>`;
  const shop = await rig.shop({ products, card });
  const examples = products.slice(4, 7).map(({ title, price }) => ({ title, price: `$${(price + 5).toFixed(2)}` }));
  await rig.add('mispriced', shop, { examples });

  const page = await rig.open('sites/mispriced/fix');
  await press(page, 'price');
  await (await shownFrame(page, 'The saved page')).locator('.today').nth(3).click();
  expect(await foretold(page)).toMatch(/^12 changed\./);
  await press(page, 'Apply the fix');
  await rig.served.siteWhen('mispriced', ({ lastRun }) => lastRun.changed === 12);
  expect(await amountsOf('mispriced')).toEqual(regular(products));
});

test('in Review, a click keeps its place, and clearing or undoing it takes it back', async () => {
  const shop = await rig.shop({ products: makeProducts(12), theme: 'tiles' });
  await rig.add('reviewed', shop, { repair: 'review', examples: shop.examples().map(({ brand: _, ...rest }) => rest) });
  shop.card = twoPrices;
  await rig.served.run('reviewed');
  await rig.served.siteWhen('reviewed', (site) => site.reviewPending);
  const { evidence } = await rig.served.get('/reviews/reviewed');

  const page = await rig.open('reviews/reviewed');
  const frame = await shownFrame(page, 'The new page');
  const foretells = (words: string) => page.getByText(words).waitFor();
  await press(page, 'price');
  await frame.locator('.club').first().click();
  await foretells('11 changed.');
  await page.getByText('1 of the 12 that are published keep their price.').waitFor();
  await press(page, 'Clear price');
  await page.getByText('A person gave').waitFor({ state: 'detached' });
  expect((await rig.served.get('/reviews/reviewed')).evidence).toEqual(evidence);

  await frame.locator('.club').nth(1).click();
  await foretells('11 changed.');
  await page.reload();
  await press(page, 'Undo the correction of price');
  await page.getByText('A person gave').waitFor({ state: 'detached' });

  await press(page, 'price');
  await (await shownFrame(page, 'The new page')).locator('.all').first().click();
  await page.getByText('12 of the 12 that are published keep their price.').waitFor();
  await press(page, 'Approve');
  await rig.served.siteWhen('reviewed', ({ condition }) => condition === 'healthy');
  expect(await amountsOf('reviewed')).toEqual(regular(shop.products));
});

test('a row is known by its place, not by its title', async () => {
  const products = makeProducts(6);
  products[3].title = products[0].title;
  const trade = ({ id }: Product) => (id % 2 ? '' : `<p><u>$${id}.25</u></p>`);
  const { page, frame } = await teaching({
    products,
    card: (product: Product, { link, price }: any) => `${link}<p><b>${price}</b></p>${trade(product)}`,
  });
  for (const part of ['.name', 'b']) await frame.locator(part).first().click();
  await previewed(page);
  await page.locator('.preview tbody tr').nth(3).getByRole('button').nth(1).click();
  await frame.locator('u').nth(1).click();
  const wanted = products.map((each) => (each.id % 2 ? priceText(each) : `$${each.id}.25`));
  expect((await previewed(page)).map((row) => row[1])).toEqual(wanted);
});

test.each(['wares', NEW_TOPIC])(
  'in %s, neither correcting a row that has no price nor adding a missed record empties a column',
  async (topic) => {
    if (topic === 'wares') await rig.add('source', await rig.shop());
    const products = makeProducts(12, 30);
    const card = ({ id, brand }: Product, { link, price, image }: any) =>
      `<img src="${image}">${link}<p class="brand">${brand}</p>${id === 32 ? '' : `<span class="price">${price}</span>`}`;
    const { page, frame } = await teaching({ products, card }, topic);
    if (topic === NEW_TOPIC) for (const part of ['.name', '.price']) await frame.locator(part).first().click();
    const priced = async () => (await previewed(page)).filter((row) => row.some((cell) => cell.startsWith('$'))).length;
    expect(await priced()).toBe(11);

    await page.locator('.preview tbody tr').nth(2).getByRole('button').first().click();
    await frame.locator('.name').nth(2).click();
    expect(await priced()).toBe(11);

    await press(page, 'Add a missed record');
    await frame.locator('.name').nth(5).click();
    expect(await priced()).toBe(11);
  },
);

test('a value that is cleared is one that the record lacks, and one that is not clicked may be there', async () => {
  const products = makeProducts(8);
  const card = ({ id }: Product, { link, price }: any) =>
    `${link}<p>${id % 2 ? `<b>${price}</b>` : `<i>${price}</i>`}</p>`;
  const { page, frame } = await teaching({ products, card });
  const priced = async () => (await previewed(page)).filter((row) => row[1]?.startsWith('$')).length;
  for (const part of ['.name', '.card b']) await frame.locator(part).first().click();
  expect(await priced()).toBe(8);

  await press(page, 'Add a missed record');
  await frame.locator('.name').nth(1).click();
  expect(await priced()).toBe(8);

  await page.locator('.preview tbody tr').nth(3).getByRole('button').nth(1).click();
  await press(page, 'Clear price');
  expect(await priced()).toBe(4);
});

const SPACER = 'data:image/gif;base64,R0lGODlhAQABAAAAACw=';

test('an image is picked from a set of sources, a picture and a background', async () => {
  await rig.served.call('PUT', '/topics/pictured', {
    fields: { title: 'text', image: 'url', photo: 'url', cover: 'url' },
  });
  const card = (_: Product, { link, image }: any) =>
    `${link}<img class="set" src="${SPACER}" srcset="${image}?w=400 400w, ${image}?w=800 800w">
     <picture><source srcset="${image}?webp"><img src="${SPACER}"></picture>
     <div class="shot" style="background-image: url('${image}?wide')"></div>`;
  const { shop, page, frame } = await teaching({ products: makeProducts(4), card }, 'pictured');
  await press(page, 'Load from 1 other host');
  await until('the images', () => rig.images.paths().includes('/img/4.jpg?wide'));
  await shownFrame(page, 'The page to teach');
  for (const part of ['.name', '.set', 'picture img', '.shot']) await frame.locator(part).first().click();
  const image = `${rig.images.origin}/img/4.jpg`;
  expect((await previewed(page))[3]).toEqual([
    shop.products[3].title,
    `${image}?w=400`,
    `${image}?webp`,
    `${image}?wide`,
  ]);
});

test('a field of a group is taught by a click, and fixed by one', async () => {
  const fields = { title: 'text', maker: { fields: { name: 'text', price: 'price' } } };
  await rig.served.call('PUT', '/topics/grouped', { fields });
  const card = (product: Product, shown: any) => `${twoPrices(product, shown)}<p class="brand">${product.brand}</p>`;
  const { shop, page, frame } = await teaching({ products: makeProducts(8), card }, 'grouped');
  for (const part of ['.name', '.brand', '.club']) await frame.locator(part).first().click();
  const last = shop.products[7];
  expect((await previewed(page))[7]).toEqual([last.title, last.brand, `$${memberPrice(last).toFixed(2)}`]);
  await saveSite(page, 'grouped');

  await page.getByRole('link', { name: 'Fix a field' }).click();
  await press(page, 'maker.price');
  await (await shownFrame(page, 'The saved page')).locator('.all').first().click();
  expect(await foretold(page)).toMatch(/^7 changed\./);
  await press(page, 'Apply the fix');
  await rig.served.siteWhen('grouped', ({ lastRun }) => lastRun.changed === 7);
  expect(await rig.published('grouped', 'grouped')).toMatchObject(
    shop.products
      .slice(1)
      .map(({ brand, price }) => ({ cause: 'correction', data: { maker: { name: brand, price: { amount: price } } } })),
  );
});
