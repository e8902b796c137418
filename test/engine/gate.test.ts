// What a repair or an adaptation must bring along, and what the gate must let through or hold back.
import { adapt, extract, learn, repair } from '../../src/index.js';
import { makeProducts } from '../support/shop-products.js';
import { THEMES } from '../support/shop-themes.js';
import { dollars, learnShop, listPages, ORIGIN, pageOf, textsOf } from './catalog.js';

const TEXT = { type: 'text' };
const PRICE = { type: 'price' };
const NEW_STOCK = 200;

const doubtsOf = ({ evidence }) => evidence.filter(({ supports }) => !supports);
const codesOf = (proposal) => doubtsOf(proposal).map(({ code }) => code);
const dataOf = (wrapper, pages) => pages.flatMap((page) => extract(wrapper, page).map(({ data }) => data));
const listOf = (item) => (all) => `<ul class="shelf">${all.map((p) => `<li>${item(p)}</li>`).join('')}</ul>`;

/** Learns from the products at `taught` of three list pages. */
function learnList(fields, render, record, taught = [0, 4, 8], options = {}) {
  const [first, ...others] = listPages(render);
  const examples = taught.map((at) => record(makeProducts(12)[at]));
  return learn({ fields, pages: [{ ...first, examples }, ...others], ...options });
}

describe('known records', () => {
  const wrapper = learnShop();

  test('may have changed their price, even to that of a neighbour', () => {
    const repriced = (all) => all.map((p, at) => (at % 5 === 1 ? { ...p, price: all[at - 1].price } : p));
    const before = learnShop((all) => THEMES.grid(all.map((p, at) => (at % 4 === 1 ? repriced(all)[at] : p))));
    const pages = listPages((all) => THEMES.tiles(all.map((p) => (p.id % 6 ? p : { ...p, price: p.price + 2 }))));
    const proposal = repair(before, pages);
    expect(doubtsOf(proposal)).toEqual([]);
    const prices = makeProducts(36).map((p) => dollars(p.id % 6 ? p.price : p.price + 2));
    expect(textsOf(proposal.wrapper, pages).map(({ price }) => price)).toEqual(prices);
  });

  test('are not taken for their sequels', () => {
    const sequel = (p) => ({ ...p, id: p.id + 500, title: `${p.title} Mark 2` });
    const stock = (all) => all.flatMap((p) => (p.id % 6 === 0 ? [sequel(p)] : p.id % 6 === 3 ? [sequel(p), p] : [p]));
    const pages = listPages((all) => THEMES.table(stock(all)));
    const proposal = repair(wrapper, pages);
    expect(doubtsOf(proposal)).toEqual([]);
    expect(textsOf(proposal.wrapper, pages).map(({ title }) => title)).toEqual(
      stock(makeProducts(36)).map((p) => p.title),
    );
  });

  test('do not teach the struck price when the new design opens with a sale', () => {
    const card = (p) =>
      `<a href="/product/${p.id}">${p.title}</a><p>${p.brand}</p><div><s>${dollars(p.price)}</s> <b>${dollars(p.price * 0.8)}</b></div>`;
    const pages = listPages(listOf(card));
    const proposal = repair(wrapper, pages);
    expect(doubtsOf(proposal)).toEqual([]);
    expect(textsOf(proposal.wrapper, pages).map(({ price }) => price)).toEqual(
      makeProducts(36).map((p) => dollars(p.price * 0.8)),
    );
  });
});

