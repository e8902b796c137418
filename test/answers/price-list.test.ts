import { PRODUCTS } from '../../src/config/built-in-topic.js';
import { parseConfig } from '../../src/config/load.js';
import { readPriceList, unusedColumns } from '../../src/config/price-list.js';
import { useFiles } from './price-lists.js';

const write = useFiles();
const read = (lines: string[], settings = {}) => readPriceList(write('ours.csv', ...lines), PRODUCTS.fields, settings);

const RECORDS = [
  { title: 'Desk, oak', gtin: '036000291452', price: { amount: 1299, currency: 'EUR' }, availability: 'in' },
  { title: 'Mug', price: { amount: 4.5, currency: 'EUR' }, availability: 'out' },
];

test.each<[string, string[], object?]>([
  ['a clean file', ['title,gtin,price,availability', '"Desk, oak",036000291452,€1299,in', 'Mug,,€4.50,out']],
  [
    'a German sheet with a title, notes and a total',
    [
      '\ufeffPreisliste;;;;',
      ';;;;',
      'Name;EAN;Cost;Price (EUR);Stock\r',
      'Möbel;;;;',
      'Desk, oak;="036000291452";700;1.299,00;3\r',
      '',
      'Mug;-;1;4,5;0',
      'Summe;;701;1.303,50;3',
      'Stand: März',
    ],
  ],
  [
    'headers and flags in German',
    ['Bezeichnung;EAN;Preis (€);Lieferbar', 'Desk, oak;036000291452;1.299,00;WAHR', 'Mug;;4,50;nein'],
  ],
  ['and in French', ['Désignation;Code EAN;Prix EUR;Stock', 'Desk, oak;036000291452;1 299,00;>10', 'Mug;;4,50;0,0']],
  [
    'tabs, and a column of currencies',
    [
      'PRODUCT NAME\tUPC\tPrice\tCurrency\tIn stock',
      "Desk, oak\t'036000291452\t1,299.00\teur\tYes",
      'Mug\t\t4.5\t€\tNo',
    ],
  ],
  [
    "Rewrap's own export",
    [
      '_site,title,gtin,price,price_currency,price_max,availability',
      'a,"Desk, oak",036000291452,1299,EUR,,in',
      'a,Mug,,4.5,EUR,,out',
    ],
  ],
  [
    "the site's currency",
    ['title|barcode|price|stock', 'Desk, oak|036000291452|1299|In stock', 'Mug|N/A|4.50|Sold out'],
    { currency: 'EUR' },
  ],
])('%s', (_, lines, settings = {}) => {
  expect(read(lines, settings).map(({ data, problems }) => ({ ...data, ...problems }))).toEqual(RECORDS);
});

test.each([
  ['gtin', 'Mug,4.00638E+12,4', 'line 2: "4.00638E+12" has lost digits'],
  ['price', 'Mug,1,#REF!', 'line 2: "#REF!" is an error of the spreadsheet'],
  ['price', 'Mug,1,on request', 'line 2: "on request"'],
  ['price', 'Mug,1,1.30E+03', 'line 2: "1.30E+03" has an exponent'],
  ['price', 'Mug,1,1.250', 'line 2: "1.250"'],
])('an uncertain %s is left out, and named with its line: %s', (field, row, message) => {
  const [{ data, problems }] = read(['title,gtin,price', row]);
  expect([data[field], problems]).toMatchObject([undefined, [{ field, message: expect.stringContaining(message) }]]);
});

test.each<[string[], string, object?]>([
  [['title,price', 'Mug,4,50'], 'line 2: it has more cells than the header'],
  [['title,cost', 'Mug,4'], 'has no column "price". Its columns are: title, cost'],
  [['title,price,Price', 'Mug,4,5'], 'has two columns for price'],
  [['Mug,4.50', 'Desk,9.00'], 'has no column "price"'],
  [['title,price', 'Mug,4', 'Desk,9'], 'limits.maxPageRecords (1)', { limits: { maxPageRecords: 1 } }],
  [['title,price', 'Mug,4'], 'limits.maxPageBytes (10)', { limits: { maxPageBytes: 10 } }],
])('%j is refused: %s', (lines, message, settings = {}) => expect(() => read(lines, settings)).toThrow(message));

test('the columns that are ignored are named', () => {
  expect(unusedColumns(write('ours.csv', 'title,price,Shelf,Cost', 'Mug,4,0,2'), PRODUCTS.fields, {})).toEqual([
    expect.stringMatching(/ignored: "Shelf", "Cost"$/),
  ]);
});

test('a file stands in place of pages, and is no default for other sites', () => {
  expect(parseConfig({ sites: { ours: { file: 'ours.csv' } } }, '/lists').sites.ours.file).toBe('/lists/ours.csv');
  expect(() => parseConfig({ sites: { ours: { file: 'ours.csv', start: 'https://shop.example/' } } })).toThrow(
    'cannot stand beside file',
  );
  expect(() => parseConfig({ defaults: { file: 'ours.csv' } })).toThrow('unknown key "file"');
});
