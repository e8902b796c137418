import { UP_TO } from '../vocabulary/prices.js';
import { type CurrencyMark, markAfter, markBefore, minorUnitAt } from './currency.js';
import { compoundAt, findNumerals, magnitudeAt, matchAt, type Numeral, numeralValue } from './numeral.js';

/** One amount as a text writes it. `start` and `end` take in its currency marks. */
export interface Amount extends Numeral {
  power: number;
  mark?: CurrencyMark;
}

/** A price in a text: one amount, or the two ends of a range. */
export interface PriceSpan {
  start: number;
  end: number;
  low: Amount;
  high?: Amount;
  /** It shows a currency. */
  marked: boolean;
}

const PERCENT = / ?%/y;
const NO_CENTS = /[.,] ?[-–—]{1,2}(?! ?\d)|:-|\/-/y;
const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
const RAISED_CENTS = new RegExp(`[.,]?([${RAISED_DIGITS}]{2})`, 'y');
const CENTS_AFTER_SIGN = /^ ?€ ?$|^[$£]$/;
const LOOSE_SEPARATOR = /^(?: ?[.,] ?| )$/;
const RANGE_SIGN = /^ ?[-–—~〜～…] ?$/;
const WORD_FOLLOWS = / ?(?!TTC|HT|per |each|an? )\p{L}/uy;

const hasCents = (numeral: Numeral): boolean => /[.,]\d\d?$/.test(numeral.digits);
export const withCents = (digits: string, cents: string): string => digits + (digits.includes('.') ? ',' : '.') + cents;

/**
 * The digits of an amount that reads as two numerals. Shops set its parts in elements of their own, which gives `35€99`,
 * `$119. 95` or `$19 99`.
 */
function rejoin(text: string, whole: Numeral, next: Numeral, isLast: boolean, hasPrefix: boolean): string | undefined {
  if (next.start > whole.end + 3 || hasCents(whole) || matchAt(PERCENT, text, next.end)) return undefined;
  const gap = text.slice(whole.end, next.start);
  const cents = /^\.?(\d\d)$/.exec(next.digits)?.[1];
  const suffix = markAfter(text, next.end);
  const endsPhrase = suffix !== undefined || !matchAt(WORD_FOLLOWS, text, next.end);
  if (cents && !hasPrefix && CENTS_AFTER_SIGN.test(gap)) {
    return gap.length === 1 || (!suffix && endsPhrase) ? withCents(whole.digits, cents) : undefined;
  }
  const standsAlone =
    isLast && endsPhrase && (hasPrefix || (whole.start === 0 && (gap !== ' ' || suffix !== undefined)));
  if (!standsAlone || !LOOSE_SEPARATOR.test(gap)) return undefined;
  if (cents) return withCents(whole.digits, cents);
  const isGroup = gap !== ' ' && /^\d{1,3}$/.test(whole.digits) && /^\d{3}(?!\d)/.test(next.digits);
  return isGroup ? whole.digits + gap.trim() + next.digits : undefined;
}

/** In "2 $9.99" the sign between the numbers goes with the second, in "9,99 € 12,99 €" with the first. */
function belongsToNext(text: string, mark: CurrencyMark, numeral: Numeral, next: Numeral | undefined): boolean {
  if (!next || next.start > mark.end + 1 || mark.start === numeral.end || markAfter(text, next.end)) return false;
  return next.start === mark.end || (hasCents(next) && !hasCents(numeral) && numeral.digits.length < 3);
}

