import { priceText, productPath } from '../support/shop-products.js';
import { serve, type Handler } from '../support/shop-server.js';
import { escapeHtml, frame, pager, THEMES } from '../support/shop-themes.js';
import { startShop, type Product, type ShopOptions } from '../support/shop.js';

const STYLES = `
  body { margin: 0; font: 15px/1.4 Georgia, serif; color: #2b2620; background: #fbf8f2 }
  body > header, body > footer { padding: 14px 28px; background: #2f4a3c; color: #fff }
  body > header a, body > footer a { margin-right: 18px; color: inherit }
  main { padding: 0 28px 20px }
  .grid, .x-tiles { display: grid; grid-template-columns: repeat(4, 1fr); gap: 16px; padding: 0; list-style: none }
  .card, .x-tile { padding: 12px; border: 1px solid #e4dccb; border-radius: 6px; background: #fff }
  .card img, .shot { display: block; width: 100%; height: 84px; object-fit: cover; background-size: cover }
  .card h3 { margin: 8px 0 0; font-size: 16px }
  .card p { margin: 2px 0 6px }
  .card a, .x-go { color: inherit; text-decoration: none }
  .card button { float: right }
  .x-tile { border: 0; border-left: 5px solid #c8622d; font-family: sans-serif }
  .x-go, .x-tile i { display: block }
  .x-cost, .price { color: #a3401a; font-weight: bold; font-style: normal }
  .stock td { padding: 5px 18px; border-bottom: 1px solid #e4dccb }`;

/** The second host, from which every styled shop takes its images. */
export const startImageHost = () =>
  serve(({ path }) => {
    const hue = Number(/\d+/.exec(path)) * 47;
    const shapes = `<rect width="200" height="84" fill="hsl(${hue} 30% 86%)"/><circle cx="100" cy="42" r="26" fill="hsl(${hue} 35% 55%)"/>`;
    const body = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 84">${shapes}</svg>`;
    return { headers: { 'content-type': 'image/svg+xml' }, body };
  });

export interface StyledOptions extends Partial<ShopOptions> {
  /** The inside of each card, in place of the theme's. */
  card?(product: Product, shown: { link: string; price: string; image: string }): string;
  statesTotal?: boolean;
  /** Sees each request first. */
  first?: Handler;
}

/** A shop whose list has a style sheet of its own, and images from `imageHost`. */
export async function startStyledShop(imageHost: string, { card, first, statesTotal, ...options }: StyledOptions = {}) {
  const shop = Object.assign(await startShop({ searchForm: 'none', ...options }), { card, first, statesTotal });

  function cardOf(product: Product) {
    const link = `<h3 class="name"><a href="${productPath(product)}">${escapeHtml(product.title)}</a></h3>`;
    const shown = { link, price: priceText(product), image: `${imageHost}/img/${product.id}.jpg` };
    return `<div class="card">${shop.card!(product, shown)}</div>`;
  }

  function listing(number: number) {
    const shown = shop.products.slice((number - 1) * shop.pageSize, number * shop.pageSize);
    if (shown.length === 0) return undefined;
    const list = shop.card ? `<div class="grid">${shown.map(cardOf).join('\n')}</div>` : THEMES[shop.theme](shown);
    const links = pager(shop.pager, number, Math.ceil(shop.products.length / shop.pageSize));
    const total = `<p>Showing ${(number - 1) * shop.pageSize + 1}-${(number - 1) * shop.pageSize + shown.length} of ${shop.products.length} products</p>`;
    return frame(
      'All products',
      `<h1>All products</h1>${shop.statesTotal ? total : ''}${list}${links}`,
      shop.searchForm,
    )
      .replace('</head>', '<link rel="stylesheet" href="/shop.css"></head>')
      .replaceAll('src="/img/', `src="${imageHost}/img/`);
  }

  shop.intercept = async (request, response) => {
    const { pathname, searchParams } = request.url;
    if (pathname === '/shop.css') return { headers: { 'content-type': 'text/css' }, body: STYLES };
    const answer = await shop.first?.(request, response);
    if (answer !== undefined || shop.wall || pathname !== '/products') return answer;
    return listing(Number(searchParams.get('page') ?? 1));
  };
  return shop;
}

export type StyledShop = Awaited<ReturnType<typeof startStyledShop>>;
