import { openClient } from '../../src/crawl/client.js';
import { fetchPage } from '../../src/crawl/fetch-page.js';
import { openNetwork } from '../../src/crawl/network.js';
import { render } from '../../src/crawl/render.js';
import { crawlProblems } from '../../src/crawl/validate.js';
import { serve } from '../support/shop-server.js';
import { startShop } from '../support/shop.js';
import { closedAfterEach, crawlIds, listOf, LOOPBACK, upTo } from './support.js';

const open = closedAfterEach();
const network = openNetwork();
afterAll(() => network.close());

async function crawlApp(mode: string, settings: object | boolean, prepare = (_shop: any) => {}) {
  const shop = await open(startShop({ pageSize: 8 }));
  prepare(shop);
  return crawlIds({ start: [`${shop.origin}/app/${mode}`], render: settings }, { network });
}

test('a page shows its records only when rendered', async () => {
  expect((await crawlApp('button', false)).ids).toEqual([]);
  expect((await crawlApp('button', { waitFor: '.card' })).ids).toEqual(upTo(8));
});

test.each([
  ['button', { loadMore: '#more', maxSteps: 2 }],
  ['scroll', { scroll: true }],
])('all records are loaded by %s', async (mode, settings) => {
  expect(await crawlApp(mode, settings)).toMatchObject({ complete: true, ids: upTo(24) });
});

test('a list that was not loaded to its end makes the run incomplete', async () => {
  expect(await crawlApp('button', { loadMore: '#more', maxSteps: 1 })).toMatchObject({
    complete: false,
    codes: ['step-cap'],
  });
});

test.each([
  [
    'is refused',
    'http-error',
    (shop: any) => (shop.intercept = ({ path }: any) => (path.endsWith('page=2') ? 403 : undefined)),
  ],
  [
    'robots.txt disallows',
    'robots-disallowed',
    (shop: any) => (shop.robots = 'User-agent: *\nDisallow: /api/products?page=2'),
  ],
])('so does a further batch that %s', async (_, code, prepare) => {
  expect(await crawlApp('button', { loadMore: '#more' }, prepare)).toMatchObject({ complete: false, codes: [code] });
});

