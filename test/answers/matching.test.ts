import fc from 'fast-check';
import { openCatalog } from '../../src/answers/catalog.js';
import { clearAmbiguous, gtinOf, identityOf } from '../../src/answers/identity.js';
import { readMoment } from '../../src/answers/moment.js';
import { indexOffers } from '../../src/answers/offer-index.js';
import { rankOffers } from '../../src/answers/offer.js';
import type { Link } from '../../src/answers/products.js';
import { availabilityOf, rolesOf } from '../../src/answers/roles.js';
import { suggestLinks } from '../../src/answers/suggestions.js';
import { parseConfig } from '../../src/config/load.js';
import { barcode } from './price-lists.js';

const ROLES = { title: 'title', brand: 'brand', gtin: 'gtin', mpn: 'mpn' };
const [gtin, otherGtin] = [barcode(1), barcode(2)];

/** Each record is named by its site's letter, and a digit if the site has several. */
async function match(records: Record<string, object>, answers: [string, string, boolean][] = [], titlesThen = {}) {
  const identity = (key: string, data: object) => identityOf(key[0], key, { key, data } as any, ROLES);
  const all = Object.entries(records).map(([key, data]) => identity(key, data));
  const sites = new Map(
    [...new Set(all.map(({ site }) => site))].map((name) => [name, all.filter(({ site }) => site === name)]),
  );
  sites.forEach(clearAmbiguous);
  const links = answers.map(([one, other, same], at) => {
    const offers = [one, other].map((key) => identity(key, titlesThen[key] ?? records[key]));
    return { offers, same, at: String(at) } as Link;
  });
  const catalog = openCatalog(
    [...sites].map(([site, own]) => indexOffers(site, own)),
    links,
  );
  const [products, suggested]: string[][] = [[], []];
  for await (const offers of catalog.shared())
    products.push(
      offers
        .map(({ key }) => key)
        .sort()
        .join(' '),
    );
  for await (const { offers, reason } of suggestLinks(await catalog.whole()))
    suggested.push(`${offers[0].key} ${offers[1].key} ${reason}`);
  return { products: products.sort(), suggested };
}

test.each([
  ['036000291452', '36000291452'],
  ['0036000291452', '36000291452'],
  ['00036000291452', '36000291452'],
  ['36000291452', '36000291452'],
  ['96385074', '96385074'],
  ['ISBN-13: 978-0-306-40615-7', '9780306406157'],
  ['ISBN 0-306-40615-2', '9780306406157'],
  ['080442957X', '9780804429573'],
  ['EAN 4 006381 333931', '4006381333931'],
  ['4006381333931.0', '4006381333931'],
  ['4.006.381.000.000', '4006381000000'],
  ['4006381333932', ''],
  ['0000000000000', ''],
  ['4.00638E+12', ''],
  ['n/a', ''],
])('the barcode %s is "%s"', (text, expected) => expect(gtinOf(text)).toBe(expected));

test.each([
  ['Brisk Kettle', 'Wasserkocher von Brisk, Edelstahl'],
  ['Olive soap 500 ml', 'Soap, olive (0,5 l)'],
  ['Olive soap 500ml', 'Olive soap'],
  ['Drive 1 TB', 'Drive 1000GB, USB 3.2'],
  ['Laptop 16GB 512GB', 'Laptop 512 GB'],
  ['Cola 6 x 330 ml', 'Cola 330ml, pack of 6'],
  ['Filter 3-pack', 'Filter 3er-Pack'],
  ['Desk 120 x 60 cm', 'Desk 60cm'],
  ['Headphones WH-700XB5', 'WH700XB5 headphones, 2025 edition'],
  ['Lamp, 1 piece', 'Lamp'],
  ['Cola 6 x 330ml', 'Cola 330 ml, 6 Dosen'],
  ['Drive 1TB', 'Drive 1024 GB'],
  ['Screen 55"', 'Screen 139 cm'],
  ['Coffee 454 g', 'Coffee 1 lb'],
  ['Oil ½ l', 'Масло 500 мл'],
  ['Rug 120x60 cm', 'Rug 60 x 120 cm'],
  ['Camera R6 II', 'Camera R6 Mark II'],
  ['Lamp K200 E27', 'Lamp K-200, IP65'],
  ['Driver GSR12V', 'Driver GSR 12 V'],
  ['Monitor 144Hz', 'Monitor 144 Hz with 2x HDMI'],
])('one barcode joins "%s" and "%s"', async (one, other) => {
  expect((await match({ a: { title: one, gtin }, b: { title: other, gtin: `0${gtin}` } })).products).toEqual(['a b']);
});