describe('an old price and stock', () => {
  const fields = { title: TEXT, price: PRICE, vorher: PRICE, lager: { type: 'choice', values: ['in', 'out'] } };
  const [onSale, isOut] = [(p) => p.id % 4 === 1, (p) => p.id % 5 === 3];
  const record = (p) => ({
    title: p.title,
    price: dollars(p.price),
    ...(onSale(p) && { vorher: dollars(p.price + 3) }),
    lager: isOut(p) ? 'out' : 'in',
  });
  const first = (p) =>
    `<h3>${p.title}</h3><span class="now">${dollars(p.price)}</span>${onSale(p) ? `<span class="then">${dollars(p.price + 3)}</span>` : ''}` +
    (isOut(p) ? '<i class="gone">Sold out</i>' : '<button class="buy">Add to cart</button>');
  const second = (sale, badge = 'Ausverkauft') =>
    listOf(
      (p) =>
        `<article><a href="/a/${p.id}">${p.title}</a><footer>${sale(p) ? `<del>${dollars(p.price + 3)}</del> ` : ''}<em>${dollars(p.price)}</em></footer>` +
        `${isOut(p) ? `<mark>${badge}</mark>` : ''}</article>`,
    );
  const wrapper = learnList(fields, listOf(first), record, [0, 1, 2, 7]);
  const truth = (from) =>
    makeProducts(36, from).map((p) => [p.price, onSale(p) ? p.price + 3 : 0].map(dollars).concat(record(p).lager));
  const read = (proposal, pages) =>
    dataOf(proposal.wrapper, pages).map(({ price, vorher, lager }) => [
      dollars(price.amount),
      dollars(vorher?.amount ?? 0),
      lager,
    ]);

  test.each([
    ['a repair with known records', (pages) => repair(wrapper, pages), 1],
    ['a repair without them', (pages) => repair(wrapper, pages), NEW_STOCK],
    ['an adaptation', (pages) => adapt([wrapper], pages), NEW_STOCK],
  ])('survive %s, whatever the fields are called', (_, derive, from) => {
    const pages = listPages(second(onSale), from);
    const proposal = derive(pages);
    expect(doubtsOf(proposal)).toEqual([]);
    expect(read(proposal, pages)).toEqual(truth(from));
  });

  test('an old price is read when a sale begins after the adaptation', () => {
    const proposal = adapt(
      [wrapper],
      listPages(
        second(() => false),
        NEW_STOCK,
      ),
    );
    expect(doubtsOf(proposal)).toEqual([]);
    const shown = textsOf(proposal.wrapper, listPages(second(onSale), NEW_STOCK));
    expect(shown.map(({ vorher }) => vorher)).toEqual(makeProducts(36, NEW_STOCK).map((p) => record(p).vorher));
  });

  test('a badge in unknown words is learned from the known records, and holds the repair without them', () => {
    const render = second(onSale, 'All snapped up');
    expect(read(repair(wrapper, listPages(render)), listPages(render))).toEqual(truth(1));
    expect(repair(wrapper, listPages(render, NEW_STOCK)).trusted).toBe(false);
  });
});

test('another choice is found by its values, and a site that shows it is not said to lack it', () => {
  const grades = ['new', 'used', 'refurbished'];
  const fields = { title: TEXT, grade: { type: 'choice', values: grades } };
  const record = (p) => ({ title: p.title, grade: grades[p.id % 3] });
  const source = learnList(
    fields,
    listOf((p) => `<h3>${p.title}</h3><p>${grades[p.id % 3]}</p>`),
    record,
  );
  const pages = listPages(
    listOf((p) => `<b>${p.brand}</b><h4>${p.title}</h4><i>${grades[p.id % 3].toUpperCase()}</i>`),
    NEW_STOCK,
  );
  expect(dataOf(adapt([source], pages).wrapper, pages)).toEqual(makeProducts(36, NEW_STOCK).map(record));
});

