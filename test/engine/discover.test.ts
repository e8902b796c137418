import { fill } from '../../src/engine/fill.js';
import { adapt, check, discover, extract, learn, parsePrice } from '../../src/index.js';
import { NOT_CATALOGS } from './catalog.js';
import { jsonLd, pathOf, plain, productsOf, SHOPS } from './shops.js';

const [german, french, polish] = SHOPS;
const read = (wrapper, ...pages) => pages.flatMap((page) => extract(wrapper, page).map(({ data }) => data));
const offersIn = (records) =>
  records.map(({ title, price, oldPrice, availability, url }) => ({ title, price, oldPrice, availability, url }));
const objectionsOf = ({ evidence }) => evidence.filter(({ supports }) => !supports).map(({ code }) => code);

/** The wrapper as it comes back from a store, once it is known to be trusted. */
function trusted(proposal) {
  expect(objectionsOf(proposal)).toEqual([]);
  return JSON.parse(JSON.stringify(proposal.wrapper));
}

/** Where nothing marks an old price, a sale that begins or ends is a doubt: its prices are read, and held back. */
function expectRead(shop, wrapper, pages, products) {
  const records = pages.flatMap((page) => extract(wrapper, page));
  const doubted = ({ text, problems }) =>
    Object.fromEntries(problems.map(({ field }) => [field, text[field] && parsePrice(text[field])]));
  const data = records.map((record) => ({ ...record.data, ...(shop === polish && doubted(record)) }));
  expect(offersIn(data)).toEqual(products.map(shop.dataOf));
}

describe.each(SHOPS)('a shop in $name', (shop) => {
  const [first, later] = [productsOf(12), productsOf(12, 12)];

  test('one list page is enough to read the others', () => {
    const wrapper = trusted(discover([shop.listOf(first)]));
    expect(offersIn(read(wrapper, shop.listOf(later)))).toEqual(later.map(shop.dataOf));
    expect(check(wrapper, [shop.listOf(later)]).status).toBe('healthy');
  });

  test('a sale and a sold-out product are read, though the first page had none', () => {
    const wrapper = trusted(discover([shop.listOf(plain(first))]));
    expectRead(shop, wrapper, [shop.listOf(first)], first);
  });

  test.each([0, 1, 3])("the page of product %i is enough to read the others' pages", (taught) => {
    const wrapper = trusted(discover([shop.pageOf(first[taught])]));
    const pages = first.map((product) => shop.pageOf(product));
    expectRead(shop, wrapper, pages, first);
    expect(read(wrapper, ...pages).map(({ sku }) => sku)).toEqual(first.map(({ sku }) => sku));
  });

  test("a product without a price does not get a related product's", () => {
    const wrapper = trusted(discover([shop.pageOf(first[0])]));
    const [record] = read(wrapper, shop.pageOf(first[2], `<div><h1>${first[2].title}</h1></div>`));
    expect(record?.price).toBeUndefined();
  });

  test("a user's own topic is filled by its names", () => {
    const fields = {
      name: { type: 'text' },
      cost: { type: 'number' },
      old_price: { type: 'price' },
      stock: { type: 'choice', values: ['available', 'sold out'] },
      link: { type: 'url' },
      colour: { type: 'text' },
    };
    const wrapper = trusted(discover([shop.listOf(first)], { fields }));
    expect(wrapper.key).toEqual(['link']);
    expect(read(wrapper, shop.listOf(later))).toEqual(
      later.map(shop.dataOf).map(({ title, price, oldPrice, availability, url }) => ({
        name: title,
        cost: price.amount,
        old_price: oldPrice,
        stock: availability === 'in' ? 'available' : 'sold out',
        link: url,
      })),
    );
  });

  const fields = {
    title: { type: 'text' },
    price: { type: 'price' },
    oldPrice: { type: 'price' },
    availability: { type: 'choice', values: ['in', 'out'] },
    url: { type: 'url' },
  };
  const exampleOf = ({ title, price }) => ({ title, price: price.toFixed(2).replace('.', ',') });

  test('fields that the examples leave out are filled', () => {
    const page = shop.listOf(first);
    const taught = learn({ fields, pages: [{ ...page, examples: [0, 2, 4].map((at) => exampleOf(first[at])) }] });
    const records = read(fill(taught, [page]), shop.listOf(later));
    const amounts = ({ price, oldPrice, ...rest }) => ({ ...rest, price: price?.amount, oldPrice: oldPrice?.amount });
    expect(records.map(amounts)).toEqual(later.map(shop.dataOf).map(amounts));
  });
});

