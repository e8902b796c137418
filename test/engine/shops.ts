/* Small shops in several languages and kinds of markup. Each draws a list of products, and one product's own page. */

export interface Product {
  id: number;
  title: string;
  sku: string;
  price: number;
  oldPrice?: number;
  inStock: boolean;
}

const WOODS = 'Alder Birch Cedar Damson Elm Hazel Juniper Larch Maple Rowan Spruce'.split(' ');
const THINGS = ['serving board', 'salad bowl', 'coat rack', 'bread box', 'step stool', 'wine shelf', 'spice mill'];

export const productsOf = (count: number, first = 0): Product[] =>
  Array.from({ length: count }, (_, index) => first + index).map((n) => {
    const price = 18 + ((n * 37) % 140) + 0.5;
    return {
      id: 4100 + n,
      title: `${WOODS[n % WOODS.length]} ${THINGS[n % THINGS.length]}`,
      sku: `WD-${700 + 3 * n}`,
      price,
      ...(n % 4 === 1 && { oldPrice: price + 12 }),
      inStock: n % 5 !== 3,
    };
  });

/** As on a day with no sale and nothing sold out. */
export const plain = (products: Product[]): Product[] =>
  products.map(({ oldPrice: _, ...product }) => ({ ...product, inStock: true }));

export const pathOf = ({ title, id }: Product) => `/p/${title.toLowerCase().replaceAll(' ', '-')}-${id}`;
export const jsonLd = (value: object) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const comma = (amount: number) => amount.toFixed(2).replace('.', ',');
const picture = (product: Product) => `<img src="/media/${product.id}.jpg" alt="${product.title}">`;
const link = (product: Product, inner = product.title) => `<a href="${pathOf(product)}">${inner}</a>`;

interface Theme {
  origin: string;
  language: string;
  currency: string;
  banner: string;
  card(product: Product): string;
  grid(cards: string): string;
  own(product: Product): string;
  related(cards: string): string;
}

const germanPrice = ({ price, oldPrice }: Product) =>
  `<div class="preisbox"><span class="preis">${comma(price)} €*</span>` +
  `${oldPrice ? ` <span class="hinweis">UVP ${comma(oldPrice)} €</span>` : ''}` +
  `<small>(${comma(price / 2)} € / kg)</small></div>`;
const germanButton = ({ inStock }: Product) =>
  inStock ? '<button>In den Warenkorb</button>' : '<p class="status">Leider ausverkauft</p>';

const frenchPrice = ({ price, oldPrice }: Product) =>
  `<p class="tarif">${oldPrice ? `<del>${comma(oldPrice)}&nbsp;€</del>` : ''}` +
  `<strong>${Math.floor(price)}<sup>€${comma(price).slice(-2)}</sup></strong></p>` +
  `<p class="credit">ou 3x ${comma(price / 3)} € sans frais</p>`;
const frenchButton = ({ inStock }: Product) =>
  `<button${inStock ? '' : ' disabled'}>${inStock ? 'Ajouter au panier' : 'Rupture de stock'}</button>`;

const polishPrice = ({ price, oldPrice }: Product) =>
  `<div class="kqw"><span class="zxh">${comma(price)} zł</span>` +
  `${oldPrice ? `<span class="vbx">${comma(oldPrice)} zł</span>` : ''}</div>`;
const polishButton = ({ inStock }: Product) =>
  `<button class="hhz">${inStock ? 'Dodaj do koszyka' : 'Powiadom mnie'}</button>`;

/** The vocabulary has no Estonian. Stock is told by a class, and the second amount is a monthly payment. */
const estonianOffer = ({ price, oldPrice, inStock }: Product) =>
  `<div class="pakkumine ${inStock ? 'instock' : 'outofstock'}"><p>${oldPrice ? `<s>${comma(oldPrice)} €</s> ` : ''}` +
  `<b>${comma(price)} €</b></p><p>Järelmaks alates ${comma(price / 12)} €</p></div>`;

