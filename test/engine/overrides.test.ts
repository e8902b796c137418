import { extract, learn } from '../../src/index.js';

const NAMES = ['Alder', 'Birch', 'Cedar', 'Damson', 'Elm', 'Fir'];
const page = (title) => ({
  url: 'https://shop.example/',
  html:
    '<header><img alt="Logo"></header>' +
    NAMES.map((name, n) => `<div class="tile">${title(name)}<p class="cost">$${20 + n}.00</p></div>`).join(''),
});
const fields = { title: { type: 'text' }, price: { type: 'price' } };
const examples = [0, 1, 2].map((n) => ({ title: NAMES[n], price: `$${20 + n}.00` }));
const taught = { ...page((name) => `<h3>${name}</h3>`), examples };

test('an override rescues the first field, without which there is no record', () => {
  const moved = page((name) => (name === 'Elm' ? '' : `<img alt="${name}">`));
  const titles = (overrides) =>
    extract(learn({ fields, overrides, pages: [taught] }), moved).map(({ data }) => data.title);
  expect(titles(undefined)).toEqual([]);
  expect(titles({ title: { css: 'img', attr: 'alt' } })).toEqual(NAMES.filter((name) => name !== 'Elm'));
});