const DIFFERENT = [
  ['Water filter cartridge', 'Water filter cartridge 3-pack'],
  ['Water filter cartridge', 'Water filter cartridge (twin pack)'],
  ['Water filter cartridge', '2x Water filter cartridge'],
  ['Water filter cartridge', 'Water filter cartridge x 3'],
  ['Water filter cartridge, pack of 2', 'Water filter cartridge, pack of 4'],
  ['Cartouche filtrante, lot de 2', 'Cartouche filtrante, lot de 6'],
  ['Cherry cola can 330 ml', 'Cherry cola can 6×330 ml'],
  ['Olive hand soap 500 ml', 'Olive hand soap 0.75 l'],
  ['Pocket drive black 512GB', 'Pocket drive black 1 TB'],
  ['Slate laptop 16 GB 256 GB', 'Slate laptop 16 GB 512 GB'],
  ['Cordless hammer drill X100', 'Cordless hammer drill X200'],
  ['Pebble Phone 14 128GB', 'Pebble Phone 15 128GB'],
  ['Fish oil, 60 capsules', 'Fish oil, 120 capsules'],
  ['Studio monitor 27"', 'Studio monitor 32 inch'],
  ['Cherry cola 330 ml', 'Cherry cola 330 ml, 24 cans'],
  ['Still water 1.5 l', 'Still water 6*1.5 l'],
  ['Alkaline batteries AA', 'Alkaline batteries AA x4'],
  ['Water filter cartridge', 'Water filter cartridge, pack of two'],
  ['Roast coffee beans 250 g', 'Roast coffee beans 2 lb'],
  ['Olive hand soap 250 ml', 'Olive hand soap 16 fl oz'],
  ['Linseed wood oil 1/2 l', 'Linseed wood oil 2 l'],
  ['Linseed wood oil .5 l', 'Linseed wood oil 5 l'],
  ['Cordless hammer drill X100', 'Cordless hammer drill Y200'],
  ['Compact camera X100V', 'Compact camera X100F'],
  ['Compact camera A7 III', 'Compact camera A7 IV'],
  ['Black ink cartridge 305', 'Black ink cartridge 305XL'],
  ['Pebble Phone 15 Pro', 'Pebble Phone 15 Pro Max'],
  ['Pebble Phone S24', 'Pebble Phone S24+'],
  ['Linen shirt, size M', 'Linen shirt, size XL'],
  ['Brisk steel kettle', 'Brisk steel kettle (refurbished)'],
];

test.each(DIFFERENT)('"%s" and "%s" stay apart, whatever they share', async (one, other) => {
  for (const shared of [{ gtin }, { brand: 'Brisk', mpn: 'K-17' }]) {
    const { products, suggested } = await match({ a: { title: one, ...shared }, b: { title: other, ...shared } });
    expect([products, suggested]).toEqual([[], ['a b identifier']]);
  }
  expect((await match({ a: { title: one }, b: { title: other } })).suggested).toEqual([]);
});

const kettle = (more: object) => ({ title: 'Kettle', brand: 'Brisk', ...more });

