import { once } from 'node:events';
import { Readable } from 'node:stream';
import { brotliCompressSync, createGzip, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { request } from 'undici';
import { guardedAgent, isPrivateAddress, resolvePublic } from '../../src/crawl/address-guard.js';
import { fetchPage } from '../../src/crawl/fetch-page.js';
import { siteHeaders } from '../../src/crawl/site-headers.js';
import { crawlProblems } from '../../src/crawl/validate.js';
import { serve, type Answer, type Handler, type Received } from '../support/shop-server.js';
import { closedAfterEach, crawlIds, listOf, LOOPBACK, upTo } from './support.js';

const open = closedAfterEach();
const fetchFrom = async (answer: Answer | Handler, settings = {}) =>
  fetchPage((await open(serve({ '/': answer }))).origin, { ...LOOPBACK, ...settings });

describe('the address guard', () => {
  test.each(
    `127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255
    ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1::1 fec0::1`.split(/\s+/),
  )('%s is private', (address) => expect(isPrivateAddress(address)).toBe(true));

  test.each(['93.184.216.34', '172.32.0.1', '2606:2800:220:1::1', '::ffff:5db8:d822', '64:ff9b::5db8:d822'])(
    '%s is public',
    (address) => expect(isPrivateAddress(address)).toBe(false),
  );

  test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'refuses a server at %s',
    async (host) => {
      const site = await open(serve(() => 'Secret'));
      const refusal = { code: 'private-address', message: expect.stringContaining('allowPrivateNetwork') };
      await expect(fetchPage(site.origin.replace('127.0.0.1', host))).rejects.toMatchObject(refusal);
      expect(site.requests).toEqual([]);
    },
  );

  test('refuses a crawl, a webhook, a proxy and a mail server, even with a connection that was opened with leave', async () => {
    const site = await open(serve(() => 'Secret'));
    await fetchPage(site.origin, LOOPBACK);
    const refusal = { code: 'private-address' };
    expect(await crawlIds({ start: [site.origin], allowPrivateNetwork: false })).toMatchObject({
      pages: 0,
      failures: [refusal],
    });
    await expect(request(site.origin, { method: 'POST', dispatcher: guardedAgent(false) })).rejects.toMatchObject(
      refusal,
    );
    await expect(fetchPage(site.origin, { proxy: site.origin })).rejects.toMatchObject(refusal);
    await expect(resolvePublic('localhost')).rejects.toMatchObject(refusal);
    expect(site.requests).toHaveLength(1);
  });

  test('follows no redirect out of the web', async () => {
    await expect(fetchFrom({ status: 302, headers: { location: 'file:///nothing' } })).rejects.toMatchObject({
      code: 'bad-url',
    });
  });
});

describe('limits', () => {
  const limits = { maxPageBytes: 100_000 };
  const tooLarge = { code: 'page-too-large', message: expect.stringContaining('limits.maxPageBytes') };

  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
    ['identity', Buffer.from],
  ])('a page in %s is measured after decompression', async (encoding, pack: any) => {
    const pageOf = (size: number) => ({ headers: { 'content-encoding': encoding }, body: pack('x'.repeat(size)) });
    expect((await fetchFrom(pageOf(100_000), { limits })).html).toHaveLength(100_000);
    await expect(fetchFrom(pageOf(100_001), { limits })).rejects.toMatchObject(tooLarge);
  });

  test.each([false, true])('an endless body is cut off (compressed: %s)', async (compressed) => {
    let closed: Promise<unknown> | undefined;
    const endless: Handler = (_, response) => {
      const source = new Readable({ read: () => source.push(Buffer.alloc(65_536)) });
      closed = once(response, 'close').then(() => source.destroy());
      response.writeHead(200, compressed ? { 'content-encoding': 'gzip' } : {});
      (compressed ? source.pipe(createGzip()) : source).pipe(response);
      return { handled: true };
    };
    await expect(fetchFrom(endless, { limits })).rejects.toMatchObject(tooLarge);
    await closed;
  });

  test('a body that never ends is a time-out', async () => {
    const stalled: Handler = (_, response) => (response.write('<html>'), { handled: true });
    const error = { code: 'timeout', message: expect.stringContaining('limits.requestTimeoutMs') };
    await expect(fetchFrom(stalled, { limits: { requestTimeoutMs: 100 } })).rejects.toMatchObject(error);
  });

  test('a body that is cut short is no page', async () => {
    const cut: Handler = (_, response) => {
      response.writeHead(200, { 'content-length': 500 }).write('<html>', () => response.destroy());
      return { handled: true };
    };
    await expect(fetchFrom(cut)).rejects.toMatchObject({ code: 'unreachable' });
    const half = gzipSync(listOf([1, 2, 3])).subarray(0, 30);
    await expect(fetchFrom({ headers: { 'content-encoding': 'gzip' }, body: half })).rejects.toMatchObject({
      code: 'unreachable',
    });
  });

  test('ten redirects are followed, and not eleven', async () => {
    const site = await open(
      serve(({ path }) =>
        path === '/0' ? 'End' : { status: 302, headers: { location: `/${Number(path.slice(1)) - 1}` } },
      ),
    );
    expect(await fetchPage(`${site.origin}/10`, LOOPBACK)).toMatchObject({ url: `${site.origin}/0`, html: 'End' });
    await expect(fetchPage(`${site.origin}/11`, LOOPBACK)).rejects.toMatchObject({ code: 'too-many-redirects' });
  });
});