test.each([german, french, polish])('a row of suggestions is no part of the list: $language', (shop) => {
  const page = shop.listOf(productsOf(12), shop.related(shop.cards(productsOf(3, 40))));
  expect(offersIn(read(discover([page]).wrapper, page))).toEqual(productsOf(12).map(shop.dataOf));
});

test("product pages are adapted from another shop's, and not read as their related products", () => {
  const fields = { title: { type: 'text' }, price: { type: 'price' } };
  const pagesOf = (shop, first) => productsOf(5, first).map((product) => shop.pageOf(product));
  const wrapper = trusted(adapt([discover(pagesOf(german, 0), { fields }).wrapper], pagesOf(french, 5)));
  expect(read(wrapper, ...pagesOf(french, 10))).toEqual(
    productsOf(5, 10)
      .map(french.dataOf)
      .map(({ title, price }) => ({ title, price })),
  );
});

describe('a list whose cards', () => {
  const products = plain(productsOf(12));
  const discovered = (inner, classes = () => '') => {
    const card = (product, at) =>
      `<li class="tile ${classes(at)}"><a href="${pathOf(product)}"><img src="/${product.id}.jpg"><h2>${product.title}</h2></a>${inner(product, at)}</li>`;
    const page = german.page('/c/kitchen', 'Kitchen', `<h1>Kitchen</h1><ul>${products.map(card).join('')}</ul>`);
    return read(trusted(discover([page])), page);
  };
  const priced = ({ price }) => `<p class="price">${price} €</p>`;
  const amountsOf = (records) => records.map(({ price }) => price.amount);
  const prices = products.map(({ price }) => price);

  test('slide in, or belong to a category of accessories, is no carousel and no side box', () => {
    const classes = (at) => `fx-slide-in ${at % 3 ? '' : 'product_cat-accessories'}`;
    expect(amountsOf(discovered(priced, classes))).toEqual(prices);
  });

  test('show a lower amount apart, under an unknown label, keeps to the price', () => {
    const inner = (product) =>
      `${priced(product)}<button>Lisa korvi</button><p>Ärikliendile <b>${product.price - 3} €</b></p>`;
    expect(discovered(inner).map(({ price, oldPrice }) => [price.amount, oldPrice])).toEqual(
      prices.map((price) => [price, undefined]),
    );
  });

  test('lose their order form when sold out gives no other number as their SKU', () => {
    const inner = (product, at) =>
      `<div data-product-id="${product.id}">${priced(product)}</div>` +
      (at % 4 ? `<form data-sku="${product.sku}"><button>Buy</button></form>` : '<p>Sold out</p>');
    expect(discovered(inner).map(({ sku }) => sku)).toEqual(products.map(({ sku }, at) => (at % 4 ? sku : undefined)));
  });
});

