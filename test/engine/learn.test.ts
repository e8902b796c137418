import { placeExamples } from '../../src/engine/match/examples/place-examples.js';
import { nodesMarked } from '../../src/engine/page/marks.js';
import { DEFAULT_PAGE_LIMITS } from '../../src/engine/page/page.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { pathAt } from '../../src/engine/page/path.js';
import { answerDoubt } from '../../src/engine/profile/wrapper.js';
import { extract, InputError, learn } from '../../src/index.js';
import { LIST_FIELDS, makeProducts } from '../support/shop-products.js';
import { THEMES } from '../support/shop-themes.js';
import { allShown, dollars, gridWith, learnShop, listPages, NOT_CATALOGS, ORIGIN, pageOf } from './catalog.js';

const [first, second, third] = allShown();
const learnFrom = (examples, render = THEMES.grid, options = {}) =>
  learn({ fields: LIST_FIELDS, pages: [{ ...listPages(render)[0], examples }], ...options });

function refusalOf(attempt) {
  try {
    attempt();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  throw new Error('It was not refused.');
}

test('an example that is not on the page names its field and the nearest text', () => {
  const error = refusalOf(() => learnFrom([{ ...first, title: first.title.replace('Desk', 'Dusk') }]));
  expect(error).toMatchObject({ code: 'example-not-found', field: 'title' });
  expect(error.message).toContain(first.title);
});

test.each([
  ['no examples', () => learnFrom([])],
  ['no pages', () => learn({ fields: LIST_FIELDS, pages: [] })],
  ['no fields', () => learnFrom([first], THEMES.grid, { fields: {} })],
  ['an unknown type', () => learnFrom([first], THEMES.grid, { fields: { ...LIST_FIELDS, price: { type: 'money' } } })],
  ['an example with an unknown field', () => learnFrom([{ ...first, colour: 'red' }])],
  ['an unknown key', () => learnFrom([first], THEMES.grid, { key: ['sku'] })],
  ['an unknown locale', () => learnFrom([first], THEMES.grid, { locale: 'not a locale' })],
  ['a bad selector', () => learnFrom([first], THEMES.grid, { overrides: { price: { css: 'span[' } } })],
  [
    'a robot check',
    () => learn({ fields: LIST_FIELDS, pages: [{ ...NOT_CATALOGS['a robot check'], examples: [first] }] }),
  ],
  ['something that is no wrapper', () => extract({}, listPages(THEMES.grid)[0])],
  ['a wrapper of a later format', () => extract({ ...learnShop(), format: 99 }, listPages(THEMES.grid)[0])],
])('%s is refused with a sentence', (_, attempt) => expect(refusalOf(attempt).message).toMatch(/\w+ \w+.*\S/));

describe('what learning tells a person', () => {
  const twoPrices = (differs) =>
    gridWith((p, at) => ({ more: `<span class="member">${dollars(p.price - (differs(at) ? 2 : 0))}</span>` }));

  test('nothing, when the examples are clear', () => expect(learnShop().notes).toEqual([]));

  test('which field is ambiguous, and which further record would settle it', () => {
    const { notes } = learnFrom(
      [first, second, third],
      twoPrices((at) => at === 7),
    );
    expect(notes).toMatchObject([{ field: 'price', message: expect.stringContaining(allShown()[7].title) }]);
  });

  test('and guesses nothing where the two readings differ, until a person has chosen', () => {
    const render = twoPrices((at) => at === 7 || at === 9);
    const wrapper = learnFrom([first, second, third], render);
    const [page] = listPages(render);
    const records = extract(wrapper, page);
    expect(records.flatMap(({ data }, at) => (data.price ? [] : at))).toEqual([7, 9]);
    const [doubt] = records[7].problems;
    expect(doubt).toMatchObject({ code: 'doubtful-value', field: 'price' });
    const members = doubt.candidates.find(({ text }) => text !== allShown()[7].price);
    const { data, problems } = extract(answerDoubt(wrapper, doubt, members.id), page)[9];
    expect(data.price.amount).toBeCloseTo(makeProducts(12)[9].price - 2);
    expect(problems).toEqual([]);
  });

  test('nothing more, once that record is given', () => {
    expect(
      learnFrom(
        [first, second, allShown()[7]],
        twoPrices((at) => at === 7),
      ).notes,
    ).toEqual([]);
  });

  test('which field the examples contradict each other on', () => {
    const memberPrice = { ...second, price: dollars(makeProducts(2)[1].price - 2) };
    const { notes } = learnFrom(
      [first, memberPrice, third],
      twoPrices(() => true),
    );
    expect(notes).toMatchObject([{ code: 'examples-disagree', field: 'price' }]);
    for (const part of [
      first.title,
      second.title,
      'span.price',
      'span.member',
      `add the record "${allShown()[3].title}"`,
    ])
      expect(notes[0].message).toContain(part);
  });

  test("that an example has another record's value", () => {
    const { notes } = learnFrom([first, { ...second, price: allShown()[9].price }, third]);
    expect(notes).toMatchObject([{ code: 'example-not-reproduced', field: 'price' }]);
    for (const part of [second.title, second.price, allShown()[9].price]) expect(notes[0].message).toContain(part);
  });

  test('which field no example shows', () => {
    const { notes } = learnFrom([first, second].map(({ brand, ...rest }) => rest));
    expect(notes).toMatchObject([{ code: 'field-not-learned', field: 'brand' }]);
  });
});

describe('an example', () => {
  test('may give only the lower end of a range', () => {
    const render = gridWith((p, at) => (at % 2 ? { price: `${dollars(p.price)} - ${dollars(p.price + 30)}` } : {}));
    const wrapper = learnFrom([first, second, third], render);
    expect(wrapper.notes).toEqual([]);
    const { price } = makeProducts(4)[3];
    expect(extract(wrapper, listPages(render)[0])[3].data.price).toMatchObject({
      amount: price,
      max: expect.closeTo(price + 30),
    });
  });

  test.each([
    ['span.price', 0],
    ['span.member', 2],
  ])('that names its element, %s, is not ambiguous', (element, less) => {
    const render = gridWith((p, at) => ({
      more: `<span class="member">${dollars(p.price - (at > 2 ? 2 : 0))}</span>`,
    }));
    const [page] = listPages(render);
    const tree = parsePage(page);
    const nodes = nodesMarked(tree, element.slice(4));
    const clicked = [first, second, third].map((text, at) => ({
      ...text,
      $at: { price: pathAt(tree, tree.offset[nodes[at]]) },
    }));
    const { data } = extract(learnFrom(clicked, render), page)[7];
    expect(data.price.amount).toBeCloseTo(makeProducts(8)[7].price - less);
  });

  test('is placed on a page that only a raised limit lets in', () => {
    const [page] = listPages(THEMES.grid);
    const deep = [
      { ...page, html: page.html.replace('<body>', `<body>${'<div>'.repeat(DEFAULT_PAGE_LIMITS.maxNesting)}`) },
    ];
    expect(refusalOf(() => placeExamples(LIST_FIELDS, [first], deep)).code).toBe('page-too-deep');
    expect(placeExamples(LIST_FIELDS, [first], deep, { maxNesting: 5000 })[0].examples).toEqual([first]);
  });
});

describe('extraction', () => {
  const wrapper = learnShop();
  const [page] = listPages(THEMES.grid);

  test('reports a value that does not parse, and keeps the rest of its record', () => {
    const records = extract(wrapper, listPages(gridWith((_, at) => (at === 1 ? { price: 'Call us' } : {})))[0]);
    const { price, ...rest } = second;
    expect(records[1].data).toEqual(rest);
    expect(records.flatMap(({ problems }) => problems)).toMatchObject([{ field: 'price', text: 'Call us' }]);
  });

  test('reports a value that breaks a constraint, however many records of the learned page do', () => {
    const limit = 22;
    const short = allShown()
      .slice(0, 12)
      .filter(({ title }) => title.length <= limit);
    const fields = { ...LIST_FIELDS, title: { type: 'text', maxLength: limit } };
    const records = extract(learnFrom(short.slice(0, 3), THEMES.grid, { fields }), page);
    expect(records.map(({ text }) => text)).toEqual(allShown().slice(0, 12));
    expect(records.flatMap(({ problems }) => problems)).toHaveLength(12 - short.length);
  });

  test('resolves links against the final address, and one bad link spoils one field', () => {
    const html = page.html.replace('/product/2"', 'http://[bad"');
    const records = extract(wrapper, { url: 'https://moved.example/list', html }).map(({ data }) => data);
    expect(records[0].url).toBe('https://moved.example/product/1');
    expect(records[1]).toMatchObject({ title: second.title });
    expect(records.filter(({ url }) => !url)).toEqual([records[1]]);
  });

  test('gives the same data whatever tracking parameters the links carry', () => {
    const html = page.html.replace(/\/product\/\d+/g, '$&?utm_source=list&amp;PHPSESSID=7f3a');
    expect(extract(wrapper, { ...page, html })[0].data.url).toBe(`${ORIGIN}/product/1`);
  });

  test('finds nothing on a page of something else', () => {
    expect(
      extract(wrapper, pageOf('<h3>Returns</h3><p>Send it back within 30 days for <span>$4.95</span>.</p>')),
    ).toEqual([]);
  });

  test('refuses a page with more records than the limit', () => {
    const strict = { ...wrapper, settings: { limits: { maxPageRecords: 11 } } };
    expect(refusalOf(() => extract(strict, page))).toMatchObject({
      code: 'page-too-long',
      message: expect.stringContaining('maxPageRecords'),
    });
  });

  test.each([
    ['page-too-large', 'x'.repeat(21 * 1024 * 1024), 'maxPageBytes'],
    ['page-too-deep', '<div>'.repeat(100_000), 'maxNesting'],
  ])('refuses with %s and names the limit', (code, html, limit) => {
    expect(refusalOf(() => extract(wrapper, { ...page, html }))).toMatchObject({
      code,
      message: expect.stringContaining(limit),
    });
  });
});

test('a clicked example that denies a value which the rules cannot leave out is told so', () => {
  const notesOn = ($at) => learnFrom([first, { title: second.title, $at }]).notes.map(({ message }) => message);
  expect(notesOn({ title: '' })).toEqual([]);
  expect(notesOn({ price: '' })).toEqual([
    expect.stringContaining(`has no price, but the rules read "${second.price}"`),
  ]);
});
