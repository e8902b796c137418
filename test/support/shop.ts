import { hash } from 'node:crypto';
import { CATEGORIES, makeProducts, priceText, productPath, type Product } from './shop-products.js';
import { serve, type Answer, type Handler, type Received } from './shop-server.js';
import { DETAIL_THEMES, frame, pager, scriptedList, THEMES, WALLS } from './shop-themes.js';

export { DETAIL_FIELDS, KEYWORDS, LIST_FIELDS, makeProduct, makeProducts, type Product } from './shop-products.js';

/** Each of these is a property of the running shop too: assign to it, and the next request sees the change. */
export interface ShopOptions {
  products: Product[];
  theme: keyof typeof THEMES;
  detailTheme: keyof typeof DETAIL_THEMES;
  pageSize: number;
  pager: 'next' | 'numbers' | 'none';
  searchForm: 'get' | 'post' | 'none';
  /** The leaves of the category tree under `/`. One that no product is in is an empty category. */
  categories: string[];
  /** Shown in place of every page but robots.txt. */
  wall?: keyof typeof WALLS;
  robots?: string;
  /** Send ETags, and answer 304. */
  etags: boolean;
  /** Sees each request first. Undefined lets the shop answer. */
  intercept?: Handler;
}

function listing(shop: ShopOptions, title: string, products: Product[], url: URL): Answer {
  const number = Number(url.searchParams.get('page') ?? 1);
  const last = Math.max(1, Math.ceil(products.length / shop.pageSize));
  if (number > last) return 404;
  const shown = products.slice((number - 1) * shop.pageSize, number * shop.pageSize);
  const query = url.searchParams.has('q') ? `?q=${encodeURIComponent(url.searchParams.get('q')!)}&amp;` : '?';
  const links = pager(shop.pager, number, last).replaceAll('"?', `"${query}`);
  const records = shown.length > 0 ? THEMES[shop.theme](shown) : '<p>No products found.</p>';
  return frame(title, `<h1>${title}</h1>${records}${links}`, shop.searchForm);
}

/** A page of links to categories. The one at the root also has a dead link. */
function hub(shop: ShopOptions, parent: string): Answer {
  const below = shop.categories.filter((path) => path.startsWith(parent)).map((path) => path.slice(parent.length));
  const names = [...new Set(below.map((path) => path.split('/')[0]))];
  if (names.length === 0) return 404;
  const links = [...names, ...(parent ? [] : ['discontinued'])].map(
    (name) => `<li><a href="/category/${parent}${name}">${name}</a></li>`,
  );
  return frame('Departments', `<h1>Departments</h1><ul class="departments">${links.join('')}</ul>`, shop.searchForm);
}

function route(shop: ShopOptions, { url, body }: Received): Answer {
  const [, section, ...rest] = url.pathname.split('/');
  const name = rest.join('/');
  const { products } = shop;
  switch (section) {
    case '':
      return hub(shop, '');
    case 'products':
      return listing(shop, 'All products', products, url);
    case 'category':
      if (!shop.categories.includes(name)) return hub(shop, `${name}/`);
      return listing(
        shop,
        rest.at(-1)!,
        products.filter(({ categories }) => categories.includes(name)),
        url,
      );
    case 'search': {
      const word = new URLSearchParams(body).get('q') ?? url.searchParams.get('q') ?? '';
      url.searchParams.set('q', word);
      return listing(
        shop,
        'Search results',
        products.filter(({ title }) => title.toLowerCase().includes(word.toLowerCase())),
        url,
      );
    }
    case 'product': {
      const product = products.find(({ id }) => String(id) === name);
      return product && frame(product.title, DETAIL_THEMES[shop.detailTheme](product), shop.searchForm);
    }
    case 'app':
      return frame('All products', scriptedList(name), shop.searchForm);
    case 'api': {
      const end = Number(url.searchParams.get('page')) * shop.pageSize;
      const batch = {
        html: THEMES[shop.theme](products.slice(end - shop.pageSize, end)),
        hasMore: end < products.length,
      };
      return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(batch) };
    }
    default:
      return 404;
  }
}

/**
 * A shop on loopback. `/products` lists everything, `/` leads to `/category/...`, `/search?q=` searches titles,
 * `/product/ID` is a detail page, and `/app/button` and `/app/scroll` load the products by script.
 */
export async function startShop(options: Partial<ShopOptions> = {}) {
  const state: ShopOptions = {
    products: makeProducts(24),
    theme: 'grid',
    detailTheme: 'plain',
    pageSize: 12,
    pager: 'next',
    searchForm: 'get',
    categories: CATEGORIES,
    etags: false,
    ...options,
  };

  const server = await serve(async (request, response) => {
    const intercepted = await state.intercept?.(request, response);
    if (intercepted !== undefined) return intercepted;
    if (request.path === '/robots.txt') return state.robots;
    if (state.wall) return WALLS[state.wall];
    const answer = route(state, request);
    if (!state.etags || typeof answer !== 'string') return answer;
    const etag = `"${hash('sha1', answer)}"`;
    return request.headers['if-none-match'] === etag ? 304 : { headers: { etag }, body: answer };
  });

  const urlOf = (product: Product) => server.origin + productPath(product);
  const examples = (products = state.products.slice(0, 3)) =>
    products.map((product) => ({
      title: product.title,
      brand: product.brand,
      price: priceText(product),
      url: productPath(product),
    }));

  return Object.assign(state, server, {
    examples,
    detailExamples: (products = state.products.slice(0, 3)) =>
      products.map((product) => ({ page: urlOf(product), sku: product.sku, description: product.description })),
    /** Settings for a site of the topic `products`, with `LIST_FIELDS`. */
    site: <Extra extends object>(extra?: Extra) => ({
      topic: 'products',
      start: [`${server.origin}/products`],
      delayMs: 0,
      allowPrivateNetwork: true,
      examples: examples(),
      ...(extra as Extra),
    }),
    /** The typed records that a harvest should give, in the order of `products`. */
    records: ({ withDetails = false } = {}) =>
      state.products.map((product) => ({
        title: product.title,
        brand: product.brand,
        price: { amount: product.price, currency: 'USD' },
        url: urlOf(product),
        ...(withDetails && { sku: product.sku, description: product.description }),
      })),
    /** A page as the library takes it. */
    async page(path = '/products') {
      const response = await fetch(server.origin + path);
      return { url: response.url, html: await response.text(), status: response.status };
    },
  });
}

export type Shop = Awaited<ReturnType<typeof startShop>>;
