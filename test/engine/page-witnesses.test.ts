import { check, extract, learn, observe } from '../../src/index.js';
import { answerDoubt } from '../../src/engine/profile/wrapper.js';
import { inspect } from '../../src/engine/trust/check/inspect.js';
import {
  cardsOf,
  doubtsOf,
  exampleOf,
  FIELDS,
  goodsOf,
  listOf,
  pageOf,
  pricesOf,
  SHOPS,
  statusOf,
  tagOf,
  teach,
} from './witness-shops.js';

const scaled = (items, factor) => items.map((item) => ({ ...item, price: Math.round(item.price * factor) }));
const amounts = (items) => items.map(({ price }) => price);
const codeOf = (wrapper, page) => check(wrapper, [page]).reasons[0]?.code;
const titlesOf = (wrapper, page) => extract(wrapper, page).map(({ data }) => data.title);

describe.each(Object.keys(SHOPS))('in a shop in %s', (name) => {
  const shop = SHOPS[name];
  const items = goodsOf(shop);
  const usual = {
    top: '<span>Firma Tamm</span> <a href="/valja"><svg></svg></a>',
    meta: '<script>var shop = {"currencyCode":"NOK"};</script>',
  };
  const page = listOf(shop, items, undefined, usual);
  const wrapper = teach(shop, page);

  describe.each([
    ['another host', { origin: 'https://abroad.example' }],
    ['another language', { language: 'sv' }],
    ['a frame without the account', { top: '<a href="/sisse">Sisene</a>' }],
  ])('%s', (_, change) => {
    const there = (goods) => listOf(shop, goods, undefined, { ...usual, ...change });

    test.each([1.25, 0.8])('with prices times %d is one doubt, however long it lasts', (factor) => {
      const foreign = there(scaled(items, factor));
      let observed = wrapper;
      for (let run = 0; run < 4; run++) observed = observe(observed, [foreign]);
      const doubts = doubtsOf(observed, foreign);
      expect(doubts).toHaveLength(items.length);
      expect(new Set(doubts.map(({ shape }) => shape)).size).toBe(1);
      expect(pricesOf(answerDoubt(observed, doubts[0], doubts[0].read), foreign)).toEqual(
        amounts(scaled(items, factor)),
      );
    });

    test('with the same prices is learned', () => {
      expect(pricesOf(wrapper, there(items))).toEqual(amounts(items));
      expect(doubtsOf(observe(wrapper, [there(items)]), there(scaled(items, 1.25)))).toEqual([]);
    });
  });

  test('the same figures in another declared currency are in doubt', () => {
    const foreign = listOf(shop, items, undefined, { ...usual, meta: usual.meta.replace('NOK', 'DKK') });
    expect(doubtsOf(wrapper, foreign)).toHaveLength(items.length);
  });

  test.each([
    ['a rise', 1.1, usual.top],
    ['a sale under a new banner', 0.7, `${usual.top}<div>Suur müük</div>`],
    ['a sale whose banner takes the place of another', 0.7, '<span>Kõik -30%</span> <a href="/valja"><svg></svg></a>'],
  ])('%s is published', (_, factor, top) => {
    expect(pricesOf(wrapper, listOf(shop, scaled(items, factor), undefined, { ...usual, top }))).toEqual(
      amounts(scaled(items, factor)),
    );
  });

  test('a page that is cut off anywhere in its list is unavailable', () => {
    const [from, to] = [page.html.indexOf('<main>'), page.html.indexOf('</main>')];
    for (let at = from + 6; at < to; at += 97)
      expect(statusOf(wrapper, { ...page, html: page.html.slice(0, at) })).toBe('unavailable');
  });

  test.each([
    ['Latin-1', (html) => Buffer.from(html).toString('latin1')],
    ['UTF-8 for another encoding', (html) => html.replace(/[^\0-~€円]/g, '\ufffd')],
  ])('a page that is read as %s is unavailable', (_, garble) => {
    expect(statusOf(wrapper, { ...page, html: garble(page.html) })).toBe('unavailable');
  });

  const gate = '<h1>Kas oled vähemalt 18?</h1><form><button>Jah</button><button>Ei</button></form>';
  test.each([
    ['a wall of its own', { url: page.url, html: `<html><body>${gate}</body></html>` }],
    ['a queue', { url: page.url, html: '<html><body><p>Oled järjekorras 214. Palun oota.</p></body></html>' }],
    ['a wall in the frame', pageOf(shop, gate, usual)],
    ['a wall over an empty list', pageOf(shop, shop.list('') + gate, usual)],
    ['a missing page in the frame', pageOf(shop, '<h1>Seda lehte pole</h1><p>Proovi otsingut.</p>', usual)],
  ])('%s is unavailable', (_, wall) => expect(statusOf(wrapper, wall)).toBe('unavailable'));

  test.each([
    ['an empty list in the frame', `${shop.list('')}<p>Siin pole midagi.</p>`],
    ['a page that counts no products', '<p>0 produktów</p>'],
  ])('%s is empty', (_, main) => expect(statusOf(wrapper, pageOf(shop, main, usual))).toBe('empty'));

  const [stranger, ...strangers] = goodsOf(shop, 5, 60);
  const price = tagOf(shop, stranger.price);
  test.each([
    ['an advert by its label', shop.list(shop.card(stranger, `${price}<p>Reklama</p>`) + cardsOf(shop, items))],
    ['an advert by its class', shop.list(cardsOf(shop, items) + shop.card(stranger, price, ' is-sponsored'))],
    ['a carousel', `${shop.list(cardsOf(shop, items))}<div class="k9">${shop.list(cardsOf(shop, strangers))}</div>`],
    [
      'a showcase',
      `${shop.list(cardsOf(shop, items))}<h4>Polecane</h4>${shop.list(cardsOf(shop, [items[2], ...strangers]))}`,
    ],
  ])('%s that appears later is not the catalog', (_, main) => {
    const later = pageOf(shop, main, usual);
    expect(titlesOf(observe(wrapper, [later]), later)).toEqual(items.map(({ title }) => title));
    expect(statusOf(wrapper, later)).toBe('healthy');
  });

  test('a new product with a badge is the catalog', () => {
    const later = pageOf(shop, shop.list(shop.card(stranger, price, ' uus') + cardsOf(shop, items)), usual);
    expect(titlesOf(wrapper, later)).toContain(stranger.title);
  });
});

