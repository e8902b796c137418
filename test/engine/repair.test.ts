import { adapt, check, learn, repair } from '../../src/index.js';
import { makeProducts, priceText } from '../support/shop-products.js';
import { THEMES } from '../support/shop-themes.js';
import { allShown, dollars, gridWith, learnShop, listPages, NOT_CATALOGS, pageOf, textsOf } from './catalog.js';

const wrapper = learnShop();
const NEW_STOCK = 200;
const withoutBrand = (all) => THEMES.tiles(all).replace(/<small.*?<\/small>/g, '');

function expectTrustedAndRight(proposal, pages, records) {
  expect(proposal.wrapper && textsOf(proposal.wrapper, pages)).toEqual(records);
  expect(proposal.trusted ? [] : proposal.evidence).toEqual([]);
  expect(check(proposal.wrapper, pages).status).toBe('healthy');
}

function expectRightOrHeld(proposal, pages, records) {
  expect(proposal.trusted ? textsOf(proposal.wrapper, pages) : records).toEqual(records);
}

describe('repair', () => {
  test.each([
    ['a table', THEMES.table],
    ['tiles', THEMES.tiles],
    ['swapped fields', gridWith((p) => ({ title: p.brand, brand: p.title }))],
    ['a list beside a carousel in the old markup', (all) => THEMES.grid(makeProducts(4, 90)) + THEMES.tiles(all)],
    [
      'cards that gained a list price',
      gridWith((p) => ({ price: dollars(p.price + 10), more: `<div><b>${priceText(p)}</b></div>` })),
    ],
  ])('brings back the same records from %s', (_, render) => {
    const pages = listPages(render);
    expectTrustedAndRight(repair(wrapper, pages), pages, allShown());
  });

  test('finds records that it has never seen', () => {
    const pages = listPages(THEMES.tiles, NEW_STOCK);
    expect(textsOf(repair(wrapper, pages).wrapper, pages)).toEqual(allShown(NEW_STOCK));
  });

  test('gives its evidence as sentences, leaves its input alone, and repeats itself exactly', () => {
    const before = JSON.stringify(wrapper);
    const proposal = repair(wrapper, listPages(THEMES.table));
    expect(proposal.evidence.length).toBeGreaterThan(0);
    for (const { message } of proposal.evidence) expect(message).toMatch(/^\S+( \S+){3,}\.$/);
    expect(JSON.stringify(wrapper)).toBe(before);
    expect(repair(JSON.parse(before), listPages(THEMES.table))).toEqual(proposal);
  });

  test('of one field leaves the rules of the others', () => {
    const pages = listPages(gridWith((p) => ({ priceTag: `<div class="buy"><b>${priceText(p)}</b></div>` })));
    const proposal = repair(wrapper, pages);
    expectTrustedAndRight(proposal, pages, allShown());
    const titleRules = ({ layouts }) => layouts[0].records.fields.title;
    expect(titleRules(proposal.wrapper)).toEqual(titleRules(wrapper));
  });

  test('keeps both layouts of a site that serves two at once', () => {
    const [old, redesigned] = [listPages(THEMES.grid), listPages(THEMES.table)];
    const proposal = repair(wrapper, [old[0], redesigned[1], redesigned[2]]);
    expectTrustedAndRight(proposal, old, allShown());
    expectTrustedAndRight(proposal, redesigned, allShown());
  });

  test('brings back every value of a field with many', () => {
    const tagsOf = (p) => ['gift', 'indoor', 'sturdy', 'light', 'new'].slice(0, 1 + (p.id % 5));
    const render = (item, tag) => (all) =>
      all
        .map(
          (p) =>
            `<${item}><h4>${p.title}</h4><p>${tagsOf(p)
              .map((t) => `<${tag}>${t}</${tag}>`)
              .join(' ')}</p></${item}>`,
        )
        .join('');
    const records = makeProducts(36).map((p) => ({ title: p.title, tags: tagsOf(p) }));
    const [first, ...others] = listPages(render('div', 'i'));
    const fields = { title: { type: 'text' }, tags: { type: 'text', many: true } };
    const tagged = learn({ fields, pages: [{ ...first, examples: records.slice(0, 3) }, ...others] });
    const pages = listPages(render('article', 'button'));
    expectTrustedAndRight(repair(tagged, pages), pages, records);
  });

  test('reports a field that is gone, and fills it with no look-alike', () => {
    const pages = listPages(withoutBrand);
    const proposal = repair(wrapper, pages);
    expect(textsOf(proposal.wrapper, pages)).toEqual(allShown().map(({ brand, ...rest }) => rest));
    expect(proposal.evidence).toContainEqual(expect.objectContaining({ field: 'brand' }));
  });

  test.each([
    ['cut short', (p) => `${p.title.slice(0, 14)}…`],
    ['lengthened', (p) => `${p.title} (${p.sku})`],
  ])('is not trusted when the keys of known records are %s', (_, title) => {
    const pages = listPages((all) => THEMES.tiles(all.map((p) => ({ ...p, title: title(p) }))));
    expectRightOrHeld(repair(wrapper, pages), pages, allShown());
  });

  test('does not choose between two unmarked prices of unknown records', () => {
    const render = (all) =>
      THEMES.tiles(all).replace(
        /<em class="x-cost">\$([\d.]+)/g,
        (own, amount) => `<em>${dollars(amount * 1.2)}</em>${own}`,
      );
    const pages = listPages(render, NEW_STOCK);
    expectRightOrHeld(repair(wrapper, pages), pages, allShown(NEW_STOCK));
  });

  test('is not trusted, and says so, when no known record keeps its price', () => {
    const pages = listPages((all) => THEMES.table(all.map((p) => ({ ...p, price: p.price + 1 }))));
    const { trusted, evidence } = repair(wrapper, pages);
    expect(trusted).toBe(false);
    expect(evidence).toContainEqual(expect.objectContaining({ code: 'known-values-changed', field: 'price' }));
    expect(evidence.find(({ code }) => code === 'known-records').message).toContain('apart from price');
  });

  test('doubts unknown records that stand on every page, as a menu does', () => {
    const { trusted, evidence } = repair(
      wrapper,
      listPages((all) => THEMES.table([...makeProducts(3, 90), ...all])),
    );
    expect(trusted).toBe(false);
    expect(evidence).toContainEqual(expect.objectContaining({ code: 'new-records', supports: false }));
  });

  test('never replaces an override silently', () => {
    const overrides = { price: { css: 'span.price' } };
    const proposal = repair(learnShop(THEMES.grid, { overrides }), listPages(THEMES.table));
    expect(proposal.wrapper.settings.overrides).toEqual(overrides);
    expect(proposal.trusted).toBe(false);
    expect(proposal.evidence).toContainEqual(expect.objectContaining({ field: 'price', supports: false }));
  });

  test.each(Object.keys(NOT_CATALOGS))('learns nothing from %s', (what) => {
    expect(repair(wrapper, [NOT_CATALOGS[what]])).toMatchObject({ wrapper: null, trusted: false });
  });
});

