import type { ValueFormat } from './locale.js';
import {
  findNumerals,
  isAmbiguous,
  magnitudeAt,
  matchAt,
  type Numeral,
  numeralValue,
  withPlainDigits,
} from './numeral.js';
import type { Parsed } from './fields.js';

/** What joins a rating to its scale: "4.5 out of 5", "8/10". */
const SCALE = /^(?: ?\p{L}+)? ?(?:\/|out of|of|von|sur|de|su|van|av|af|z|из) ?$/iu;
const MINUS = /(?<=(?:^|[ (:])-)/y;

export const isNegative = (text: string, { start }: Numeral): boolean => matchAt(MINUS, text, start) !== null;

/** "1/2" is more likely a half than a rating, and "3/4/2026" a date. */
function isScaleOf(text: string, first: Numeral, second: Numeral): boolean {
  const gap = text.slice(first.end, second.start);
  return SCALE.test(gap) && (gap !== '/' || ['5', '10', '20', '100'].includes(second.digits));
}

/** Reads the one number in a text such as "1,204 reviews", "4.5 out of 5" or "1.2k". */
export function readNumber(text: string, format: ValueFormat): Parsed<number> {
  const plain = withPlainDigits(text);
  // The 2 of "m2" is part of a unit.
  const numerals = findNumerals(plain).filter(({ start }, index) => index === 0 || !/[a-z]/i.test(plain[start - 1]));
  const [first, second] = numerals;
  if (!first || /[¼-¾⅐-⅞]|\d[eE][-+]?\d|\d ?[xX] ?\d|\d[hm]\d\d/.test(plain)) return { problem: 'is not a number' };
  if (numerals.length > 2 || (second && !isScaleOf(plain, first, second))) {
    return { problem: 'holds more than one number' };
  }
  const power = magnitudeAt(plain, first.end)?.power ?? 0;
  if (!format.decimal && isAmbiguous(first.digits) && first.digits.includes('.')) {
    return { problem: "has a point that may mark decimals or thousands; set the site's locale", ambiguous: true };
  }
  const size = numeralValue(first.digits, format.decimal, power);
  if (size > Number.MAX_SAFE_INTEGER) return { problem: 'has too many digits for a number; make the field text' };
  return { value: size > 0 && isNegative(plain, first) ? -size : size };
}
