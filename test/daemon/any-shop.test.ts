import { RARELY, readStream } from '../support/daemon.js';
import { ACCOUNT, loginAt, members } from '../support/members.js';
import { makeProducts, startShop, type Shop } from '../support/shop.js';
import { serve, type Handler } from '../support/shop-server.js';
import { frame, THEMES } from '../support/shop-themes.js';
import { closedAfterEach } from '../crawl/support.js';
import { productsOf, SHOPS } from '../engine/shops.js';
import { byTitle, prices, reprice, useDaemon } from './rig.js';

const rig = useDaemon({ defaults: { delayMs: 0, schedule: RARELY } });
const open = closedAfterEach();

const entriesOf = async (name: string, topic = 'products') =>
  (await readStream(rig.redis.client, `rewrap:{${topic}}:records`)).filter(({ site }) => site === name);
const offers = (records: any[]) => byTitle(records).map(({ title, price }) => [title, price.amount]);
const published = async (name: string) => offers((await entriesOf(name)).map(({ data }) => data));

async function configure(sites: object) {
  Object.assign(rig.config.sites, sites);
  await rig.reload();
}

test('a home page is all that a site needs, and a new category is found later', async () => {
  const shop = await open(startShop({ pageSize: 4 }));
  await configure({ rival: { start: shop.origin } });
  expect(await published('rival')).toEqual(offers(shop.records()));
  expect((await entriesOf('rival'))[0].data).toMatchObject({
    availability: 'in',
    url: expect.stringContaining('/product/'),
  });
  const notices = (await readStream(rig.redis.client, 'rewrap:alerts')).filter(({ site }) => site === 'rival');
  expect(notices.map(({ kind }) => kind)).toEqual(['adapted']);

  await rig.reload();
  reprice(shop, 3.21);
  await rig.daemon.cli('run', 'rival');
  expect(prices((await entriesOf('rival')).slice(24))).toEqual(['changed site 3.21']);
});

test('the listings that a home page led to outlast an edit of its site, and its removal', async () => {
  const shop = await open(startShop({ pageSize: 4 }));
  const site = { name: 'edited', topic: 'products', start: [shop.origin] };
  await rig.operations.createSite(site);
  await rig.settled('edited');
  await rig.operations.changeSite('edited', { delayMs: 1 });
  await rig.settled('edited');
  await rig.operations.removeSite('edited');
  await rig.operations.createSite(site);
  await rig.operations.run('edited');
  await rig.settled('edited');
  expect((await rig.operations.site('edited')).lastRun).toMatchObject({ id: '2', records: 24, complete: true });
  expect(await published('edited')).toEqual(offers(shop.records()));
});

test('the way to further pages that was found holds beside its list, and not for a list in its place', async () => {
  const products = makeProducts(8, 100);
  const intercept: Handler = ({ url }) => {
    const number = Number(url.searchParams.get('p') ?? 1);
    const list = THEMES.grid(products.slice(number * 4 - 4, number * 4));
    if (url.pathname === '/new') return number > 2 ? 404 : frame('New', `${list}<button>Load more</button>`, 'none');
  };
  const shop = await open(startShop({ intercept }));
  const [scripted, linked] = ['/new', '/products'].map((path) => shop.origin + path);
  await rig.operations.createSite({ name: 'moved', topic: 'products', start: [scripted] });
  await rig.settled('moved');
  async function recordsAt(...start: string[]) {
    await rig.operations.changeSite('moved', { start });
    await rig.operations.run('moved');
    await rig.settled('moved');
    return (await rig.operations.site('moved')).lastRun!.records;
  }
  expect(await recordsAt(scripted, `${scripted}?sorted`)).toBe(2 * 8);
  expect(await recordsAt(linked)).toBe(24);
});

test('shops of four languages and themes are read with no examples, stock included', async () => {
  const products = productsOf(12);
  const origins: string[] = [];
  for (const shop of SHOPS) origins.push((await open(serve({ '/c/kitchen': shop.listOf(products).html }))).origin);
  await configure(
    Object.fromEntries(SHOPS.map(({ language }, at) => [language, { start: `${origins[at]}/c/kitchen` }])),
  );
  for (const [at, shop] of SHOPS.entries()) {
    const records = byTitle((await entriesOf(shop.language)).map(({ data }) => data));
    expect(
      records.map(({ title, price, oldPrice, availability, url }) => ({ title, price, oldPrice, availability, url })),
    ).toEqual(
      byTitle(products.map(shop.dataOf)).map((data) => ({ ...data, url: data.url.replace(shop.origin, origins[at]) })),
    );
  }
});

test("a user's own topic is discovered by its names, and a field that examples leave out is filled", async () => {
  const fields = { name: 'text', price: 'price', link: 'url', stock: { type: 'choice', values: ['in', 'out'] } };
  const examples = ({ examples }: Shop) => ({
    examples: examples().map(({ title, price }) => ({ name: title, price })),
  });
  for (const settings of [{ examples: undefined }, examples]) {
    const { shop, first } = await rig.addSite(settings, { fields });
    const [{ title: name, price, url: link }] = shop.records();
    expect(first.map(({ data }) => data)).toContainEqual({ name, price, link, stock: 'in' });
    expect(first).toHaveLength(24);
  }
});