describe('adapt', () => {
  const sources = [wrapper, learnShop(THEMES.table, { first: 100 })];

  test('reads a new site with no examples', () => {
    const pages = listPages(THEMES.tiles, NEW_STOCK);
    expectTrustedAndRight(adapt(sources, pages), pages, allShown(NEW_STOCK));
  });

  test('leaves out a field that the site lacks', () => {
    const pages = listPages(withoutBrand, NEW_STOCK);
    const proposal = adapt(sources, pages);
    expect(textsOf(proposal.wrapper, pages)).toEqual(allShown(NEW_STOCK).map(({ brand, ...rest }) => rest));
    expect(proposal.evidence).toContainEqual(expect.objectContaining({ field: 'brand' }));
  });

  test('takes the price in force, not the struck-out one', () => {
    const render = (all) =>
      THEMES.tiles(all).replace(
        /<em class="x-cost">\$([\d.]+)/g,
        (own, amount) => `<del>${dollars(amount * 1.2)}</del>${own}`,
      );
    const pages = listPages(render, NEW_STOCK);
    expect(textsOf(adapt(sources, pages).wrapper, pages)).toEqual(allShown(NEW_STOCK));
  });

  test('takes no bare number for the price that a record lacks', () => {
    const card = (p) =>
      `<li><h3><a href="/product/${p.id}">${p.title}</a></h3><p>${p.brand}</p><div><span>${p.id % 4 ? priceText(p) : p.id}</span></div></li>`;
    const pages = listPages((all) => `<ul>${all.map(card).join('')}</ul>`, NEW_STOCK);
    const prices = textsOf(adapt(sources, pages).wrapper, pages).map(({ price }) => price);
    expect(prices).toEqual(makeProducts(36, NEW_STOCK).map((p) => (p.id % 4 ? priceText(p) : undefined)));
  });

  test('does not trust a list of something else', () => {
    const post = (day) =>
      `<article><h3><a href="/news/${day}">Opening hours in week ${day}</a></h3><p>${day} May 2024</p></article>`;
    const pages = [1, 11].map((first) => pageOf(Array.from({ length: 10 }, (_, at) => post(first + at)).join('')));
    expect(adapt(sources, pages).trusted).toBe(false);
  });

  test.each(Object.keys(NOT_CATALOGS))('learns nothing from %s', (what) => {
    expect(adapt(sources, [NOT_CATALOGS[what]])).toMatchObject({ wrapper: null, trusted: false });
  });
});
