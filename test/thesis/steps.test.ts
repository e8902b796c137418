// Each step of the method, on a page where the result depends on it.
import { adaptTuned } from '../../src/engine/adapt.js';
import { DEFAULT_TUNING, rank } from '../../src/engine/match/ranker/rank.js';
import { adapt, check, learn } from '../../src/index.js';
import { sequentialCovering } from '../../src/engine/induce/induce.js';
import { Pool } from '../../src/engine/induce/pool.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { pageOf, textsOf } from '../engine/catalog.js';
import { makeProducts, priceText } from '../support/shop-products.js';

const TEXT = { type: 'text' };
const listOf = (products, item) =>
  pageOf(`<ul>${products.map((product, at) => `<li>${item(product, at)}</li>`).join('')}</ul>`);

/** Learns from the first three of twenty products, each shown by `item` and meant as `record`. */
function learnList(fields, item, record, options = {}) {
  const products = makeProducts(20);
  return learn({
    fields,
    pages: [{ ...listOf(products, item), examples: products.slice(0, 3).map(record) }],
    ...options,
  });
}

describe('record structure', () => {
  const fields = { title: TEXT, sku: TEXT, price: { type: 'price' } };
  const record = (p) => ({ title: p.title, sku: p.sku, price: priceText(p) });
  const withPriceInBox = (boxed) =>
    learnList(
      fields,
      (p, at) => {
        const price = `<span class="price">${priceText(p)}</span>`;
        return `<h3>${p.title}</h3><div class="box"><i>${p.sku}</i> ${at < boxed ? price : ''}</div>${at < boxed ? '' : price}`;
      },
      record,
    );
  const topLevel = ({ layouts }) => layouts[0].structure.children.map(({ label }) => label);

  test('Reduce_Nodes keeps a field under its usual parent, or moves it up when none is significant', () => {
    expect(topLevel(withPriceInBox(19))).toEqual(['title', '<div.box>']);
    expect(topLevel(withPriceInBox(8))).toEqual(['title', 'sku', 'price']);
  });

  test('applying seeks a field inside that parent first', () => {
    const page = listOf(
      makeProducts(2),
      (p) =>
        `<h3>${p.title}</h3><span class="price">$1.00</span><div class="box"><i>${p.sku}</i> <span class="price">$2.00</span></div>`,
    );
    const priceBy = (wrapper) => {
      // With one loose rule, only the structure can tell the two prices apart.
      const loose = structuredClone(wrapper);
      loose.layouts[0].records.fields.price.ways[0].voters = [[{ tag: 'span', conditions: [] }]];
      return textsOf(loose, [page])[0].price;
    };
    expect(priceBy(withPriceInBox(19))).toBe('$2.00');
    expect(priceBy(withPriceInBox(8))).toBe('$1.00');
  });

  test('a field that records hold twice becomes a repetition', () => {
    const structureWith = (tags) => {
      const item = (p) =>
        `<h3>${p.title}</h3>${tags(p)
          .map((tag) => `<i>${tag}</i>`)
          .join(' ')}`;
      const wrapper = learnList({ title: TEXT, tags: { ...TEXT, many: true } }, item, (p) => ({
        title: p.title,
        tags: tags(p),
      }));
      return wrapper.layouts[0].structure.children[1];
    };
    expect(structureWith((p) => [p.sku, p.categories[0]])).toEqual({ label: 'tags', repeated: true });
    expect(structureWith((p) => [p.sku])).toEqual({ label: 'tags' });
  });
});

