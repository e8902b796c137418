import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { startShop } from '../support/shop.js';
import { fromRoot, shell, tutorialFolder } from './run.js';

const folder = tutorialFolder();
const run = (line) => shell(line, folder);
const read = (name) => readFileSync(join(folder, name), 'utf8');
const write = (name, content) => writeFileSync(join(folder, name), content);
const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const editedShop = (name, from, to) => write(name, read('shop-1.html').replaceAll(from, to));

beforeAll(async () => {
  write('wall.html', '<title>Just a moment...</title><h1>Verify you are human</h1>');
  expect(await run('rewrap learn shop-1.html shop-2.html -e examples.csv -o shop.json')).toMatchObject({ code: 0 });
});

test('--version gives the version of the package', async () => {
  const { version } = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));
  expect(await run('rewrap --version')).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([
  ['lern', 'Did you mean learn?'],
  ['learn shop-1.html -o new.json', '--examples'],
  ['learn nowhere.html -e examples.csv -o new.json', 'nowhere.html: there is no such file'],
  ['learn other-1.html -e examples.csv -o new.json', 'Salt Orchard'],
  ['learn shop-1.html -e examples.csv -o no/new.json', 'Cannot write no/new.json'],
  ['learn shop-1.html -e examples.csv -o examples.csv', 'is also an input'],
  ['learn shop-1.html -e examples.csv -o new.json --field prise:price', 'Did you mean "price"?'],
  ['extract shop-1.html shop.json', 'shop-1.html is not a wrapper'],
  ['extract shop.json shop-1.html --format xml', 'jsonl, csv'],
  ['extract shop.json shop-1.html --locale 12', 'not a known locale'],
  ['extract shop.json shop-1.html --charset klingon', 'klingon'],
])('rewrap %s exits with 2, says why, and writes nothing', async (line, message) => {
  const before = readdirSync(folder);
  const { code, stdout, stderr } = await run(`rewrap ${line}`);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(readdirSync(folder)).toEqual(before);
});

test('--out writes through a link, and leaves a pipe alone', async () => {
  await run('touch real.json && ln -s real.json link.json && mkfifo pipe');
  expect((await run('rewrap learn shop-1.html -e examples.csv -o link.json && test -L link.json')).code).toBe(0);
  expect(JSON.parse(read('real.json'))).toHaveProperty('format');
  const { stderr, code } = await run('rewrap learn shop-1.html -e examples.csv -o pipe; test -p pipe');
  expect([code, stderr]).toEqual([0, expect.stringContaining('not a regular file')]);
});

test('learn and extract take URLs, and a server that is gone is a failure', async () => {
  const shop = await startShop();
  const [url] = shop.site().start;
  write('live.json', JSON.stringify(shop.examples()));
  const learned = await run(`rewrap learn '${url}' -e live.json -o live-wrapper.json`);
  const extracted = await run(`rewrap extract live-wrapper.json '${url}'`);
  await shop.close();
  expect(learned.stdout).toMatch(/^url +url +100%/m);
  expect(jsonLines(extracted.stdout).slice(0, 5)).toEqual(shop.records().slice(0, 5));
  expect(await run(`rewrap extract live-wrapper.json '${url}'`)).toMatchObject({ code: 1, stdout: '' });
});

test('learn lets the page decide whether a cell holds one value or many, and follows a page column', async () => {
  write(
    'tags.csv',
    'Page;Title;Tags\nmany.html;The Salt Orchard;sea | family\nmany.html;Nine Kinds of Rain;family | history | nature | city | letters',
  );
  write('many.html', readFileSync(fromRoot('test/fixtures/many-values/page.html')));
  await run('rewrap learn many.html -e tags.csv -o tags.json');
  const { stdout } = await run('rewrap extract tags.json - < many.html');
  expect(jsonLines(stdout)[2]).toEqual({ title: 'A Ledger of Small Boats', tags: ['history'] });
});

