export type DecimalMark = '.' | ',';

/** Digits and separators as a text has them, before anyone decides what the separators mean. */
export interface Numeral {
  start: number;
  end: number;
  digits: string;
}

const GROUPED = String.raw`[1-9]\d{0,2}(?<group>[,.' ])\d{3}(?:\k<group>\d{3})*(?:[.,]\d+)?`;
const GROUPED_IN_LAKHS = String.raw`[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?`;
const PLAIN = String.raw`\d+(?:[.,]\d+)?`;
const BARE_FRACTION = String.raw`(?<![\p{L}.])\.\d\d?`;
// The guards on both sides keep any part of a version number or a dotted date from passing for a numeral.
const NUMERAL = new RegExp(
  String.raw`(?<!\d[.,]?)(?:${GROUPED}|${GROUPED_IN_LAKHS}|${PLAIN}|${BARE_FRACTION})(?![.,]?\d)`,
  'gu',
);

/** The code point of zero in Arabic, Persian, Devanagari, Bengali, Thai and full-width digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];
const PLAIN_FORMS = new Map<string, string>([
  ...ZEROS.flatMap((zero) => [...'0123456789'].map((digit, n) => [String.fromCharCode(zero + n), digit] as const)),
  ...[...'\u00a0\u2007\u2009\u202f\u3000\u200e\u200f\n\r\t'].map((space) => [space, ' '] as const),
  ...Object.entries({ '٫': '.', '٬': ',', '，': ',', '．': '.', '’': "'", '−': '-', '＄': '$', '￥': '¥', '￡': '£' }),
]);
const OTHER_FORM = new RegExp(`[${[...PLAIN_FORMS.keys()].join('')}]`, 'g');

/** Writes the digits, separators and spaces of other scripts in ASCII, one character for one, so offsets still hold. */
export function withPlainDigits(text: string): string {
  return text.replace(OTHER_FORM, (character) => PLAIN_FORMS.get(character)!);
}

/** `text` must have been through `withPlainDigits`. */
export function findNumerals(text: string): Numeral[] {
  const numerals: Numeral[] = [];
  NUMERAL.lastIndex = 0;
  for (let match = NUMERAL.exec(text); match; match = NUMERAL.exec(text)) {
    numerals.push({ start: match.index, end: NUMERAL.lastIndex, digits: match[0] });
  }
  return numerals;
}

const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const WHOLE_IN_GROUPS = /^\d+([.,])\d+(?:\1\d+)*?\1\d{3}$/;

/** `1.299` and `1,299` are either about one or about thirteen hundred. */
export const isAmbiguous = (digits: string): boolean => AMBIGUOUS.test(digits);

/** The decimal mark that a numeral proves its writer to use, also by using the other mark to group thousands. */
export function provenDecimalMark(digits: string): DecimalMark | undefined {
  const last = digits[Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','))] as DecimalMark | undefined;
  if (!last || isAmbiguous(digits)) return undefined;
  return WHOLE_IN_GROUPS.test(digits) ? otherMark(last) : last;
}

export const otherMark = (mark: DecimalMark): DecimalMark => (mark === '.' ? ',' : '.');

/** `ifAmbiguous` counts only where the numeral proves nothing itself; without it, a lone mark groups thousands. */
export function numeralValue(digits: string, ifAmbiguous?: DecimalMark, powerOfTen = 0): number {
  const mark = provenDecimalMark(digits) ?? ifAmbiguous;
  const point = mark ? digits.lastIndexOf(mark) : -1;
  const whole = (point < 0 ? digits : digits.slice(0, point)).replace(/\D/g, '');
  // Scaling in the text avoids the rounding that makes 1.1 * 1000 more than 1100.
  return Number(`${whole}.${point < 0 ? 0 : digits.slice(point + 1)}e${powerOfTen}`);
}

const MAGNITUDES: [power: number, pattern: string][] = [
  [3, '[kK](?=[^.]|$)| ?(?:[Tt]housand|тыс\\.?|Tsd\\.?|ribu|rb)| k(?=[€$])'],
  [5, ' ?(?:[Ll]akhs?|[Ll]acs?)'],
  [6, 'M| ?(?:[Mm]illions?|Millionen|[Mm]illones|Mio\\.?|mln\\.?|млн\\.?|juta|jt|triệu)'],
  [7, ' ?(?:[Cc]rores?|Cr)'],
  [9, 'B|bn| ?(?:[Bb]illion|Mrd\\.?|млрд\\.?|tỷ)'],
];
const MAGNITUDE = new RegExp(
  `(?:${MAGNITUDES.map(([, pattern]) => `(${pattern})`).join('|')})(?![\\p{L}\\d])|([万萬만])|([億亿억])|([兆조])|([千천])(?![克米瓦卡])`,
  'uy',
);
const POWERS = [...MAGNITUDES.map(([power]) => power), 4, 8, 12, 3];

/** The word or letter after a numeral that scales it, as in `1.2k` or `3 million`. */
export function magnitudeAt(text: string, at: number): { power: number; end: number } | undefined {
  const match = matchAt(MAGNITUDE, text, at);
  if (!match) return undefined;
  return { power: POWERS[match.slice(1).findIndex(Boolean)], end: at + match[0].length };
}

const UNITS: Record<string, number> = {
  百: 2,
  백: 2,
  千: 3,
  천: 3,
  万: 4,
  萬: 4,
  만: 4,
  億: 8,
  亿: 8,
  억: 8,
  兆: 12,
  조: 12,
};
const UNIT = `[${Object.keys(UNITS).join('')}]`;
const PART = String.raw`\d+(?:,\d{3})?(?:\.\d+)?`;
const COMPOUND = new RegExp(
  String.raw`${PART}${UNIT}(?:${UNIT}| ?${PART}(?![\d.,]* ?%))(?:${UNIT}(?: ?${PART}(?![\d.,]* ?%))?){0,8}`,
  'y',
);

/** A number that Chinese, Japanese or Korean writes in several parts, such as `1億2000万` or `3만 5천`. */
export function compoundAt(text: string, at: number): Numeral | undefined {
  const [written] = matchAt(COMPOUND, text, at) ?? [];
  if (!written) return undefined;
  let [total, group, last] = [0, 0, 0];
  for (const part of written.match(/[\d.,]+|\S/g) ?? []) {
    const power = UNITS[part];
    if (!power) last = Number(part.replace(',', ''));
    else if (power < 4) [group, last] = [group + last * 10 ** power, 0];
    else [total, group, last] = [total + (group + last) * 10 ** power, 0, 0];
  }
  return { start: at, end: at + written.length, digits: String(Math.round(total + group + last)) };
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}