/** Extends an amount over what may follow its digits: raised cents, a dash for no cents, a magnitude or a minor unit. */
function readTail(text: string, amount: Amount): void {
  const raised = hasCents(amount) ? null : matchAt(RAISED_CENTS, text, amount.end);
  if (raised) {
    amount.digits = withCents(amount.digits, [...raised[1]].map((digit) => RAISED_DIGITS.indexOf(digit)).join(''));
  }
  amount.end += (raised ?? matchAt(NO_CENTS, text, amount.end))?.[0].length ?? 0;
  const magnitude = magnitudeAt(text, amount.end);
  if (magnitude) Object.assign(amount, magnitude);
  const minorUnit = amount.mark ? undefined : minorUnitAt(text, amount.end);
  if (minorUnit) Object.assign(amount, { mark: minorUnit, end: minorUnit.end, power: -2 });
}

function findAmounts(text: string): Amount[] {
  const numerals = findNumerals(text);
  const amounts: Amount[] = [];
  for (let index = 0; index < numerals.length; index++) {
    const numeral = numerals[index];
    if (matchAt(PERCENT, text, numeral.end)) continue;
    const before = markBefore(text, numeral.start);
    const prefix = before && before.start >= (amounts.at(-1)?.end ?? 0) ? before : undefined;
    const start = prefix?.start ?? numeral.start;
    const amount: Amount = { start, end: numeral.end, digits: numeral.digits, power: 0, mark: prefix };
    const next = numerals[index + 1];
    const digits = next && rejoin(text, numeral, next, index + 2 === numerals.length, prefix !== undefined);
    const compound = compoundAt(text, numeral.start);
    if (compound) {
      Object.assign(amount, { digits: compound.digits, end: compound.end });
      while (numerals[index + 1]?.start < compound.end) index++;
    } else if (digits) {
      Object.assign(amount, { digits, end: next.end, mark: prefix ?? markAfter(text, numeral.end) });
      index++;
    } else if (numeral.end < text.length) {
      readTail(text, amount);
    }
    takeSuffix(text, amount, numerals[index + 1]);
    amounts.push(amount);
  }
  return amounts;
}

function takeSuffix(text: string, amount: Amount, next: Numeral | undefined): void {
  const suffix = amount.end < text.length ? markAfter(text, amount.end) : undefined;
  if (!suffix) return;
  if (amount.mark && !amount.mark.weak) {
    // After "$10" only a code that says which dollar is part of the price.
    const narrows = suffix.candidates.length === 1 && /^[A-Z]/.test(text[suffix.start]) && !suffix.weak;
    if (!narrows || (next && next.start <= suffix.end + 1)) return;
  } else if (belongsToNext(text, suffix, amount, next)) {
    return;
  }
  amount.mark = suffix;
  amount.end = suffix.end;
}

function isMarked({ mark, digits }: Amount): boolean {
  return mark !== undefined && (!mark.weak || /[., ]\d\d/.test(digits));
}

export const joinsRange = (gap: string): boolean =>
  RANGE_SIGN.test(gap) || (/^ ?\p{L}+ ?$/u.test(gap) && UP_TO.is(gap));

function isRange(text: string, low: Amount, high: Amount): boolean {
  if (!joinsRange(text.slice(low.end, high.start))) return false;
  // Neither "$5 - 10 left" nor "Volume 2 - $10" is a range.
  if (low.mark && !high.mark && high.power === 0 && matchAt(WORD_FOLLOWS, text, high.end)) return false;
  if (!low.mark && high.mark?.start === high.start) return false;
  const size = ({ digits, power }: Amount): number => numeralValue(digits, undefined, power);
  return size(low) <= size(high);
}

/** Every price that `text` may hold, bare numbers included. `text` must have been through `withPlainDigits`. */
export function findPriceSpans(text: string): PriceSpan[] {
  const amounts = findAmounts(text);
  const spans: PriceSpan[] = [];
  for (let index = 0; index < amounts.length; index++) {
    const low = amounts[index];
    const high = amounts[index + 1];
    if (high && isRange(text, low, high)) {
      spans.push({ start: low.start, end: high.end, low, high, marked: isMarked(low) || isMarked(high) });
      index++;
    } else {
      spans.push({ start: low.start, end: low.end, low, marked: isMarked(low) });
    }
  }
  return spans;
}
