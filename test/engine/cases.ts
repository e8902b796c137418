// Each folder of test/fixtures is one hard kind of page. Its case.yaml gives, by file name, the `examples` to learn
// from, the `records` as each page shows them, and any typed `data` to expect.
import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { fieldsSchema } from '../../src/config/topic-schema.js';
import { check, extract, learn } from '../../src/index.js';

const FIXTURES = new URL('../fixtures/', import.meta.url);
const read = (path) => readFileSync(new URL(path, FIXTURES), 'utf8');
const pageOf = (name, file) => ({ url: `https://shop.example/${file}`, html: read(`${name}/${file}`) });

export const CASES = readdirSync(FIXTURES, { recursive: true })
  .filter((path) => path.endsWith('/case.yaml'))
  .map((path) => path.replace('/case.yaml', ''));

export function learnCase(name) {
  const { fields, settings, examples } = parse(read(`${name}/case.yaml`));
  const pages = Object.keys(examples).map((file) => ({ ...pageOf(name, file), examples: examples[file] }));
  return JSON.parse(JSON.stringify(learn({ fields: fieldsSchema.parse(fields), pages, ...settings })));
}

/** Expects the wrapper to read the case's pages rightly, and gives those pages. */
export function expectToRead(wrapper, name) {
  const { records, data = {} } = parse(read(`${name}/case.yaml`));
  const pages = Object.entries(records).map(([file, expected]) => {
    const page = pageOf(name, file);
    const found = extract(wrapper, page);
    expect(found.map(({ text }) => text)).toEqual(expected);
    expect(found.flatMap(({ problems }) => problems)).toEqual([]);
    if (data[file]) expect(found.map((record) => record.data)).toMatchObject(data[file]);
    return page;
  });
  expect(check(wrapper, pages)).toMatchObject({ status: 'healthy' });
  return pages;
}
