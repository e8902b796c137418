import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { channelSchema, routeSchema } from '../../src/config/alert-schema.js';
import { configJsonSchema } from '../../src/config/file-schema.js';
import { loadConfig } from '../../src/config/load.js';
import { configSchema } from '../../src/config/schema.js';
import { siteSchema } from '../../src/config/site-schema.js';
import { topicSchema } from '../../src/config/topic-schema.js';
import { fromRoot, shell } from '../cli/run.js';

const folder = mkdtempSync(join(tmpdir(), 'rewrap-manual-'));
cpSync(fromRoot('config/sites'), join(folder, 'sites'), { recursive: true });
cpSync(fromRoot('docs/tutorial'), folder, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

const read = (file: string) => readFileSync(fromRoot(file), 'utf8');
const find = (...patterns: string[]) => globSync(patterns, { cwd: fromRoot('') }).sort();
const indent = (text: string) => text.replace(/^/gm, '    ');

function valueOf(name: string) {
  if (name === 'REDIS_URL') return 'redis://localhost';
  if (name === 'SMTP_URL') return 'smtp://mail.example';
  return name.endsWith('_URL') ? 'https://hooks.example/' : 'abcd'.repeat(8);
}
const environment = new Proxy({}, { get: (_, name: string) => valueOf(name) });

const FIELDS =
  '{ title: text, name: text, author: text, price: price, url: url, stock: choice, sku: text, reviews: number }';
const SITE_KEYS = Object.keys(siteSchema.shape).filter((key) => !(key in configSchema.shape));

/** The manual shows whole files, a topic's keys, a site's keys, and sites without their topic. */
function asFile(block: string) {
  const firstKey = /^\w+/m.exec(block)![0];
  const topics = `topics:\n  books: { fields: ${FIELDS} }\n  laptops: { fields: ${FIELDS} }\n`;
  if (firstKey in configSchema.shape) return /^topics:/m.test(block) ? block : topics + block;
  if (SITE_KEYS.includes(firstKey))
    return `defaults: { topic: books, start: 'https://shop.example/' }\n${topics}sites:\n  shop:\n${indent(block)}`;
  return `topics:\n  books:\n${indent(/^fields:/m.test(block) ? block : `fields: ${FIELDS}\n${block}`)}`;
}

const blocks = find('README.md', 'docs/*.md').flatMap((page) =>
  [...read(page).matchAll(/^```yaml\n(.*?)^```$/gms)]
    .flatMap(([, block]) => block.split('# or\n'))
    .map((block) => [page, block.split('\n')[0], block]),
);

test.each(blocks)('%s: the configuration that begins "%s" loads', (_page, _line, block) => {
  const file = join(folder, 'block.yaml');
  writeFileSync(file, asFile(block));
  expect(() => loadConfig(file, environment)).not.toThrow();
});

test.each(find('config/*.yaml', 'config/docker/*.yaml'))('%s loads', (file) => {
  expect(() => loadConfig(fromRoot(file), environment)).not.toThrow();
});

test('the manual names every key, with its default', () => {
  const lines = (read('docs/configuration.md') + read('docs/alerts.md')).split('\n');
  const { limits, retention } = configSchema.shape;
  const sections = [
    configSchema,
    topicSchema.in,
    siteSchema,
    limits.unwrap(),
    retention.unwrap(),
    routeSchema,
    ...channelSchema.options,
  ];
  const undocumented = sections
    .flatMap(({ shape }) => Object.entries<any>(shape))
    .filter(([key, schema]) => {
      const { data } = schema.safeParse(undefined);
      const wanted = [key, ...(['string', 'number', 'boolean'].includes(typeof data) ? [data] : [])];
      return !lines.some((line) => line.startsWith('|') && wanted.every((text) => line.includes(`\`${text}\``)));
    });
  expect(undocumented.map(([key]) => key)).toEqual([]);
});

test('the JSON Schema refuses unknown keys and lets a site leave its topic to the defaults', () => {
  const { additionalProperties, properties } = configJsonSchema() as any;
  expect([additionalProperties, properties.sites.additionalProperties.required]).toEqual([false, undefined]);
});

test('what `init` writes is valid, also with its examples switched on, and is never overwritten', async () => {
  const empty = mkdtempSync(join(folder, 'init-'));
  expect(await shell('rewrap validate', empty)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('rewrap init'),
  });
  expect((await shell('rewrap init && rewrap validate', empty)).stdout).toBe(
    'rewrap.yaml is valid: 1 topic, 0 sites, 0 channels.\n',
  );

  const file = join(empty, 'rewrap.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^#(?= {2})/gm, ''));
  expect(await shell('rewrap init', empty)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect(loadConfig(file, environment)).toMatchObject({ sites: { 'corner-shop': {} }, channels: { team: {} } });
});