const shop = SHOPS.estonian;
const items = goodsOf(shop);
const wrapper = teach(shop);

describe('a stated total', () => {
  const saying = (words, goods = items) => pageOf(shop, `<p>${words}</p>${shop.list(cardsOf(shop, goods))}`);

  test.each([
    ['Näitan <b>19</b>–<b>36</b>, kokku <b>1 204</b>', 1204],
    ['全130件中 1～18件', 130],
    ['18 toodet 54-st', 54],
    ['130 Artikel', 130],
    ['Výsledky: 77', 77],
    ['<span class="product-count">91</span>', 91],
    ['Lehekülg 1 / 40', undefined],
    ['48 Artikel pro Seite', undefined],
    ['Tagastus 30 päeva', undefined],
    ['<a href="/muu">25 products</a>', undefined],
    ['1-18.06.2031', undefined],
  ])('in %s is %s', (words, total) => expect(inspect(wrapper, saying(words)).summary.total).toBe(total));

  test('in unknown words is learned from a run that adds up to it', () => {
    const pages = [saying('Valikus 36 eset'), saying('Valikus 36 eset', goodsOf(shop, 18, 18))];
    expect(inspect(wrapper, pages[0]).summary.total).toBeUndefined();
    expect(inspect(observe(wrapper, pages), saying('Valikus 41 eset')).summary.total).toBe(41);
  });
});

test('a site whose pages always break off is read as ever', () => {
  const page = listOf(shop, items);
  const sloppy = { ...page, html: page.html.slice(0, page.html.indexOf('</section>')) };
  expect(statusOf(teach(shop, sloppy), sloppy)).toBe('healthy');
});

test('a redesign that never closes its tags is broken, and not cut off', () => {
  const rows = items.map(({ title, price }) => `<dt>${title}<dd>${shop.money(price)}`).join('');
  expect(statusOf(wrapper, { url: `${shop.origin}/k`, html: `<html><body><div><dl>${rows}` })).toBe('broken');
});

test("one garbled name among sound ones is the shop's own", () => {
  expect(statusOf(wrapper, listOf(shop, [...items, { id: 70, title: 'SÃµel', price: 80 }]))).toBe('healthy');
});

