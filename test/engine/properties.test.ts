import fc from 'fast-check';
import { adapt, check, extract, InputError, learn, repair } from '../../src/index.js';
import { LIST_FIELDS, makeProducts } from '../support/shop-products.js';
import { escapeHtml, THEMES } from '../support/shop-themes.js';
import { allShown, learnShop, listPages, ORIGIN, pageOf, shownAs, textsOf } from './catalog.js';

const SEED = 20_030_601;
const { url, ...FIELDS } = LIST_FIELDS;
const NAMES = Object.keys(FIELDS);

const CONTAINERS = [
  { list: 'div', record: 'div', item: undefined },
  { list: 'ul', record: 'li', item: undefined },
  { list: 'section', record: 'article', item: 'div' },
  { list: 'table', record: 'tr', item: 'td' },
];

/** Each field has a tag or a class of its own, so a person could tell them apart in any order. */
const template = fc.record({
  container: fc.constantFrom(...CONTAINERS),
  tags: fc.shuffledSubarray(['h3', 'span', 'b', 'em', 'p', 'small'], { minLength: 3, maxLength: 3 }),
  hasClasses: fc.boolean(),
  order: fc.shuffledSubarray(NAMES, { minLength: 3 }),
  clutter: fc.constantFrom('', '<button>Add to cart</button>', '<img src="/dot.gif"><u>Free returns</u>'),
});

const variation = fc.record({
  missing: fc.oneof({ arbitrary: fc.constant([]), weight: 2 }, fc.subarray(['brand', 'price'])),
  order: fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, fc.shuffledSubarray(NAMES, { minLength: 3 })),
});

function generate({ container, tags, hasClasses, order, clutter }, variations, firstId) {
  const element = (tag, content, name?) =>
    tag ? `<${tag}${name && hasClasses ? ` class="${name}"` : ''}>${content}</${tag}>` : content;
  const products = makeProducts(variations.length, firstId).map(shownAs);
  const present = variations.map((each) => (each.order ?? order).filter((name) => !each.missing.includes(name)));
  const records = present.map((names, at) => Object.fromEntries(names.map((name) => [name, products[at][name]])));
  const cards = records.map((record) => {
    const items = Object.entries(record).map(([name, text]) =>
      element(tags[NAMES.indexOf(name)], escapeHtml(text), name),
    );
    return element(
      container.record,
      [...items, clutter].map((item) => element(container.item, item)).join(' '),
      'record',
    );
  });
  return { records, page: pageOf(element(container.list, cards.join('\n'), 'list')) };
}

test('a wrapper learned from a generated catalog extracts its records, whatever is missing or reordered', () => {
  const variations = fc.array(variation, { minLength: 3, maxLength: 10 });
  const property = fc.property(template, variations, variations, fc.nat(500), (layout, seen, unseen, firstId) => {
    const first = generate(layout, [{ missing: [] }, ...seen], firstId);
    const next = generate(layout, unseen, firstId + 20);
    const wrapper = learn({ fields: FIELDS, pages: [{ ...first.page, examples: first.records.slice(0, 3) }] });
    expect(textsOf(wrapper, [first.page, next.page])).toEqual([...first.records, ...next.records]);
  });
  fc.assert(property, { seed: SEED, numRuns: 150 });
});

describe('any HTML at all gives records or a refusal', () => {
  const wrapper = learnShop();
  const [{ html: catalog }] = listPages(THEMES.grid);
  const SCRAPS = [
    ...'< > </ <!-- --> <![CDATA[ " = & &#0; &#x110000; &amp <table> <tr> <td> </table> <p> </p> <li> <a> </a> </div> <br>'.split(
      ' ',
    ),
    ...'<svg> <template> <select> <textarea> <title> <script> </script> <style> <del> $9.99 1.299 \0 \ud800 __proto__'.split(
      ' ',
    ),
    '<div class="card">',
    '<span class="price">',
    '<h3 class="name"><a href="http://[">',
    '<base href="::">',
    '<constructor __proto__="x" class="constructor toString">',
    '<script type="application/ld+json">{"@graph":[null,{"__proto__":1,"name":[]}]}</script>',
    '<script type="application/json">[[[',
  ];
  const soup = fc
    .array(fc.oneof(fc.constantFrom(...SCRAPS), fc.string()), { maxLength: 40, size: 'max' })
    .map((scraps) => scraps.join(''));
  const damaged = fc
    .tuple(fc.nat(catalog.length), fc.nat(400), soup)
    .map(([at, length, scraps]) => catalog.slice(0, at) + scraps + catalog.slice(at + length));
  const pages = fc.oneof(soup, damaged).map((html) => ({ url: ORIGIN, html }));

  test.each([
    ['extract', 500, (page) => extract(wrapper, page), expect.any(Array)],
    ['check', 60, (page) => check(wrapper, [page]), expect.objectContaining({ status: expect.any(String) })],
    [
      'learn',
      60,
      (page) => learn({ fields: LIST_FIELDS, pages: [{ ...page, examples: allShown().slice(0, 2) }] }),
      expect.objectContaining({ format: 2 }),
    ],
    ['repair', 40, (page) => repair(wrapper, [page]), expect.objectContaining({ trusted: expect.any(Boolean) })],
    ['adapt', 40, (page) => adapt([wrapper], [page]), expect.objectContaining({ trusted: expect.any(Boolean) })],
  ])('in %s', (_, numRuns, call, result) => {
    const property = fc.property(pages, (page) => {
      try {
        expect(call(page)).toEqual(result);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    });
    fc.assert(property, { seed: SEED, numRuns });
  });
});
