import { openClient } from '../../src/crawl/client.js';
import { goodManners, retryAfterMs } from '../../src/crawl/manners.js';
import { openNetwork } from '../../src/crawl/network.js';
import { redisPace } from '../../src/store/crawl-memory.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { serve } from '../support/shop-server.js';
import { startShop } from '../support/shop.js';
import { closedAfterEach, crawlIds, listOf, LOOPBACK, upTo } from './support.js';

const open = closedAfterEach();
let redis: TestRedis;
beforeAll(async () => void (redis = await startRedis()));
afterAll(() => redis.stop());

const daemon = () => ({ network: openNetwork(redisPace(redis.client)) });

describe('robots.txt', () => {
  test('is obeyed by the group for Rewrap, and the longest rule wins', async () => {
    const robots =
      'User-agent: *\nDisallow: /\n\nUser-agent: rewrap\nDisallow: /category/outdoors/\nAllow: /category/outdoors/garden$';
    const shop = await open(startShop({ robots }));
    expect(await crawlIds({ start: [shop.origin], follow: { include: ['/category/*'] } })).toMatchObject({
      complete: true,
    });
    expect(shop.paths()).toContain('/category/outdoors/garden');
    expect(shop.paths()).not.toContain('/category/outdoors/camping');
    expect(shop.requests.filter(({ path }) => path === '/robots.txt')).toHaveLength(1);
    expect(shop.requests[1].headers['user-agent']).toMatch(/^Rewrap\//);
  });

  test.each([
    ['/*?filter[', '/list?filter[size]=4', false],
    ['/*?filter[', '/list?filter%5bsize%5d=4', false],
    ['/*?filter%5B', '/list?filter[size]=4', false],
    ['/*|', '/list?sizes=4|5', false],
    ['/~joe', '/%7Ejoe/list', false],
    ['/%7ejoe', '/~joe/list', false],
    ["/*?brand=o'neil", "/list?brand=o'neil", false],
    ['/caf%C3%A9$', '/café', false],
    ['/ツ # a comment', '/%e3%83%84', false],
    ['/go?to=https://other', '/go?to=https%3A%2F%2Fother', false],
    ['/star-%2A', '/star-*', false],
    ['/50%-off', '/50%-off', false],
    ['/star-%2A', '/star-light', true],
    ['/a/b', '/a%2Fb', true],
    ['/*?', '/why%3F', true],
    ['/café$', '/cafés', true],
  ])('Disallow: %s leaves %s allowed: %s', async (rule, path, isAllowed) => {
    const site = await open(serve((asked) => (asked.path === '/robots.txt' ? `User-agent: *\nDisallow: ${rule}` : '')));
    expect((await crawlIds({ start: [site.origin + path] })).codes).toEqual(isAllowed ? [] : ['robots-disallowed']);
  });

  test('a disallowed later page makes the run incomplete', async () => {
    const shop = await open(startShop({ robots: '\ufeffUser-agent: *\r\nDisallow: /*?page=' }));
    expect(await crawlIds(shop.site())).toMatchObject({ complete: false, ids: upTo(12), codes: ['robots-disallowed'] });
  });

  test('no redirect leads into a disallowed path', async () => {
    const site = await open(
      serve({
        '/robots.txt': 'User-agent: *\nDisallow: /private',
        '/': { status: 302, headers: { location: '/private' } },
      }),
    );
    expect(await crawlIds({ start: [site.origin] })).toMatchObject({ codes: ['robots-disallowed'] });
    expect(site.paths()).toEqual(['/']);
  });

  test('a 5xx means crawl nothing, until it passes; a 4xx means no rules', async () => {
    const routes = { '/robots.txt': 503, '/': listOf([1]) };
    const site = await open(serve(routes));
    const context = daemon();
    expect(await crawlIds({ start: [site.origin] }, context)).toMatchObject({
      pages: 0,
      codes: ['robots-unavailable'],
    });
    expect(site.paths()).toEqual([]);
    routes['/robots.txt'] = 403;
    expect(await crawlIds({ start: [site.origin] }, context)).toMatchObject({ complete: true, ids: [1] });
  });
});

describe('pace', () => {
  // A busy machine only makes a crawl longer, so these lower bounds hold on any.
  test('two sites on one host share one pace, across daemons', async () => {
    const shop = await open(startShop({ pageSize: 8 }));
    const began = Date.now();
    await Promise.all([1, 2].map(() => crawlIds(shop.site({ delayMs: 60 }), daemon())));
    expect(shop.requests).toHaveLength(8);
    shop.requests.forEach(({ at }, before) => expect(at - began).toBeGreaterThanOrEqual(before * 60));
  });

  test('Crawl-delay lengthens it', async () => {
    const shop = await open(startShop({ pageSize: 8, robots: 'User-agent: *\nCrawl-delay: 0.2' }));
    await crawlIds(shop.site());
    expect(shop.requests[3].at - shop.requests[0].at).toBeGreaterThanOrEqual(400);
  });

  test('a Crawl-delay of five minutes is sat out, also by a daemon that has yet to read it', async () => {
    const site = await open(serve({ '/robots.txt': 'User-agent: *\nCrawl-delay: 300' }));
    const url = new URL(site.origin);
    const stop = new AbortController();
    const pace = redisPace(redis.client);
    let waiting = 0;
    async function claim(host: string, gapMs: number) {
      const turn = await pace.claim(host, gapMs);
      if (turn.waitMs > 200_000 && ++waiting === 2) setImmediate(() => stop.abort());
      return turn;
    }
    const [one, other] = [1, 2].map(() =>
      goodManners(openNetwork({ ...pace, claim }), openClient(LOOPBACK, [], stop.signal), 0),
    );
    await one.before(url);
    const endings = await Promise.all([one, other].map((manners) => manners.before(url).catch(({ name }) => name)));
    expect(endings).toEqual(['AbortError', 'AbortError']);
  });

  test('one of over an hour ends the run, and is named', async () => {
    const shop = await open(startShop({ pageSize: 8, robots: 'User-agent: *\nCrawl-delay: 7200' }));
    expect((await crawlIds(shop.site())).failures).toMatchObject([{ message: expect.stringContaining('Crawl-delay') }]);
  });

  test('a short Retry-After is waited for', async () => {
    const site: any = await open(
      serve({ '/': () => (site.paths().length > 1 ? listOf([1]) : { status: 429, headers: { 'retry-after': '1' } }) }),
    );
    expect(await crawlIds({ start: [site.origin] })).toMatchObject({ complete: true, ids: [1] });
    expect(site.requests[2].at - site.requests[1].at).toBeGreaterThanOrEqual(1000);
  });

  test('a long Retry-After ends the run, and keeps other daemons away', async () => {
    const site = await open(serve({ '/': { status: 503, headers: { 'retry-after': '3600' } } }));
    for (const context of [daemon(), daemon()]) {
      expect(await crawlIds({ start: [site.origin] }, context)).toMatchObject({
        complete: false,
        codes: ['retry-later'],
      });
    }
    expect(site.paths()).toEqual(['/']);
  });

  test.each([
    ['120', 120_000],
    ['Thu, 01 Jan 1970 00:01:00 GMT', 60_000],
    ['soon', 0],
    ['99999999999', 86_400_000],
  ])('Retry-After: %s is %d ms', (header, ms) => expect(retryAfterMs(header, 0)).toBe(ms));
});

describe('failures', () => {
  test('a server error is tried three times, and a refusal once', async () => {
    const site = await open(serve({ '/busy': 500, '/closed': 403, '/fine': listOf([1]) }));
    const result = await crawlIds({ start: ['/busy', '/closed', '/fine'].map((path) => site.origin + path) });
    expect(result).toMatchObject({ complete: false, ids: [1], codes: ['http-error', 'server-error'] });
    expect(site.paths().sort()).toEqual(['/busy', '/busy', '/busy', '/closed', '/fine']);
  });

  test('a site that goes down is given up, not asked for every page', async () => {
    const links = upTo(200).map((id) => `<a href="/c/${id}">Category</a>`);
    const site = await open(serve(({ path }) => (path.startsWith('/c/') ? 500 : links.join(''))));
    const result = await crawlIds({ start: [site.origin], follow: { include: ['/c/*'] }, concurrency: 16 });
    expect(result.complete).toBe(false);
    expect(new Set(site.paths()).size).toBeLessThan(40);
  });

  test('a site that hangs delays no other, and a signal ends its crawl', async () => {
    const context = daemon();
    const hanging = await open(serve(() => ({ handled: true })));
    const stop = new AbortController();
    const stuck = crawlIds({ start: [hanging.origin] }, { ...context, signal: stop.signal });
    expect(await crawlIds((await open(startShop())).site(), context)).toMatchObject({ complete: true });
    stop.abort(new Error('Stopped'));
    await expect(stuck).rejects.toThrow('Stopped');
  });

  test('an error in the callback ends the crawl, and is not retried', async () => {
    const shop = await open(startShop());
    await expect(crawlIds(shop.site(), { onPage: () => Promise.reject(new Error('Redis is full')) })).rejects.toThrow(
      'Redis is full',
    );
    expect(shop.paths()).toEqual(['/products']);
  });

  test('SIGINT leaves no page behind unnoticed', async () => {
    const shop = await open(startShop({ pageSize: 4 }));
    const others = process.listeners('SIGINT');
    shop.intercept = ({ path }) => {
      if (path === '/products?page=2')
        process.listeners('SIGINT').find((listener) => !others.includes(listener))!('SIGINT');
      return undefined;
    };
    expect(await crawlIds(shop.site())).toMatchObject({ complete: true, ids: upTo(24) });
  });
});