describe('replies that browsers accept', () => {
  const html = listOf(upTo(2000));
  const packed = gzipSync(html);
  const named = Buffer.concat([packed.subarray(0, 10), Buffer.from('list.html\0'), packed.subarray(10)]).fill(8, 3, 4);
  const after = Buffer.from('\n<!-- made in 0.02 s -->');
  const coded = (encoding: string | string[], body: Buffer | string) => ({
    headers: { 'content-encoding': encoding },
    body,
  });

  test.each([
    ['headers of 100 KB', { headers: { 'content-security-policy': 'x'.repeat(100_000) }, body: html }],
    ['gzip with bytes after it', coded('gzip', Buffer.concat([packed, after]))],
    ['the same with a file name', coded('gzip', Buffer.concat([named, after]))],
    ['gzip in two parts', coded('gzip', Buffer.concat([gzipSync(html.slice(0, 99)), gzipSync(html.slice(99))]))],
    ['deflate', coded('deflate', Buffer.concat([deflateSync(html), after]))],
    ['raw deflate', coded('Deflate', deflateRawSync(html))],
    ['two codings', coded(['gzip', 'br'], brotliCompressSync(packed))],
    ['a charset as its coding', coded('UTF-8', html)],
  ])('%s', async (_, answer) => expect((await fetchFrom(answer)).html).toBe(html));

  test.each([
    ['an empty gzip body', { location: '/end', 'content-encoding': 'gzip', 'transfer-encoding': 'chunked' }, ''],
    ['a plain body that it calls gzip', { location: '/end', 'content-encoding': 'gzip' }, 'Moved'],
    ['its Location twice', { location: ['/end', '/end'] }, ''],
  ])('a redirect with %s', async (_, headers, body) => {
    const site = await open(serve({ '/': { status: 302, headers, body }, '/end': 'End' }));
    expect((await fetchPage(site.origin, LOOPBACK)).html).toBe('End');
  });

  test.each([
    ['a coding that is not known', coded('zstd', packed), 'Content-Encoding "zstd"'],
    ['gzip that fails its checksum', coded('gzip', Buffer.from(packed).fill(0, packed.length - 8)), 'damaged'],
    ['two Locations', { status: 302, headers: { location: ['/a', '/b'] } }, 'two addresses'],
    ['headers of 300 KB', { headers: { link: 'x'.repeat(300_000) } }, 'headers are larger'],
  ])('but %s is no page', (_, answer, cause) => expect(fetchFrom(answer)).rejects.toThrow(cause));
});

describe('charsets', () => {
  const latin = (head: string) => Buffer.concat([Buffer.from(`${head}Caf`), Buffer.from([0xe9, 0x20, 0x80])]);

  test.each([
    ['the header', 'text/html; charset="ISO-8859-1"', latin(''), undefined],
    ['a meta tag', 'text/html', latin('<meta charset="windows-1252">'), undefined],
    [
      'a meta tag after a long comment',
      'text/html',
      latin(`<!--${' '.repeat(3000)}--><meta charset="latin1">`),
      undefined,
    ],
    [
      'a meta tag, when the header is misspelt',
      'text/html; charset=windos-1252',
      latin('<meta charset=cp1252>'),
      undefined,
    ],
    ['nothing, as UTF-8', 'text/html', Buffer.from('Café €'), undefined],
    ['a byte-order mark', 'text/html; charset=latin1', Buffer.from('\ufeffCafé €', 'utf16le'), undefined],
    [
      "the site's setting, over a wrong header",
      'text/html; charset=utf-8',
      latin('<meta charset="utf-8">'),
      'windows-1252',
    ],
  ])('the text is decoded by %s', async (_, type, body, charset) => {
    expect((await fetchFrom({ headers: { 'content-type': type }, body }, { charset })).html).toMatch(/Café €$/);
  });

  test('a redirect to a path in UTF-8 is followed', async () => {
    const location = Buffer.from('/café').toString('latin1');
    const site = await open(
      serve(({ url }) => (decodeURI(url.pathname) === '/café' ? 'Here' : { status: 301, headers: { location } })),
    );
    expect((await fetchPage(site.origin, LOOPBACK)).html).toBe('Here');
  });
});