describe('edges', () => {
  const titled = (p) => ({ title: p.title, price: dollars(p.price) });
  const shop = learnList(
    { title: TEXT, price: PRICE },
    listOf((p) => `<h3>${p.title}</h3><b>${dollars(p.price)}</b>`),
    titled,
  );
  const expectWholeOrHeld = (proposal, pages, whole) =>
    expect(proposal.trusted ? textsOf(proposal.wrapper, pages).map(({ title }) => title) : whole).toEqual(whole);

  test.each([
    ['in the same text', (p) => `${p.brand} - ${p.title}`],
    ['in an element of its own', (p) => `<span class="a">${p.brand} -</span> <span class="b">${p.title}</span>`],
  ])('a brand %s is not cut off a title unasked', (_, name) => {
    const pages = listPages(
      listOf((p) => `<h2>${name(p)}</h2><p>${dollars(p.price)}</p>`),
      NEW_STOCK,
    );
    expectWholeOrHeld(
      repair(shop, pages),
      pages,
      makeProducts(36, NEW_STOCK).map((p) => `${p.brand} - ${p.title}`),
    );
  });

  test('a few known titles do not vouch for cutting all the others', () => {
    const stock = (all) => [makeProducts(1, 1 + (all[0].id % 7))[0], makeProducts(1, 20 + (all[0].id % 7))[0], ...all];
    const pages = listPages(
      (all) => listOf((p) => `<h2>${p.title} | ${p.sku}</h2><p>${dollars(p.price)}</p>`)(stock(all)),
      NEW_STOCK,
    );
    const proposal = repair(shop, pages);
    expect(proposal.trusted && textsOf(proposal.wrapper, pages).some(({ title }) => !title.includes('|'))).toBe(false);
  });

  const PARTS = [
    '2 brass hinges',
    '8 short screws',
    '1 oak panel',
    '4 felt pads',
    '1 hex key',
    '6 wooden dowels',
    '2 side rails',
  ];
  const partsOf = (p) => PARTS.map((_, at) => PARTS[(at + p.id) % 7]).slice(0, 4 + (p.id % 3));
  const items = (parts, kind = '') => parts.map((part) => `<li class="${kind}">${part}</li>`).join('');
  const kits = (from, render) =>
    makeProducts(3, from).map((p) => ({
      url: `${ORIGIN}/kit/${p.id}`,
      html: `<title>${p.title}</title><nav><a href="/">Home</a></nav><main><h1>${p.title}</h1>${render(partsOf(p))}<p>${p.description}</p></main>`,
      examples: [{ title: p.title, parts: partsOf(p) }],
    }));
  const kit = learn({
    fields: { title: TEXT, parts: { ...TEXT, many: true } },
    pages: kits(1, (parts) => `<ul>${items(parts)}</ul>`),
  });
  const stated = (parts) =>
    `<script type="application/ld+json">${JSON.stringify({ '@type': 'HowTo', supply: parts })}</script>`;

  test('a plain list of values is trusted', () => {
    const pages = kits(
      40,
      (parts) => `<section><h2>Parts</h2><ol class="parts">${items(parts, 'part')}</ol></section>`,
    );
    const proposal = repair(kit, pages);
    expect(doubtsOf(proposal)).toEqual([]);
    expect(textsOf(proposal.wrapper, pages)).toEqual(pages.flatMap(({ examples }) => examples));
  });

  test.each([
    [
      'has headings among its values',
      (parts) =>
        `<ol>${items(['For the frame:', ...parts.slice(0, 2), 'For the lid:', ...parts.slice(2)], 'part')}</ol>`,
    ],
    [
      'goes on in other markup',
      (parts) =>
        `<ol>${items(parts.slice(0, 3), 'part')}</ol><div><p>${parts.slice(3).join('<p>')}</div>${stated(parts)}`,
    ],
  ])('a list that %s is read whole or held', (_, render) => {
    const pages = kits(40, render);
    const { trusted, wrapper } = repair(kit, pages);
    const records = pages.flatMap(({ examples }) => examples);
    expect(trusted ? textsOf(wrapper, pages) : records).toEqual(records);
  });
});