describe('one page of a list', () => {
  const [products, others] = [plain(productsOf(12)), plain(productsOf(5, 40))];
  const card = (product, inner = `<p class="price">${product.price} €</p>`) =>
    `<li class="product"><a href="${pathOf(product)}"><img src="/${product.id}.jpg"><h3>${product.title}</h3></a>${inner}</li>`;
  const grid = (some, more = '') => `<ul class="products">${more}${some.map((each) => card(each)).join('')}</ul>`;
  const pageOf = (main) => german.page('/c/kitchen', 'Kitchen', main);
  const listOf = (draw) => pageOf(`<h1>Kitchen</h1><ul>${products.map(draw).join('')}</ul>`);
  const named = (records) => records.map(({ title, price }) => [title, price?.amount ?? price]);
  const readFrom = (page) => named(read(discover([page]).wrapper, page));
  const category = (name) =>
    `<li class="product category"><a href="/c/${name}"><img src="/${name}.jpg"><h3>${name}</h3></a></li>`;

  test.each([
    ['best sellers', `<h1>Kitchen</h1><div><h2>Best sellers</h2>${grid(others)}</div><div>${grid(products)}</div>`],
    [
      'a menu before the heading',
      `<div class="drop">${grid(others)}</div><h1>Kitchen</h1><div>${grid(products)}</div>`,
    ],
    [
      'a row under an unknown heading',
      `<h1>Kitchen</h1><div>${grid(products)}</div><div><h2>Vaadatud</h2>${grid(others)}</div>`,
    ],
    ['its second copy', `<h1>Kitchen</h1><div id="grid">${grid(products)}</div><div id="rows">${grid(products)}</div>`],
    ['tiles of categories', `<h1>Kitchen</h1>${grid(products, ['Bowls', 'Racks', 'Mills'].map(category).join(''))}`],
  ])('is read without %s', (_, main) => expect(readFrom(pageOf(main))).toEqual(named(products)));

  test('has no whole card for a title, where nothing names the title', () => {
    const draw = ({ id, title, price }) =>
      `<li><a href="/${id}"><img src="/${id}.jpg"><div><p>${title}</p><p>${price} €</p></div></a></li>`;
    expect(readFrom(listOf(draw))).toEqual(named(products));
  });

  test("has no brand for a title, though the brand's link bears its name", () => {
    const draw = ({ id, title, price }, at) =>
      `<li><a href="/${id}"><img src="/${id}.jpg"></a><h4><a href="/by/maker-${'abc'[at % 3]}">Maker ${'ABC'[at % 3]}</a></h4>` +
      `<div>${title}</div><p>${price} €</p></li>`;
    expect(readFrom(listOf(draw))).toEqual(named(products));
  });

  test('proposes the bare price, and not a lower one under an unknown label', () => {
    const draw = (product) =>
      card(product, `<p class="price">${product.price} €<span>Be PVM: ${product.price - 3} €</span></p>`);
    expect(readFrom(listOf(draw))).toEqual(named(products));
  });

  test("gives no price to a card that shows another seller's alone", () => {
    const own = (product, at) => (at === 4 ? '' : `<p class="price">${product.price} €</p>`);
    const draw = (product, at) =>
      card(product, `${own(product, at)}<a href="/offers/${at}">Teised müüjad <b>${product.price - 3} €</b></a>`);
    expect(readFrom(listOf(draw))).toEqual(
      products.map(({ title, price }, at) => [title, at === 4 ? undefined : price]),
    );
  });

  test('is held if every card has two bare amounts in one ratio', () => {
    const draw = (product) =>
      card(product, `<p><b>${(product.price * 1.2).toFixed(2)} €</b><i>${product.price} €</i></p>`);
    expect(objectionsOf(discover([listOf(draw)]))).toEqual(['price-understood']);
  });

  test('is trusted where only sold-out cards lack a price', () => {
    const draw = (product, at) => (at % 2 ? card(product, '<p class="stock">Sold out</p>') : card(product));
    expect(objectionsOf(discover([listOf(draw)]))).toEqual([]);
  });

  test('takes no price from a title that names several', () => {
    const draw = (product) => card({ ...product, title: `Any 5 € ${product.price} € ${product.title} in oiled wood` });
    expect(readFrom(listOf(draw)).map(([, price]) => price)).toEqual(products.map(({ price }) => price));
  });

  test('is held if the rules pass over cards of another build', () => {
    const deal = (product) =>
      `<div class="deal"><a href="${pathOf(product)}"><img src="/${product.id}.jpg"></a><b>${product.title}</b><i>${product.price} €</i></div>`;
    expect(objectionsOf(discover([listOf((product, at) => (at % 4 ? card(product) : deal(product)))]))).toContain(
      'cards-left',
    );
  });

  test('is no product for the amount in its filter, where its own prices cannot be read', () => {
    const cards = products.map((product) => card(product, `<p>${product.id}</p>`)).join('');
    expect(discover([pageOf(`<h1>Kitchen</h1><p>25 € - 50 €</p><ul>${cards}</ul>`)]).trusted).toBe(false);
  });
});

