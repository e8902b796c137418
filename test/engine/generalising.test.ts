// What the examples happen to share must not narrow the rules.
import { learn } from '../../src/index.js';
import { LIST_FIELDS } from '../support/shop-products.js';
import { escapeHtml, THEMES } from '../support/shop-themes.js';
import { allShown, gridWith, learnShop, listPages, pageOf, PER_PAGE, shownAs, textsOf } from './catalog.js';

const pick = (record, names) => Object.fromEntries(names.map((name) => [name, record[name]]));

function learnFrom(page, examples, fields = pick(LIST_FIELDS, Object.keys(examples[0]))) {
  return learn({ fields, pages: [{ ...page, examples }] });
}

describe.each(Object.keys(THEMES))('on the theme %s, one example finds every record', (theme) => {
  test.each([[['title']], [Object.keys(LIST_FIELDS)]])('with the fields %j', (names) => {
    const pages = listPages(THEMES[theme]);
    const records = allShown().map((record) => pick(record, names));
    for (const at of [0, 5, PER_PAGE - 1]) expect(textsOf(learnFrom(pages[0], [records[at]]), pages)).toEqual(records);
  });
});

test('examples from the first of several sections find the records of all', () => {
  const row = ({ title, price }) => `<tr><td>${escapeHtml(title)}</td><td>${price}</td></tr>`;
  const pages = listPages((products) =>
    ['Desk', 'Floor', 'Wall', 'Garden']
      .map((name, at) => [name, products.slice(3 * at, 3 * at + 3).map(shownAs)])
      .map(
        ([name, shown]) => `<section><h2>${name}</h2><table id="${name}">${shown.map(row).join('')}</table></section>`,
      )
      .join(''),
  );
  const records = allShown().map((record) => pick(record, ['title', 'price']));
  expect(textsOf(learnFrom(pages[0], records.slice(0, 3)), pages)).toEqual(records);
});

test('a page about one thing is not taken for a list of its related links', () => {
  const related = ['Oak stool', 'Pine shelf', 'Ash table'].map((name) => `<li><p class="name">${name}</p>`);
  const detail = (title) => pageOf(`<h1 class="name">${title}</h1><ul>${related.join('')}</ul>`);
  expect(textsOf(learnFrom(detail('Elm bench'), [{ title: 'Elm bench' }]), [detail('Yew chair')])).toEqual([
    { title: 'Yew chair' },
  ]);
});

test('a labelled value that a later record lacks is not filled with the next one', () => {
  const page = (records) =>
    pageOf(
      records
        .map(({ title, ...facts }) => [
          title,
          Object.entries(facts).map(([name, text]) => `<li><b>${name}:</b> ${text}`),
        ])
        .map(([title, facts]) => `<div><h3>${escapeHtml(title)}</h3><ul>${facts.join('')}</ul></div>`)
        .join(''),
    );
  const fields = { title: { type: 'text' }, maker: { type: 'text' }, seller: { type: 'text' } };
  const full = allShown().map(({ title, brand }, at) => ({
    title,
    maker: brand,
    seller: ['Ada Shop', 'Bo Mart'][at % 2],
  }));
  const later = full
    .slice(8, 14)
    .map(({ maker, ...rest }, at) => (at % 3 ? { title: rest.title, maker, ...rest } : rest));
  expect(textsOf(learnFrom(page(full.slice(0, 8)), full.slice(0, 3), fields), [page(later)])).toEqual(later);
});

test('a badge does not stand in for a value that a later record lacks', () => {
  const card = ({ title, brand }) =>
    `<div class="card"><h3>${escapeHtml(title)}</h3>${brand ? `<p class="by">${escapeHtml(brand)}</p>` : '<p class="flag">Last one</p>'}</div>`;
  const page = (records) => pageOf(records.map(card).join(''));
  const records = allShown().map((record) => pick(record, ['title', 'brand']));
  const later = records.slice(8, 14).map((record, at) => (at === 2 ? { title: record.title } : record));
  expect(textsOf(learnFrom(page(records.slice(0, 8)), records.slice(0, 3)), [page(later)])).toEqual(later);
});

test('a value keeps its rule when only its tag changes', () => {
  const retagged = gridWith((product) => ({ priceTag: `<div class="price">${shownAs(product).price}</div>` }));
  expect(textsOf(learnShop(gridWith(() => ({}))), listPages(retagged))).toEqual(allShown());
});

test('a person named in two places of a record comes once', () => {
  const book = ([title, ...names]) =>
    `<div class="book"><h3>${title}</h3><p>${names.map((name) => `<a class="by">${name}</a>`).join(', ')}</p></div>`;
  const books = [
    ['Salt', 'Ida Marsh', 'Tomas Reed'],
    ['Rain', 'Priya Anand'],
    ['Bees', 'Olaf Strand', 'Mina Okafor', 'Olaf Strand'],
  ];
  const fields = { title: { type: 'text' }, author: { type: 'text', many: true } };
  const page = pageOf(books.map(book).join(''));
  const wrapper = learnFrom(page, [{ title: 'Salt', author: ['Ida Marsh', 'Tomas Reed'] }], fields);
  expect(textsOf(wrapper, [page])[2]).toEqual({ title: 'Bees', author: ['Olaf Strand', 'Mina Okafor'] });
});

test("a new link in a table's row takes nothing from the row's record", () => {
  const records = allShown()
    .slice(0, 8)
    .map((record) => pick(record, ['title', 'price']));
  const table = (note) =>
    pageOf(
      `<table>${records.map(({ title, price }, at) => `<tr><td><a href="/${at}">${escapeHtml(title)}</a></td><td>${at === 4 ? note : ''}</td><td>${price}</td></tr>`).join('')}</table>`,
    );
  expect(textsOf(learnFrom(table(''), records.slice(0, 3)), [table('<a href="/pdf">Manual</a>')])).toEqual(records);
});
