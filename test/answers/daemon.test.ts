import { parse } from 'csv-parse/sync';
import { appendFileSync, rmSync } from 'node:fs';
import { startServed, type Served } from '../server/served.js';
import { readStream, until } from '../support/daemon.js';
import { serve } from '../support/shop-server.js';
import { barcode, useFiles } from './price-lists.js';

const GOODS = ['Birch stool', 'Copper pan', 'Linen apron', 'Oak board', 'Slate tray', 'Wool throw', 'Clay jug'];
const write = useFiles();
const ourList = (...rows: string[]) => write('ours.csv', 'Name;EAN;Amount;Stock', ...rows);
const OURS = [
  `Stool;${barcode(0)};10,50;4`,
  `Pan;${barcode(1)};19,00;2`,
  'Linen apron, grey;;31,00;1',
  `=Jug;${barcode(6)};80;1`,
];

let rivals = GOODS.map((name, at) => ({ name, at, amount: 10 * (at + 1) }));
let secondPage = true;
const card = ({ name, at, amount }) =>
  `<li><h3><a href="/p/${at}">${name}</a></h3><span class="ean">${barcode(at)}</span><b class="price">€${amount.toFixed(2)}</b></li>`;
const page = (shown: typeof rivals, next = '') => `<title>Rival</title><ul>${shown.map(card).join('')}</ul>${next}`;
const shop = await serve({
  '/': () =>
    page(
      rivals.filter(({ at }) => at < 5),
      '<a rel="next" href="/?page=2">Next</a>',
    ),
  '/?page=2': () => (secondPage ? page(rivals.filter(({ at }) => at >= 5)) : 403),
});
const hook = await serve(() => 200);
const reprice = (at: number, amount: number) => void (rivals.find((each) => each.at === at)!.amount = amount);

let served: Served;
const lines = async (...args: string[]) =>
  (await served.daemon.cli(...args)).stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const compared = async () => (await served.get('/topics/goods/compare')).items;
const digests = async () =>
  (await readStream(served.redis.client, '{rewrap:alerts}:digests')).flatMap(({ details }) => details.changes);
const told = () => hook.requests.flatMap(({ body }) => JSON.parse(body).data.text.split('\n'));

beforeAll(async () => {
  const watch = [
    { undercuts: 'ours' },
    { field: 'amount', below: 9 },
    { field: 'amount', above: 100 },
    { added: true },
    { removed: true },
  ];
  const fields = {
    name: 'text',
    ean: 'text',
    amount: 'price',
    stock: { type: 'choice', values: ['in', 'out'] },
    link: 'url',
  };
  const examples = rivals
    .slice(0, 3)
    .map(({ name, at, amount }) => ({ name, ean: barcode(at), amount: `€${amount}.00`, link: `/p/${at}` }));
  served = await startServed({
    allowPrivateNetwork: true,
    topics: { goods: { fields, key: 'link', watch } },
    sites: {
      rival: { topic: 'goods', start: shop.origin, examples },
      ours: { topic: 'goods', file: ourList(...OURS), currency: 'EUR' },
    },
    channels: { hook: { type: 'webhook', url: hook.origin, secret: Buffer.alloc(32).toString('base64') } },
    routes: [{ channels: 'hook', kinds: 'watch', wait: '0s', groupWait: '0s' }],
  });
  for (const name of ['ours', 'rival']) await served.siteWhen(name, ({ lastRun }) => lastRun);
});
afterAll(() => Promise.all([served?.stop(), shop.close(), hook.close()]));

test('a shop and a price list are compared, as JSON lines, a table and CSV', async () => {
  const [json, table, csv] = await Promise.all([
    lines('compare', 'goods', '--format', 'json'),
    served.daemon.cli('compare', 'goods', '--search', 'birch'),
    served.daemon.cli('compare', 'goods', '--format', 'csv'),
  ]);
  expect(json.map(({ title, cheapest }) => `${title} ${cheapest}`)).toEqual(['=Jug rival', 'Pan ours', 'Stool rival']);
  const [key, seenAt] = [expect.any(String), expect.stringMatching(/^\d{4}-.*Z$/)];
  expect(json[2].offers).toEqual([
    { site: 'rival', key, price: { amount: 10, currency: 'EUR' }, url: `${shop.origin}/p/0`, seenAt },
    {
      site: 'ours',
      key,
      price: { amount: 10.5, currency: 'EUR' },
      availability: 'in',
      url: expect.stringMatching(/ours.csv$/),
      seenAt,
    },
  ]);
  expect(table.stdout).toMatch(/^product +site +price +notes\nStool +rival +10.00 EUR +cheapest\n +ours +10.50 EUR\n$/);
  expect(parse(csv.stdout, { columns: true })[0]).toMatchObject({
    product: "'=Jug",
    site: 'rival',
    price: '70',
    cheapest: 'yes',
  });

  const first = await served.get('/topics/goods/compare?limit=2');
  const second = await served.get(`/topics/goods/compare?limit=2&cursor=${first.next}`);
  expect([first.sites, second.items[0].title, second.next]).toEqual([['ours', 'rival'], 'Stool', undefined]);
});