test.each([
  ['/catalog/stools/35508/', '35508'],
  ['/product.php?id=77', '77'],
  ['/stool-model-270', undefined],
])('a page at %s that shows no SKU has the number %s', (path, sku) => {
  const [product] = productsOf(1);
  const page = polish.page(path, product.title, polish.own(product).replace(/Kod produktu[^<]*/, ''));
  expect(read(trusted(discover([page])), page)[0].sku).toBe(sku);
});

test.each([
  ['a surcharge in a sentence', '<p class="price">48 €</p><h1>Oak stool</h1><p>Have it wrapped as a gift for 5 €</p>'],
  [
    'a price for members',
    '<h1>Oak stool</h1><div><p class="price">48 €</p><p class="price"><b>43 €</b> for Gold members</p></div>',
  ],
  [
    'a sample, where goods go by area',
    '<h1>Oak stool</h1><p class="price">48 € / m²</p><p>Order a small sample 2 €</p>',
  ],
  [
    'a declared price before tax',
    '<h1>Oak stool</h1><p class="price">48 € inc VAT</p><p class="price">40 € ex VAT</p>' +
      jsonLd({ '@type': 'Product', name: 'Oak stool', offers: { '@type': 'Offer', price: 40 } }),
  ],
])("a product's price is not %s", (_, main) => {
  const page = german.page('/p/oak-stool', 'Oak stool', `${main}<button>Add to cart</button>`);
  expect(read(discover([page]).wrapper, page)[0].price.amount).toBe(48);
});

describe('a variant in the address', () => {
  const products = plain(productsOf(4));
  const variantsOf = (product) =>
    ['S', 'M', 'L'].map((size, at) => ({
      ...product,
      sku: `${product.sku}-${size}`,
      price: product.price + 5 * at,
      inStock: size !== 'L',
      query: `?taille=${size}`,
    }));
  /** Every variant's address gives the page of the first. */
  function pageOf(product, query = '') {
    const offers = variantsOf(product).map((variant) => ({
      sku: variant.sku,
      price: variant.price,
      priceCurrency: 'EUR',
      availability: variant.inStock ? 'InStock' : 'OutOfStock',
      url: pathOf(product) + variant.query,
    }));
    const data = jsonLd({ '@type': 'Product', name: product.title, offers });
    const page = french.pageOf(product, french.own(variantsOf(product)[0]) + data);
    return { ...page, url: page.url + query };
  }
  const fields = { title: { type: 'text' }, price: { type: 'price' }, sku: { type: 'text' } };
  const taught = (product) => ({
    ...pageOf(product),
    examples: [{ title: product.title, price: `${product.price.toFixed(2)} €`, sku: `${product.sku}-S` }],
  });

  test.each([
    ['discovered', () => trusted(discover([pageOf(products[0])]))],
    ['learned', () => learn({ fields, pages: products.slice(0, 3).map(taught) })],
  ])('is selected by a %s wrapper', (kind, make) => {
    const wrapper = make();
    for (const { query, sku, price, inStock } of variantsOf(products[3])) {
      const stock = kind === 'discovered' && { availability: inStock ? 'in' : 'out' };
      expect(read(wrapper, pageOf(products[3], query))).toMatchObject([{ sku, price: { amount: price }, ...stock }]);
    }
    expect(read(wrapper, pageOf(products[3], '?utm_source=mail'))).toMatchObject([{ sku: `${products[3].sku}-S` }]);
  });
});

