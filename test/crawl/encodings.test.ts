import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fetchPage } from '../../src/crawl/fetch-page.js';
import { fillForm } from '../../src/crawl/login/form.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { resolveUrl } from '../../src/engine/page/text.js';
import { shell } from '../cli/run.js';
import { serve } from '../support/shop-server.js';
import { closedAfterEach, crawlIds, listOf, LOOPBACK } from './support.js';

const open = closedAfterEach();
const inLatin1 = (html: string, type = 'text/html') => ({
  headers: { 'content-type': type },
  body: Buffer.from(html, 'latin1'),
});

describe('a shop in Latin-1 that does not say so', () => {
  const ACCENTED = [
    'Tea Pot',
    'Crème Jug',
    'Café Cup',
    'Sauté Pan',
    'Oak Tray',
    'Purée Press',
    'Jam Jar',
    'Rosé Glass',
  ];
  const PLAIN = ['Tea Pot', 'Milk Jug', 'Tall Cup', 'Iron Pan', 'Oak Tray', 'Bean Press', 'Jam Jar', 'Wine Glass'];
  const examples = (titles: string[], sign: string, ...places: number[]) =>
    places.map((at) => ({ title: titles[at], price: `${sign}${11 + at}.50`, url: `/item/${at}` }));

  async function startShop(titles: string[], sign: string) {
    const cards = examples(titles, sign, ...titles.keys()).map(
      ({ title, price, url }) =>
        `<li class="product"><h2><a href="${url}">${title}</a></h2><span class="price">${price}</span><button>Add to cart</button></li>`,
    );
    const html = `<html><body><ul>${cards.join('')}</ul><footer>© The Kitchen Shop</footer></body></html>`;
    return { ...LOOPBACK, start: `${(await open(serve({ '/shop': inLatin1(html) }))).origin}/shop` };
  }

  test('is told to set charset wherever a value is garbled, and is read with it', async () => {
    const [accented, pounds, plain] = await Promise.all([
      startShop(ACCENTED, '$'),
      startShop(PLAIN, '£'),
      startShop(PLAIN, '$'),
    ]);
    const garbled = {
      'garbled-examples': { ...accented, examples: examples(ACCENTED, '$', 1, 2) },
      'sound-examples': { ...accented, examples: examples(ACCENTED, '$', 0, 4) },
      'no-examples': accented,
      'garbled-prices': pounds,
    };
    const sound = { 'garbled-footer': plain, 'with-charset': { ...accented, charset: 'latin1' } };
    const folder = mkdtempSync(join(tmpdir(), 'rewrap-encodings-'));
    await open({ close: async () => rmSync(folder, { recursive: true }) });
    const topic = { fields: { title: 'text', price: 'price', url: 'url' } };
    const sites = Object.entries({ ...garbled, ...sound }).map(([name, site]) => [name, { ...site, topic: name }]);
    const topics = Object.fromEntries(sites.map(([name]) => [name, topic]));
    writeFileSync(join(folder, 'rewrap.yaml'), JSON.stringify({ topics, sites: Object.fromEntries(sites) }));

    const { stdout } = await shell('rewrap try', folder);
    const reports = stdout.split(new RegExp(`^(?=(?:${Object.keys(topics).join('|')}): )`, 'm'));
    const reportOn = (name: string) => reports.find((report) => report.startsWith(name));
    for (const name in garbled) {
      expect(reportOn(name)).toMatch(/is not in UTF-8.*Set charset/s);
      expect(reportOn(name)).not.toContain('healthy');
    }
    for (const name in sound) expect(reportOn(name)).toContain('healthy. 8 records');
    expect(reportOn('with-charset')).toContain('Crème Jug');
  });

  test('is not confused with one in UTF-8 that has a stray byte', async () => {
    const body = Buffer.concat([Buffer.from('Crème, Café, Saut'), Buffer.from([0xc3])]);
    const site = await open(serve({ '/': { headers: { 'content-type': 'text/html' }, body } }));
    expect(await fetchPage(site.origin, LOOPBACK)).not.toHaveProperty('isMisread');
  });
});

describe('queries are in the encoding of the shop', () => {
  const form = (attributes = '') => `<form action="/find" ${attributes}><input type="search" name="q"></form>`;

  async function startShop(charset: string, html: string) {
    const site = await open(serve(({ path }) => inLatin1(path === '/' ? html : '', `text/html; charset=${charset}`)));
    const asked = () => site.requests.slice(2).map(({ path, body }) => `${path} ${body}`.trim());
    return { origin: site.origin, asked };
  }

  test.each([
    ['latin1', form(), undefined, 'thé & café', '/find?q=th%E9+%26+caf%E9'],
    ['Shift_JIS', form('method="post"'), undefined, '急須', '/find q=%8B%7D%90%7B'],
    ['latin1', form('accept-charset="UTF-8"'), undefined, 'café', '/find?q=caf%C3%A9'],
    ['latin1', form(), undefined, '茶', '/find?q=%26%2333590%3B'],
    ['Shift_JIS', '', '/find?q={keyword}', '急須', '/find?q=%8B%7D%90%7B'],
    ['latin1', '', '/find/{keyword}', 'café', '/find/caf%C3%A9'],
    ['utf-8', '', '/find?q={keyword}', 'thé & café', '/find?q=th%C3%A9%20%26%20caf%C3%A9'],
  ])('a search of a shop in %s, by %s %s', async (charset, html, template, keyword, expected) => {
    const { origin, asked } = await startShop(charset, html);
    await crawlIds({ start: [origin], search: template && origin + template, searchFor: [keyword] });
    expect(asked()).toEqual([expected]);
  });

  test.each([
    [{}, '/?c=th%E9&page=2'],
    [{ pagination: 'a[rel]' }, '/?c=th%E9&page=2'],
    [{ pagination: 'none', follow: { include: ['/caf*'] } }, '/caf%C3%A9?c=cr%E8me'],
  ])('a link, with %j', async (settings, expected) => {
    const links = '<a rel="next" href="?c=thé&page=2">Next</a><a href="/café?c=cr&egrave;me">Cream</a>';
    const { origin, asked } = await startShop('latin1', listOf([1], links));
    await crawlIds({ start: [origin], ...settings });
    expect(asked()).toEqual([expected]);
  });

  test("a pagination template leaves the listing's own parameters as they are", async () => {
    const site = await open(
      serve({ '/?c=th%E9&page=1&s=a%20b': listOf([1]), '/?c=th%E9&page=2&s=a%20b': listOf([2]) }),
    );
    const start = [`${site.origin}/?c=th%E9&page=1&s=a%20b`];
    expect((await crawlIds({ start, pagination: '?page={page}' })).ids).toEqual([1, 2]);
  });

  test("a record's address and a password", async () => {
    const { origin } = await startShop('latin1', '<form><input type="password" name="word"></form>');
    const page = await fetchPage(origin, LOOPBACK);
    expect(resolveUrl(parsePage(page), '/item?name=café#é')).toBe(`${origin}/item?name=caf%E9#%C3%A9`);
    expect(fillForm({ url: origin, form: { word: 'clé 1' } }, page).request.body).toBe('word=cl%E9+1');
  });
});