const THEMES = {
  'German, with unit prices': {
    origin: 'https://holz.example',
    language: 'de',
    currency: 'EUR',
    banner: 'Versandkostenfrei ab 60,00 €',
    card: (product) =>
      `<div class="kachel">${link(product, picture(product))}<span class="marke">Waldwerk</span>` +
      `<div class="titel">${link(product)}</div>${germanPrice(product)}${germanButton(product)}</div>`,
    grid: (cards) => `<h1>Küche</h1><div class="liste">${cards}</div>`,
    own: (product) =>
      `<div class="detail">${picture(product)}<div><h1>${product.title}</h1>${germanPrice(product)}` +
      `${germanButton(product)}<p>Artikel-Nr.: ${product.sku}</p></div></div>` +
      // Its structured data leaves out the tax.
      jsonLd({ '@type': 'Product', name: product.title, offers: { price: (product.price / 1.19).toFixed(2) } }),
    related: (cards) => `<h2>Kunden kauften auch</h2><div class="reihe">${cards}</div>`,
  },
  'French, with split prices and instalments': {
    origin: 'https://bois.example',
    language: 'fr',
    currency: 'EUR',
    banner: 'Livraison offerte dès 49,00 €',
    card: (product) =>
      `<li><article>${link(product, picture(product))}<h2>${link(product)}</h2>${frenchPrice(product)}` +
      `${frenchButton(product)}</article></li>`,
    grid: (cards) => `<h1>Cuisine</h1><ul>${cards}</ul>`,
    own: (product) =>
      `<section itemscope itemtype="https://schema.org/Product">${picture(product)}` +
      `<h1 itemprop="name">${product.title}</h1><p>Référence : <span itemprop="sku">${product.sku}</span></p>` +
      `${frenchPrice(product)}${frenchButton(product)}</section>`,
    related: (cards) => `<section><h2>Vous aimerez aussi</h2><ul class="slider">${cards}</ul></section>`,
  },
  'Polish, with generated classes and no struck markup': {
    origin: 'https://drewno.example',
    language: 'pl',
    currency: 'PLN',
    banner: 'Darmowa dostawa od 200,00 zł',
    card: (product) =>
      `<div class="gqj">${link(product, `${picture(product)}<p class="twk">${product.title}</p>`)}` +
      `${polishPrice(product)}${polishButton(product)}</div>`,
    grid: (cards) => `<h1 class="ppq">Kuchnia</h1><div class="mxv">${cards}</div>`,
    own: (product) =>
      `<div class="ddg"><div class="jjw">${picture(product)}</div><div class="jjz"><h1 class="ppq">${product.title}</h1>` +
      `<p class="rrb">Kod produktu: ${product.sku}</p>${polishPrice(product)}${polishButton(product)}</div></div>`,
    related: (cards) => `<h2 class="ppw">Zobacz także</h2><div class="mxb">${cards}</div>`,
  },
  'Estonian, in a table': {
    origin: 'https://puit.example',
    language: 'et',
    currency: 'EUR',
    banner: 'Tere tulemast',
    card: (product) =>
      `<tr><td>${picture(product)}</td><td>${link(product)}</td><td>${estonianOffer(product)}</td></tr>`,
    grid: (cards) => `<h1>Köök</h1><table>${cards}</table>`,
    own: (product) =>
      `<div class="toode">${picture(product)}<h1>${product.title}</h1>${estonianOffer(product)}</div>` +
      jsonLd({ '@type': 'Product', name: product.title, sku: product.sku, offers: { price: product.price } }),
    related: (cards) => `<h2>Vaata ka</h2><table>${cards}</table>`,
  },
} satisfies Record<string, Theme>;

function shopOf(theme: Theme) {
  const cards = (products: Product[]) => products.map(theme.card).join('\n');
  const page = (path: string, title: string, body: string) => ({
    url: theme.origin + path,
    html:
      `<!doctype html><html lang="${theme.language}"><title>${title} | Woodshed</title><p>${theme.banner}</p>` +
      `<nav><a href="/">Woodshed</a> <a href="/c/kitchen">Kitchen</a> <a href="/c/hall">Hall</a></nav>` +
      `<main>${body}</main><footer><a href="/terms">©</a></footer></html>`,
  });
  return {
    ...theme,
    page,
    cards,
    listOf: (products: Product[], more = '') => page('/c/kitchen', 'Kitchen', theme.grid(cards(products)) + more),
    pageOf: (product: Product, own = theme.own(product)) =>
      page(pathOf(product), product.title, own + theme.related(cards(productsOf(4, product.id - 4050)))),
    /** A product as it should be published. */
    dataOf: (product: Product) => ({
      title: product.title,
      price: { amount: product.price, currency: theme.currency },
      oldPrice: product.oldPrice && { amount: product.oldPrice, currency: theme.currency },
      availability: product.inStock ? 'in' : 'out',
      url: theme.origin + pathOf(product),
    }),
  };
}

export const SHOPS = Object.entries(THEMES).map(([name, theme]) => ({ name, ...shopOf(theme) }));
