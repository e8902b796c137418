import { meaning } from './meaning.js';

/* The words by which class names tell how an element looks. */

export const NAMING_ATTRIBUTES = ['class', 'id', 'itemprop', 'data-testid', 'data-test', 'data-qa', 'data-hook'];

/** Stored rules refuse a price under these, so a word added here can empty a field. Add it to `OLD_PRICE` instead. */
export const STRUCK = meaning({
  markup:
    '*strike*, *line through*, *crossed*, old, was, rrp, msrp, previous, compare, compare at*, compare price*, ' +
    'old price*, was price*, rrp price*, msrp price*, previous price*, *list price*, *original price*, *former price*, ' +
    '*price old*, *price was*, *price before*, *price original*',
});

export const OLD_PRICE = meaning({
  markup:
    'cut price, before price, price compare, striked out, price previous, price former, before discount, ' +
    'price undiscounted, price rrp, prev price, preis alt, alter preis, alt preis, streichpreis, prix barre, ancien prix, ' +
    'precio anterior, precio antes, prezzo vecchio, preco antigo, oude prijs, stara cena',
});

export const FOR_SCREEN_READERS = meaning({
  markup: 'sr only, visually hidden, offscreen, screen reader*, clipped',
});

export const BADGE = meaning({ markup: '*badge*, *ribbon*, *sticker*' });

/** What a search engine puts around the words that were asked for. */
export const HIGHLIGHT = meaning({ markup: 'highlight*, match*, hit, hits' });

/** The whole text of a badge. */
export const BADGE_TEXT = meaning({
  en: 'new, new listing, new arrival, new in, sale, hot, sponsored, ad, promoted, featured, best seller, bestseller, sold out',
  de: 'neu',
  fr: 'nouveau',
  es: 'nuevo',
});
