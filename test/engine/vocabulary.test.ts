import { meaning } from '../../src/engine/vocabulary/meaning.js';

const GONE = meaning({
  en: 'sold out, only # left',
  fr: 'épuisé*',
  ru: 'нет в наличии',
  ja: '売り切れ',
  markup: 'oos',
});

test.each(['SOLD-OUT!', 'Sorry, sold\u00a0out', 'Only 12 left', 'EPUISEE', 'Нет в наличии', 'この商品は売り切れです'])(
  'finds a phrase in %s',
  (text) => expect(GONE.in(text)).toBe(true),
);

test.each(['Unsold outerwear', 'Only left', 'oos', ''])('finds none in "%s"', (text) =>
  expect(GONE.in(text)).toBe(false),
);

test('tells where in a text a phrase stands', () => {
  const places = (text: string) => [GONE.is(text), GONE.starts(text), GONE.ends(text)];
  expect(places('(Sold out)')).toEqual([true, true, true]);
  expect(places('Sold out soon')).toEqual([false, true, false]);
  expect(places('Nearly sold out')).toEqual([false, false, true]);
});

test('reads class names, ids and keys by the same words', () => {
  expect(['card card--sold-out', 'isSoldOut', 'soldout', 'SOLD_OUT', 'tile-oos'].every(GONE.names)).toBe(true);
  expect(['sold out', 'choose', undefined].some(GONE.names)).toBe(false);
});
