import { withEmbeddedJson } from '../../src/engine/page/embedded-json.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { textOf, visibleText } from '../../src/engine/page/text.js';
import { check, extract, learn } from '../../src/index.js';

const url = 'https://api.example/items';
const WOODS = 'Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Larch Maple Oak Pine Rowan Spruce'.split(' ');
const item = (n) => ({
  id: 700 + n,
  name: `${WOODS[n]} stool & <rest>`,
  maker: { name: n % 2 ? 'Heron' : 'Tidewater' },
  cost: { now: 20.5 + n, before: n % 3 ? null : 60 + n },
  tags: ['wood', `size ${n}`],
  link: `/p/${n}`,
  available: n % 4 !== 1,
});
const reply = (from, make = item) => ({
  url,
  html: JSON.stringify({
    total: 16,
    next: '/items?page=2',
    items: Array.from({ length: 8 }, (_, n) => make(from + n)),
  }),
});

describe('a JSON reply', () => {
  const fields = {
    title: { type: 'text' },
    price: { type: 'price' },
    tags: { type: 'text', many: true },
    url: { type: 'url' },
    available: { type: 'choice' },
  };
  const example = ({ name, cost, tags, link, available }) => ({
    title: name,
    price: `${cost.now}`,
    tags,
    url: link,
    available: `${available}`,
  });
  const taught = (options = {}) =>
    learn({ fields, ...options, pages: [{ ...reply(0), examples: [0, 1, 2].map(item).map(example) }] });

  test('is learned from examples, and read like any page', () => {
    const expected = [8, 9, 10, 11, 12, 13, 14, 15].map(item).map((each) => ({
      ...example(each),
      price: { amount: each.cost.now },
      url: `https://api.example${each.link}`,
    }));
    expect(extract(taught(), reply(8)).map(({ data }) => data)).toEqual(expected);
  });

  test('is checked like any page', () => {
    expect(check(taught(), [reply(8)]).status).toBe('healthy');
    expect(check(taught(), [reply(8, (n) => ({ heading: item(n).name }))]).status).not.toBe('healthy');
  });

  test('takes overrides, with keys for classes', () => {
    const wrapper = taught({ overrides: { title: { css: '.maker .name' } } });
    expect(extract(wrapper, reply(8))[1].data.title).toBe('Heron');
  });

  test.each([
    [
      'long identifiers and the order of keys',
      '\ufeff{"9": 12345678901234567891, "1": 19.90}',
      '12345678901234567891 19.90',
    ],
    ['three decimals as decimals', '[{"litre": 1.659}]', '1.6590'],
    ['whole HTML as markup', '{"html": "<p>a</p><p>b</p>"}', 'a b'],
    ['broken HTML as text', '{"a": "<p>x</p><!--", "b": "y"}', '<p>x</p><!-- y'],
  ])('keeps %s', (_, html, text) => expect(visibleText(parsePage({ url, html }))).toBe(text));
});

test.each([
  '{"sku": "A1"}',
  'window.state = {"sku": "A1"};',
  'window.shop = window.shop || {}; shop.page = {"sku": "A1"}; start(shop);',
  'if (ready) { var items = [{"sku": "A1"}] }',
  'window.state = JSON.parse("{\\"sku\\": \\"A1\\"}");',
  `window.state = JSON.parse('{"sku": "\\x411"}');`,
  '//<![CDATA[\n{"sku": "A1\n"}\n//]]>',
  '<!--{"sku": "A1"}-->',
])('embedded state is found in %s', (script) => {
  const tree = withEmbeddedJson(parsePage({ url, html: `<script>${script}</script>` }));
  expect(textOf(tree, { from: tree.markupSize, to: tree.size })).toBe('A1');
});
