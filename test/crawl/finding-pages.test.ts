import { gzipSync } from 'node:zlib';
import { auxiliaryPages, samplePages } from '../../jobs/wrappers/crawl-sample.js';
import { patternMatcher } from '../../src/crawl/follow.js';
import { readLinks } from '../../src/crawl/links.js';
import { openNetwork } from '../../src/crawl/network.js';
import { findNextPage } from '../../src/crawl/pagination.js';
import { searchByForm } from '../../src/crawl/search.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { serve } from '../support/shop-server.js';
import { makeProducts, startShop } from '../support/shop.js';
import { closedAfterEach, crawlIds, listOf, productIds, upTo } from './support.js';

const open = closedAfterEach();

describe('the next link', () => {
  const url = 'https://shop.example/shoes';
  const nextIn = (html: string) =>
    findNextPage(readLinks(parsePage({ url, html })), 1)?.replace('https://shop.example', '');

  test.each([
    ['<link rel="next" href="/shoes/b">', '/shoes/b'],
    ['<a href="?page=2">Next &rsaquo;</a>', '/shoes?page=2'],
    ['<a href="?seite=2"><span>Nächste</span> <span>Seite</span></a>', '/shoes?seite=2'],
    ['<a href="/shoes/page/2/" aria-label="Go to next page"><svg></svg></a>', '/shoes/page/2/'],
    ['<a href="?start=20"><img alt="次へ"></a>', '/shoes?start=20'],
    ['<b>1</b> <a href="/shoes-2.html">2</a> <a href="/shoes-3.html">3</a>', '/shoes-2.html'],
    ['<a href="?p=9">»</a> <a href="?p=2">›</a>', '/shoes?p=2'],
    ['<a href="/s/x7f?q=a">2</a> <a href="/s/x7f?q=a">[Next]</a>', '/s/x7f?q=a'],
    ['<a class="pager__next" href="?after=abc"></a>', '/shoes?after=abc'],
    ['<a href="/brands/next">Next</a> <a href="?size=2">2</a> <a href="?page=2">2</a>', '/shoes?page=2'],
    ['<base href="/en/"><a href="shoes?page=2#top">Next</a>', '/en/shoes?page=2'],
  ])('is found in %s', (html, next) => expect(nextIn(html)).toBe(next));

  test.each([
    '<a href="/brands/next">Next</a>',
    '<a href="/delivery?page=1">Next day delivery</a>',
    '<a href="?size=2">2</a>',
    '<a class="carousel-next" href="#">›</a>',
    '<a href="javascript:next()">Next</a>',
    '<a href="https://elsewhere.example/shoes?page=2">Next</a>',
    '<!-- <a href="?page=2">Next</a> --><script>"<a href=?page=2>Next</a>"</script>',
  ])('is not %s', (html) => expect(nextIn(html)).toBeUndefined());
});