describe('rule induction', () => {
  /** The rules for the <b> elements of those list items for which `isPositive` holds. */
  function rulesFor(items, isPositive) {
    const tree = parsePage(listOf(items, (item) => item));
    const rows = [...tree.tag.keys()].filter((node) => tree.tag[node].name === 'li');
    const pool = new Pool(
      rows.map((node) => ({ tree, ranges: [tree.rangeOf(node)], top: node })),
      ['b'],
    );
    const [positive, negative] = [true, false].map((wanted) => pool.where(({ area }) => isPositive(area) === wanted));
    return sequentialCovering({ pool, positive, negative }).map(({ correct, wrong }) => ({ correct, wrong }));
  }

  test('sequential covering learns a further rule for what the first leaves', () => {
    const kinds = ['name', 'name', 'name', 'label', 'label', 'ad', 'note', 'tip', 'hint', 'tag', 'flag'];
    const items = [0, 5, 1, 6, 3, 7, 2, 8, 4, 9, 10].map((at) => kinds[at]);
    const html = ['<b>x</b>', ...items.map((kind) => `<b class="${kind}">x</b>`)];
    expect(rulesFor(html, (area) => ['name', 'label'].includes(items[area - 1]))).toEqual([
      { correct: 3, wrong: 0 },
      { correct: 2, wrong: 0 },
    ]);
  });

  test('Post_Prune drops the rule for a stray label that nothing sets apart', () => {
    const items = Array.from({ length: 30 }, (_, at) => (at < 4 ? '<b class="name">x</b>' : '<b>x</b>'));
    expect(rulesFor(items, (area) => area < 4 || area === 17)).toEqual([{ correct: 4, wrong: 0 }]);
  });

  test('a semantic class lets a pattern pass over tokens that no example had', () => {
    const wrapper = learnList(
      { title: TEXT },
      (p) => `${p.id * 7} ${p.title}`,
      (p) => ({ title: p.title }),
    );
    expect(textsOf(wrapper, [listOf(['905 Tin Whistle', '31 Oak Ladder'], (line) => line)])).toEqual([
      { title: 'Tin Whistle' },
      { title: 'Oak Ladder' },
    ]);
  });

  test("a topic's own class finds what no edge marks", () => {
    const brands = ['Norvik', 'Casa Brava', 'Okapi'];
    const line = (p) =>
      p.title
        .split(' ')
        .toSpliced(p.id % 3, 0, brands[p.id % 3])
        .join(' ');
    const brandWith = (options) => {
      const wrapper = learnList(
        { name: TEXT, brand: TEXT },
        line,
        (p) => ({ name: line(p), brand: brands[p.id % 3] }),
        options,
      );
      return textsOf(wrapper, [
        listOf(['Big Red Tin Okapi Whistle', 'Old Oak Ladder By Casa Brava'], (text) => text),
      ]).map(({ brand }) => brand);
    };
    expect(brandWith({ classes: { BRAND: brands } })).toEqual(['Okapi', 'Casa Brava']);
    expect(brandWith({})).not.toEqual(['Okapi', 'Casa Brava']);
  });
});

