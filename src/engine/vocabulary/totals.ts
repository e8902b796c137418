import { meaning } from './meaning.js';

/* The words with which a listing says how much it holds. */

/** Follows the number of a listing's records, or precedes it with a colon. */
export const LISTED_THINGS = meaning({
  en: 'products, product, items, item, results, result, listings, matches, styles, titles, books, offers',
  de: 'produkte*, artikel*, ergebnis*, treffer',
  fr: 'produit*, articles, résultat*',
  es: 'producto*, artículo*, resultado*',
  it: 'prodott*, articol*, risultat*',
  pt: 'produto*, itens',
  nl: 'producten, resultaten',
  sv: 'produkter, artiklar, varor, träffar',
  da: 'varer, resultater',
  fi: 'tuotetta, tulosta',
  pl: 'produkt*, wynik*',
  cs: 'položek, výsledk*',
  hu: 'termék, találat',
  ro: 'produse, rezultate',
  el: 'προϊόντα',
  tr: 'ürün, sonuç',
  ru: 'товар*, результат*',
  ar: 'منتج, منتجات, نتيجة',
  he: 'מוצרים, תוצאות',
  id: 'produk',
  vi: 'sản phẩm, kết quả',
  th: 'รายการ',
  ja: '件, 商品',
  zh: '个商品, 件商品',
  ko: '개, 개의 상품, 건',
});

/** Names an element, or a member of a JSON reply, that holds that number. */
export const TOTAL = meaning({
  markup:
    'total count, total results, total items, total products, total hits, total elements, result count, results count, ' +
    'product count, products count, nb hits, num found, number of items',
});

/** Shows that a number counts something else. */
export const OTHER_COUNT = meaning({
  en: 'per page, page, cart, basket, bag, compare, wishlist, over, more, next, left, reviews, top',
  de: 'seite, warenkorb, über, weitere, mehr',
  fr: 'panier, plus',
  es: 'página, carrito, cesta, más',
  it: 'pagina, carrello, oltre',
  nl: 'winkelwagen, meer',
  sv: 'sida, varukorg*',
  pl: 'stron*, koszyk*',
  tr: 'sayfa*, sepet*',
  ru: 'страниц*, корзин*, более, еще',
  ja: 'ページ, カート, 表示件数',
  zh: '页, 购物车',
  ko: '페이지, 장바구니, 개씩',
});