test.each<[string, Record<string, object>, string[]]>([
  [
    'numbers in another spelling',
    { a: kettle({ mpn: 'KT-17 b' }), b: kettle({ brand: 'BRISK®', mpn: 'kt17B' }) },
    ['a b'],
  ],
  ['one number of two brands', { a: kettle({ mpn: '170' }), b: kettle({ brand: 'Slow', mpn: '170' }) }, []],
  ['a number with no brand', { a: kettle({ brand: '', mpn: '170' }), b: kettle({ brand: '', mpn: '170' }) }, []],
  ['a plus', { a: kettle({ mpn: 'K17' }), b: kettle({ mpn: 'K17+' }) }, []],
  ['a placeholder', { a: kettle({ mpn: 'Does not apply' }), b: kettle({ mpn: 'Does not apply' }) }, []],
  ['a bad check digit', { a: kettle({ gtin: '4006381333932' }), b: kettle({ gtin: '4006381333932' }) }, []],
  ['equal titles alone', { a: kettle({}), b: kettle({}) }, []],
  ['one number and two barcodes', { a: kettle({ mpn: 'K1', gtin }), b: kettle({ mpn: 'K1', gtin: otherGtin }) }, []],
  ['an offer with both', { a: kettle({ gtin }), b: kettle({ gtin, mpn: 'K1' }), c: kettle({ mpn: 'K1' }) }, ['a b c']],
  [
    'a number that fits two barcodes',
    {
      a: kettle({ mpn: 'K1', gtin }),
      b: kettle({ mpn: 'K1', gtin: otherGtin }),
      c: kettle({ mpn: 'K1' }),
      d: kettle({ gtin }),
    },
    ['a d'],
  ],
  [
    'a title that fits two sizes',
    {
      a: { title: 'Soap', gtin },
      b: { title: 'Soap 1 l', gtin },
      c: { title: 'Soap 2 l', gtin },
      d: { title: 'Soap 1000 ml', gtin },
      e: { title: 'Hand soap', gtin },
    },
    ['a e', 'b d'],
  ],
  [
    "one site's colours under one barcode",
    { a1: { title: 'Mug, red', gtin }, a2: { title: 'Mug, blue', gtin }, b: { title: 'Mug', gtin } },
    [],
  ],
  [
    "one site's packs under one barcode",
    { a1: { title: 'Mug', gtin }, a2: { title: 'Mug, set of 4', gtin }, b: { title: 'Cup', gtin } },
    ['a1 b'],
  ],
  ['two offers of one site', { a1: { title: 'Mug', gtin }, a2: { title: 'Mug', gtin } }, []],
])('%s', async (_, records, expected) => expect((await match(records)).products).toEqual(expected));

test('the order of the sites changes no match', async () => {
  const some = (...values: string[]) => fc.constantFrom('', ...values);
  const record = fc.record({
    title: some('Soap', 'Soap 1 l', 'Soap 2 l', 'Soap 2-pack'),
    gtin: some(gtin, otherGtin),
    brand: fc.constant('Brisk'),
    mpn: some('S1', 'S2'),
  });
  const property = fc.asyncProperty(fc.array(record, { maxLength: 7 }), async (records) => {
    const entries = records.map((each, at) => ['abcdefg'[at], each] as const);
    const { products } = await match(Object.fromEntries(entries));
    expect((await match(Object.fromEntries(entries.toReversed()))).products).toEqual(products);
    for (const product of products) {
      const offers = product.split(' ').map((key) => records['abcdefg'.indexOf(key)]);
      expect(new Set(offers.map((offer) => offer.gtin).filter(Boolean)).size).toBeLessThan(2);
      expect(new Set(offers.map(({ title }) => title).filter((title) => /\d/.test(title))).size).toBeLessThan(2);
    }
  });
  await fc.assert(property, { seed: 15, numRuns: 500 });
});

describe('links', () => {
  const lamps = {
    a1: { title: 'Aster desk lamp, brass' },
    a2: { title: 'Aster floor lamp, steel' },
    b1: { title: 'Brass Aster Desk Lamp with shade' },
    b2: { title: 'Wool blanket' },
    c: { title: 'aster desk lamp - brass' },
  };

  test('each product is offered its best match at each other site', async () => {
    expect((await match(lamps)).suggested).toEqual(['a1 c title', 'a1 b1 title']);
    expect((await match({ a: kettle({}), b: kettle({ brand: 'Slow' }) })).suggested).toEqual([]);
    expect((await match({ a: kettle({ mpn: 'K1' }), b: kettle({ mpn: 'K2' }) })).suggested).toEqual([]);
  });

  test('an answer is not asked for again, and holds for the whole product', async () => {
    const { products, suggested } = await match(lamps, [
      ['a1', 'c', true],
      ['b1', 'c', false],
    ]);
    expect([products, suggested]).toEqual([['a1 c'], []]);
  });

  test('a refusal takes its first offer out of a match, and the later answer prevails', async () => {
    const same = { a: kettle({ gtin }), b: kettle({ gtin }), c: kettle({ gtin }) };
    expect((await match(same, [['a', 'b', false]])).products).toEqual(['b c']);
    expect(
      (
        await match(same, [
          ['a', 'b', false],
          ['a', 'c', true],
        ])
      ).products,
    ).toEqual(['a b c']);
    expect(
      (
        await match(same, [
          ['a', 'c', true],
          ['a', 'b', false],
        ])
      ).products,
    ).toEqual(['b c']);
  });

  test('a link outweighs the figures, and lapses when they change', async () => {
    const soaps = { a: { title: 'Soap 2-pack' }, b: { title: 'Soap' } };
    expect((await match(soaps, [['a', 'b', true]], { a: { title: 'Olive soap, 2 pcs' } })).products).toEqual(['a b']);
    expect((await match(soaps, [['a', 'b', true]], { a: { title: 'Soap' } })).products).toEqual([]);
  });
});

