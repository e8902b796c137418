import { check, extract, learn, observe } from '../../src/index.js';
import { LIST_FIELDS, makeProducts, priceText } from '../support/shop-products.js';
import { THEMES } from '../support/shop-themes.js';
import { dollars, gridWith, learnShop, listPages, NOT_CATALOGS, pageOf, textsOf } from './catalog.js';

const wrapper = learnShop();
const NEW_STOCK = 200;

describe.each([
  ['known records', 1],
  ['new stock', NEW_STOCK],
])('with %s', (_, first) => {
  const verdictOn = (render) => check(wrapper, listPages(render, first));

  test.each([
    ['swapped fields', 'title', gridWith((p) => ({ title: p.brand, brand: p.title }))],
    [
      'the list price for the sale price',
      'price',
      gridWith((p) => ({ price: dollars(p.price + 10), more: `<div><b>${priceText(p)}</b></div>` })),
    ],
    ['a truncated title', 'title', gridWith((p) => ({ title: `${p.title.slice(0, 10)}…` }))],
    ['a field turned constant', 'price', gridWith(() => ({ price: '$0.00' }))],
    ['a field turned into a label', 'brand', gridWith(() => ({ brand: 'See details' }))],
    ['another currency', 'price', gridWith((p) => ({ price: `€${(p.price * 0.9).toFixed(2)}` }))],
    ['a price that lost its point', 'price', gridWith((p) => ({ price: `$${Math.round(p.price * 100)}` }))],
    ['a field that is gone', 'price', gridWith(() => ({ priceTag: '' }))],
  ])('%s is broken, and a reason names the field', (_what, field, render) => {
    const { status, reasons } = verdictOn(render);
    expect(status).toBe('broken');
    expect(reasons).toContainEqual(expect.objectContaining({ field, message: expect.stringContaining(field) }));
  });

  test.each([
    ['a redesign', THEMES.table],
    ['a carousel for the list', (all) => `<aside>${THEMES.grid(makeProducts(4, 90))}</aside>${THEMES.tiles(all)}`],
    ['half the records missed', (all) => THEMES.grid(all.slice(0, 6)) + THEMES.tiles(all.slice(6))],
  ])('%s is broken', (_what, render) => expect(verdictOn(render).status).toBe('broken'));

  test.each([
    ['no change', THEMES.grid],
    ['another order', (all) => THEMES.grid(all.toReversed())],
    ['an advert', (all) => `<div class="banner"><h3>Summer offer</h3><b>$5.00</b> off</div>${THEMES.grid(all)}`],
    ['a badge on some cards', gridWith((_p, at) => ({ more: at % 3 ? '' : '<span class="badge">New</span>' }))],
    ['one card with no price', gridWith((_p, at) => (at === 5 ? { priceTag: '' } : {}))],
    ['a captcha widget in the footer', (all) => `${THEMES.grid(all)}<div class="g-recaptcha">I'm not a robot</div>`],
  ])('%s is healthy', (_what, render) => expect(verdictOn(render)).toMatchObject({ status: 'healthy' }));

  test.each([
    ['prices cut by a third', gridWith((p) => ({ price: dollars(p.price * 0.66) }))],
    [
      'a sale with struck-out prices',
      gridWith((p) => ({
        priceTag: `<s><span class="price">${priceText(p)}</span></s> <span class="price">${dollars(p.price * 0.7)}</span>`,
      })),
    ],
    ['a shop that has shrunk', (all) => THEMES.grid(all.slice(0, 3))],
  ])('%s is no break', (_what, render) => expect(verdictOn(render).status).toMatch(/healthy|drifting/));
});

test('a count whose place another count has taken is broken, by the records known before', () => {
  const count = (value) => `<span class="count">${value}</span>`;
  const [first, ...others] = listPages(gridWith((p) => ({ more: count(100 + p.id * 7) })));
  const examples = makeProducts(3).map((p) => ({ title: p.title, reviews: String(100 + p.id * 7) }));
  const fields = { title: { type: 'text' }, reviews: { type: 'number' } };
  const counted = learn({ fields, pages: [{ ...first, examples }, ...others] });
  const statusWith = (more) => check(counted, listPages(gridWith((p) => ({ more: more(p) })))).status;
  expect(statusWith((p) => `${count(900 - p.id)} ${count(100 + p.id * 7)}`)).toBe('broken');
  expect(statusWith((p) => count(101 + p.id * 7))).toBe('healthy');
});

test('a short last page is healthy', () => {
  expect(check(wrapper, [...listPages(THEMES.grid), pageOf(THEMES.grid(makeProducts(1, 37)))]).status).toBe('healthy');
});