test('a suggested link is confirmed, and lasts through harvests', async () => {
  const [{ offers }, ...others] = await lines('link', 'goods', '--json');
  expect([offers.map(({ title }) => title), others]).toEqual([['Linen apron, grey', 'Linen apron'], []]);
  expect((await served.daemon.cli('link', 'goods', ...offers.map(({ site, key }) => `${site}:${key}`))).code).toBe(0);
  await Promise.all([served.run('ours'), served.run('rival')]);
  expect((await compared()).map(({ title }) => title)).toContain('Linen apron, grey');
  expect((await served.get('/topics/goods/links')).items).toEqual([]);
});

test('watches tell of amounts, arrivals, removals and undercutting, each once and by title', async () => {
  await until('the digests of the first harvests', () =>
    told().some((line) => line.includes('Stool') || line.includes('stool')),
  );
  const since = (await digests()).length;
  async function after(step: () => void, site: string, last: string) {
    step();
    await served.run(site);
    await until(last, () => told().includes(`- ${last}`));
  }
  await after(
    () => [reprice(1, 18), reprice(0, 8)],
    'rival',
    'Copper pan: rival at 18.00 EUR undercuts ours at 19.00 EUR',
  );
  await after(
    () => {
      reprice(1, 19.5);
      reprice(0, 7);
      reprice(3, 120);
      rivals = [...rivals.filter(({ at }) => at !== 4), { name: 'Iron hook', at: 7, amount: 12 }];
    },
    'rival',
    'Slate tray: removed, amount 50.00 EUR',
  );
  await after(
    () => ourList(...OURS.with(1, `Pan;${barcode(1)};21,00;2`)),
    'ours',
    'Pan: rival at 19.50 EUR undercuts ours at 21.00 EUR',
  );

  const all = await digests();
  expect(all.slice(0, since).filter(({ undercut }) => !undercut)).toEqual([]);
  expect(
    all
      .slice(since)
      .map(({ record, op, url }) => `${record} ${op} ${url.replace(shop.origin, '')}`)
      .sort(),
  ).toEqual([
    'Birch stool changed /p/0',
    'Copper pan changed /p/1',
    'Iron hook added /p/7',
    'Oak board changed /p/3',
    'Pan changed /p/1',
    'Slate tray removed /p/4',
  ]);
});

test('changes are listed by time, site, field and kind', async () => {
  await served.daemon.cli('snapshot', 'goods');
  const changes = (...args: string[]) => served.daemon.cli('changes', 'goods', ...args);
  const [all, removed, csv, none, bad] = await Promise.all([
    lines('changes', 'goods', '--since', '7d', '--format', 'json'),
    changes('--kind', 'removed'),
    changes('--site', 'ours', '--field', 'amount', '--kind', 'changed', '--format', 'csv'),
    changes('--since', '2020-01-01', '--until', '1h'),
    changes('--since', '03/04/2026'),
  ]);
  const entries = (await readStream(served.redis.client, 'rewrap:{goods}:records')).filter(
    ({ op }) => op !== 'snapshot',
  );
  expect(all).toEqual(entries.map((entry) => ({ ...entry, wrapper: Number(entry.wrapper) })));
  expect([removed.stdout, removed.stderr]).toEqual([
    expect.stringMatching(/^time.*\n.* rival +removed +Slate tray +amount +50.00 EUR\n$/),
    '',
  ]);
  expect(parse(csv.stdout, { columns: true })).toMatchObject([
    { title: 'Pan', before: '19', after: '21', percent: '10.5' },
  ]);
  expect([none.stdout, none.code, bad.code]).toEqual(['', 0, 2]);

  const ids: string[] = [];
  for (let cursor = ''; cursor !== undefined;) {
    const { items, next } = await served.get(`/topics/goods/changes?limit=4${cursor && `&cursor=${cursor}`}`);
    ids.push(...items.map(({ id }) => id));
    cursor = next;
  }
  expect(ids.reverse()).toEqual(all.map(({ id }) => id));
  const last = new Date(parseInt(ids.at(-1)!)).toISOString();
  expect((await served.get(`/topics/goods/changes?since=${last}`)).items).toMatchObject([{ title: 'Pan' }]);

  await served.redis.client.xtrim('rewrap:{goods}:records', 'MAXLEN', 3);
  expect((await changes()).stderr).toContain('The stream reaches back only to');
  expect((await served.get(`/topics/goods/changes?since=0s`)).trimmedBefore).toBeUndefined();
});

