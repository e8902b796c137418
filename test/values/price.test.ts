import fc from 'fast-check';
import { findTyped } from '../../src/engine/values/find.js';
import { formatOfLocale, inferFormat } from '../../src/engine/values/format.js';
import { parseValue } from '../../src/engine/values/parse-value.js';
import { parsePrice } from '../../src/engine/values/price.js';

const price = (amount, currency?, max?) => ({ amount, ...(currency && { currency }), ...(max && { max }) });

test.each([
  ['$9.99', price(9.99, 'USD')],
  ['1.019,99 €', price(1019.99, 'EUR')],
  ['1\u202f019,99\u00a0€', price(1019.99, 'EUR')],
  ["CHF 1'240.50", price(1240.5, 'CHF')],
  ['₹1,23,456.00', price(123456, 'INR')],
  ['Rs.99', price(99, 'INR')],
  ['$.49', price(0.49, 'USD')],
  ['€1.299', price(1299, 'EUR')],
  ['$44.900', price(44900, 'USD')],
  ['€0.125', price(0.125, 'EUR')],
  ['KD 12.500', price(12.5, 'KWD')],
  ['2879.2', price(2879.2)],
  ['2879.20', price(2879.2)],
  ['1.299.00', price(1299)],
  ['1 199€95', price(1199.95, 'EUR')],
  ['12 € 50', price(12.5, 'EUR')],
  ['12 €50', price(12.5, 'EUR')],
  ['$19 99', price(19.99, 'USD')],
  ['$ 19 . 99', price(19.99, 'USD')],
  ['$1,219 .99', price(1219.99, 'USD')],
  ['$1, 219.99', price(1219.99, 'USD')],
  ['24, 90 zł', price(24.9, 'PLN')],
  ['19⁹⁹ lei', price(19.99, 'RON')],
  ['2.490,- Kč', price(2490, 'CZK')],
  ['499:-', price(499)],
  ['kr 1 250', price(1250)],
  ['R$ 1.234,50', price(1234.5, 'BRL')],
  ['US $4.20', price(4.2, 'USD')],
  ['C $4.20', price(4.2, 'CAD')],
  ['$4.20 AUD', price(4.2, 'AUD')],
  ['4,20 $ CAD', price(4.2, 'CAD')],
  ['NZD $4.20', price(4.2, 'NZD')],
  ['税込１，９８０円', price(1980, 'JPY')],
  ['1万2000円', price(12000, 'JPY')],
  ['3.5万円', price(35000, 'JPY')],
  ['١٢٥٫٥٠ ر.س', price(125.5, 'SAR')],
  ['$1.1M', price(1100000, 'USD')],
  ['£45k', price(45000, 'GBP')],
  ['1,2 Mio. €', price(1200000, 'EUR')],
  ['50¢', price(0.5, 'USD')],
  ['99p', price(0.99, 'GBP')],
  ['-$5.00', price(-5, 'USD')],
  ['- $5.00', price(5, 'USD')],
  ['Free', price(0)],
  ['2 for $10', price(10, 'USD')],
  ['Pack of 6 $7.50', price(7.5, 'USD')],
  ['Save 20% £8', price(8, 'GBP')],
  ['12x R$ 10,00', price(10, 'BRL')],
  ['14,00 17,00 €', price(14)],
  ['40 € 35 €', price(40, 'EUR')],
  ['£4.50 - £7.25', price(4.5, 'GBP', 7.25)],
  ['from 10 to 20 €', price(10, 'EUR', 20)],
  ['$10–20', price(10, 'USD', 20)],
  ['$80-120K a year', price(80000, 'USD', 120000)],
  ['$50 - 60 left', price(50, 'USD')],
  ['Volume 2 - $10', price(10, 'USD')],
  ['$8.00 - $8.00', price(8, 'USD')],
  ['Call us', undefined],
  ['Free shipping', undefined],
  ['30% off', undefined],
  ['1.2.3', undefined],
  ['', undefined],
])('%s', (text, expected) => expect(parsePrice(text)).toEqual(expected));

test.each([
  ['$44.900', 'en-US', price(44.9, 'USD')],
  ['$44.900', 'es-CL', price(44900, 'CLP')],
  ['1,299 €', 'de', price(1.299, 'EUR')],
  ['2879.20 €', 'de_DE', price(2879.2, 'EUR')],
  ['$5', 'en-CA', price(5, 'CAD')],
  ['US$5', 'en-CA', price(5, 'USD')],
  ['79 kr', 'da', price(79, 'DKK')],
  ['¥30', 'zh', price(30, 'CNY')],
])('%s in %s', (text, locale, expected) => expect(parsePrice(text, locale)).toEqual(expected));

