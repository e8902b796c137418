import { meaning } from './meaning.js';

/* The words by which a shop leads to its products. */

export const MENU = meaning({ markup: 'nav, navbar, navigation, menu*, megamenu, categories, departments' });

/** A link's whole text, or its whole path. */
export const ALL_PRODUCTS = meaning({
  en: 'all products, shop all, all items, collections all, all',
  de: 'alle produkte, alle artikel',
  fr: 'tous les produits, tous nos produits',
  es: 'todos los productos',
  it: 'tutti i prodotti',
  pt: 'todos os produtos',
  nl: 'alle producten',
  sv: 'alla produkter',
  pl: 'wszystkie produkty',
  ru: 'все товары',
  ja: '全商品, すべての商品',
  zh: '全部商品, 所有商品',
});

/** In an address: a page that lists products. */
export const LISTING = meaning({
  markup:
    'categor*, kategori*, collection*, catalog*, katalog*, department*, product cat, shop, store, boutique, tienda, c',
});

/** In an address: a page that is about the visitor or the firm, or that does something when it is asked for. */
export const NO_CATALOG = meaning({
  markup:
    'cart, basket, checkout, account*, login, log in, sign in, logout, log out, sign out, register, wishlist, compare, ' +
    'search, contact*, about*, blog*, news, faq, help, terms, privacy, polic*, imprint, impressum, datenschutz, agb, ' +
    'kontakt, konto, warenkorb, panier, compte, carrito, cuenta, carrello, winkelwagen, koszyk',
});

/** On a button that lengthens a list. */
export const LOAD_MORE = meaning({
  en: 'load more, show more, view more, see more, more products, more results, more items, load # more, show # more, load next',
  de: 'mehr laden, mehr anzeigen, weitere laden, weitere anzeigen, weitere produkte, weitere artikel, mehr produkte',
  fr: 'voir plus, charger plus, afficher plus, plus de produits',
  es: 'cargar más, ver más, mostrar más',
  it: 'carica altr*, mostra altr*, mostra di più',
  pt: 'carregar mais, ver mais, mostrar mais',
  nl: 'meer laden, laad meer, toon meer, meer tonen',
  sv: 'visa fler, ladda fler',
  da: 'vis flere',
  fi: 'näytä lisää',
  pl: 'pokaż więcej, załaduj więcej',
  cs: 'načíst další, zobrazit další',
  tr: 'daha fazla',
  ru: 'показать еще, загрузить еще',
  ja: 'もっと見る',
  zh: '加载更多, 查看更多',
  ko: '더보기',
  markup: 'more button, more btn, btn more',
});

export const PAGER = meaning({ markup: 'pager, pagination, paginator, paging' });

export const ENDLESS_SCROLL = meaning({ markup: 'infinite*, endless*, sentinel, scroll loader' });