test.each(Object.keys(NOT_CATALOGS))('%s is unavailable, and teaches nothing', (what) => {
  expect(check(wrapper, [NOT_CATALOGS[what]]).status).toBe('unavailable');
  expect(observe(wrapper, [NOT_CATALOGS[what]])).toEqual(wrapper);
});

test('a listing that says it has nothing is empty', () => {
  expect(check(wrapper, [pageOf('<div class="grid"></div><p>No products found.</p>')]).status).toBe('empty');
});

test('a reason gives what was expected and found, with samples', () => {
  const { reasons } = check(wrapper, listPages(gridWith((p) => ({ price: `€${p.price}` }))));
  const message = reasons.map((reason) => reason.message).join(' ');
  expect(message).toMatch(/USD/);
  expect(message).toMatch(/EUR/);
  expect(reasons.flatMap(({ samples }) => samples ?? [])).toContainEqual(expect.stringContaining('€'));
});

test('only a field that is not required can be published stale', () => {
  const pages = listPages(gridWith(() => ({ brand: undefined })));
  expect(check(wrapper, pages)).toMatchObject({ status: 'broken', stale: ['brand'] });
  const strict = learnShop(THEMES.grid, { fields: { ...LIST_FIELDS, brand: { type: 'text', required: true } } });
  expect(check(strict, pages)).toMatchObject({ status: 'broken' });
  expect(check(strict, pages).stale ?? []).toEqual([]);
});

test("values outside a field's range are problems, and many of them a break", () => {
  const bounded = learnShop(THEMES.grid, { fields: { ...LIST_FIELDS, price: { type: 'price', max: 150 } } });
  const pages = listPages(gridWith((p) => ({ price: dollars(p.price + 150) })));
  const [record] = extract(bounded, pages[0]);
  expect(record.data).not.toHaveProperty('price');
  expect(record.problems).toMatchObject([{ field: 'price', message: expect.stringContaining('150') }]);
  expect(check(bounded, pages).status).toBe('broken');
});

test('an override is checked like any other rule', () => {
  const byHand = learnShop(THEMES.grid, { overrides: { price: { css: 'span.price' } } });
  const { status, reasons } = check(byHand, listPages(gridWith((p) => ({ priceTag: `<b>${priceText(p)}</b>` }))));
  expect(status).toBe('broken');
  expect(reasons).toContainEqual(expect.objectContaining({ field: 'price' }));
});

test('observe moves the profile and keeps the rules; both it and check take any iterable', () => {
  const pages = listPages(THEMES.grid, NEW_STOCK);
  const before = JSON.stringify(wrapper);
  const observed = observe(wrapper, pages.values());
  expect(JSON.stringify(wrapper)).toBe(before);
  expect(observed.profile).not.toEqual(wrapper.profile);
  expect(textsOf(observed, pages)).toEqual(textsOf(wrapper, pages));
  expect(check(observed, pages.values()).status).toBe('healthy');
});

describe("a record's own page", () => {
  const fields = { title: { type: 'text' }, parts: { type: 'text', many: true } };
  const partsOf = (p) => [`${p.id} oak dowels`, `${p.id + 2} brass screws`, 'one tin of wax'];
  const pageWith = (render) => (p) => pageOf(render(p), `/kit/${p.id}`);
  const listed = (p) => partsOf(p).map((part) => `<li>${part}</li>`);
  const before = pageWith(
    (p) => `<div class="kit"><h1>${p.title}</h1><ul class="parts">${listed(p).join('')}</ul></div>`,
  );
  const [taught, other] = makeProducts(2);
  const kits = learn({
    fields,
    pages: [{ ...before(taught), examples: [{ title: taught.title, parts: partsOf(taught) }] }],
  });

  test('is broken by a redesign after which neither the old rules nor fresh ones find a field', () => {
    const after = pageWith((p) => `<section class="v2"><header class="top"><h1>${p.title}</h1></header></section>`);
    const { status, reasons } = check(kits, [after(taught)]);
    expect(status).toBe('broken');
    expect(reasons).toContainEqual(expect.objectContaining({ field: 'parts' }));
  });

  test('is broken when one field alone has moved, though the run has a single page', () => {
    const items = (p) => partsOf(p).map((part) => `<p>${part}</p>`);
    const after = pageWith(
      (p) => `<div class="kit"><h1>${p.title}</h1><div class="box-parts">${items(p).join('')}</div></div>`,
    );
    expect(check(kits, [before(other)]).status).toBe('healthy');
    expect(check(kits, [after(other)])).toMatchObject({ status: 'broken', stale: ['parts'] });
  });
});