describe('links', () => {
  const fields = { title: TEXT, file: { type: 'url' } };
  const manuals = learnList(
    fields,
    listOf((p) => `<a href="/files/${p.sku}.pdf">${p.title}</a>`),
    (p) => ({ title: p.title, file: `${ORIGIN}/files/${p.sku}.pdf` }),
  );
  const twoLinks = (other) =>
    listPages(
      listOf((p) => `<h3><a href="/item/${p.id}">${p.title}</a></h3><a href="${other(p)}">Get</a>`),
      NEW_STOCK,
    );

  test('of two, the one that is like the known addresses is taken', () => {
    const pages = twoLinks((p) => `/media/${p.sku}.pdf`);
    const proposal = repair(manuals, pages);
    expect(doubtsOf(proposal)).toEqual([]);
    expect(textsOf(proposal.wrapper, pages).map(({ file }) => file)).toEqual(
      makeProducts(36, NEW_STOCK).map((p) => `${ORIGIN}/media/${p.sku}.pdf`),
    );
  });

  test('a link that all records share is no rival', () => {
    const item = (p) => `<h3>${p.title}</h3><a href="/get?id=${p.id}">Get</a> <a href="/help">Help</a>`;
    const pages = listPages(listOf(item), NEW_STOCK);
    const { evidence } = repair(manuals, pages);
    expect(evidence).toContainEqual(expect.objectContaining({ code: 'one-link', supports: true }));
  });

  test('two that are both unlike them are left to a person', () => {
    expect(
      codesOf(
        repair(
          manuals,
          twoLinks((p) => `/download?id=${p.id}`),
        ),
      ),
    ).toContain('one-link');
  });
});

test("a product's page keeps its own price among those of related products", () => {
  const own = (p, body) => ({ ...pageOf(body, `/p/${p.id}`), examples: [{ title: p.title, price: dollars(p.price) }] });
  const source = learn({
    fields: { title: TEXT, price: PRICE },
    pages: makeProducts(3).map((p) =>
      own(p, `<div class="top"><h1>${p.title}</h1><span class="price">${dollars(p.price)}</span></div>`),
    ),
  });
  const pages = makeProducts(4, NEW_STOCK).map((p) => {
    const offers = { '@type': 'Offer', price: p.price.toFixed(2), priceCurrency: 'USD' };
    const related = makeProducts(3, 3 * p.id).map(
      (other) =>
        `<li><a href="/p/${other.id}">${other.title}</a><span class="price">${dollars(other.price)}</span></li>`,
    );
    return own(
      p,
      `<script type="application/ld+json">${JSON.stringify({ '@type': 'Product', name: p.title, offers })}</script>` +
        `<h1>${p.title}</h1><ul class="also">${related.join('')}</ul><form><p>${dollars(p.price)}</p><button>Buy</button></form>`,
    );
  });
  const proposal = adapt([source], pages);
  expect(doubtsOf(proposal)).toEqual([]);
  expect(textsOf(proposal.wrapper, pages)).toEqual(pages.flatMap(({ examples }) => examples));
});

describe('a field that shares its markup', () => {
  const fields = { title: TEXT, place: TEXT };
  const street = (p) => `${p.id + 10} ${p.brand} Street`;
  const source = learnList(
    fields,
    listOf((p) => `<h3>${p.title}</h3><p>${street(p)}</p>`),
    (p) => ({ title: p.title, place: street(p) }),
  );
  const repaired = (item) => {
    const pages = listPages(listOf(item), NEW_STOCK);
    const proposal = repair(source, pages);
    return { ...proposal, read: textsOf(proposal.wrapper, pages) };
  };

  test('with other lines of one text is not cut from them unasked', () => {
    const { trusted, read } = repaired((p) => `<h4>${p.title}</h4><div>Town Hall<br>${street(p)}<br>Lowfield</div>`);
    expect(trusted && read.some(({ place }) => !place.includes('Lowfield'))).toBe(false);
  });

  test('with another field, beyond a sign, has its edges explained by that field', () => {
    const proposal = repaired((p) => `<h4>${p.title} | ${street(p)}</h4>`);
    expect(proposal.read).toEqual(makeProducts(36, NEW_STOCK).map((p) => ({ title: p.title, place: street(p) })));
    expect(codesOf(proposal)).not.toContain('value-edges');
  });
});

