import { extract, learn } from '../../src/index.js';
import { pageOf } from './catalog.js';

const TITLES = ['Salt Orchard', 'Winter Bees', 'Glass Harbour', 'Low Tide'];
const listPage = (lines) =>
  pageOf(`<ul>${lines.map((line, at) => `<li><h3>${TITLES[at]}</h3><p>${line}</p></li>`).join('')}</ul>`);

/** Learns a field from lines and their values, then reads it from another line. */
function readAfter(field, taught, line) {
  const lines = Object.keys(taught);
  const examples = lines.map((each, at) => ({ title: TITLES[at], value: taught[each] }));
  const wrapper = learn({
    fields: { title: { type: 'text' }, value: field },
    pages: [{ ...listPage(lines), examples }],
  });
  return extract(wrapper, listPage([...lines, line])).at(-1).data.value;
}

const MANY = { type: 'text', many: true };
const BYLINES = {
  'by Ida Marsh, Tomas B. Reed. Paperback': ['Ida Marsh', 'Tomas B. Reed'],
  'by Olaf Strand. Hardcover': ['Olaf Strand'],
};

test.each([
  ['by Ruth A. Calder. Library Binding', ['Ruth A. Calder']],
  ['by Hana Sato, et al. Paperback', ['Hana Sato']],
  ['by Noel Byrne, III, Asha Nair (Editor). Paperback', ['Noel Byrne, III', 'Asha Nair']],
  ['by Leon Petit and Piet de Wit. Paperback', ['Leon Petit', 'Piet de Wit']],
  ['by Reed & Sons. Paperback', ['Reed & Sons']],
])('the byline %s', (line, expected) => expect(readAfter(MANY, BYLINES, line)).toEqual(expected));

test('a role ends its item, and not the list', () => {
  const taught = { '山田花子，佐藤一 著': ['山田花子', '佐藤一'], '鈴木太郎 著': ['鈴木太郎'] };
  expect(readAfter(MANY, taught, '高橋明 著，伊藤光 監修')).toEqual(['高橋明', '伊藤光']);
});

test('a code ends at a space, whatever it holds', () => {
  const taught = { 'K-101 Garden tools': 'K-101', 'K-227 Kitchen': 'K-227' };
  expect(readAfter({ type: 'text' }, taught, 'K-300/K-301 Lighting')).toBe('K-300/K-301');
});

test('"Free" in the place of a price is a price of nothing', () => {
  expect(readAfter({ type: 'price' }, { '$4.50': '$4.50', '$12.00': '$12.00' }, 'Free')).toEqual({ amount: 0 });
});
