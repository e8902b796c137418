import fc from 'fast-check';
import { findTyped } from '../../src/engine/values/find.js';
import { formatOfLocale, inferFormat } from '../../src/engine/values/format.js';
import { inferFields } from '../../src/engine/values/infer-fields.js';
import { parseValue } from '../../src/engine/values/parse-value.js';

describe('number', () => {
  const read = (text, format = {}) => parseValue({ type: 'number' }, text, format);

  test.each([
    ['42', 42],
    ['(1,204 reviews)', 1204],
    ['1.204.500', 1204500],
    ['4,5', 4.5],
    ['4.5 out of 5 stars', 4.5],
    ['8/10', 8],
    ['1.1k', 1100],
    ['12 km', 12],
    ['85 m2', 85],
    ['−3.5 °C', -3.5],
    ['A-7', 7],
    ['15%', 15],
  ])('%s', (text, value) => expect(read(text)).toEqual({ value }));

  test.each(['none', '3-5', '1/2', '2½', '4 x 6', '1h30', '2 beds 1 bath', '12345678901234567890'])(
    '%s is reported',
    (text) => expect(read(text)).toHaveProperty('problem'),
  );

  test('1.250 waits for a locale or its column', () => {
    expect(read('1.250')).toMatchObject({ ambiguous: true });
    expect(read('1.250', formatOfLocale('de'))).toEqual({ value: 1250 });
    expect(read('1.250', inferFormat('number', ['1.250', '0.750']))).toEqual({ value: 1.25 });
    expect(read('1.250', inferFormat('number', ['1.250', '870']))).toEqual({ value: 1250 });
    expect(read('1,250', inferFormat('number', ['1,250', '2,5']))).toEqual({ value: 1.25 });
  });
});

describe('url', () => {
  const read = (text) => parseValue({ type: 'url' }, text, {});

  test.each([
    ['https://a.example/p?id=7&utm_source=mail&gclid=x#top', 'https://a.example/p?id=7#top'],
    ['https://a.example/p;jsessionid=A1B2?PHPSESSID=9', 'https://a.example/p'],
    ['https://a.example/p?sid=0123456789abcdef0123456789abcdef', 'https://a.example/p'],
    ['https://a.example/p?ref=AB-12&sid=4&q=a%20b+c', 'https://a.example/p?ref=AB-12&sid=4&q=a%20b+c'],
  ])('%s', (text, value) => expect(read(text)).toEqual({ value }));

  test.each(['javascript:void(0)', 'data:image/gif;base64,R0lG', 'http://', 'http://[bad'])('%s is reported', (text) =>
    expect(read(text)).toEqual({ problem: 'is not a web address' }),
  );
});

describe('choice', () => {
  const stock = { type: 'choice', values: ['in_stock', 'sold_out'] } as const;
  const read = (text) => parseValue(stock, text, {}, { 'Only * left': 'in_stock', Gone: 'sold_out' });

  test.each([
    ['In stock', 'in_stock'],
    ['https://schema.org/InStock', 'in_stock'],
    ['GONE!', 'sold_out'],
    ['Only 3 left', 'in_stock'],
  ])('%s', (text, value) => expect(read(text)).toEqual({ value }));

  test.each(['Not in stock', 'constructor'])('%s is reported with the known values', (text) =>
    expect(read(text)).toEqual({ problem: expect.stringContaining('in_stock, sold_out') }),
  );

  test('with no values stated, the text is the value', () =>
    expect(parseValue({ type: 'choice' }, 'Used', {})).toEqual({ value: 'Used' }));
});

test.each([
  [{ type: 'text', minLength: 3 }, 'abc', 'ab', 'shorter than 3'],
  [{ type: 'text', maxLength: 2 }, '😀😀', 'abc', 'longer than 2'],
  [{ type: 'text', pattern: '^[A-Z]\\-\\d+$' }, 'A-1', 'a-1', 'pattern'],
  [{ type: 'number', min: 1 }, '1', '0', 'minimum of 1'],
  [{ type: 'price', max: 50 }, '$5 - $50', '$5 - $51', 'maximum of 50'],
])('%j takes %s and reports %s', (field, good, bad, words) => {
  expect(parseValue(field, good, {})).toHaveProperty('value');
  expect(parseValue(field, bad, {})).toEqual({ problem: expect.stringContaining(words) });
});

test('types are inferred from values, with names deciding between those that fit', () => {
  const fields = inferFields([
    { title: '1984', cost: '9.50', was: '£12', pages: '1,204', isbn: '0140817743', out: 'May 2020', link: 'b/1.html' },
    { title: '2001', tags: ['a'], inStock: 'Yes', offers: [{ seller: 'Ann', price: '€4' }], size: '3 kg' },
  ]);
  expect(fields).toEqual({
    title: { type: 'text' },
    cost: { type: 'price' },
    was: { type: 'price' },
    pages: { type: 'number' },
    isbn: { type: 'text' },
    out: { type: 'date' },
    link: { type: 'url' },
    tags: { type: 'text', many: true },
    inStock: { type: 'choice' },
    offers: { many: true, fields: { seller: { type: 'text' }, price: { type: 'price' } } },
    size: { type: 'text' },
  });
});

test('any text gives a finite value or a problem, and spans in order', () => {
  const piece = fc.constantFrom(...'0 1 25 999 2024 . , - / : $ € % k May to USD ⁹⁹ 万 T'.split(' '), ' ');
  const text = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(''));
  const property = fc.property(fc.constantFrom('price', 'number', 'date'), text, (type, given) => {
    expect(JSON.stringify(parseValue({ type }, given, {}))).not.toMatch(/null|NaN|undefined/);
    const edges = findTyped(type, given).flatMap(({ start, end }) => [start, end]);
    expect([0, ...edges, given.length]).toEqual([0, ...edges, given.length].sort((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
