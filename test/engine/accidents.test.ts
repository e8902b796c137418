// What the taught page happens to show, or to lack, must not end up in the rules.
import { extract, learn } from '../../src/index.js';

const KINDS = 'Tomate Gurke Möhre Salat Kürbis Bohne Erbse'.split(' ');
const NAMES = 'Frühe Rote Große Zarte Bunte Späte Wilde Milde Runde Lange Feine'.split(' ');
const seeds = (from, count = 16) =>
  Array.from({ length: count }, (_, at) => from + at).map((id) => ({
    id,
    title: `${NAMES[id % 11]} ${KINDS[id % 7]}`,
    price: 3 + ((id * 17) % 40) + 0.95,
    stock: id % 5 === 1 ? 'out' : 'in',
    url: `https://saat.example/a/${id}`,
  }));
const euros = (amount) => `${amount.toFixed(2).replace('.', ',')} €`;

/** Each takes a record, the markup of its price, and what else its card shows. */
const CARDS = {
  'named classes': (seed, price, more, mark = '') =>
    `<article class="kachel ${mark}"><a href="${seed.url}"><img src="/b/${seed.id}.jpg" alt=""></a><h2 class="name"><a href="${seed.url}">${seed.title}</a></h2>${more}<div class="kauf">${price}</div></article>`,
  'hashed classes': (seed, price, more, mark = '') =>
    `<div class="x7f3 ${mark}"><div class="q1z"><a class="k9" href="${seed.url}"><span>${seed.title}</span></a></div>${more}<div class="q2w">${price}</div></div>`,
  'table rows': (seed, price, more, mark = '') =>
    `<tr class="${mark}"><td><a href="${seed.url}">${seed.title}</a></td><td>${more}</td><td>${price}</td></tr>`,
};

const FIELDS = {
  title: { type: 'text' },
  price: { type: 'price' },
  url: { type: 'url' },
  stock: { type: 'choice', values: ['in', 'out'] },
};

function pageOf(cards, number) {
  const list = cards[0].startsWith('<tr') ? `<table>${cards.join('')}</table>` : `<section>${cards.join('')}</section>`;
  const html = `<!doctype html><html lang="de"><title>Saatgut</title><body><nav><a href="/">Start</a></nav><h1>Saatgut</h1>${list}<footer>Impressum</footer></body></html>`;
  return { url: `https://saat.example/liste?seite=${number}`, html };
}

/** Learns from three records of the first page, with the second unlabelled, and reads a third. */
function expectToRead(draw, names) {
  const pick = (record) => Object.fromEntries(names.map((name) => [name, record[name]]));
  const [first, second, third] = [0, 16, 32].map((from, at) => pageOf(seeds(from).map(draw), at + 1));
  const examples = seeds(0, 3).map((seed) => pick({ ...seed, price: euros(seed.price) }));
  const wrapper = learn({ fields: pick(FIELDS), pages: [{ ...first, examples }, second] });
  const read = extract(wrapper, third).map(({ data }) => pick({ ...data, price: data.price?.amount }));
  expect(read).toEqual(seeds(32).map(pick));
}

describe.each(Object.entries(CARDS))('with %s', (_, card) => {
  const price = (seed) => `<b>${euros(seed.price)}</b>`;

  test.each([
    ['says so', 'ist-ausverkauft'],
    ['means nothing', 'z4'],
  ])('a badge in every card counts where a class that %s shows it', (_, mark) =>
    expectToRead(
      (seed) => card(seed, price(seed), '<i class="hinweis">Ausverkauft</i>', seed.stock === 'out' ? mark : ''),
      ['title', 'price', 'stock'],
    ),
  );

  test("stock is not told by one example's own class", () =>
    expectToRead(
      (seed) => card(seed, price(seed), seed.stock === 'out' ? '<i>Otsas</i>' : '', `artikel-${NAMES[seed.id % 11]}`),
      ['title', 'price', 'stock'],
    ));

  test("stock is not told by one example's brand", () =>
    expectToRead(
      (seed) =>
        card(
          seed,
          price(seed),
          `<u class="hof">Hof ${KINDS[seed.id % 7]}</u>${seed.stock === 'out' ? '<i>Otsas</i>' : ''}`,
        ),
      ['title', 'price', 'stock'],
    ));

  test('stock is told by a button that is disabled', () =>
    expectToRead(
      (seed) => card(seed, price(seed), `<button ${seed.stock === 'out' ? 'disabled' : ''}>Korvi</button>`),
      ['title', 'stock'],
    ));

  test('reviews that no example has are neither a record nor its link', () =>
    expectToRead(
      (seed) =>
        card(seed, price(seed), seed.id > 2 && seed.id % 3 ? `<a href="${seed.url}#m">${seed.id} Meinungen</a>` : ''),
      ['title', 'price', 'url'],
    ));

  test.each([
    ['struck', (seed) => `<s><b>${euros(seed.price + 5)}</b></s> <b>${euros(seed.price)}</b>`],
    ['named', (seed) => `<b class="statt">statt ${euros(seed.price + 5)}</b> <b>${euros(seed.price)}</b>`],
    ['inserted', (seed) => `<del>${euros(seed.price + 5)}</del> <ins>${euros(seed.price)}</ins>`],
  ])('a sale that no example has, %s, gives the price in force', (_, sale) =>
    expectToRead(
      (seed) => card(seed, seed.id > 2 && seed.id % 4 === 0 ? sale(seed) : price(seed), ''),
      ['title', 'price'],
    ),
  );

  test("a neighbour's badge on the taught page is no landmark", () =>
    expectToRead(
      (seed) => card(seed, price(seed), seed.id < 16 && seed.id % 2 ? '<em class="neu">Neu im Sortiment</em>' : ''),
      ['title', 'price', 'url'],
    ));

  test('a brand that only later records have is not their title', () =>
    expectToRead(
      (seed) =>
        card(seed, price(seed), seed.id > 15 ? `<a href="/marke/${seed.id % 3}">Hof ${NAMES[seed.id % 3]}</a>` : ''),
      ['title', 'price', 'url'],
    ));
});
