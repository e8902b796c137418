import { FREE } from '../vocabulary/prices.js';
import { currencyOfSign, hasThreeDecimals, resolveCurrency } from './currency.js';
import type { Parsed, Price } from './fields.js';
import { formatOfLocale, type ValueFormat } from './locale.js';
import { type DecimalMark, matchAt, numeralValue, withPlainDigits } from './numeral.js';
import { type Amount, findPriceSpans, type PriceSpan } from './price-spans.js';

const PER_UNIT = / ?(?:\/|per |pro |je |par |por |each|shipping|delivery|postage|off\b)/iy;
const SIGN_AND_CENTS = /^[$£€]\d{1,9}\.\d\d$/;
const ASIDE_BEGINS = /[(+[]/;

/** A price with a currency, else one with cents, else any number: "2 for $10" costs ten. */
export function mainSpan(spans: PriceSpan[]): PriceSpan | undefined {
  if (spans.length < 2) return spans[0];
  const withCents = spans.findIndex(({ low }) => /[.,]\d\d$/.test(low.digits));
  const marked = spans.findIndex((span) => span.marked);
  // In "14,00 17,00 €" one sign serves both.
  if (withCents >= 0 && marked === withCents + 1 && spans[marked].start - spans[withCents].end <= 1) {
    return spans[withCents];
  }
  return spans[marked] ?? spans[withCents] ?? spans[0];
}

function amountOf({ digits, power }: Amount, currency: string | undefined, format: ValueFormat): number {
  // Money has at most two decimals, so a lone mark before three digits groups thousands, but for dinars and "1.299M".
  const loneMark = hasThreeDecimals(currency) || power > 0 ? (/[.,]/.exec(digits)?.[0] as DecimalMark) : undefined;
  const isStated = format.language !== undefined;
  return numeralValue(
    digits,
    loneMark || isStated || !format.centsOnly ? (format.decimal ?? loneMark) : undefined,
    power,
  );
}

export function priceOf({ low, high, start }: PriceSpan, text: string, format: ValueFormat): Price {
  const mark = high?.mark?.candidates.length === 1 ? high.mark : (low.mark ?? high?.mark);
  const currency = resolveCurrency(mark?.candidates, format);
  const price: Price = { amount: amountOf(low, currency, format) };
  if (currency) price.currency = currency;
  if (high) {
    const max = amountOf(high, currency, format);
    // "$1-2M" starts at a million.
    const scaled =
      low.power === 0 && high.power > 0 ? amountOf({ ...low, power: high.power }, currency, format) : Infinity;
    if (scaled <= max) price.amount = scaled;
    if (max > price.amount) price.max = max;
  } else if (start === 1 && text[0] === '-' && price.amount > 0) {
    price.amount = -price.amount;
  }
  return price;
}

function readSpans(text: string, spans: PriceSpan[], format: ValueFormat): Price | undefined {
  const main = mainSpan(spans);
  if (!main)
    return FREE.is(text.replace(/^\P{L}*\p{L}+:/u, ''))
      ? { amount: 0, ...(format.currency && { currency: format.currency }) }
      : undefined;
  const price = priceOf(main, text, format);
  return (price.max ?? Math.abs(price.amount)) <= Number.MAX_SAFE_INTEGER ? price : undefined;
}

/**
 * Reads the first price in a text. `locale` settles what the text leaves open: the mark in `1.299`, or whose dollar
 * `$` is.
 */
export function parsePrice(text: string, locale?: string): Price | undefined {
  const plain = withPlainDigits(text).replace(/ +/g, ' ').trim();
  return readSpans(plain, findPriceSpans(plain), formatOfLocale(locale));
}

/** A whole number with no currency, as in "3 left" or "X200". */
function countsSomethingElse(text: string, { marked, low, start, end }: PriceSpan): boolean {
  if (marked || low.mark || /[.,]\d\d$/.test(low.digits)) return false;
  return /[a-z]/i.test(text.charAt(start - 1)) || (!matchAt(PER_UNIT, text, end) && /[a-z]{4}/i.test(text.slice(end)));
}

/** Reads a field's value. Unlike `parsePrice` it does not choose between two prices, or take any number for one. */
export function readPrice(text: string, format: ValueFormat): Parsed<Price> {
  // Most prices have this one form, and reading it directly takes a tenth of the time.
  if (SIGN_AND_CENTS.test(text)) {
    return { value: { amount: Number(text.slice(1)), currency: currencyOfSign(text[0], format) } };
  }
  const plain = withPlainDigits(text);
  const spans = findPriceSpans(plain);
  const value = readSpans(plain, spans, format);
  const main = mainSpan(spans);
  if (!value || (main && spans.length === 1 && countsSomethingElse(plain, main))) return { problem: 'is not a price' };
  if (!main || spans.length === 1) return { value };

  const asideStart = main.end + `${plain.slice(main.end)}(`.search(ASIDE_BEGINS);
  const isRival = (span: PriceSpan): boolean => {
    if (span === main || (main.marked && !span.marked)) return false;
    if (span.start > asideStart || matchAt(PER_UNIT, plain, span.end)) return false;
    const other = priceOf(span, plain, format);
    return other.amount !== value.amount && (other.currency === value.currency || !main.marked);
  };
  return spans.some(isRival) ? { problem: 'holds more than one price' } : { value };
}
