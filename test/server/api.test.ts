import { readFileSync } from 'node:fs';
import { readStream, replay, until } from '../support/daemon.js';
import { LIST_FIELDS, startShop, type Shop } from '../support/shop.js';
import { byTitle, startServed, TOPICS, type Served } from './served.js';

const SECRET = 'partner-key-51872';

let shop: Shop;
let walled: Shop;
let served: Served;

beforeAll(async () => {
  [shop, walled] = await Promise.all([startShop(), startShop()]);
  const sites = { corner: shop.site({ start: [`${shop.origin}/products?key=\${KEY}`] }), walled: walled.site() };
  served = await startServed({ allowPrivateNetwork: true, topics: TOPICS, sites }, { KEY: SECRET });
  for (const name of Object.keys(sites)) await served.siteWhen(name, (site) => site.records === 24);
});

afterAll(() => Promise.all([served?.stop(), shop.close(), walled.close()]));

test('the manual lists exactly the routes of the OpenAPI document, whose references all resolve', async () => {
  const document = await served.get('/openapi.json');
  const routes = Object.entries<object>(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`),
  );
  const documented = [...readFileSync('docs/api.md', 'utf8').matchAll(/^\| `([A-Z]+ \/\S+)`/gm)].map(
    ([, route]) => route,
  );
  expect(routes.sort()).toEqual(documented.sort());

  const references = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)].map(([, reference]) => reference);
  const known = Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect(references.length).toBeGreaterThan(0);
  expect(references.filter((reference) => !known.includes(reference))).toEqual([]);
});

test('each operation of the OpenAPI document has an id of its own, and a reply for success', async () => {
  const { paths } = await served.get('/openapi.json');
  const operations = Object.values<object>(paths).flatMap(Object.values);
  const ids = operations.map(({ operationId }) => operationId);
  expect(new Set(ids).size).toBe(operations.length);
  expect(ids).toEqual(expect.arrayContaining(['getSites', 'getSite', 'getSiteRuns', 'postSiteRunRelease']));
  expect(operations.filter(({ responses }) => !Object.keys(responses).some((status) => /^2/.test(status)))).toEqual([]);
  const typesOf = (path: string) => Object.keys(paths[`/api/v1${path}`].get.responses[200].content);
  expect(typesOf('/events')).toEqual(['text/event-stream']);
  expect(typesOf('/topics/{topic}/export')).toEqual(['application/x-ndjson', 'text/csv']);
});

test('pages of a list add up to the whole, and a search narrows it', async () => {
  const found = [];
  let cursor = '';
  do {
    const page = await served.get(`/sites/corner/records?limit=7${cursor && `&cursor=${cursor}`}`);
    expect(page.items.length).toBeLessThanOrEqual(7);
    found.push(...page.items.map((record: any) => record.data));
    cursor = page.next;
  } while (cursor);
  expect(byTitle(found)).toEqual(byTitle(shop.records()));
  expect((await served.get('/sites/corner/records?search=COPPER')).items).toHaveLength(4);
});

test('the site that needs attention comes first, and is counted in alerts and metrics', async () => {
  walled.wall = 'robot-check';
  await served.run('walled');
  await served.siteWhen('walled', (site) => site.condition === 'unavailable');

  const first = await served.get('/sites?limit=1');
  expect(first).toMatchObject({ items: [{ name: 'walled' }], matching: 2, totals: { attention: 1, records: 48 } });
  expect((await served.get(`/sites?cursor=${first.next}`)).items).toMatchObject([{ name: 'corner' }]);
  expect((await served.get('/sites?condition=healthy')).items).toMatchObject([{ name: 'corner' }]);
  expect((await served.get('/alerts')).items).toMatchObject([{ site: 'walled', kind: 'unavailable' }]);

  const metrics = (await (await fetch(`${served.url}/metrics`)).text()).split('\n');
  expect(metrics).toEqual(
    expect.arrayContaining([
      'rewrap_ready 1',
      'rewrap_site_records{site="corner",topic="products"} 24',
      'rewrap_site_alert{site="walled",topic="products",kind="unavailable"} 1',
      'rewrap_site_changes_total{site="corner",topic="products",op="added"} 24',
    ]),
  );
  const names = metrics.flatMap((line) => /^# TYPE (rewrap_\w+)/.exec(line)?.[1] ?? []);
  const documented = [...readFileSync('docs/api.md', 'utf8').matchAll(/^\| `(rewrap_\w+)`/gm)].map(([, name]) => name);
  expect(names.sort()).toEqual(documented.sort());
});

test("a change reaches the event stream, the record's history and the export", async () => {
  const leaving = new AbortController();
  const events = await fetch(`${served.url}/api/v1/events`, { signal: leaving.signal });
  let heard = '';
  const hearing = (async () => {
    for await (const chunk of events.body!.pipeThrough(new TextDecoderStream())) heard += chunk;
  })().catch(() => {});

  const [product] = shop.products;
  const before = product.price;
  product.price = 77.5;
  await served.run('corner');
  await until('the event', () => /event: change\ndata: .*"corner"/.test(heard));
  leaving.abort();
  await hearing;

  const [{ key }] = (await served.get(`/sites/corner/records?search=${encodeURIComponent(product.title)}`)).items;
  const history = await served.get(`/sites/corner/records/${encodeURIComponent(key)}/history`);
  expect(history.items.map((change: any) => change.data.price.amount)).toEqual([before, 77.5]);

  const csv = await served.call('GET', '/topics/products/export?format=csv&site=corner');
  expect(csv.headers.get('content-disposition')).toBe('attachment; filename="corner.csv"');
  expect(csv.body).toBe((await served.daemon.cli('export', 'products', '--site', 'corner', '--format', 'csv')).stdout);
  expect(csv.body).toContain('77.5');
});

test('a value from the environment is in no answer', async () => {
  const paths = ['/sites', '/sites/corner', '/sites/corner/records', '/sites/corner/page', '/topics/products/export'];
  for (const path of paths) {
    const answer = JSON.stringify(await served.get(path));
    expect(answer).toContain('key=');
    expect([path, answer.includes(SECRET)]).toEqual([path, false]);
  }
  const { error } = (await served.call('POST', '/sites/corner/fix', { field: 'price', value: '$1234.56' })).body;
  expect(error.message).toContain('key=${KEY}');
});

test('a site is added, changed and removed, and the environment is not read for it', async () => {
  const start = [`${shop.origin}/products?from=\${KEY}`];
  const site = { name: 'added', topic: 'goods', newTopic: { fields: LIST_FIELDS }, start, examples: shop.examples() };
  expect(await served.call('POST', '/sites', site)).toMatchObject({ status: 201, body: { source: 'api' } });
  await served.siteWhen('added', ({ records }) => records === 24);
  const asked = shop.requests.flatMap(({ url }) => url.searchParams.get('from') ?? []);
  expect(new Set(asked)).toEqual(new Set(['${KEY}']));

  const preview = (body: object) =>
    until('the preview', async () => {
      const answer = await served.call('POST', '/sites/added/preview', body);
      return answer.status !== 202 && answer.body;
    });
  const firstPageOnly = await preview({ change: { pagination: 'none' } });
  expect(firstPageOnly.runs).toMatchObject([{ pages: 1 }]);
  const toPages = { urls: [shop.records()[0].url], unset: ['start'] };
  const ofPages = await preview({ change: toPages });
  expect(ofPages).toMatchObject({ added: 1, removed: 24, records: 1 });
  expect((await served.get('/sites/added')).records).toBe(24);

  const newFields = { colour: 'text' };
  const refused = await served.call('PATCH', '/sites/added', { newFields, key: ['weight'] });
  expect([refused.status, refused.body.error.field]).toEqual([400, expect.stringMatching(/^key/)]);
  expect(Object.keys((await served.get('/sites/added')).fields)).toEqual(Object.keys(LIST_FIELDS));

  const published = (count: number) =>
    until(`${count} records in the stream`, async () => {
      return replay(await readStream(served.redis.client, 'rewrap:{goods}:records')).size === count;
    });
  await served.call('PATCH', '/sites/added', toPages);
  await published(1);
  await served.call('PATCH', '/sites/added', { start, unset: ['urls'] });
  await served.siteWhen('added', ({ records }) => records === 24);
  await published(24);

  expect((await served.call('PATCH', '/sites/added', { repair: 'off' })).body.repair).toBe('off');
  expect((await served.call('DELETE', '/sites/added')).status).toBe(204);
  expect((await served.call('GET', '/sites/added')).status).toBe(404);
});

describe('an error is JSON that names the field', () => {
  const site = (changes: object) => ({ name: 'x', topic: 'products', start: [`${shop.origin}/products`], ...changes });

  test.each<[string, object, number, string]>([
    ['a missing name', { name: undefined }, 400, 'name'],
    ['a name that is taken', { name: 'corner' }, 409, 'name'],
    ['a file as the start page', { start: ['file:///catalog.html'] }, 400, 'start.0'],
    ['a file of examples', { examples: 'examples.csv' }, 400, 'examples'],
    ['a number as an example', { examples: [{ title: 'Mug', price: 5 }] }, 400, 'examples.0.price'],
    ['the private network', { allowPrivateNetwork: true }, 400, 'allowPrivateNetwork'],
    ['a schedule of four fields', { schedule: '* * * *' }, 400, 'schedule'],
    ['an unknown type', { topic: 'y', newTopic: { fields: { a: { type: 'colour' } } } }, 400, 'newTopic.fields.a.type'],
    ['a page that is not open', { page: 'gone' }, 404, 'page'],
    ['a proposal that was never made', { acceptProposal: true }, 400, 'acceptProposal'],
  ])('for %s', async (_what, changes, status, field) => {
    const answer = await served.call('POST', '/sites', site(changes));
    expect(answer).toMatchObject({ status, body: { error: { field } } });
    expect(answer.body.error.message).not.toMatch(/Invalid input$/);
  });

  test.each<[string, string, unknown, number, object]>([
    ['GET', '/sites?limit=501', undefined, 400, { field: 'limit' }],
    ['GET', '/sites?cursor=last', undefined, 400, { field: 'cursor' }],
    ['GET', '/alerts/history?cursor=last', undefined, 400, { field: 'cursor' }],
    ['GET', '/sites/nowhere', undefined, 404, { code: 'site-not-found' }],
    ['GET', '/sites/%E0', undefined, 400, { code: 'bad-request' }],
    ['GET', '/nothing', undefined, 404, { code: 'route-not-found' }],
    ['DELETE', '/sites/corner', undefined, 409, { code: 'read-only' }],
    ['POST', '/sites', '{"name":', 400, { code: 'not-json' }],
    ['POST', '/sites/corner/fix', { field: 'price', value: '$1234.56' }, 400, { code: 'example-not-found' }],
  ])('for %s %s', async (method, path, body, status, error) => {
    expect(await served.call(method, path, body)).toMatchObject({ status, body: { error } });
  });

  test('for a body over 1 MB', async () => {
    const answer = await served.call('POST', '/sites', site({ name: 'x'.repeat(1024 * 1024) }));
    expect(answer).toMatchObject({ status: 413, body: { error: { code: 'request-too-large' } } });
  });
});

test('without Redis the daemon is alive, not ready, and says so at once', async () => {
  const probe = (path: string) => fetch(served.url + path);
  expect((await probe('/readyz')).status).toBe(200);
  await served.redis.kill();
  await until('the probe to fail', async () => (await probe('/readyz')).status === 503);
  expect((await probe('/healthz')).status).toBe(200);
  expect((await (await probe('/metrics')).text()).match(/^rewrap_.*/gm)).toEqual(['rewrap_ready 0']);
  expect(await served.call('GET', '/sites')).toMatchObject({ status: 503, body: { error: { code: 'not-ready' } } });
});
