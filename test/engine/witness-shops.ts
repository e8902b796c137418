// Small shops in several languages and kinds of markup, whose true state is known.
import { check, extract, learn } from '../../src/index.js';

export const FIELDS = { title: { type: 'text' }, price: { type: 'price' } };
const ODD = [4, 7, 13];

const money = (decimal, write) => (amount) => write(amount.toFixed(2).replace('.', decimal));

export const SHOPS = {
  // The vocabulary has few words of Estonian, so these cases rest on the shop's own past.
  estonian: {
    language: 'et',
    origin: 'https://pood.example',
    goods: ['Sõel', 'Käru', 'Reha', 'Vikat', 'Ämber', 'Kõblas'],
    kinds: ['Põhja', 'Lääne', 'Saare', 'Harju', 'Võru', 'Tartu', 'Hiiu'],
    money: money(',', (figures) => `${figures} €`),
    tag: (text, more = '') => `<b class="hind${more && ` ${more}`}">${text}</b>`,
    card: ({ id, title }, box, more = '') =>
      `<article class="toode${more}"><h2><a href="/t/${id}">${title}</a></h2><p class="rida">${box}</p></article>`,
    list: (cards) => `<section class="tooted">${cards}</section>`,
    head: '<a href="/">Avaleht</a> <a href="/abi">Abi</a>',
    foot: 'Aiapood OÜ',
  },
  polish: {
    language: 'pl',
    origin: 'https://sklep.example',
    goods: ['Wiertło', 'Młotek', 'Piła', 'Dłuto', 'Imadło', 'Pilnik'],
    kinds: ['Orzeł', 'Żubr', 'Sokół', 'Ryś', 'Bóbr', 'Wilk', 'Łoś'],
    money: money(',', (figures) => `${figures} zł`),
    tag: (text, more = '') => `<span class="x7${more && ` ${more}`}">${text}</span>`,
    card: ({ id, title }, box, more = '') =>
      `<tr class="w${more}"><td><a href="/t/${id}">${title}</a></td><td>${box}</td><td><button>Do koszyka</button></td></tr>`,
    list: (cards) => `<table class="lista">${cards}</table>`,
    head: '<a href="/">Start</a> <a href="/pomoc">Pomoc</a>',
    foot: 'Narzędzia dla każdego',
  },
  japanese: {
    language: 'ja',
    origin: 'https://mise.example',
    goods: ['急須', '茶碗', '湯呑', '土鍋', '小皿', '箸置'],
    kinds: ['有田焼の', '九谷焼の', '美濃焼の', '益子焼の', '信楽焼の', '備前焼の', '常滑焼の'],
    money: (amount) => `${Math.round(amount)}円`,
    tag: (text, more = '') => `<em class="kk${more && ` ${more}`}">${text}</em>`,
    card: ({ id, title }, box, more = '') =>
      `<div class="sh${more}"><div class="nm"><a href="/t/${id}">${title}</a></div><div>${box}</div></div>`,
    list: (cards) => `<div class="ichiran">${cards}</div>`,
    head: '<a href="/">ホーム</a> <a href="/annai">ご案内</a>',
    foot: 'うつわ屋',
  },
};

export const goodsOf = ({ goods, kinds }, count = 18, first = 0) =>
  Array.from({ length: count }, (_, index) => first + index).map((id) => ({
    id,
    title: `${kinds[id % 7]} ${goods[id % 6]}${id >= 42 ? ` ${id}` : ''}`,
    price: 120 + ((id * 53) % 700),
  }));

export const tagOf = (shop, amount, more) => shop.tag(shop.money(amount), more);

export function pageOf(
  shop,
  main,
  { path = '/k', language = shop.language, origin = shop.origin, top = '', meta = '' } = {},
) {
  const body = `<header>${shop.head}${top}</header><main>${main}</main><footer>${shop.foot}</footer>`;
  return { url: origin + path, html: `<html lang="${language}"><head>${meta}</head><body>${body}</body></html>` };
}

export const cardsOf = (shop, items, box = (item) => tagOf(shop, item.price)) =>
  items.map((item) => shop.card(item, box(item))).join('\n');

export const listOf = (shop, items, box, around) => pageOf(shop, shop.list(cardsOf(shop, items, box)), around);

export const exampleOf = (shop, { title, price }) => ({ title, price: shop.money(price) });

export function teach(shop, page = listOf(shop, goodsOf(shop)), options = {}) {
  const examples = goodsOf(shop, 3).map((item) => exampleOf(shop, item));
  return learn({ fields: FIELDS, pages: [{ ...page, examples }], ...options });
}

export const isOdd = ({ id }) => ODD.includes(id);

/** The shop's list, in which three cards show `box` in place of their price. */
export const withOddCards = (shop, box, around) =>
  listOf(shop, goodsOf(shop), (item) => (isOdd(item) ? box(item) : tagOf(shop, item.price)), around);

export const doubtsOf = (wrapper, page) =>
  extract(wrapper, page).flatMap(({ problems }) => problems.filter(({ code }) => code === 'doubtful-value'));

export const pricesOf = (wrapper, page) => extract(wrapper, page).map(({ data }) => data.price?.amount);

export const statusOf = (wrapper, ...pages) => check(wrapper, pages).status;