describe('adaptation', () => {
  const WOODS = ['Alder', 'Birch', 'Cedar', 'Larch', 'Maple', 'Rowan', 'Hazel'];
  const COLOURS = ['Amber', 'Beige', 'Coral', 'Lilac', 'Mauve', 'Olive', 'Khaki'];
  const pick = (words, { id }) => words[id % words.length];
  const sourceWith = (finish) =>
    learnList(
      { title: TEXT, finish: TEXT },
      (p) => `<h3>${p.title}</h3><p>${finish(p)}</p><p>Ships in ${p.id + 1} days</p>`,
      (p) => ({ title: p.title, finish: finish(p) }),
    );
  const twoPages = (item) => [200, 220].map((first) => listOf(makeProducts(12, first), item));

  /** By how much the first column outscores the second for `finish`, by these weights alone. */
  function leadBy(weights, source, pages, [one, other]) {
    const ranked = [];
    adaptTuned({ ...DEFAULT_TUNING, onRanked: (each) => ranked.push(...each) }, [source], pages);
    const scoreOf = (column) => {
      const { observation } = ranked.find(
        ({ observation: { known, all } }) => known.name === 'finish' && all.every(({ text }) => column.test(text)),
      );
      return rank([observation], { weights })[0].score;
    };
    return scoreOf(one) - scoreOf(other);
  }

  test('the lexicon decides between two columns of the same shape', () => {
    const pages = twoPages((p) => `<h4>${p.title}</h4><div>${pick(WOODS, p)}</div><div>${pick(COLOURS, p)}</div>`);
    const finishFrom = (words) => textsOf(adapt([sourceWith((p) => pick(words, p))], pages).wrapper, pages)[0].finish;
    expect(WOODS).toContain(finishFrom(WOODS));
    expect(COLOURS).toContain(finishFrom(COLOURS));
  });

  test('the content model tells values that the lexicon has never seen from other text', () => {
    const source = sourceWith((p) => `ABC-${p.id % 4}`);
    const pages = twoPages(
      (p) => `<h4>${p.title}</h4><div>XYZ/${5 + (p.id % 4)}</div><div>on row ${5 + (p.id % 4)}</div>`,
    );
    const untrained = { ...source, lexicon: { ...source.lexicon, others: [] } };
    const columns = [/^XYZ\/\d$/, /^on row \d$/];
    const { fragmentScore } = DEFAULT_TUNING.weights;
    expect(leadBy({ fragmentScore }, source, pages, columns)).toBeGreaterThan(
      leadBy({ fragmentScore }, untrained, pages, columns) + 0.05,
    );
  });

  test('a column that an auxiliary page repeats loses to one that it does not', () => {
    const source = sourceWith((p) => pick(WOODS, p));
    const pages = twoPages((p) => `<h4>${p.title}</h4><div>Wood${p.id}</div><div>Aisle${p.id % 20}</div>`);
    const { layout } = DEFAULT_TUNING.weights;
    const leadOn = (some) => leadBy({ layout }, source, some, [/^Wood\d+$/, /^Aisle\d+$/]);
    expect(leadOn(pages)).toBeGreaterThan(0);
    expect(leadOn(pages.slice(0, 1))).toBe(0);
  });

  test('text with a near neighbour on an auxiliary page is layout, which one page alone does not show', () => {
    const source = sourceWith((p) => pick(WOODS, p));
    const pages = twoPages(
      (p) =>
        `<h4>${p.title}</h4><div>Wood${'abcdefghijklmnopqrstuvwxyz'[p.id % 26]}${p.id}</div><div>See offer number ${p.id}</div>`,
    );
    const columns = [/^Wood\w+$/, /^See offer number \d+$/];
    expect(leadBy({ layout: -1 }, source, pages, columns)).toBeGreaterThan(0.5);
    expect(leadBy({ layout: -1 }, source, pages.slice(0, 1), columns)).toBe(0);
  });

  test('useful text fragments find values inside a longer text, and the new rules read a page never seen', () => {
    const line = (p) => `${p.title} - ${pick(WOODS, p)} - in stock`;
    const { wrapper } = adapt([sourceWith((p) => pick(WOODS, p))], twoPages(line));
    const unseen = makeProducts(5, 300);
    expect(textsOf(wrapper, [listOf(unseen, line)])).toEqual(
      unseen.map((p) => ({ title: p.title, finish: pick(WOODS, p) })),
    );
  });
});

test('verification: the same output is healthy or broken, by the profile of what was good before', () => {
  const item = (sign) => (p) => `<h3>${p.title}</h3><b>${sign}${p.price.toFixed(2)}</b>`;
  const statusFor = (sign) => {
    const wrapper = learnList({ title: TEXT, price: { type: 'price' } }, item(sign), (p) => ({
      title: p.title,
      price: sign + p.price.toFixed(2),
    }));
    return check(wrapper, [listOf(makeProducts(20, 100), item('£'))]).status;
  };
  expect([statusFor('£'), statusFor('$')]).toEqual(['healthy', 'broken']);
});