test("the browser reaches the network only through the site's client, and takes no secret elsewhere", async () => {
  const other = await open(serve(() => ({ headers: { 'access-control-allow-origin': '*' }, body: listOf([2]) })));
  let upgrades = 0;
  other.server.on('upgrade', (_, socket) => (upgrades++, socket.destroy()));
  const script = `
    const show = async (path) => document.body.insertAdjacentHTML('beforeend', await (await fetch(path)).text());
    new WebSocket('${other.origin.replace('http', 'ws')}').onclose = () => show('/own').then(() => show('/moved'));`;
  const site = await open(
    serve({
      '/': `<body><script>${script}</script>`,
      '/own': ({ headers }) => (headers['x-key'] === 'secret' ? listOf([1]) : 401),
      '/moved': { status: 302, headers: { location: `${other.origin}/list` } },
    }),
  );
  const settings = { start: [site.origin], headers: { 'x-key': 'secret' }, render: { waitFor: '[href="/product/2"]' } };
  expect((await crawlIds(settings, { network })).ids).toEqual([1, 2]);
  expect(upgrades).toBe(0);
  for (const { headers } of other.requests) {
    expect(headers['user-agent']).toMatch(/^Rewrap\//);
    expect(headers).not.toHaveProperty('x-key');
  }
});

test("a page's script reads the cookies that the server renews, but not its session, and its own are sent", async () => {
  const script = `
    document.cookie = 'view=grid';
    more.onclick = async () => {
      const reply = await fetch('/more', { method: 'POST', headers: { 'x-seen': document.cookie } });
      document.body.insertAdjacentHTML('beforeend', await reply.text());
      if (document.links.length === 2) more.remove();
    };`;
  let token = 1;
  const cookiesIn = (header: unknown) => String(String(header).split('; ').sort());
  const site = await open(
    serve({
      '/': { status: 302, headers: { location: '/list', 'set-cookie': ['token=1', 'session=s; HttpOnly'] } },
      '/list': `<button id="more">More</button><script>${script}</script>`,
      '/more': ({ headers }) =>
        cookiesIn(headers['x-seen']) === `token=${token},view=grid` &&
        cookiesIn(headers.cookie) === `session=s,token=${token},view=grid`
          ? { body: listOf([token]), headers: { 'set-cookie': `token=${++token}` } }
          : 403,
    }),
  );
  const settings = { start: [site.origin], render: { loadMore: 'button:has-text("More")' } };
  expect(await crawlIds(settings, { network })).toMatchObject({ complete: true, ids: [1, 2] });
});

test('a page in Latin-1 runs its scripts and sends its queries in Latin-1', async () => {
  const latin = (text: string) => ({ headers: { 'content-type': 'text/html' }, body: Buffer.from(text, 'latin1') });
  const site = await open(
    serve({
      '/': latin('<meta charset="latin1"><body><script src="/list.js?q=café"></script>'),
      '/list.js?q=caf%E9': latin('document.body.append("Crème")'),
    }),
  );
  expect((await fetchPage(site.origin, { ...LOOPBACK, render: true })).html).toContain('Crème');
});

test('a selector for rendering is accepted just when the browser can run it', async () => {
  const selectors = [
    ...['ul > li.card:nth-child(2n + 1), #more', 'a:not([hidden], .off):has(> b)', '.md\\:more', '[href*=":x" i]'],
    ...['button:has-text("More")', 'button:text-is("More")', 'a:visible', 'button:contains("More")', 'li:first'],
    ...[
      'li:eq(2)',
      'a[rel!=next]',
      '[data-page=2]',
      '#1st',
      '.2col',
      'a:not(:parent)',
      'a >',
      'a,',
      'text=More',
      'a < b',
    ],
  ];
  const isAccepted = (waitFor: string) => crawlProblems({ start: [], render: { waitFor } }).length === 0;
  await network.browser.use('about:blank', async (browser) => {
    const tab = await open(browser.newPage());
    await tab.setContent('<ul><li class="card"><a><b>More</b></a><button>More</button></ul>');
    for (const selector of selectors) {
      const runs = await tab
        .locator(`css=${selector}`)
        .count()
        .then(
          () => true,
          () => false,
        );
      expect([selector, isAccepted(selector)]).toEqual([selector, runs]);
    }
  });
});

test('without leave, nothing in a page reaches a private address', async () => {
  const [site, inner] = [await open(serve({})), await open(serve(() => 'Secret'))];
  let connections = 0;
  inner.server.on('connection', () => connections++);
  const html = `<link rel="preconnect" href="${inner.origin}"><link rel="prefetch" href="${inner.origin}/a">
    <link rel="stylesheet" href="${inner.origin}/b"><iframe src="${inner.origin}/c"></iframe>
    <script src="${inner.origin}/d"></script>
    <script>
      window.open('${inner.origin}/e');
      const worker = new Worker(URL.createObjectURL(new Blob(["fetch('${inner.origin}/f').catch(() => postMessage(1))"])));
      worker.onmessage = () => fetch('${inner.origin}/g').catch(() => (document.body.id = 'refused'));
    </script>`;
  const client = openClient({ render: { waitFor: '#refused' } }, [site.origin]);
  const { page } = await render({ url: `${site.origin}/`, html }, network.browser, client);
  expect(page.html).toContain('id="refused"');
  expect(connections).toBe(0);
});

test('a script that never ends is a failure that names the limit', async () => {
  const site = await open(serve({ '/': '<script>for (;;);</script>' }));
  const fetching = fetchPage(site.origin, { ...LOOPBACK, render: true, limits: { requestTimeoutMs: 1500 } });
  await expect(fetching).rejects.toMatchObject({
    code: 'render-failed',
    message: expect.stringContaining('requestTimeoutMs'),
  });
});