test('settings apply to a wrapper without learning again, and a mistake in them gives its line', async () => {
  write('by-hand.yaml', "currency: CAD\noverrides:\n  author: { css: p.by, pattern: '(\\w+)$' }\n");
  const { stdout } = await run('rewrap extract shop.json shop-1.html --settings by-hand.yaml');
  expect(jsonLines(stdout)[0]).toMatchObject({ author: 'Marsh', price: { currency: 'CAD' } });
  write('typo.yaml', 'currency: CAD\noverides: {}\n');
  const { code, stderr } = await run('rewrap extract shop.json shop-1.html --settings typo.yaml');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/typo.yaml:2: .*Did you mean "overrides"/)]);
});

test('CSV keeps a formula as text, and evaluate reads it back', async () => {
  editedShop('formula.html', 'Winter Bees', '=SUM(1,"2")');
  await run('rewrap extract shop.json formula.html --format csv > out.csv');
  expect(parse(read('out.csv'), { columns: true })[3]).toMatchObject({ title: `'=SUM(1,"2")`, price_currency: 'USD' });
  const { stdout } = await run('rewrap evaluate shop.json formula.html --answers out.csv --json');
  expect(JSON.parse(stdout).records).toMatchObject({ f: 1, right: 8 });
});

test("a page's control characters do not reach the terminal", async () => {
  editedShop('escape.html', 'Winter Bees', 'Winter \x1b[2JBees');
  const { stdout } = await run('rewrap explain shop.json escape.html');
  expect(stdout).toContain('[2JBees');
  expect(stdout).not.toContain('\x1b');
});

test('extract names the values that it left out', async () => {
  editedShop('ask.html', '$6.50', 'Ask us');
  const { stdout, stderr } = await run('rewrap extract shop.json ask.html');
  expect(jsonLines(stdout)[0]).toEqual({ title: 'Salt Orchard', author: 'Ida Marsh' });
  expect(stderr).toContain('price: "Ask us" is not a price');
});

test('a reader that stops early causes no error', async () => {
  write(
    'long.html',
    read('shop-1.html').replace(/<div class="book">.*/, (card) => card.repeat(5000)),
  );
  const { stdout, stderr } = await run('rewrap extract shop.json long.html | head -n 1');
  expect(jsonLines(stdout)).toHaveLength(1);
  expect(stderr).not.toMatch(/EPIPE|Error/);
});

test.each([
  ['check shop.json shop-2.html', 0, /^healthy/],
  ['check shop.json redesign-1.html --json', 1, /^\{"status":"broken"/],
  ['check shop.json wall.html', 1, /^unavailable/],
  ['extract shop.json redesign-1.html', 1, /^$/],
])('rewrap %s exits with %i', async (line, code, stdout) =>
  expect(await run(`rewrap ${line}`)).toMatchObject({ code, stdout: expect.stringMatching(stdout) }),
);

test('a repair that fails writes nothing, and an unsure one does not replace its source', async () => {
  expect((await run('rewrap repair shop.json wall.html -o none.json')).code).toBe(1);
  expect(existsSync(join(folder, 'none.json'))).toBe(false);

  const before = read('shop.json');
  write(
    'no-authors.html',
    read('redesign-1.html')
      .replace(/<td>[\w ]+<\/td>/g, '')
      .replace(/<\/a>/g, ' (paperback)</a>'),
  );
  const { code, stdout } = await run('rewrap repair shop.json no-authors.html -o shop.json');
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^unsure/)]);
  expect(read('shop.json')).toBe(before);
});

test('evaluate counts a value in the wrong record, and a missing record, against the wrapper', async () => {
  const [header, first, second, ...rest] = read('answers.csv')
    .trim()
    .split('\n')
    .map((row) => row.split(','));
  [first[2], second[2]] = [second[2], first[2]];
  write('swapped.csv', [header, first, second, ...rest, ['Unlisted', 'Al Fry', '$1.00']].join('\n'));
  const { code, stdout } = await run('rewrap evaluate shop.json shop-2.html -a swapped.csv --json --min-f1 0.9');
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    fields: { title: { precision: 1, recall: 8 / 9 }, price: { precision: 6 / 8, recall: 6 / 9 } },
    records: { right: 6, found: 8, wanted: 9 },
  });
});
