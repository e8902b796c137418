import { beforeAll, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { replay } from '../support/daemon.js';
import { makeProducts } from '../support/shop.js';
import { byTitle, reprice, useDaemon } from './rig.js';

const rig = useDaemon();
const FORMULA = '=HYPERLINK("x") Copper Bowl';
const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
let site: Awaited<ReturnType<typeof rig.addSite>>;

beforeAll(async () => {
  const products = makeProducts(300);
  products[40].title = FORMULA;
  site = await rig.addSite({}, { shop: { products, pageSize: 100 } });
});

test('run waits for the harvest and reports it; history and tail show the change', async () => {
  const [{ title, price }] = site.shop.products;
  reprice(site.shop, 41.5);
  const { cli } = rig.daemon;
  expect(await cli('run', site.name)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('healthy, published. 300 records on 3 pages; 0 added, 1 changed'),
  });
  const [history, tail] = await Promise.all([
    cli('history', site.name, title),
    cli('tail', site.topic, '-n', '1', '--no-follow', '--json'),
  ]);
  expect(history.stdout).toMatch(new RegExp(`added .*\\n.*changed .*price: ${price.toFixed(2)} USD -> 41.50 USD`));
  expect(linesOf(tail.stdout)).toMatchObject([{ op: 'changed', wrapper: 1, data: { title } }]);
});

test('export gives the present records, as JSON lines or as CSV that a spreadsheet will not run', async () => {
  const [jsonl, csv] = await Promise.all([
    rig.daemon.cli('export', site.topic),
    rig.daemon.cli('export', site.topic, '--format', 'csv'),
  ]);
  expect(byTitle(linesOf(jsonl.stdout).map(({ data }) => data))).toEqual(byTitle(site.shop.records()));
  const rows: any[] = parse(csv.stdout, { columns: true });
  expect(rows).toHaveLength(300);
  expect(rows.find(({ title }) => title.includes('HYPERLINK'))).toMatchObject({
    _site: site.name,
    title: `'${FORMULA}`,
  });
});

test('records are paged without a gap or a repeat, and searched in any case', async () => {
  const keys: string[] = [];
  for (let cursor: string | undefined; keys.length === 0 || cursor;) {
    const page = await rig.operations.records(site.name, { limit: 70, cursor });
    keys.push(...page.items.map(({ key }) => key));
    cursor = page.next;
  }
  expect(keys.sort()).toEqual(site.first.map(({ key }) => key).sort());
  expect((await rig.operations.records(site.name, { limit: 5, search: 'hyperlink' })).items).toHaveLength(1);
});

test('a snapshot alone gives a new consumer the whole state', async () => {
  await site.news();
  expect((await rig.daemon.cli('snapshot', site.topic)).stderr).toContain('300 records');
  const entries = await site.news();
  expect(new Map(entries.map(({ key, data }) => [key, data]))).toEqual(replay(await site.entries()));
  expect((await site.runs()).at(-1)).toMatchObject({
    kind: 'snapshot',
    records: '300',
    run: entries[0].run,
    lastEntry: entries.at(-1)!.id,
  });
});

test('status --json gives a site as the API does', async () => {
  const { stdout } = await rig.daemon.cli('status', '--json');
  const { items } = (await (await fetch(`${rig.daemon.url}/api/v1/sites`)).json()) as any;
  expect(JSON.parse(stdout)).toEqual({ sites: items, alerts: [] });
});

test('status exits with 1 while a site needs attention, and says why', async () => {
  site.shop.wall = 'forbidden';
  expect((await rig.daemon.cli('run', site.name)).code).toBe(1);
  expect(await rig.daemon.cli('status', site.name)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/! .* is unavailable: .*403/),
  });
});

test.each([
  [['run', 'nowhere'], 'no site "nowhere"'],
  [['export', 'nothing'], 'The topics are: topic1'],
  [['rollback', 'shop1'], 'no earlier version'],
  [['fix', 'shop1', 'colour', 'red'], 'Its fields: title, brand'],
])('%j is refused in one line', async (args, message) => {
  const { code, stderr } = await rig.daemon.cli(...args);
  expect([code, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(message)]]);
});