describe('pagination', () => {
  test.each([
    ['next', 'auto'],
    ['numbers', 'auto'],
    ['next', 'nav.pager'],
    ['none', '?page={page}'],
    ['none', '/products?page={page}'],
  ] as const)('reads all of a list with the pager "%s" and the setting %s', async (pager, pagination) => {
    const shop = await open(startShop({ pager, pageSize: 5 }));
    expect(await crawlIds(shop.site({ pagination }))).toMatchObject({
      complete: true,
      pages: 5,
      ids: upTo(24),
      deadLinks: [],
    });
  });

  test('a template ends at a page that says "not found" with status 200', async () => {
    const shop = await open(startShop({ pager: 'none' }));
    shop.intercept = ({ path }) =>
      path.endsWith('=3') ? '<title>Page not found</title><h1>Page not found</h1>' : undefined;
    expect(await crawlIds(shop.site({ pagination: '?page={page}' }))).toMatchObject({ complete: true, pages: 2 });
  });

  test('none reads one page', async () => {
    const shop = await open(startShop());
    expect(await crawlIds(shop.site({ pagination: 'none' }))).toMatchObject({ complete: true, ids: upTo(12) });
  });

  test('stops when "next" leads back to the first page', async () => {
    const site = await open(
      serve({
        '/list?page=1': listOf([1], '<a href="?page=2">Next</a>'),
        '/list?page=2': listOf([2], '<a href="?page=1&utm_source=pager">Next</a>'),
      }),
    );
    expect(await crawlIds({ start: [`${site.origin}/list?page=1`] })).toMatchObject({
      complete: true,
      pages: 2,
      ids: [1, 2],
    });
  });

  test('stops an endless "next" at the first page with no new keys', async () => {
    const site = await open(
      serve(({ url }) => {
        const number = Number(url.searchParams.get('page') ?? 1);
        return listOf([Math.min(number, 3)], `<a href="?page=${number + 1}">Next</a>`);
      }),
    );
    expect(await crawlIds({ start: [`${site.origin}/list`] })).toMatchObject({
      complete: true,
      pages: 4,
      ids: [1, 2, 3],
    });
  });

  test('goes on through pages whose records cannot be read, but not for ever', async () => {
    const shop = await open(startShop({ pageSize: 5 }));
    expect(await crawlIds(shop.site(), { onPage: () => undefined })).toMatchObject({ complete: true, pages: 5 });
    shop.pageSize = 1;
    expect(await crawlIds(shop.site(), { onPage: () => undefined })).toMatchObject({
      complete: false,
      codes: ['unread-pages'],
    });
  });

  test('a run that reaches the page cap is incomplete, and one that just fits is not', async () => {
    const shop = await open(startShop({ pageSize: 6 }));
    const capped = await crawlIds(shop.site({ limits: { maxPages: 3 } }));
    expect(capped).toMatchObject({
      complete: false,
      pages: 3,
      failures: [{ message: expect.stringContaining('limits.maxPages (3)') }],
    });
    expect(await crawlIds(shop.site({ limits: { maxPages: 4 } }))).toMatchObject({ complete: true, pages: 4 });
  });

  test('resolves links against the address after a redirect, and survives one that is no address', async () => {
    const site = await open(
      serve({
        '/old': { status: 301, headers: { location: '/new/list' } },
        '/new/list': listOf([1], '<a rel="next" href="http://[">Next</a><a href="list?page=2">Next</a>'),
        '/new/list?page=2': listOf([2]),
      }),
    );
    expect(await crawlIds({ start: [`${site.origin}/old`] })).toMatchObject({ complete: true, ids: [1, 2] });
  });
});

describe('follow', () => {
  const follow = { include: ['/category/*'] };

  test('walks a category tree past hubs, an empty category and a dead link', async () => {
    const shop = await open(startShop({ products: makeProducts(60), pageSize: 4, pager: 'numbers' }));
    shop.categories = [...shop.categories, 'home/empty'];
    const result = await crawlIds({ start: [`${shop.origin}/`], follow });
    expect(result).toMatchObject({
      complete: true,
      ids: upTo(60),
      deadLinks: [`${shop.origin}/category/discontinued`],
    });
    expect(result.hubs).toEqual(['/', '/category/home', '/category/home/empty', '/category/outdoors']);
    expect(shop.paths()).toHaveLength(new Set(shop.paths()).size);
  });

  test('judges "no new keys" within each listing', async () => {
    const site = await open(
      serve({
        '/': listOf([1, 2], '<a href="/category/sale">Sale</a>'),
        '/category/sale': listOf([1, 2], '<a href="?page=2">2</a>'),
        '/category/sale?page=2': listOf([3]),
      }),
    );
    expect((await crawlIds({ start: [`${site.origin}/`], follow })).ids).toEqual([1, 2, 3]);
  });

  test('keeps to exclude, to depth and to its own host', async () => {
    const other = await open(serve(() => listOf([99])));
    const shop = await open(startShop());
    shop.intercept = ({ path }) =>
      path === '/category/discontinued' ? `<a href="${other.origin}/category/x">Ad</a>` : undefined;
    const start = [`${shop.origin}/`];
    const home = shop.products.filter(({ categories }) => categories[0].startsWith('home')).map(({ id }) => id);
    expect((await crawlIds({ start, follow: { ...follow, exclude: ['*/outdoors*'] } })).ids).toEqual(home);
    expect(await crawlIds({ start, follow: { ...follow, depth: 1 } })).toMatchObject({ ids: [], pages: 4 });
    expect(other.requests).toEqual([]);
  });

  test.each([
    ['/c/*', '/c/a/b?x=1', true],
    ['/c/*', '/shop/c/a', false],
    ['*sort=*', '/c/a?sort=price', true],
    ['/c/*.html', '/c/a.html?x', false],
    ['/a*a', '/a', false],
    ['/c?x', '/c?x', true],
  ])('the pattern %s against %s is %s', (pattern, path, fits) => expect(patternMatcher(pattern)(path)).toBe(fits));
});

