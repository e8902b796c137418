import { extract, learn } from '../../src/index.js';
import { LIST_FIELDS, makeProducts, priceText, productPath } from '../support/shop-products.js';
import { escapeHtml, frame, THEMES } from '../support/shop-themes.js';

export const ORIGIN = 'https://shop.example';
export const PER_PAGE = 12;

export const pageOf = (body, path = '/') => ({ url: ORIGIN + path, html: frame('Home goods', body, 'get') });

/** Three list pages. `first` is the number of the first product, so another one gives other stock. */
export function listPages(render, first = 1) {
  return [0, 1, 2].map((at) => pageOf(render(makeProducts(PER_PAGE, first + at * PER_PAGE)), `/?page=${at + 1}`));
}

export const shownAs = (product) => ({
  title: product.title,
  brand: product.brand,
  price: priceText(product),
  url: ORIGIN + productPath(product),
});

export const allShown = (first = 1) => makeProducts(3 * PER_PAGE, first).map(shownAs);

export function learnShop(render = THEMES.grid, { first = 1, fields = LIST_FIELDS, ...options } = {}) {
  const [page, ...others] = listPages(render, first);
  const examples = [0, 4, 8].map((at) => allShown(first)[at]);
  return learn({ fields, pages: [{ ...page, examples }, ...others], ...options });
}

export const textsOf = (wrapper, pages) => pages.flatMap((page) => extract(wrapper, page).map(({ text }) => text));

/** The markup of the grid theme, with any of its parts replaced by what `change` returns for a product. */
export function gridWith(change) {
  const card = (product, index) => {
    const {
      title,
      brand,
      price,
      priceTag,
      more = '',
      kind = 'card',
    } = { ...shownAs(product), ...change(product, index) };
    const maker = brand ? `<p class="maker">by <span class="brand">${escapeHtml(brand)}</span></p>` : '';
    return (
      `<div class="${kind}"><img src="/img/${product.id}.jpg" alt="">` +
      `<h3 class="name"><a href="${productPath(product)}">${title}</a></h3>` +
      `${maker}${priceTag ?? `<span class="price">${price}</span>`}${more}<button>Add to cart</button></div>`
    );
  };
  return (products) => `<div class="grid">\n${products.map(card).join('\n')}\n</div>`;
}

export const dollars = (amount) => `$${amount.toFixed(2)}`;

export const NOT_CATALOGS = {
  'a robot check': { url: ORIGIN, html: '<title>Just a moment...</title><h1>Verify you are human</h1>', status: 200 },
  'a challenge header': { ...listPages(THEMES.grid)[0], headers: { 'cf-mitigated': 'challenge' } },
  'a login wall': pageOf('<h1>Please sign in to continue</h1><form><input name="u"><input type="password"></form>'),
  'an error page': pageOf('<h1>Something went wrong</h1><p>Please try again later.</p>'),
  'an error status': { ...listPages(THEMES.grid)[0], status: 503 },
};
