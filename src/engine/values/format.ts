import { provenDayFirst } from './date.js';
import type { FieldType } from './fields.js';
import type { ValueFormat } from './locale.js';
import {
  type DecimalMark,
  findNumerals,
  isAmbiguous,
  numeralValue,
  otherMark,
  provenDecimalMark,
  withPlainDigits,
} from './numeral.js';
import { mainSpan } from './price.js';
import { findPriceSpans } from './price-spans.js';

export { formatOfLocale, type ValueFormat } from './locale.js';

/** A column that shows both ways of writing settles nothing. */
function unanimous<T>(votes: (T | undefined)[]): T | undefined {
  const cast = new Set(votes.filter((vote) => vote !== undefined));
  return cast.size === 1 ? [...cast][0] : undefined;
}

function decimalMarkOf(numerals: string[]): DecimalMark | undefined {
  const proofs = numerals.map(provenDecimalMark);
  if (proofs.some(Boolean)) return unanimous(proofs);
  // Beside 87 and 950, and no number with one or two decimals, 1.204 is a count that has grown past a thousand.
  if (!numerals.some((digits) => /^\d{2,3}$/.test(digits)) || numerals.some((digits) => /^\d{4}/.test(digits))) {
    return undefined;
  }
  const groupMark = unanimous(numerals.filter(isAmbiguous).map((digits) => digits.at(-4) as DecimalMark));
  return groupMark && otherMark(groupMark);
}

/** Fuel and small parts cost less than this, and are priced to a tenth of a cent. */
const MIN_PRICE_IN_CENTS = 10;

/** Beside `$89,99`, `$7,655` is not seven dollars, unless the column shows finer prices or another way to write thousands. */
function hasCentsOnly(numerals: string[]): boolean {
  const clear = numerals.filter((digits) => !isAmbiguous(digits));
  return (
    clear.every((digits) => /^\d{1,3}(?:[.,]\d\d?)?$|^\d{1,3}([.,])\d{3}\1\d\d$/.test(digits)) &&
    clear.some((digits) => numeralValue(digits) >= MIN_PRICE_IN_CENTS)
  );
}

function priceFormat(texts: string[]): ValueFormat {
  const spans = texts.flatMap((text) => mainSpan(findPriceSpans(text)) ?? []);
  const amounts = spans.flatMap(({ low, high }) => (high ? [low, high] : [low]));
  const certain = spans.flatMap(({ low, high }) => {
    const candidates = (high?.mark ?? low.mark)?.candidates;
    return candidates?.length === 1 ? candidates : [];
  });
  const numerals = amounts.filter(({ power }) => power === 0).map(({ digits }) => digits);
  const decimal = decimalMarkOf(numerals);
  return {
    decimal,
    centsOnly: (decimal && hasCentsOnly(numerals)) || undefined,
    // A few "C$" among many "$" are the exceptions, and do not say what "$" means.
    currency: certain.length * 2 > spans.length ? unanimous(certain) : undefined,
  };
}

function columnFormat(type: FieldType, texts: string[]): ValueFormat {
  if (type === 'price') return priceFormat(texts);
  if (type === 'date') return { dayFirst: unanimous(texts.map(provenDayFirst)) };
  return { decimal: decimalMarkOf(texts.flatMap((text) => findNumerals(text)[0]?.digits ?? [])) };
}

/** What the values of one column settle for each other. Keys that they leave open are absent. */
export function inferFormat(type: FieldType, texts: string[]): ValueFormat {
  if (type !== 'price' && type !== 'number' && type !== 'date') return {};
  const format = columnFormat(type, texts.map(withPlainDigits));
  return Object.fromEntries(Object.entries(format).filter(([, value]) => value !== undefined));
}
