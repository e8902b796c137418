// Each folder of test/fixtures is one hard kind of page. Its case.yaml gives, by file name, the `examples` to learn
// from, the `records` as each page shows them, and any typed `data` to expect.
import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { fieldsSchema } from '../../src/config/topic-schema.js';
import { check, extract, learn } from '../../src/index.js';

const FIXTURES = new URL('../fixtures/', import.meta.url);
const read = (path) => readFileSync(new URL(path, FIXTURES), 'utf8');
const cases = readdirSync(FIXTURES, { recursive: true })
  .filter((path) => path.endsWith('/case.yaml'))
  .map((path) => path.replace('/case.yaml', ''));

test.each(cases)('%s', (name) => {
  const { fields, settings, examples, records, data = {} } = parse(read(`${name}/case.yaml`));
  const page = (file) => ({ url: `https://shop.example/${file}`, html: read(`${name}/${file}`) });
  const pages = Object.keys(examples).map((file) => ({ ...page(file), examples: examples[file] }));
  const wrapper = JSON.parse(JSON.stringify(learn({ fields: fieldsSchema.parse(fields), pages, ...settings })));

  for (const file of Object.keys(records)) {
    const found = extract(wrapper, page(file));
    expect(found.map(({ text }) => text)).toEqual(records[file]);
    expect(found.flatMap(({ problems }) => problems)).toEqual([]);
    if (data[file]) expect(found.map((record) => record.data)).toMatchObject(data[file]);
  }
  expect(check(wrapper, Object.keys(records).map(page))).toMatchObject({ status: 'healthy' });
});
