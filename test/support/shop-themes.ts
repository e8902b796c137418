import { priceText, productPath, type Product } from './shop-products.js';

export const escapeHtml = (text: string) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function shown(product: Product) {
  const [title, brand, sku, description] = [product.title, product.brand, product.sku, product.description].map(
    escapeHtml,
  );
  return { title, brand, sku, description, price: priceText(product), href: productPath(product), id: product.id };
}

type Shown = ReturnType<typeof shown>;
const list = (before: string, item: (product: Shown) => string, after: string) => (products: Product[]) =>
  `${before}\n${products.map(shown).map(item).join('\n')}\n${after}`;

/** No two share a tag structure, a class name or the order of their fields. */
export const THEMES = {
  grid: list(
    '<div class="grid">',
    (p) =>
      `<div class="card"><img src="/img/${p.id}.jpg" alt=""><h3 class="name"><a href="${p.href}">${p.title}</a></h3>` +
      `<p class="maker">by <span class="brand">${p.brand}</span></p><span class="price">${p.price}</span><button>Add to cart</button></div>`,
    '</div>',
  ),
  table: list(
    '<table class="stock"><thead><tr><th>Price</th><th>Item</th><th>Maker</th></tr></thead><tbody>',
    (p) =>
      `<tr><td class="c1"><b>${p.price}</b></td><td class="c2"><a href="${p.href}">${p.title}</a></td><td class="c3">${p.brand}</td></tr>`,
    '</tbody></table>',
  ),
  tiles: list(
    '<ul class="x-tiles">',
    (p) =>
      `<li class="x-tile"><article><small class="x-label">${p.brand}</small><a class="x-go" href="${p.href}"><strong>${p.title}</strong></a>` +
      `<footer><em class="x-cost">${p.price}</em><i>Free returns</i></footer></article></li>`,
    '</ul>',
  ),
};

const detail = (page: (product: Shown) => string) => (product: Product) => page(shown(product));

export const DETAIL_THEMES = {
  plain: detail(
    (p) =>
      `<div class="product"><h1>${p.title}</h1><p class="maker">by ${p.brand}</p><span class="price">${p.price}</span>` +
      `<p class="about">${p.description}</p><p class="code">Item number: <span class="sku">${p.sku}</span></p><button>Add to cart</button></div>`,
  ),
  sheet: detail(
    (p) =>
      `<article class="pdp"><header><h2>${p.title}</h2></header><dl class="pdp-facts"><dt>Reference</dt><dd>${p.sku}</dd><dt>Made by</dt><dd>${p.brand}</dd>` +
      `<dt>Yours for</dt><dd>${p.price}</dd></dl><section class="pdp-story"><h4>The story</h4><blockquote>${p.description}</blockquote></section></article>`,
  ),
};

export function pager(style: string, number: number, last: number) {
  const link = (to: number, label: string | number) => `<a href="?page=${to}">${label}</a>`;
  if (style === 'next') return number < last ? `<nav class="pager">${link(number + 1, 'Next &raquo;')}</nav>` : '';
  if (style !== 'numbers' || last === 1) return '';
  const near = [number - 2, number - 1, number, number + 1, number + 2].filter((to) => to >= 1 && to <= last);
  return `<nav class="pager">${near.map((to) => (to === number ? `<b>${to}</b>` : link(to, to))).join(' ')}</nav>`;
}

export function frame(title: string, main: string, searchMethod: string) {
  const form = `<form action="/search" method="${searchMethod}"><input type="hidden" name="in" value="all"><input name="q" type="search"><button>Search</button></form>`;
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${escapeHtml(title)} | Test Shop</title></head><body>
<header><a href="/">Test Shop</a> <a href="/about">About us</a> <a href="/cart">Cart</a>${searchMethod === 'none' ? '' : form}</header>
<main>${main}</main>
<footer><p>Free delivery on orders over $50.00.</p><a href="/terms">Terms</a></footer></body></html>`;
}

export const WALLS = {
  'robot-check': {
    body: '<!doctype html><html><head><title>Just a moment...</title></head><body><h1>Verify you are human</h1><p>Checking your browser before you continue. Please complete the captcha.</p></body></html>',
  },
  forbidden: { status: 403, body: '<h1>403 Forbidden</h1>' },
  maintenance: { status: 503, body: '<h1>Down for maintenance</h1>' },
};

/** A page whose records arrive by script, a batch at a time. */
export function scriptedList(mode: string) {
  return `<div id="app"></div>${mode === 'button' ? '<button id="more" hidden>Load more</button>' : ''}
<style>#app > * > * { min-height: 400px }</style>
<script>
let page = 0, hasMore = true, busy = false;
async function load() {
  if (busy || !hasMore) return;
  busy = true;
  const batch = await (await fetch('/api/products?page=' + ++page)).json();
  const parts = document.createRange().createContextualFragment(batch.html).firstElementChild;
  if (app.firstElementChild) app.firstElementChild.append(...parts.children); else app.append(parts);
  hasMore = batch.hasMore;
  if (window.more) more.hidden = !hasMore;
  busy = false;
}
${mode === 'button' ? 'more.onclick = load;' : 'onscroll = () => innerHeight + scrollY >= document.body.scrollHeight - 50 && load();'}
load();
</script>`;
}