describe('data without markup', () => {
  const objectOf = (product) => ({
    product_name: product.title,
    articleNumber: product.sku,
    pricing: { price: product.price, was: product.oldPrice ?? null, currency: 'PLN' },
    stock: product.inStock ? 7 : 0,
    permalink: pathOf(product),
  });
  const state = (products) => ({
    recommended: productsOf(3, 50).map(objectOf),
    result: { hits: products.map(objectOf) },
  });
  const byId = (products) => Object.fromEntries(products.map((each) => [`Item:${each.id}`, objectOf(each)]));
  const shell = (value) =>
    polish.page('/c/kitchen', 'Kitchen', `<script>window.STATE = ${JSON.stringify(value)}</script>`);

  test.each([
    ['a JSON reply', (products) => ({ url: `${polish.origin}/api`, html: JSON.stringify(state(products)) })],
    [
      'a bare JSON array',
      (products) => ({ url: `${polish.origin}/api`, html: JSON.stringify(products.map(objectOf)) }),
    ],
    ["a page's embedded state", (products) => shell(state(products))],
    ['state that files products by their ids', (products) => shell({ cache: byId(products) })],
  ])('%s is read', (_, pageOf) => {
    const wrapper = trusted(discover([pageOf(productsOf(9))]));
    expect(offersIn(read(wrapper, pageOf(productsOf(7, 9))))).toEqual(productsOf(7, 9).map(polish.dataOf));
  });

  test('whole prices that may be cents are not trusted', () => {
    const items = productsOf(6).map((product) => ({
      name: product.title,
      sku: product.sku,
      price: product.price * 100,
    }));
    const proposal = discover([{ url: `${polish.origin}/api`, html: JSON.stringify({ items }) }]);
    expect(objectionsOf(proposal)).toEqual(['price-stated']);
  });
});

describe('what is not trusted', () => {
  test.each(Object.entries(NOT_CATALOGS).filter(([, page]) => !page.html.includes('Add to cart')))('%s', (_, page) => {
    expect(discover([page]).trusted).toBe(false);
  });

  test('a second price whose label is unknown', () => {
    const card = (product) =>
      `<li><a href="${pathOf(product)}"><img src="/${product.id}.jpg"><h2>${product.title}</h2></a>` +
      `<p><span>Tavaline ${product.price} €</span> <span>Püsikliendile ${product.price - 4} €</span></p></li>`;
    const page = german.page('/c/kitchen', 'Kitchen', `<ul>${productsOf(12).map(card).join('')}</ul>`);
    expect(objectionsOf(discover([page]))).toEqual(['price-understood']);
  });

  test("an option's price, while the declared one is on show too", () => {
    const main =
      '<h1>Oak stool</h1><div><label>Monthly box <s>48 €</s> <b class="price">41 €</b></label></div>' +
      '<p>Made by hand.</p>'.repeat(20) +
      '<div><label>Once <b class="price">48 €</b></label></div><button>Add to cart</button>';
    const data = jsonLd({ '@type': 'Product', name: 'Oak stool', offers: { '@type': 'Offer', price: 48 } });
    expect(objectionsOf(discover([german.page('/p/oak-stool', 'Oak stool', main + data)]))).toContain('product-part');
  });

  test('a home page with nothing but a carousel', () => {
    const page = french.page('/', 'Home', `<h1>Bienvenue</h1>${french.related(french.cards(productsOf(6)))}`);
    expect(discover([page]).trusted).toBe(false);
  });

  test('a topic with neither a title nor a price', () => {
    const proposal = discover([german.listOf(productsOf(6))], { fields: { court: { type: 'text' } } });
    expect([proposal.wrapper, objectionsOf(proposal)]).toEqual([null, ['not-products']]);
  });
});