describe('other sources', () => {
  test('sitemaps, through an index and gzip, filtered by follow', async () => {
    const xml = (root: string, paths: string[]) =>
      `<?xml version="1.0"?><${root}>${paths.map((path) => `<url><loc> ${site.origin}${path} </loc></url>`).join('')}</${root}>`;
    const site: any = await open(
      serve({
        '/': 'Welcome',
        '/sitemap.xml': () => xml('sitemapindex', ['/lists.xml.gz', '/more.txt', '/sitemap.xml']),
        '/lists.xml.gz': () => ({ body: gzipSync(xml('urlset', ['/c/a?x=1&amp;y=2', '/about'])) }),
        '/more.txt': () => `${site.origin}/c/b\r\n`,
        '/c/a?x=1&y=2': listOf([1]),
        '/c/b': listOf([2]),
      }),
    );
    const settings = {
      start: [`${site.origin}/`],
      sitemaps: [`${site.origin}/sitemap.xml`],
      follow: { include: ['/c/*'] },
    };
    expect(await crawlIds(settings)).toMatchObject({ complete: true, ids: [1, 2], deadLinks: [] });
    expect(await crawlIds({ ...settings, sitemaps: [`${site.origin}/c/b`] })).toMatchObject({
      codes: ['not-a-sitemap'],
    });
  });

  test.each(['template', 'get', 'post'] as const)('keyword searches by %s, with their further pages', async (how) => {
    const shop = await open(startShop({ pageSize: 3, searchForm: how === 'template' ? 'none' : how }));
    const search = how === 'template' ? `${shop.origin}/search?q={keyword}` : undefined;
    const wanted = shop.products.filter(({ title }) => /Copper|Linen/.test(title)).map(({ id }) => id);
    const result = await crawlIds({ start: [`${shop.origin}/`], search, searchFor: ['copper', 'linen', 'a&b=c'] });
    expect(result).toMatchObject({ complete: true, ids: wanted });
    expect(shop.requests.some(({ method }) => method === 'POST')).toBe(how === 'post');
  });

  test('searchFor without any search is reported', async () => {
    const shop = await open(startShop({ searchForm: 'none' }));
    expect(await crawlIds(shop.site({ searchFor: ['copper'] }))).toMatchObject({
      complete: false,
      codes: ['no-search-form'],
    });
  });

  test.each([
    '<form action="/find" method="post"><input name="q"><input type="password" name="p"></form>',
    '<form action="/research-letter" method="post"><input name="email"></form>',
    '<form action="/cart" method="post"><input name="q" value="1"></form>',
    '<form action="https://elsewhere.example/search"><input name="q"></form>',
  ])('%s is not used as a search', (html) =>
    expect(searchByForm({ url: 'https://shop.example/', html })).toBeUndefined(),
  );
});

describe('pages to learn from', () => {
  const network = openNetwork();

  test('auxiliary pages come from the search form, or else from further list pages', async () => {
    const shop = await open(startShop());
    const fetchFor = async () =>
      auxiliaryPages(shop.site(), { network, keywords: ['copper', 'linen'], known: [await shop.page()] });
    expect((await fetchFor()).map(({ url }) => new URL(url).search)).toEqual(['?in=all&q=copper', '?in=all&q=linen']);
    shop.searchForm = 'none';
    expect((await fetchFor()).map(({ url }) => new URL(url).search)).toEqual(['?page=2']);
  });

  test('a sample has the named pages first, and fails when one is missing', async () => {
    const shop = await open(startShop({ pageSize: 2 }));
    const pages = await samplePages(shop.site(), { network, also: ['/products?page=9'], count: 0 });
    expect(pages.map(({ html }) => productIds(html))).toEqual([
      ['17', '18'],
      ['1', '2'],
    ]);
    await expect(samplePages(shop.site(), { network, also: ['/gone'] })).rejects.toMatchObject({ code: 'not-found' });
  });
});
