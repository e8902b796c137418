import { feedOf } from '../../src/crawl/feeds.js';
import { serve, type Answer } from '../support/shop-server.js';
import { closedAfterEach, crawlIds, upTo } from './support.js';

const open = closedAfterEach();
const read = ({ html }: { html: string }) => [...html.matchAll(/"id":(\d+)/g)].map(([, id]) => id);

/** Seven items, three to a reply. `reply` wraps those from the offset that `parameter` stands for. */
async function crawlApi(
  offsetOf: (query: URLSearchParams) => number,
  reply: (items: object[], next: number | undefined) => object,
  { pagination = 'auto', path = '/api?shelf=2', link = false } = {},
) {
  const server = await open(
    serve(({ url }): Answer => {
      if (url.pathname === '/robots.txt') return 404;
      const from = offsetOf(url.searchParams);
      const items = upTo(7)
        .slice(from, from + 3)
        .map((id) => ({ id, next: '/not-a-page' }));
      const next = from + 3 < 7 ? from + 3 : undefined;
      const links = link &&
        next && { link: `</api?at=0>; rel="first", </api?shelf=2&at=${next}>; title="a, b"; rel="next"` };
      return { headers: { 'content-type': 'application/json', ...links }, body: JSON.stringify(reply(items, next)) };
    }),
  );
  return { ...(await crawlIds({ start: [server.origin + path], pagination }, { read })), paths: server.paths() };
}

const at = (query: URLSearchParams) => Number(query.get('at'));
const byPage = (query: URLSearchParams) => (Number(query.get('page') ?? 1) - 1) * 3;
const byToken = (name: string) => (query: URLSearchParams) => Number(query.get(name)?.split('+/&')[1] ?? 0);
const token = (next?: number) => (next ? `t+/&${next}` : null);
const address = (next?: number) => (next ? `/api?at=${next}` : null);

test.each<[string, ...Parameters<typeof crawlApi>]>([
  ['an address', at, (items, next) => ({ items, next: address(next) }), {}],
  ['a link', at, (items, next) => ({ items, _links: { next: next && { href: address(next) } } }), {}],
  ['a list of links', at, (items, next) => ({ items, links: next ? [{ rel: 'next', href: address(next) }] : [] }), {}],
  ['a Link header', at, (items) => items, { link: true }],
  ['a cursor', byToken('page_token'), (items, next) => ({ items, meta: { next_page_token: token(next) } }), {}],
  ['the number of the next page', byPage, (items, next) => ({ items, next_page: next ? next / 3 + 1 : null }), {}],
  ['the number of pages', byPage, (items) => ({ items, totalPages: 3 }), {}],
  ['a flag', byPage, (items, next) => ({ items, has_next: Boolean(next), brands: { has_more: false } }), {}],
  [
    'a page number that counts from 0',
    (query) => Number(query.get('page')) * 3,
    (hits, next = 9) => ({ hits, page: next / 3 - 1, nbPages: 3 }),
    {},
  ],
  [
    'the query of an address on another host',
    at,
    (items, next) => ({ items, next: next ? `http://inner.invalid${address(next)}` : null }),
    {},
  ],
  [
    'its offset and total',
    (query) => Number(query.get('skip')),
    (items) => ({ items, total: 7 }),
    { path: '/api?skip=0' },
  ],
  [
    'the offset that it states',
    (query) => Number(query.get('offset')),
    (items, next = 9) => ({ items, meta: { offset: next - 3, total: 7 } }),
    {},
  ],
  ['{cursor}', byToken('c'), (items, next) => ({ items, nextCursor: token(next) }), { pagination: '?c={cursor}' }],
  ['a named value', byToken('c'), (items, next) => ({ items, a: { b: token(next) } }), { pagination: '/api?c={a.b}' }],
  [
    'a cursor that outlasts the list',
    byToken('after'),
    (items, next) => ({ items, pageInfo: { endCursor: token(next ?? 7), hasNextPage: Boolean(next) } }),
    {},
  ],
])('the next reply is found by %s', async (_, ...api) => {
  const { ids, complete, paths } = await crawlApi(...api);
  expect([ids, complete, paths.length]).toEqual([upTo(7), true, 3]);
});

test.each<[string, ...Parameters<typeof crawlApi>]>([
  ["a platform's feed", byPage, (products) => ({ products }), { path: '/products.json' }],
  ['{offset}', at, (items) => items, { pagination: '?at={offset}' }],
  ["the last record's id", at, (items) => ({ items }), { pagination: '?at={items.-1.id}' }],
])('%s is followed until a reply is empty', async (_, ...api) => {
  const { ids, complete, deadLinks, paths } = await crawlApi(...api);
  expect([ids, complete, deadLinks, paths.length]).toEqual([upTo(7), true, [], 4]);
});

test.each([
  ['auto', 'pagination: "?after={cursor}"'],
  ['?c={nextCurser}', 'has "nextCursor" and no "nextCurser"'],
])('with pagination %s, a cursor that is not followed leaves the run incomplete', async (pagination, advice) => {
  const { complete, failures } = await crawlApi(byToken('c'), (items, next) => ({ items, nextCursor: token(next) }), {
    pagination,
  });
  expect([complete, failures[0].message]).toEqual([false, expect.stringContaining(advice)]);
});

test.each([
  ['/', ''],
  ['/collections/all', ''],
  ['/collections/all-weather', '/collections/all-weather'],
  ['/en-ca/collections/tea?sort_by=price', '/en-ca/collections/tea'],
])("the platform's feed of %s lists the same collection", (path, collection) => {
  const feed = feedOf({ url: `https://shop.example${path}`, html: '<img src="/cdn/shop/1.png">' });
  expect(feed?.url).toBe(`https://shop.example${collection}/products.json?limit=250`);
});
