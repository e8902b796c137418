// What users' programs rely on, derived from the build and compared with the .txt files beside this one.
// After a deliberate change, rewrite those and read the diff:
//
//     REWRITE_INTERFACES=1 npm test -- test/interfaces
//
// A line that is added is a new promise. One that changes or goes breaks an old one.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { CONDITION_KINDS, NOTICE_KINDS } from '../../src/alerts/alert.js';
import { startServed, TOPICS, type Served } from '../server/served.js';
import { readStream, until } from '../support/daemon.js';
import { startShop, type Shop } from '../support/shop.js';
import { describeCommands } from './commands.js';
import { describeExports, valuesOfType } from './declarations.js';
import { describeApi, describeNamed, describeSchema } from './schemas.js';

const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));
const readJson = (file: string) => JSON.parse(readFileSync(pathOf(file), 'utf8'));
const manifest = readJson('../../package.json');

function expectAsCheckedIn(name: string, lines: string[]) {
  const [file, text] = [pathOf(`${name}.txt`), `${lines.join('\n')}\n`];
  if (process.env.REWRITE_INTERFACES) writeFileSync(file, text);
  expect(text).toBe(readFileSync(file, 'utf8'));
}

test('the library', () => expectAsCheckedIn('library', describeExports(pathOf(`../../${manifest.types}`))));

test('the command line', async () =>
  expectAsCheckedIn('commands', await describeCommands(pathOf(`../../${manifest.bin.rewrap}`))));

test('the configuration', () => {
  const schema = readJson('../../config/rewrap.schema.json');
  const keys = describeSchema(schema, '').map((line) => line.slice(1));
  expectAsCheckedIn('configuration', [...keys.slice(1), ...describeNamed(schema.definitions)]);
});

describe('of a daemon that has published each kind of entry', () => {
  let shop: Shop;
  let served: Served;

  beforeAll(async () => {
    shop = await startShop();
    served = await startServed({ topics: TOPICS, sites: { shop: shop.site({ repair: 'off' }) } });
    await served.siteWhen('shop', (site) => site.records === 24);
    shop.products[0].price = 1.23;
    shop.products.pop();
    await served.run('shop');
    await served.daemon.cli('snapshot', 'products');
    const branded = shop.products;
    // Without brands, a change is published with that field stale, and an alert fires.
    async function breakBrands() {
      shop.products = branded.map((product) => ({ ...product, brand: '' }));
      shop.products[0].title += ' XL';
      await served.run('shop');
      await served.siteWhen('shop', (site) => site.condition === 'broken');
    }
    await breakBrands();
    shop.products = branded;
    await served.run('shop');
    await until('the alert to be resolved', async () =>
      (await readStream(served.redis.client, 'rewrap:alerts')).some(({ state }) => state === 'resolved'),
    );
    // The metric of alerts has labels only while one fires.
    await breakBrands();
  });

  afterAll(() => Promise.all([served?.stop(), shop?.close()]));

  test('the HTTP API', async () => expectAsCheckedIn('api', describeApi(await served.get('/openapi.json'))));

  test('the streams', async () => {
    const kindFields = {
      'rewrap:{products}:records': 'op',
      'rewrap:{products}:runs': 'kind',
      'rewrap:alerts': 'state',
    };
    const lines = [];
    for (const [stream, kind] of Object.entries(kindFields)) {
      const entries = await readStream(served.redis.client, stream);
      lines.push(stream.replace('products', 'TOPIC'));
      for (const value of [...new Set(entries.map((entry) => entry[kind]))].sort()) {
        const alike = entries.filter((entry) => entry[kind] === value);
        const fields = [...new Set(alike.flatMap(Object.keys))].filter((field) => field !== 'id' && field !== kind);
        lines.push(`  ${kind}=${value}: ${fields.sort().join(' ')}`);
      }
    }
    const values = {
      cause: valuesOfType(pathOf('../../src/changes/change.ts'), 'Cause'),
      outcome: valuesOfType(pathOf('../../src/lifecycle/run.ts'), 'Outcome'),
      verdict: valuesOfType(pathOf('../../src/engine/trust/verdict.ts'), 'Status'),
      'kind of alert': [...CONDITION_KINDS, ...NOTICE_KINDS],
    };
    lines.push('values', ...Object.entries(values).map(([field, all]) => `  ${field}: ${all.sort().join(' ')}`));
    expectAsCheckedIn('streams', lines);
  });

  test('the metrics', async () => {
    const text = await (await fetch(`${served.url}/metrics`)).text();
    const lines = [...text.matchAll(/^# TYPE (rewrap_\w+) (\w+)\n(.*)/gm)].map(([, name, type, sample]) =>
      [name, type, ...(sample.match(/\w+(?==")/g) ?? [])].join(' '),
    );
    expectAsCheckedIn('metrics', lines.sort());
  });
});
