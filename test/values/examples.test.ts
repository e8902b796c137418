import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readExamples } from '../../src/config/examples.js';

const folder = mkdtempSync(join(tmpdir(), 'rewrap-examples-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(name, content, fields?) {
  writeFileSync(join(folder, name), content);
  return readExamples(join(folder, name), fields);
}

const FIELDS = { title: { type: 'text' }, author: { type: 'text', many: true }, price: { type: 'price' } };
const TWO_BOOKS = [{ record: { title: 'Salt, Again', price: '9,90' } }, { record: { title: 'Émile', price: '12' } }];
const SEMICOLONS = 'title;price\nSalt, Again;9,90\nÉmile;12\n';

describe.each([
  ['stated', FIELDS],
  ['inferred', undefined],
])('with %s fields', (_, fields) => {
  test.each([
    ['commas', 'a.csv', 'title,price\n"Salt, Again","9,90"\nÉmile,12'],
    ['spaces after commas', 'a.csv', 'title, price\n"Salt, Again", "9,90"\nÉmile, 12'],
    ['semicolons', 'a.csv', SEMICOLONS],
    ['tabs in UTF-16', 'a.txt', Buffer.from(`\ufeff${SEMICOLONS.replaceAll(';', '\t')}`, 'utf16le')],
    ['a byte-order mark and CRLF', 'a.csv', `\ufeff${SEMICOLONS.replaceAll('\n', '\r\n')}`],
    ['a sep line', 'a.csv', `sep=;\n${SEMICOLONS}`],
    ['capitals, empty rows and columns', 'a.csv', ';TITLE; Price ;\n;;;\n;Salt, Again;9,90;\n\n;Émile;12;\n'],
    ['a title above the header', 'a.csv', `Books, spring list\n\n${SEMICOLONS}`],
    ['a padded title', 'a.csv', `Spring list;\nExported;2026-03-01\n${SEMICOLONS}`],
    ['row numbers', 'a.csv', ';title;price\n0;Salt, Again;9,90\n1;Émile;12\n'],
    ['JSON', 'a.json', '[{"title":"Salt, Again","price":"9,90","author":null},\n\t{"title":"Émile","price":12}]'],
    ['JSON lines', 'a.jsonl', '{"title":"Salt, Again","price":"9,90"}\n{"title":"Émile","price":12}\n'],
    ['YAML', 'a.yml', 'examples:\n  - title: Salt, Again\n    price: 9,90\n  - { title: Émile, price: 12 }\n'],
  ])('%s', (_how, name, content) => expect(read(name, content, fields)).toEqual(TWO_BOOKS));

  test.each([
    'title,author,author\nSalt,"Marsh, Ida",Tom Reed',
    'title,Author 1,Author 2,Author 3\nSalt,"Marsh, Ida",Tom Reed,',
    'title,author[]\nSalt,"Marsh, Ida; Tom Reed"',
    'title,author\nSalt,"[""Marsh, Ida"", ""Tom Reed""]"',
  ])('many values in %j', (content) =>
    expect(read('a.csv', content, fields)).toEqual([{ record: { title: 'Salt', author: ['Marsh, Ida', 'Tom Reed'] } }]),
  );

  test('a page column names the page', () =>
    expect(read('a.csv', 'Page,title\nb.html,Salt', fields)).toEqual([{ page: 'b.html', record: { title: 'Salt' } }]));

  test('numbers keep their spelling', () =>
    expect(read('a.yaml', '{ title: 007, price: 9.90 }', fields)).toEqual([
      { record: { title: '007', price: '9.90' } },
    ]));
});

test('a header may name a currency', () =>
  expect(read('a.csv', 'Title,Price ($)\nSalt,4')).toEqual([{ record: { title: 'Salt', 'price ($)': '4' } }]));

test('only a field with many values is split', () => {
  expect(read('a.csv', 'title,author\nSalt | Sea,"Ida Marsh\nTom Reed | Al Fry"', FIELDS)).toEqual([
    { record: { title: 'Salt | Sea', author: ['Ida Marsh', 'Tom Reed', 'Al Fry'] } },
  ]);
});

test.each([
  ['a.csv', 'title,prise\nSalt,4', 'line 2: "prise" is not a field. Did you mean "price"?'],
  ['a.csv', 'title,price\nSalt,$1,299', 'line 2: "299" is in a column with no header'],
  ['a.csv', 'title,price\n"Salt,4\n', 'not valid CSV'],
  ['a.csv', 'Salt,$4\nSea,$5', 'needs a header row'],
  ['a.csv', 'title,price\n', 'holds no records'],
  ['a.csv', Buffer.from('title\nÉmile', 'latin1'), 'line 2: this is not UTF-8'],
  ['a.xlsx', 'PK', 'Save its sheet as "CSV UTF-8"'],
  ['a.json', '[{"title": "Salt"', 'line 1'],
  ['a.json', '["Salt"]', 'record 1: a record is a set of fields'],
  ['a.yaml', '- title: [Salt, Sea]', '"title" has 2 values'],
])('%s with %j is refused', (name, content, message) => expect(() => read(name, content, FIELDS)).toThrow(message));
