import { RARELY, readStream, replay } from '../support/daemon.js';
import { makeProducts, startShop, type Shop } from '../support/shop.js';
import { serve, type Answer } from '../support/shop-server.js';
import { frame } from '../support/shop-themes.js';
import { closedAfterEach } from '../crawl/support.js';
import { reprice, useDaemon } from './rig.js';

const rig = useDaemon({ defaults: { delayMs: 0, schedule: RARELY } });
const open = closedAfterEach();

const pagesOf = (shop: Shop, count: number) =>
  shop
    .records()
    .slice(0, count)
    .map(({ url }) => url);
const redirect = (location: string) => ({ status: 301, headers: { location } });

/** Configures a site, and gives what each of its harvests publishes. */
async function watch(name: string, settings: object) {
  let seen = 0;
  const entries = async () =>
    (await readStream(rig.redis.client, `rewrap:{${rig.config.sites[name].topic ?? 'products'}}:records`)).filter(
      ({ site }) => site === name,
    );
  async function news() {
    await rig.settled(...(await rig.operations.sites()).map((site) => site.name));
    const fresh = (await entries()).slice(seen);
    seen += fresh.length;
    return fresh.map(({ op, url }) => `${op} ${url}`).sort();
  }
  async function change(next: object) {
    rig.config.sites[name] = next;
    await rig.reload();
    return news();
  }
  return { first: await change(settings), change, entries, harvest: () => rig.operations.run(name).then(news) };
}

const each = (op: string, urls: string[]) => urls.map((url) => `${op} ${url}`).sort();

test('each shop has its own wrapper under one name, and one that fails holds back no other', async () => {
  const plain = await open(startShop());
  const sheet = await open(startShop({ detailTheme: 'sheet' }));
  const closed = await open(startShop({ wall: 'forbidden' }));
  rig.config.topics.gifts = { fields: { title: 'text', price: 'price' } };
  const [{ title, price }] = sheet.examples([sheet.products[5]]);
  const urls = [...pagesOf(plain, 3), ...pagesOf(sheet, 3), `${sheet.origin}/product/6`];
  const settings = { topic: 'gifts', examples: [{ title, price }] };
  const site = await watch('wishes', { ...settings, urls: [...urls, 'see mail from Ann', ...pagesOf(closed, 2)] });
  expect(site.first).toEqual(each('added', urls));
  expect(replay(await site.entries()).size).toBe(7);
  expect(rig.daemon.logs.map(({ msg }) => msg)).toContainEqual(
    expect.stringContaining('"see mail from Ann" is not the address'),
  );
  expect((await rig.operations.alerts()).map(({ site, kind }) => [site, kind])).toEqual([
    [`wishes.127.0.0.1_${new URL(closed.origin).port}`, 'unavailable'],
  ]);

  reprice(plain, 1.11);
  const { code, stdout } = await rig.daemon.cli('run', 'wishes');
  expect([code, stdout.match(/^wishes\./gm)?.length]).toEqual([1, 2]);
  const rows = (await rig.daemon.cli('export', 'gifts', '--site', 'wishes')).stdout
    .trim()
    .split('\n')
    .map((row) => JSON.parse(row));
  expect(rows.map((row) => row.site)).toEqual(urls.map(() => 'wishes'));
  expect(rows.find(({ url }) => url === urls[0]).data.price.amount).toBe(1.11);
  expect((await rig.operations.site('wishes')).records).toBe(7);

  expect(await site.change({ ...settings, urls: urls.slice(4) })).toEqual([
    `changed ${urls[0]}`,
    ...each('removed', urls.slice(0, 4)),
  ]);
  expect((await rig.operations.sites()).map(({ partOf }) => partOf)).toEqual(['wishes']);
});

test('a page that is gone, or leads to another product or a list, ends its record, and a passing fault does not', async () => {
  const answers: Record<string, Answer> = {};
  const shop = await open(startShop({ intercept: ({ path }) => answers[path] }));
  const urls = pagesOf(shop, 9);
  const site = await watch('fates', { urls });
  Object.assign(answers, {
    '/product/1': 410,
    '/product/2': redirect('/product/20'),
    '/product/3': redirect('/products'),
    '/product/4': 404,
    '/product/5': redirect('/'),
    '/product/6': 403,
    '/product/7': redirect('/item/renamed'),
    '/item/renamed': (await shop.page('/product/7')).html,
    '/product/8': 404,
  });
  expect(await site.harvest()).toEqual(each('removed', urls.slice(0, 3)));
  delete answers['/product/8'];
  expect(await site.harvest()).toEqual(each('removed', urls.slice(3, 5)));
  delete answers['/product/1'];
  expect(await site.harvest()).toEqual(each('added', urls.slice(0, 1)));

  shop.intercept = () => 404;
  for (let run = 0; run < 3; run++) expect(await site.harvest()).toEqual([]);
});

test("a shop's only page can go too", async () => {
  const shop = await open(startShop());
  const urls = pagesOf(shop, 1);
  const site = await watch('single', { urls });
  shop.products = makeProducts(5, 30);
  expect([await site.harvest(), await site.harvest()]).toEqual([[], each('removed', urls)]);
});

test('a variant in the address selects that variant', async () => {
  const sizes = [
    { id: '71', sku: 'CAN-5', price: '19.00' },
    { id: '72', sku: 'CAN-10', price: '27.50' },
  ];
  const offers = sizes.map(({ id, sku, price }) => ({
    '@type': 'Offer',
    sku,
    price,
    priceCurrency: 'USD',
    url: `/can?variant=${id}`,
  }));
  const data = `<script type="application/ld+json">${JSON.stringify({ '@type': 'Product', name: 'Zinc Watering Can', offers })}</script>`;
  const { origin } = await open(
    serve(({ url }) => {
      const { price } = sizes.find(({ id }) => id === url.searchParams.get('variant')) ?? sizes[0];
      const main = `<h1>Zinc Watering Can</h1><p class="price">$${price}</p><button>Add to cart</button>${data}`;
      return url.pathname === '/can' ? frame('Zinc Watering Can', main, 'none') : 404;
    }),
  );
  const site = await watch('cans', { urls: sizes.map(({ id }) => `${origin}/can?variant=${id}`) });
  expect((await site.entries()).map(({ data }) => `${data.sku} ${data.price.amount}`).sort()).toEqual([
    'CAN-10 27.5',
    'CAN-5 19',
  ]);
});
