import { once } from 'node:events';
import { get } from 'node:http';
import { serve } from '../support/shop-server.js';
import { startServed, type Served } from './served.js';

const TOKEN = 'a-token-of-sixteen-or-more';
const BEARER = { authorization: `Bearer ${TOKEN}` };

let served: Served;

beforeAll(async () => {
  served = await startServed({ token: TOKEN });
});

afterAll(() => served?.stop());

/** `fetch` would set Host and the Sec-Fetch headers itself. */
async function statusOf(path: string, headers: Record<string, string> = {}) {
  const [response] = await once(get(served.url + path, { headers }), 'response');
  response.resume();
  return response.statusCode;
}

test('the daemon does not start beyond loopback without a token', async () => {
  await expect(startServed({ listen: '0.0.0.0:0' })).rejects.toThrow(/exited with 2[^]*token/);
});

test('data and metrics need the token; probes and the sign-in page do not', async () => {
  for (const path of ['/api/v1/sites', '/%61pi/v1/sites', '/api/v1/events', '/metrics']) {
    expect([path, await statusOf(path)]).toEqual([path, 401]);
  }
  expect(await statusOf('/api/v1/sites', { authorization: `Bearer ${TOKEN}x` })).toBe(401);
  expect(await statusOf('/api/v1/sites', BEARER)).toBe(200);
  for (const path of ['/', '/healthz', '/readyz']) expect([path, await statusOf(path)]).toEqual([path, 200]);
});

test('the token is traded for a cookie that scripts and other sites cannot use', async () => {
  expect((await served.call('POST', '/session', { token: 'guess' })).status).toBe(401);
  const cookie = (await served.call('POST', '/session', { token: TOKEN })).headers.get('set-cookie')!;
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect(cookie).not.toContain(TOKEN);
  expect(await statusOf('/api/v1/sites', { cookie: `other=1; ${cookie.split(';')[0]}` })).toBe(200);
  expect(await statusOf('/api/v1/sites', { cookie: 'rewrap_session=guess' })).toBe(401);
});

test.each<[Record<string, string>, number]>([
  [{ host: 'shop.example' }, 403],
  [{ host: '127.0.0.1.shop.example:7373' }, 403],
  [{ host: 'localhost:7373' }, 200],
  [{ host: '[::1]:7373' }, 200],
  [{ origin: 'https://shop.example' }, 403],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ origin: 'null' }, 403],
  [{ 'sec-fetch-site': 'same-site' }, 403],
  [{ 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate' }, 403],
  [{ 'sec-fetch-site': 'same-origin', origin: 'https://proxy.example' }, 200],
])('a request with %j is answered %i', async (headers, status) => {
  expect(await statusOf('/api/v1/sites', { ...BEARER, ...headers })).toBe(status);
});

test('a link from elsewhere opens the dashboard, which allows only its own files', async () => {
  expect(await statusOf('/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate' })).toBe(200);
  const policy = (await fetch(served.url)).headers.get('content-security-policy');
  expect(policy).toMatch(/default-src 'none'.*script-src 'self'.*frame-ancestors 'none'/);
  expect(policy).not.toContain('unsafe');
});

test('a page on a private address is not fetched unless the file allows it', async () => {
  const inside = await serve(() => '<p>Internal</p>');
  const answer = await served.call('POST', '/pages', { url: inside.origin }, BEARER);
  await inside.close();
  expect(answer).toMatchObject({ status: 400, body: { error: { field: 'url' } } });
  expect(answer.body.error.message).toContain('allowPrivateNetwork');
  expect(inside.requests).toEqual([]);
});