test.each<[string, string[], object, string | null]>([
  ['the lowest', ['a 10 EUR', 'b 9 EUR'], {}, 'b'],
  ['not one that is out', ['a 10 EUR', 'b 9 EUR out'], {}, 'a'],
  ['none if all are out', ['a 10 EUR out', 'b 9 EUR out'], {}, null],
  ['none across currencies', ['a 10 EUR', 'b 9 USD', 'c 11 EUR'], {}, null],
  ['none if one rate is missing', ['a 10 EUR', 'b 9 USD', 'c 1 GBP'], { EUR: 1, USD: 0.9 }, null],
  ['none if a price names no currency', ['a 10 EUR', 'b 9'], { EUR: 1 }, null],
  ['the lowest at the rates', ['a 10 EUR', 'b 9 GBP', 'c 1500 JPY'], { EUR: 1, GBP: 1.2, JPY: 0.006 }, 'c'],
  ['with no rate for an offer that is out', ['a 10 EUR', 'b 9 USD out'], {}, 'a'],
])('the cheapest is %s', (_, written, rates, cheapest) => {
  const offers = written
    .map((text) => text.split(' '))
    .map(([site, amount, currency, availability]) => ({
      site,
      price: { amount: Number(amount), currency },
      availability,
    }));
  expect(rankOffers('', offers as any, rates as any).cheapest).toBe(cheapest);
});

test("a topic's fields are known by their names, their types, or its own word", () => {
  const roles = (topic: object) => rolesOf(parseConfig({ topics: { own: topic } }).topics.own);
  expect(
    roles({
      fields: { ean: 'text', name: 'text', was: 'price', betrag: 'price', image: 'url', seite: 'url', stock: 'choice' },
    }),
  ).toEqual({ gtin: 'ean', title: 'name', price: 'betrag', url: 'seite', availability: 'stock' });
  expect(
    roles({ fields: { code: 'number', name: 'text', lang: 'text' }, compare: { gtin: 'code', title: 'lang' } }),
  ).toEqual({ gtin: 'code', title: 'lang' });
  expect(() => roles({ fields: { name: 'text' }, compare: { price: 'name' } })).toThrow(
    'must name a field with one price',
  );
  expect(['Ausverkauft', 'Not in stock', '0', 'no', '12', 'Auf Lager', 'ask'].map(availabilityOf).join()).toBe(
    'out,out,out,out,in,in,ask',
  );
});

test.each([
  ['36h', '2026-03-08T12:00:00.000Z'],
  ['1w', '2026-03-03T00:00:00.000Z'],
  ['2 days', '2026-03-08T00:00:00.000Z'],
  ['2026-03-01', '2026-03-01T00:00:00.000Z'],
  ['1 March 2026', '2026-03-01T00:00:00.000Z'],
  ['2026-03-01 09:30', '2026-03-01T09:30:00.000Z'],
  ['2026-03-01T09:30:15.250+01:00', '2026-03-01T08:30:15.250Z'],
  ...['7', '01/02/2026', '2026-02-30', '2026-02-30T10:00', 'lately', ''].map((text) => [text, undefined]),
])('the moment "%s" is %s', (text, expected) => {
  const read = () => new Date(readMoment(text!, 'since', Date.parse('2026-03-10'))).toISOString();
  if (expected) expect(read()).toBe(expected);
  else expect(read).toThrow('must be a duration');
});

test('a price of 0 is never the cheapest', () => {
  const offer = (site: string, amount: number) => ({
    site,
    key: site,
    title: 'Mug',
    url: '',
    seenAt: '',
    price: { amount },
  });
  expect(rankOffers('Mug', [offer('asks', 0), offer('sells', 4)], {}).cheapest).toBe('sells');
});