describe('with a maker', () => {
  const makerOf = ({ id }) => ['FISKO', 'AGRA', 'TERA', 'MULD', 'ROHE', 'KASK'][id % 6];
  const fields = { ...FIELDS, maker: { type: 'text' }, url: { type: 'url' } };
  const pagesOf = (change = (item) => item) =>
    Array.from({ length: 12 }, (_, number) => {
      const goods = goodsOf(shop, 8, 8 * number).map((item) => change({ ...item, maker: makerOf(item) }));
      return listOf(shop, goods, (item) => `<i>${item.maker}</i><br>${tagOf(shop, item.price)}`, {
        path: `/k/${number}`,
      });
    });
  const [first, ...rest] = pagesOf();
  const examples = items
    .slice(0, 3)
    .map((item) => ({ ...exampleOf(shop, item), maker: makerOf(item), url: `/t/${item.id}` }));
  const taught = (others, options) =>
    learn({ fields, key: ['url'], pages: [{ ...first, examples }, ...others], ...options });
  const swapped = pagesOf((item) => (item.id >= 88 ? { ...item, title: item.maker, maker: item.title } : item));

  test.each([
    ['known', rest],
    ['new', rest.slice(0, 3)],
  ])('fields that trade places on one page of twelve, in %s records, hold the run', (_, others) => {
    const verdict = check(taught(others), swapped);
    expect(verdict).toMatchObject({
      status: 'broken',
      reasons: [{ code: 'fields-swapped' }, { code: 'fields-swapped' }],
    });
    expect(verdict.stale).toBeUndefined();
  });

  test('a field that is ignored may change in every record', () => {
    const changed = pagesOf((item) => ({ ...item, maker: `${item.id} vaatajat` }));
    expect(check(taught(rest), changed).status).toBe('broken');
    expect(check(taught(rest, { ignore: ['maker'] }), changed).status).toBe('healthy');
  });
});

test('titles that the site cuts at their usual length are no break', () => {
  const long = goodsOf(shop, 18, 50).map((item) => ({
    ...item,
    title: `${item.id} ${item.title} aeda`.slice(0, 14) + '…',
  }));
  expect(statusOf(wrapper, listOf(shop, long))).toBe('healthy');
});

describe("on products' own pages", () => {
  const publisherOf = ({ id }) => `Kirjastus ${'ABCDEF'[id % 6]}`;
  const codeFor = ({ id }) => `KOOD-${4000 + 17 * id}`;
  const own = (item) =>
    pageOf(
      shop,
      `<div class="leht"><h1>${item.title}</h1><p class="rida">${tagOf(shop, item.price)}</p><dl><dt>Kirjastus</dt><dd>${publisherOf(item)}</dd><dt>Kood</dt><dd>${codeFor(item)}</dd></dl></div>`,
      { path: `/t/${item.id}` },
    );
  const taught = (fields, exampleFor) =>
    learn({ fields, pages: items.slice(0, 3).map((item) => ({ ...own(item), examples: [exampleFor(item)] })) });
  const priced = taught(FIELDS, (item) => exampleOf(shop, item));

  test('a record is not known by its publisher', () => {
    const fields = { publisher: { type: 'text' }, code: { type: 'text' } };
    const byPublisher = taught(fields, (item) => ({ publisher: publisherOf(item), code: codeFor(item) }));
    const pages = goodsOf(shop, 24).map(own);
    expect(check(byPublisher, pages).status).toBe('healthy');
    expect(check(observe(byPublisher, pages), pages).status).toBe('healthy');
  });

  test('a list in the place of one gives no record', () => {
    const list = pageOf(shop, `<h1>Kõik tooted</h1>${shop.list(cardsOf(shop, goodsOf(shop, 9, 20)))}`);
    expect(inspect(priced, list).records).toEqual([]);
    expect(statusOf(priced, ...items.map(own), list)).not.toBe('healthy');
  });

  test("a wall's heading is no record", () => {
    const wall = {
      url: own(items[5]).url,
      html: '<html><body><h1>Enne jätkamist</h1><button>Nõustun</button></body></html>',
    };
    expect(codeOf(priced, wall)).toBe('other-frame');
  });
});