test('a month above the headings of its days is not taken for their date', () => {
  const fields = { title: TEXT, day: { type: 'date' } };
  const dayOf = (p) => `March ${1 + (Math.floor((p.id - 2) / 3) % 4) * 7}, 2024`;
  const source = learnList(
    fields,
    listOf((p) => `<h3>${p.title}</h3><time>2023-05-${10 + (p.id % 18)}</time>`),
    (p) => ({ title: p.title, day: `2023-05-${10 + (p.id % 18)}` }),
  );
  const section = (some) => `<h3>${dayOf(some[0])}</h3>${listOf((p) => `<b>${p.title}</b>`)(some)}`;
  const render = (all) => `<h2>March 2024</h2>${[0, 3, 6, 9].map((at) => section(all.slice(at, at + 3))).join('')}`;
  const pages = listPages(render, NEW_STOCK);
  expect(textsOf(repair(source, pages).wrapper, pages)).toEqual(
    makeProducts(36, NEW_STOCK).map((p) => ({ title: p.title, day: dayOf(p) })),
  );
});

test('an old price that only its place tells is taken as it was taught', () => {
  const oldPriceOf = (p) => (p.id % 4 === 1 ? dollars(p.price + 5) : undefined);
  const row = (p) =>
    `<h3>${p.title}</h3><div class="a">${dollars(p.price)}</div><a href="/${p.id}">Open</a>` +
    (oldPriceOf(p) ? `<div class="b">${oldPriceOf(p)}</div>` : '');
  const record = (p) => ({
    title: p.title,
    price: dollars(p.price),
    ...(oldPriceOf(p) && { oldPrice: oldPriceOf(p) }),
  });
  const wrapper = learnList({ title: TEXT, price: PRICE, oldPrice: PRICE }, listOf(row), record, [0, 4, 9]);
  expect(dataOf(wrapper, listPages(listOf(row))).map(({ oldPrice }) => oldPrice && dollars(oldPrice.amount))).toEqual(
    makeProducts(36).map(oldPriceOf),
  );
});

test('what known records teach to leave out must not cut the names of new ones', () => {
  const isKnown = (p) => p.id <= 24;
  const wrapper = learn({
    fields: { title: TEXT, price: PRICE },
    pages: listPages(THEMES.grid)
      .slice(0, 2)
      .map((page, at) => ({
        ...page,
        examples: at ? [] : makeProducts(3).map((p) => ({ title: p.title, price: dollars(p.price) })),
      })),
  });
  const name = (p) =>
    isKnown(p) ? `${p.title}${p.id % 12 === 1 ? ' <em>(boxed)</em>' : ''}` : `<em>Casa</em> ${p.title}`;
  const pages = listPages(listOf((p) => `<h4>${name(p)}</h4><b>${dollars(p.price)}</b>`));
  const proposal = repair(wrapper, pages);
  const cut = textsOf(proposal.wrapper, pages)
    .slice(24)
    .filter(({ title }) => !title.startsWith('Casa'));
  expect(proposal.trusted ? cut : []).toEqual([]);
});

describe('with no known record', () => {
  const towns = ['Leeds', 'Turin', 'Ghent', 'Porto', 'Malmö', 'Graz', 'Lille'];
  const townOf = (p) => towns[p.id % towns.length];
  const fairs = learnList(
    { title: TEXT, town: TEXT },
    listOf((p) => `<h3>${p.title}</h3><span class="town">${townOf(p)}</span>`),
    (p) => ({ title: p.title, town: townOf(p) }),
  );
  const redesigned = (town) =>
    listPages(
      (all) => all.map((p) => `<article><h2>${p.title}</h2><p class="town">${town(p)}</p></article>`).join(''),
      NEW_STOCK,
    );

  test('values that have run into a remark are held', () => {
    expect(codesOf(repair(fairs, redesigned(townOf)))).toEqual([]);
    const pages = redesigned((p) => townOf(p) + (p.id % 3 ? '' : ' (online too)'));
    const { trusted, wrapper } = repair(fairs, pages);
    expect(trusted && textsOf(wrapper, pages).some(({ town }) => town.includes('online'))).toBe(false);
  });
});