test('an unknown locale or currency is refused by name', () => {
  expect(() => parsePrice('1', 'german please')).toThrow('"german please" is not a known locale');
  expect(() => formatOfLocale(undefined, 'EURO')).toThrow('"EURO" is not a currency code');
});

describe('as the value of a field', () => {
  const read = (text, format = {}) => parseValue({ type: 'price' }, text, format);

  test("a site's currency fills in, and never overrules the page", () => {
    const format = formatOfLocale(undefined, 'cad');
    expect(['5', '$5', '€5'].map((text) => read(text, format))).toEqual(
      ['CAD', 'CAD', 'EUR'].map((currency) => ({ value: price(5, currency) })),
    );
  });

  test.each(['$20.00 $15.00', 'Was £9, now £7', '4 of 12'])('%s is not chosen from', (text) =>
    expect(read(text)).toEqual({ problem: 'holds more than one price' }),
  );

  test.each(['Ships in 3 days', 'Call 555 0100', 'Model X200'])('%s is no price', (text) =>
    expect(read(text)).toHaveProperty('problem'),
  );

  test.each(['$6.00 ($0.50/oz)', '$6.00 + $3 shipping', '$6.00 €5.50', '$6.00 $12.00/kg', '$6.00 6.00'])(
    '%s is one price with an aside',
    (text) => expect(read(text)).toEqual({ value: price(6, 'USD') }),
  );

  test.each([
    ['2億円', price(2e8, 'JPY')],
    ['1億2,500万円', price(125e6, 'JPY')],
    ['4万5千円', price(45000, 'JPY')],
    ['6千万円', price(6e7, 'JPY')],
    ['1.5亿元', price(15e7, 'CNY')],
    ['3억 5천만원', price(35e7, 'KRW')],
  ])('%s counts in tens of thousands', (text, value) => expect(read(text)).toEqual({ value }));

  test.each([
    [['$3.459', '$3.50'], price(3.459, 'USD')],
    [['$44.900', '$1.144.000'], price(44900, 'USD')],
    [['1,299', '0,99 €', '1,05 €'], price(1.299, 'EUR')],
    [['$4,380', '$59,95', '$120'], price(4380, 'USD')],
    [['4.380 €', '59.95 €'], price(4380, 'EUR')],
    [['$1.250', '$0.125', '$14.00'], price(1.25, 'USD')],
    [['$8', '$9', 'C$10'], price(8, 'USD')],
  ])('the column %j settles its first value', (column, expected) =>
    expect(read(column[0], inferFormat('price', column))).toEqual({ value: expected }),
  );
});

test('prices are found in running text with their signs and ranges', () => {
  const text = 'PHP 8 in 24 hours, was 1.299,00 € now $5 - $7 (save 10%)';
  const marked = findTyped('price', text).filter((span) => span.marked);
  expect(marked.map(({ start, end }) => text.slice(start, end))).toEqual(['1.299,00 €', '$5 - $7']);
});

test('whatever Intl writes in a common locale is read back', () => {
  const sites =
    'en-US:USD en-GB:GBP en-CA:CAD fr-CA:CAD en-AU:AUD en-IN:INR en-ZA:ZAR de-DE:EUR de-AT:EUR de-CH:CHF fr-FR:EUR nl-NL:EUR ' +
    'it-IT:EUR es-MX:MXN es-AR:ARS es-PE:PEN pt-BR:BRL pl-PL:PLN cs-CZ:CZK hu-HU:HUF ro-RO:RON sv-SE:SEK da-DK:DKK nb-NO:NOK ' +
    'ru-RU:RUB uk-UA:UAH tr-TR:TRY he-IL:ILS ar-EG:EGP ja-JP:JPY zh-CN:CNY ko-KR:KRW th-TH:THB vi-VN:VND id-ID:IDR ms-MY:MYR';
  const site = fc.constantFrom(...sites.split(' ').map((pair) => pair.split(':')));
  const property = fc.property(site, fc.integer({ min: 1, max: 1e9 }), ([locale, currency], cents) => {
    const format = new Intl.NumberFormat(locale, { style: 'currency', currency });
    const amount = format.resolvedOptions().maximumFractionDigits === 0 ? cents : cents / 100;
    expect(parsePrice(format.format(amount), locale)).toEqual({ amount, currency });
    expect(parsePrice(format.format(amount))?.amount).toBe(amount);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
