import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadConfig, parseConfig } from '../../src/config/load.js';
import { redactor } from '../../src/config/redact.js';
import { completeApiSite } from '../../src/config/schema.js';
import { apiSiteSchema, siteSchema } from '../../src/config/site-schema.js';

const root = mkdtempSync(join(tmpdir(), 'rewrap-config-'));
afterAll(() => rmSync(root, { recursive: true }));

function load(text: string | Buffer, { files = {}, env = {} }: { files?: object; env?: NodeJS.ProcessEnv } = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries({ 'rewrap.yaml': text, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return loadConfig(join(folder, 'rewrap.yaml'), env);
}

function refusal(...args: Parameters<typeof load>) {
  try {
    load(...args);
  } catch (error: any) {
    expect(error.name).toBe('InputError');
    return error.message.replace(/\S*case-\w+\//g, '');
  }
  throw new Error('the configuration was accepted');
}

const TOPIC = 'topics:\n  books:\n    fields: { title: text, price: price, url: url }\n';
const SHOP = `${TOPIC}sites:\n  shop:\n    topic: books\n    start: [https://shop.example/]\n`;

describe('a good file', () => {
  test('gets its defaults, and a site that parses again to itself', () => {
    const config = load(SHOP);
    expect(config).toMatchObject({ listen: '127.0.0.1:7373', topics: { books: { key: ['title'] } } });
    expect(config.sites.shop).toMatchObject({ schedule: '0 * * * *', repair: 'auto', allowPrivateNetwork: false });
    expect(siteSchema.parse(JSON.parse(JSON.stringify(config.sites.shop)))).toEqual(config.sites.shop);
  });

  test.each([
    ['a byte-order mark and CRLF', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['a lone item for a list', (text: string) => text.replace(/\[(.*)\]/, '$1')],
    ['keys with nothing after them', (text: string) => `${text}    examples:\nchannels:\n`],
    ['a variable that may be missing', (text: string) => `${text}    proxy: \${PROXY:-}\n`],
    ['an anchor', (text: string) => `defaults: &all { topic: books }\n${text.replace('topic: books', '<<: *all')}`],
  ])('reads the same with %s', (_, rewrite) => {
    expect(load(rewrite(SHOP)).sites).toEqual(load(SHOP).sites);
  });

  test('may be JSON, indented with tabs', () => {
    const { topics, sites } = load(SHOP);
    expect(load(JSON.stringify({ topics, sites }, null, '\t')).sites).toEqual(sites);
  });

  test('keeps the spelling of numbers where text is wanted', () => {
    const more = '    examples: [{ Title: 1984, price: 9.90 }, { title: 007, page: /2 }]\n    cookies: { id: 0123 }\n';
    const { examples, cookies, publish } = load(`${SHOP}${more}    publish: no\n`).sites.shop;
    expect(examples).toEqual([
      { title: '1984', price: '9.90' },
      { title: '007', page: '/2' },
    ]);
    expect([cookies, publish]).toEqual([{ id: '0123' }, false]);
  });

  test('passes defaults and limits to each site, whose own settings win', () => {
    const top = 'allowPrivateNetwork: true\nlimits: { maxPages: 5, maxRedirects: 1 }\n';
    const defaults = 'defaults: { delayMs: 7, repair: off, headers: { a: "1" } }\n';
    const own = '    repair: review\n    headers: { b: "2" }\n    limits: { maxPages: 9 }\n';
    expect(load(top + defaults + SHOP + own).sites.shop).toMatchObject({
      allowPrivateNetwork: true,
      delayMs: 7,
      repair: 'review',
      headers: { a: '1', b: '2' },
      limits: { maxPages: 9, maxRedirects: 1 },
    });
  });

  test('includes files of sites and files of one site, with examples beside them', () => {
    const files = {
      'sites/a.yaml': 'topic: books\nstart: https://a.example/\nexamples: a.csv\n',
      'sites/a.csv': 'Title;Price\nDune;9,90 €\n',
      'sites/more.yaml': 'sites:\n  b: { topic: books, start: [https://b.example/] }\n',
    };
    const { sites } = load(`include: sites/*.yaml\n${SHOP}`, { files });
    expect(Object.keys(sites)).toEqual(['shop', 'a', 'b']);
    expect(sites.a.examples).toEqual([{ title: 'Dune', price: '9,90 €' }]);
  });
});

describe('the environment', () => {
  const env = { PASSWORD: 'p4ss: {word} #1', DELAY: '250' };

  test('fills in values, also inside braces, and cannot change the structure', () => {
    const more = '    auth: { username: ${WHO:-me}, password: ${PASSWORD} }\n    delayMs: ${DELAY} # ${UNSET}\n';
    const { sites, secrets } = load(`${SHOP}${more}    cookies: { a: "$\${KEPT}" }\n`, { env });
    expect(sites.shop).toMatchObject({ auth: { username: 'me', password: env.PASSWORD }, delayMs: 250 });
    expect(sites.shop.cookies).toEqual({ a: '${KEPT}' });
    expect(redactor(secrets)(`250 at /?k=${encodeURIComponent(env.PASSWORD)}`)).toBe('250 at /?k=${PASSWORD}');
  });

  test.each([
    ['redis: ${PASSWORD}\n', 'redis'],
    ['redis: http://:p4ss@host\n', 'redis'],
    ['token: p4ss\n', 'token'],
    ['listen: ${PASSWORD}\n', 'listen'],
    [SHOP.replace('topic: books', 'topic: books\n    key: ${PASSWORD}'), 'key'],
    ['redis: { password: "p4ss\n', 'rewrap.yaml'],
  ])('no secret is shown in the error for %j', (text, mentioned) => {
    expect(refusal(text, { env })).toContain(mentioned);
    expect(refusal(text, { env })).not.toContain('p4ss');
  });
});

describe('a bad file is refused with the line and what to do', () => {
  test.each([
    [`${SHOP}    shedule: x\n`, 'rewrap.yaml:8: sites.shop.shedule: unknown key "shedule". Did you mean "schedule"?'],
    [
      `${SHOP}    render: { scrol: true }\n`,
      ':8: sites.shop.render.scrol: unknown key "scrol". Did you mean "scroll"?',
    ],
    [`${SHOP}    repair: manual\n`, ':8: sites.shop.repair: must be one of auto, review, off, not "manual"'],
    [`${SHOP}    delayMs: 2s\n`, ':8: sites.shop.delayMs: must be a number, not "2s"'],
    [`${SHOP}    schedule: "* * * *"\n`, ':8: sites.shop.schedule: must be a cron expression of five fields'],
    [`${SHOP}    schedule: "0 0 31 2 *"\n`, ':8: sites.shop.schedule: must be a cron expression'],
    [`${SHOP}    schedule: */5 * * * *\n`, 'Put a value that starts with * in quotes'],
    [`${SHOP}    timezone: Mars/Olympus\n`, ':8: sites.shop.timezone: must be an IANA name'],
    [`${SHOP}    search: https://shop.example/find\n`, ':8: sites.shop.search: must have {keyword}'],
    [`${SHOP}    key: [titel]\n`, ':8: sites.shop.key[0]: unknown field "titel". Did you mean "title"?'],
    [`${SHOP}    examples: gone.csv\n`, ':8: sites.shop.examples: Cannot read'],
    [`${SHOP}    examples: [{ prize: $1 }]\n`, 'Did you mean "price"?'],
    [`${SHOP}    detail: { link: title, fields: [price] }\n`, 'detail.link: must name a field of type url'],
    [`${SHOP}    topic: books\n`, ':8: Map keys must be unique'],
    [SHOP.replace('topic: books', 'topic: boks'), ':6: sites.shop.topic: unknown topic "boks". Did you mean "books"?'],
    [SHOP.replace(/ {4}start.*\n/, ''), ':5: sites.shop.start: is missing'],
    [`${SHOP}    urls: [https://shop.example/p/1]\n`, ':7: sites.shop.start: is for list pages'],
    [SHOP.replace('https://', ''), ':7: sites.shop.start[0]: must be a URL that starts with http'],
    [SHOP.replace('shop:', 'my shop:'), ':5: sites.my shop: a name has up to 64 letters'],
    [TOPIC.replace('price: price', 'price: money'), ':3: topics.books.fields.price: must be one of text, price,'],
    [TOPIC.replace('text', '{ type: text, meny: true }'), 'unknown key "meny". Did you mean "many"?'],
    [`${TOPIC}    watch: [{ field: title, dropsBy: 5 }]\n`, ':4: topics.books.watch[0].field: this rule needs'],
    ['channels:\n  a: { type: sms }\n', ':2: channels.a.type: must be one of webhook, slack, email, alertmanager'],
    ['routes: [{ channels: [team] }]\n', ':1: routes[0].channels[0]: unknown channel "team"'],
    ['\nredis: ${NOWHERE}\n', ':2: redis: the environment variable NOWHERE is not set'],
    ['redis: { url: "rediss://h", tls: { ca: ca.pem } }\n', ':1: redis.tls.ca: there is no file'],
    ['include: sites/*.yaml\n', ':1: include: no file matches sites/*.yaml'],
    ['listen: 0.0.0.0:7373\n', ':1: listen: lets other machines in, so it needs a `token`'],
    ['- a list\n', 'must hold keys such as'],
  ])('case %#', (text, message) => {
    expect(refusal(text)).toContain(message);
  });

  test('a bad default is reported once, where it was written', () => {
    const text = `defaults:\n  delayMs: -1\n${SHOP}  other: { topic: books, start: [https://b.example/] }\n`;
    expect(refusal(text)).toBe('rewrap.yaml:2: defaults.delayMs: must be at least 0, not "-1"');
  });

  test('a fault in an included file is placed in that file', () => {
    const include = (text: string) => refusal(`include: [a.yaml]\n${SHOP}`, { files: { 'a.yaml': text } });
    expect(include('topic: books\nstart: https://a.example/\ndelay: 5\n')).toMatch(/^a\.yaml:3: .*"delayMs"/);
    expect(include('sites:\n  shop: {}\n')).toBe('a.yaml:2: sites.shop: is also defined at rewrap.yaml:6');
    expect(include('allowPrivateNetwork: true\n')).toMatch(/^a\.yaml:1: .*holds topics and sites/);
  });
});

describe('a site from the API', () => {
  const site = { topic: 'books', start: ['https://shop.example/'] };

  test.each([
    { allowPrivateNetwork: true },
    { examples: 'examples.csv' },
    { detail: { link: 'url', fields: ['sku'], examples: 'examples.csv' } },
    { proxy: 'http://proxy.example/' },
    { limits: { maxPageBytes: 1e12 } },
  ])('cannot set %j', (setting) => {
    expect(apiSiteSchema.safeParse({ ...site, ...setting }).success).toBe(false);
  });

  test('takes the defaults but not the credentials, and reads no variable', () => {
    const config = parseConfig({ defaults: { delayMs: 5, repair: 'off', headers: { authorization: 'secret' } } });
    const complete = completeApiSite(config, apiSiteSchema.parse({ ...site, searchFor: '${PATH}' }));
    expect(complete).toMatchObject({ delayMs: 5, repair: 'off', searchFor: ['${PATH}'] });
    expect(complete.headers).toBeUndefined();
  });
});

test('a value that a comma splits is refused, with the advice to quote it', () => {
  const text = `${SHOP}    examples:\n      - { title: Dune, price: $1,006.37 }\n`;
  expect(refusal(text)).toMatch(/rewrap.yaml:9: A comma splits a value.*in quotes/);
});

test("one shop's session in a list of several shops is warned of", () => {
  const warningsOf = (...urls: string[]) => parseConfig({ sites: { wish: { urls, cookies: { sid: 'x' } } } }).warnings;
  expect(warningsOf('https://a.example/p/1', 'https://www.a.example/p/2')).toEqual([]);
  expect(warningsOf('https://a.example/p/1', 'https://b.example/p/2')).toEqual([
    expect.stringContaining('sites.wish.cookies: is sent to every shop in urls'),
  ]);
});
