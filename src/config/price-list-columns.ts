import { currencyOfSign, isCurrencyCode } from '../engine/values/currency.js';
import { isGroup, type Fields } from '../engine/values/fields.js';
import type { ValueFormat } from '../engine/values/locale.js';
import { productPartsOf } from '../engine/values/product-topic.js';
import { PART_NAMES, plainName, PRODUCT_PARTS } from '../engine/vocabulary/product-names.js';
import { HEADERS } from '../engine/vocabulary/sheets.js';
import { findName } from './examples-record.js';

/** What a header says of its column. */
export interface Heading {
  /** Left out of a plain `currency`, which is that of every price. */
  field?: string;
  /** The column holds this part of a price, and not the price. */
  part?: 'currency' | 'max';
  /** As in `Price (EUR)`. */
  currency?: string;
  /** Of several columns for one field, that of the lowest rank counts: 0 for the field's own name. */
  rank: number;
}

const PRICE_PART = /^(?:(.+)[ _])?(currency|max)$/i;
const WITH_CURRENCY = /^(.+?)(?:[ _]+(?:in )?| *[([] *)([A-Za-z]{3}|[A-Z]{0,2}\p{Sc})[)\] ]*$/u;
/** In a shop's own list this is what the shop pays, and not what it asks. */
const BUYING_PRICE = 'cost';

export function currencyIn(text: string, format: ValueFormat): string | undefined {
  return isCurrencyCode(text.toUpperCase()) ? text.toUpperCase() : currencyOfSign(text, format);
}

/** Gives the function that reads a header: a field's name, or a usual name for the same thing, such as EAN for gtin. */
export function headingReader(fields: Fields, format: ValueFormat): (header: string) => Heading | undefined {
  const names = Object.keys(fields).filter((name) => !isGroup(fields[name]));
  const parts = productPartsOf(fields);
  const isPrice = (name = ''): boolean => (fields[name] as { type?: string } | undefined)?.type === 'price';

  function named(header: string): Heading | undefined {
    const field = findName(header, names);
    if (field) return { field, rank: 0 };
    const plain = plainName(header);
    const part = PRODUCT_PARTS.find(
      (each) => parts[each] && plain !== BUYING_PRICE && PART_NAMES[each].includes(plain),
    );
    if (part) return { field: parts[part], rank: 1 + PART_NAMES[part].indexOf(plain) };
    // Words are matched without their signs, and the sign of `Preis (€)` must not be lost.
    if (/\p{Sc}/u.test(header)) return undefined;
    const translated = PRODUCT_PARTS.find((each) => parts[each] && HEADERS[each]?.is(header));
    return translated && { field: parts[translated], rank: 1 + PART_NAMES[translated].length };
  }

  return (written) => {
    const header = written.replace(/\s*[:*]$/, '');
    const whole = named(header);
    if (whole) return whole;
    const [, stem, part] = PRICE_PART.exec(header) ?? [];
    if (part?.toLowerCase() === 'currency' && !stem) return { part: 'currency', rank: 0 };
    const [, name = stem, sign] = (!part && WITH_CURRENCY.exec(header)) || [];
    const price = name ? named(name) : undefined;
    if (!isPrice(price?.field)) return undefined;
    if (part) return { ...price!, part: part.toLowerCase() as Heading['part'] };
    const currency = currencyIn(sign, format);
    return currency ? { ...price!, currency } : undefined;
  };
}