test('a record that a run did not show keeps the time at which it was last seen, and is stale', async () => {
  const whole = (await served.run('rival')).lastRun;
  secondPage = false;
  await served.run('rival');
  const partial = (await served.run('rival')).lastRun;
  const [json, plain, csv] = await Promise.all([
    lines('export', 'goods', '--site', 'rival'),
    served.daemon.cli('export', 'goods', '--format', 'csv'),
    served.get('/topics/goods/export?format=csv&seen=true'),
  ]);
  const seen = Object.fromEntries(json.map(({ data, seenAt }) => [data.name, seenAt]));
  expect(seen).toMatchObject({ 'Linen apron': partial.at, 'Clay jug': whole.at });
  expect([plain.stdout, csv].map((text) => text.split('\n')[0].split(',').at(-1))).toEqual(['_stale', '_seen']);
  const stale = async () =>
    (await compared()).flatMap(({ offers }) => offers.filter((offer) => offer.stale).map(({ title }) => title));
  expect(await stale()).toEqual(['Clay jug']);

  secondPage = true;
  await served.run('rival');
  expect(await stale()).toEqual([]);
});

test('a price list that cannot be read changes nothing, and says why', async () => {
  const listed = async () => (await served.get('/sites/ours/records?sort=name')).items.map(({ data }) => data);
  const before = await listed();
  ourList(...OURS.with(1, `Pan;${barcode(1)};#REF!;2`));
  expect((await served.run('ours')).lastRun.warnings[0].message).toContain('ours.csv, line 3');
  for (const [spoil, cause] of [
    [() => ourList(), 'has no rows'],
    [() => rmSync(ourList()), 'no such file'],
  ] as const) {
    spoil();
    expect((await served.run('ours')).lastRun.verdict.reasons[0].message).toContain(cause);
  }
  expect([(await served.get('/sites/ours')).condition, await listed()]).toEqual(['unavailable', before]);
  ourList(...OURS);
  expect((await served.run('ours')).condition).toBe('healthy');
});

test('a price list that is half saved is read when it is whole', async () => {
  const file = ourList(...OURS.slice(0, 2));
  appendFileSync(file, '\nLinen apron, grey;;3');
  const running = served.run('ours');
  await until('the harvest to begin', async () => (await served.get('/sites/ours')).activity);
  appendFileSync(file, `1,00;1\n${OURS[3]}`);
  expect((await running).lastRun).toMatchObject({ records: 4, complete: true, changed: 0, removed: 0 });
});

test('the shops of a list of addresses are compared with each other', async () => {
  const productPage = (price: string) => {
    const stated = {
      '@type': 'Product',
      name: 'Brisk kettle',
      gtin13: barcode(9),
      offers: { '@type': 'Offer', price, priceCurrency: 'EUR' },
    };
    return `<title>Brisk kettle</title><script type="application/ld+json">${JSON.stringify(stated)}</script><main><h1>Brisk kettle</h1><p class="price">€${price}</p><button>Add to cart</button></main>`;
  };
  const shops = await Promise.all(['41.00', '39.00'].map((price) => serve({ '/kettle': productPage(price) })));
  const urls = shops.map(({ origin }) => `${origin}/kettle`);
  try {
    await served.call('POST', '/sites', { name: 'wishes', urls });
    await until('both shops', async () => {
      // Whether one page is evidence enough for a wrapper is not the question here.
      for (const { site } of (await served.get('/reviews')).items)
        await served.call('POST', `/reviews/${site}/approve`, {});
      return (await served.get('/topics/products/compare')).items?.length;
    });
    const [{ offers, cheapest }] = await lines('compare', 'products', '--json');
    expect([cheapest, offers.map(({ site, url }) => [site, url])]).toEqual([
      'wishes',
      urls.toReversed().map((url) => ['wishes', url]),
    ]);
    expect(offers[0].shop).toContain(new URL(urls[1]).port);
  } finally {
    await Promise.all(shops.map((each) => each.close()));
  }
});

test.each<[string, string, number, object?]>([
  ['POST', '/sites', 400, { name: 'mine', topic: 'goods', file: 'ours.csv' }],
  ['GET', '/topics/nothing/compare', 404],
  ['GET', '/topics/goods/compare?site=nobody', 404],
  ['GET', '/topics/goods/compare?cursor=x', 400],
  ['GET', '/topics/goods/changes?cursor=x', 400],
  ['GET', '/topics/goods/changes?field=amuont', 400],
  ['GET', '/topics/goods/changes?since=1h&until=2h', 400],
  ['GET', '/topics/goods/offers/ours/nothing', 404],
  ['POST', '/topics/goods/links', 400, { offers: [{ site: 'ours', key: '1' }], same: true }],
])('%s %s is refused with %i', async (method, path, status, body = undefined) => {
  expect((await served.call(method, path, body)).status).toBe(status);
});