describe("a site's headers, cookies and password", () => {
  const secrets = {
    headers: { 'X-Api-Key': 'key-1', 'Accept-Language': 'de' },
    cookies: { region: 'cookie-1' },
    auth: { username: 'ann', password: 'password-1' },
  };

  test('reach the site, and follow no redirect to another host', async () => {
    const other = await open(serve({ '/list': listOf([1]) }));
    const site = await open(serve({ '/': { status: 302, headers: { location: `${other.origin}/list` } } }));
    expect((await crawlIds({ start: [site.origin], ...secrets })).ids).toEqual([1]);
    const authorization = `Basic ${btoa('ann:password-1')}`;
    expect(site.requests.at(-1)!.headers).toMatchObject({
      'x-api-key': 'key-1',
      cookie: 'region=cookie-1',
      authorization,
    });
    for (const { headers } of other.requests) {
      expect(Object.keys(headers).sort()).toEqual([
        'accept',
        'accept-encoding',
        'accept-language',
        'connection',
        'host',
        'user-agent',
      ]);
    }
  });

  test('go up to HTTPS, but never down from it', () => {
    const keyFor = (own: string, url: string) => siteHeaders(secrets, [own]).forUrl(new URL(url))['x-api-key'];
    expect(keyFor('http://shop.example/', 'https://shop.example/a')).toBe('key-1');
    expect(keyFor('https://shop.example/', 'http://shop.example/a')).toBeUndefined();
    expect(keyFor('https://shop.example/', 'https://cdn.shop.example/a')).toBeUndefined();
  });

  test('a session cookie is sent back, and is not kept with the page', async () => {
    const gate: Handler = ({ headers }) =>
      headers.cookie
        ? { headers: { 'set-cookie': 'more=2' }, body: headers.cookie }
        : { status: 302, headers: { location: '/', 'set-cookie': 'session=1' } };
    const page = await fetchFrom(gate);
    expect(page.html).toBe('session=1');
    expect(page.headers).not.toHaveProperty('set-cookie');
  });

  test('a cookie that the site renews takes the place of the configured one', async () => {
    const gate: Handler = ({ path, headers }) =>
      path === '/' ? { status: 302, headers: { location: '/next', 'set-cookie': 'session=new' } } : headers.cookie;
    const site = await open(serve(gate));
    const page = await fetchPage(site.origin, { ...LOOPBACK, cookies: { session: 'old', region: 'north' } });
    expect(page.html).toBe('region=north; session=new');
  });
});

describe('a proxy', () => {
  /** Like Squid as it is installed, it opens no tunnel to a plain site. It answers in the site's place. */
  async function startProxy() {
    const isKnown = (headers: Received['headers']) => headers['proxy-authorization'] === `Basic ${btoa('ann:pass@2')}`;
    const padding = { link: 'x'.repeat(20_000) };
    const proxy = await open(
      serve(({ headers }) => (isKnown(headers) ? { headers: padding, body: listOf([1]) } : 407)),
    );
    const tunnels: string[] = [];
    proxy.server.on('connect', ({ url, headers }, socket) => {
      if (isKnown(headers)) tunnels.push(url!);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    const { origin } = await open(serve({}));
    return { ...proxy, tunnels, site: origin, as: (user: string) => proxy.origin.replace('//', `//${user}@`) };
  }

  test('is asked for an http:// address in full, and not from its cache', async () => {
    const { site, as, requests, tunnels } = await startProxy();
    expect((await crawlIds({ start: [`${site}/list?a=1`], proxy: as('ann:pass%402') })).ids).toEqual([1]);
    expect(requests.map(({ path }) => path)).toEqual([`${site}/robots.txt`, `${site}/list?a=1`]);
    expect(requests[1].headers).toMatchObject({ host: new URL(site).host, 'cache-control': 'max-age=0' });
    expect(tunnels).toEqual([]);
  });

  test('is asked for a tunnel to an https:// address', async () => {
    const { site, as, tunnels } = await startProxy();
    const fetching = fetchPage(site.replace('http', 'https'), { ...LOOPBACK, proxy: as('ann:pass%402') });
    await expect(fetching).rejects.toThrow('403');
    expect(tunnels).toEqual([new URL(site).host]);
  });

  test("that refuses its password is not taken for the site's answer, and the password is in no message", async () => {
    const { site, as } = await startProxy();
    const error = await fetchPage(site, { ...LOOPBACK, proxy: as('ann:pass-3') }).catch((thrown) => thrown);
    expect(error.message).toMatch(/proxy.*407/);
    expect(error.message).not.toContain('pass-3');
  });
});

test.each([
  [{ pagination: '?page=2' }, 'pagination'],
  [{ pagination: 'a[rel' }, 'pagination'],
  [{ search: 'https://shop.example/find?q=' }, 'search'],
  [{ charset: 'utf-9' }, 'charset'],
  [{ render: { loadMore: 'button:nope' } }, 'render.loadMore'],
  [{ render: { waitFor: 'li:contains(Kettle)' } }, 'render.waitFor'],
  [{ follow: { include: ['category/.*'] } }, 'follow.include'],
  [{ headers: { 'x-key': 'a\nb' } }, 'headers.x-key'],
  [{ start: ['https://ann:pw@shop.example/'] }, 'start'],
  [
    { pagination: 'a.next', charset: 'Shift_JIS', follow: { include: ['/c/*'] }, render: { waitFor: '.card' } },
    undefined,
  ],
])('the settings %j have a problem at %s', (settings, path) => {
  const problems = crawlProblems({ start: ['https://shop.example/'], ...settings });
  expect(problems.map((problem) => problem.path.join('.'))).toEqual(path ? [path] : []);
});