test("a shop on the theme of another is read with that one's rules", async () => {
  await rig.addSite({}, { topic: 'same-theme' });
  const twin = await rig.addSite(
    { examples: undefined },
    { topic: 'same-theme', shop: { products: makeProducts(24, 40) } },
  );
  expect(await twin.published()).toEqual(byTitle(twin.shop.records()));
  expect((await rig.operations.versions(twin.name))[0].evidence.map(({ code }) => code)).toEqual(['same-template']);
});

test('JSON with no addresses is harvested to its empty last page', async () => {
  const items = makeProducts(7).map(({ sku, title, price }) => ({ sku, name: title, price, currency: 'EUR' }));
  const api = await open(
    serve(({ url }) => {
      const from = Number(url.searchParams.get('from'));
      const reply = {
        items: items.slice(from, from + 4),
        next: from < items.length ? `/items?from=${from + 4}` : null,
      };
      return url.pathname === '/items'
        ? { headers: { 'content-type': 'application/json' }, body: JSON.stringify(reply) }
        : 404;
    }),
  );
  await configure({ feed: { start: `${api.origin}/items` } });
  expect(await published('feed')).toEqual(
    offers(items.map(({ name, price }) => ({ title: name, price: { amount: price } }))),
  );

  const [{ name }] = items.splice(-1);
  await rig.daemon.cli('run', 'feed');
  expect((await entriesOf('feed')).slice(7)).toMatchObject([{ op: 'removed', before: { title: name } }]);
  expect((await rig.operations.site('feed')).lastRun).toMatchObject({ complete: true, warnings: [] });
});

test('a list whose rest cannot be reached publishes nothing until a person accepts that', async () => {
  const pager = '<div class="pagination"><button onclick="go(1)">1</button><button onclick="go(2)">2</button></div>';
  const html = frame('All', THEMES.grid(makeProducts(8)) + pager, 'none');
  const { origin } = await open(serve(({ url }) => (url.pathname === '/all' ? html : 404)));
  await configure({ partial: { start: `${origin}/all`, render: false } });
  expect(await entriesOf('partial')).toEqual([]);
  expect(JSON.stringify(await rig.operations.review('partial'))).toContain('only its first 8 products can be read');
});

test('a login lasts from run to run, its refusal is one alert, and its password is shown nowhere', async () => {
  const door = members({ guests: 'list prices' });
  const products = makeProducts(8);
  const list = (isMember: boolean) =>
    frame('Trade', THEMES.grid(products.map((each) => ({ ...each, price: each.price + (isMember ? 0 : 9) }))), 'none');
  const { origin } = await open(serve((request) => door.answer(request, list)));
  await configure({ trade: { start: `${origin}/trade`, login: loginAt(origin) } });
  const harvest = () => rig.operations.run('trade').then(() => rig.settled('trade'));
  await harvest();
  expect(door.attempts).toBe(1);

  door.sessions.clear();
  door.password = 'another 1';
  for (let run = 0; run < 3; run++) await harvest();
  expect(door.attempts).toBe(2);
  expect(await published('trade')).toEqual(
    offers(products.map(({ title, price }) => ({ title, price: { amount: price } }))),
  );
  const alerts = (await readStream(rig.redis.client, 'rewrap:alerts')).filter(
    ({ site, kind }) => site === 'trade' && kind !== 'adapted',
  );
  expect(alerts).toMatchObject([{ kind: 'unavailable', summary: expect.stringContaining('refused the login') }]);

  const answer = await (await fetch(`${rig.daemon.url}/api/v1/sites/trade`)).text();
  expect(answer).toContain('refused the login');
  expect(JSON.stringify([answer, rig.daemon.logs, await rig.operations.savedPages('trade')])).not.toContain(
    ACCOUNT['user[secret]'],
  );
});

test('`add` makes a site of a list and gathers product pages, once each, whatever else fails', async () => {
  const shop = await open(startShop());
  const [list, one, two] = ['/products', '/product/1', '/product/2'].map((path) => shop.origin + path);
  const { code, stdout, stderr } = await rig.daemon.cli('add', list, `${shop.origin}/gone`, one, two, list);
  expect(stdout.split('\n').filter((line) => /^(?:Added|shop)/.test(line))).toEqual([
    `Added ${list} as shop.`,
    `Added ${one} as pages.`,
    `Added ${two} to pages.`,
    `shop watches ${list} already.`,
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^\S+\/gone was not added\. .*404/)]);
  await rig.settled(...(await rig.operations.sites()).map(({ name }) => name));
  expect(await published('shop')).toEqual(offers(shop.records()));
  expect(await published('pages')).toEqual(offers(shop.records().slice(0, 2)));
});
