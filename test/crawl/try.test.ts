import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shell } from '../cli/run.js';
import { DETAIL_FIELDS, KEYWORDS, LIST_FIELDS, makeProducts, startShop } from '../support/shop.js';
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

test('an unknown site is one message, before any request', async () => {
  const shop = await open(startShop());
  const result = await tryWith({ shop: shop.site() }, 'shpo');
  expect(result).toEqual({ code: 2, stdout: '', stderr: 'rewrap: rewrap.yaml has no site "shpo". It has: shop.\n' });
  expect(shop.requests).toEqual([]);
});
