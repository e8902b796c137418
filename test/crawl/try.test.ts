import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shell } from '../cli/run.js';
import { productsOf, SHOPS } from '../engine/shops.js';
import { DETAIL_FIELDS, KEYWORDS, LIST_FIELDS, makeProducts, startShop } from '../support/shop.js';
import { serve } from '../support/shop-server.js';
import { frame, THEMES } from '../support/shop-themes.js';
import { closedAfterEach } from './support.js';

const open = closedAfterEach();
let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'rewrap-try-'))));
afterEach(() => rmSync(folder, { recursive: true }));

function tryWith(sites: object, args = '', fields: object = LIST_FIELDS) {
  const topics = { products: { fields, keywords: KEYWORDS.slice(0, 2) } };
  writeFileSync(join(folder, 'rewrap.yaml'), JSON.stringify({ topics, sites }));
  return shell(`rewrap try ${args}`, folder);
}

test('each site gets its verdict and fill rates, one that fails does not stop the others, and nothing is stored', async () => {
  const taught = await open(startShop({ pageSize: 8 }));
  const newcomer = await open(startShop({ theme: 'tiles', products: makeProducts(48, 10) }));
  const closed = await open(startShop({ wall: 'forbidden' }));
  const sites = { taught: taught.site(), newcomer: newcomer.site({ examples: undefined }), closed: closed.site() };
  const { stdout, stderr, code } = await tryWith(sites, '--max-pages 3');
  expect(stdout).toContain('taught: healthy. 24 records on 3 pages, learned from its examples.');
  expect(stdout).toMatch(/price +price +100% \(24 of 24\)/);
  expect(stdout).toContain(
    "newcomer: healthy. 36 records on a sample of 3 pages, adapted from the topic's other sites.",
  );
  expect(stdout).toMatch(/closed: failed\. .* 403/);
  expect([code, stderr]).toEqual([1, '2 of 3 sites passed. Look at: closed. Nothing was published.\n']);
  expect(readdirSync(folder)).toEqual(['rewrap.yaml']);
});

test("--against shows where the site differs from the user's own rows, detail fields too", async () => {
  const shop = await open(startShop());
  const [first, second, third] = shop.products;
  const detail = { link: 'url', fields: Object.keys(DETAIL_FIELDS), examples: shop.detailExamples() };
  const against = (...rows: string[]) => {
    const agreeing = [
      `shop;${second.title};${second.price.toFixed(2).replace('.', ',')};${second.sku}`,
      'other;Not here;1,00;X',
    ];
    writeFileSync(join(folder, 'own.csv'), ['\ufeffSite;Title;Price;SKU', ...agreeing, ...rows].join('\r\n'));
    return tryWith({ shop: shop.site({ detail }) }, 'shop --against own.csv', { ...LIST_FIELDS, ...DETAIL_FIELDS });
  };

  const agreed = await against();
  expect(agreed.stdout).toContain('shop.detail: healthy. 5 records on a sample of 5 pages');
  expect(agreed).toMatchObject({ code: 0, stdout: expect.stringContaining('Of your 1 record, 1 agree, 0 differ') });

  const { stdout, code } = await against(
    `shop;${first.title};;WRONG`,
    `shop;${third.title};1,11;`,
    'shop;Sold long ago;2,00;',
  );
  expect(stdout).toMatch(new RegExp(`${first.title} +sku: WRONG +sku: ${first.sku}`));
  expect(stdout).toMatch(new RegExp(`${third.title} +price: 1,11 +price: \\$${third.price}`));
  expect(stdout).toMatch(/Sold long ago +listed +\(not found\)/);
  expect(code).toBe(1);
});

test('--json has the fields of the detail pages that were read', async () => {
  const shop = await open(startShop({ products: makeProducts(5) }));
  const detail = { link: 'url', fields: Object.keys(DETAIL_FIELDS), examples: shop.detailExamples() };
  const { stdout } = await tryWith({ shop: shop.site({ detail }) }, '--json', { ...LIST_FIELDS, ...DETAIL_FIELDS });
  const lines = stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).data)).toEqual(shop.records({ withDetails: true }));
});

test('a site that is discovered is not called adapted, though its topic has another', async () => {
  const taught = await open(startShop());
  const other = await open(serve({ '/c/kitchen': SHOPS[1].listOf(productsOf(12)).html }));
  const examples = taught.examples().map(({ brand: _, ...example }) => example);
  const sites = {
    taught: taught.site({ examples }),
    other: taught.site({ start: [`${other.origin}/c/kitchen`], examples: undefined }),
  };
  const { stdout } = await tryWith(sites, 'other', { title: 'text', price: 'price', url: 'url' });
  expect(stdout).toContain('other: healthy. 12 records on 1 page, found with no examples.');
});

test('an unknown site is one message, before any request', async () => {
  const shop = await open(startShop());
  const result = await tryWith({ shop: shop.site() }, 'shpo');
  expect(result).toEqual({ code: 2, stdout: '', stderr: 'rewrap: rewrap.yaml has no site "shpo". It has: shop.\n' });
  expect(shop.requests).toEqual([]);
});

test('addresses need no file, each is read to its end, and what is missing is said', async () => {
  const products = makeProducts(12);
  const items = products.map(({ sku, title, price }) => ({ sku, name: title, price, currency: 'EUR' }));
  const json = (body: string) => ({ headers: { 'content-type': 'application/json' }, body });
  const counted = (from: number) =>
    frame('All', `<p>12 products</p>${THEMES.grid(products.slice(from, from + 6))}`, 'none');
  const { origin } = await open(
    serve(({ url: { pathname, searchParams } }) => {
      const from = (Number(searchParams.get('page') ?? 1) - 1) * 6;
      if (pathname === '/unsaid') return json(JSON.stringify({ items: items.slice(from, from + 6) }));
      if (pathname === '/counted') return from < 12 ? { body: counted(from) } : 404;
      if (pathname === '/sliding')
        return frame('All', `${THEMES.grid(products)}<div class="slider"><button>Next</button></div>`, 'none');
      if (pathname === '/short') return { body: counted(0) };
      if (pathname === '/refusing') return json('{"error":"a key is needed"}');
      return pathname === '/broken' ? json('{"items":[{"name":"Mug"') : 404;
    }),
  );
  const listed = ['unsaid', 'counted', 'sliding', 'short', 'refusing', 'broken'].map((path) => `${origin}/${path}`);
  writeFileSync(join(folder, 'shops.txt'), [...listed, 'oops'].join('\r\n'));
  const { stdout, stderr, code } = await shell('rewrap try shops.txt', folder);
  expect(stdout).toContain('/unsaid: healthy. 12 records');
  expect(stdout).toContain('/counted: healthy. 12 records');
  expect(stdout).toContain('only its first 6 of 12 products can be read');
  expect(stdout).toContain('answered {"error":"a key is needed"}');
  expect(stdout).toContain('/broken begins as JSON, but is malformed');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^shops.txt, line 7: "oops".*\n3 of 6 sites passed/)]);
}, 60_000);

test('a site that is a file is tried too, and a file that is missing is not taken for a host', async () => {
  writeFileSync(join(folder, 'ours.csv'), 'title;price\nMug;4,50 €\n');
  const { stdout, code } = await tryWith({ ours: { file: 'ours.csv' } }, 'ours --json');
  expect([code, JSON.parse(stdout).data]).toEqual([0, { title: 'Mug', price: { amount: 4.5, currency: 'EUR' } }]);
  expect(await shell('rewrap try shosp.csv', folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('shosp.csv: there is no such file'),
  });
});
