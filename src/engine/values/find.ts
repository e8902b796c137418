import { findDateSpans } from './date-spans.js';
import { isNegative } from './number.js';
import { findNumerals, magnitudeAt, withPlainDigits } from './numeral.js';
import { findPriceSpans } from './price-spans.js';

export interface TypedSpan {
  start: number;
  end: number;
  /** Unmistakably of its type: a price with a currency, a date with a month, a number that is not part of a word. */
  marked: boolean;
}

const ANY_DIGIT = /\p{Nd}/u;
const JOINED = /[a-z]/i;

function findNumberSpans(text: string): TypedSpan[] {
  return findNumerals(text).map((numeral) => {
    const start = numeral.start - (isNegative(text, numeral) ? 1 : 0);
    const end = magnitudeAt(text, numeral.end)?.end ?? numeral.end;
    return { start, end, marked: !JOINED.test(text.charAt(start - 1) + text.charAt(end)) };
  });
}

const FINDERS = { price: findPriceSpans, number: findNumberSpans, date: findDateSpans };

/** Where values of a type stand in running text, in order and without overlap. */
export function findTyped(type: keyof typeof FINDERS, text: string): TypedSpan[] {
  if (!ANY_DIGIT.test(text)) return [];
  return FINDERS[type](withPlainDigits(text)).map(({ start, end, marked }) => ({ start, end, marked }));
}
