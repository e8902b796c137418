import { CATEGORIES } from '../support/shop-products.js';
import { makeProduct, makeProducts, startShop } from '../support/shop.js';

const PRODUCTS = 60;

/**
 * A shop whose past can be checked: prices only rise, and a product that has gone never returns.
 * Each category is one page, so no change moves a product to a page that was already read.
 */
export async function startChangingShop(random: () => number) {
  const shop = await startShop({ products: makeProducts(PRODUCTS), pageSize: 1000 });
  const gone = new Set<string>();
  const anyPlace = () => Math.floor(random() * shop.products.length);
  let nextId = PRODUCTS + 1;

  return Object.assign(shop, {
    gone,
    settings: shop.site({
      start: CATEGORIES.map((category) => `${shop.origin}/category/${category}`),
      examples: shop.examples(shop.products.filter(({ categories }) => categories[0] === CATEGORIES[0]).slice(0, 3)),
      schedule: '* * * * * *',
      limits: { requestTimeoutMs: 2000 },
    }),
    change() {
      const product = shop.products[anyPlace()];
      product.price = Math.round(product.price * 100 + 7) / 100;
      if (random() > 0.2) return;
      const [replaced] = shop.products.splice(anyPlace(), 1, makeProduct(nextId++));
      gone.add(replaced.title);
    },
  });
}
