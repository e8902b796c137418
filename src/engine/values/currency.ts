import type { ValueFormat } from './locale.js';
import { matchAt } from './numeral.js';

/** A currency sign, word or code beside an amount. */
export interface CurrencyMark {
  start: number;
  end: number;
  /** What the mark can stand for. One entry makes it certain. */
  candidates: string[];
  /** The mark is also an everyday word or letter, as in "PHP 8" or "R 18". */
  weak: boolean;
}

const SIGNS: Record<string, string> = {
  USD: '$ US$ U$S U$ U.S. usd dollar dollars ドル 美元',
  EUR: '€ eur euro euros евро ユーロ 欧元',
  GBP: '£ gbp',
  JPY: '¥ 円 yen',
  CNY: '¥ 元 CN¥ RMB yuan',
  CAD: '$ C$ CA$ Can$ CDN$ dollar dollars',
  AUD: '$ A$ AU$ dollar dollars',
  NZD: '$ NZ$ dollar dollars',
  SGD: '$ S$ SG$ dollar dollars',
  HKD: '$ HK$ 元 dollar dollars',
  TWD: '$ NT$ 元',
  MXN: '$ MX$ Mex$ pesos',
  ARS: '$ AR$ pesos',
  CLP: '$ CL$ pesos',
  COP: '$ COL$ pesos',
  UYU: '$ $U pesos',
  DOP: '$ RD$ pesos',
  JMD: '$ J$',
  TTD: '$ TT$',
  MOP: '$ MOP$',
  BRL: 'R$ reais',
  PEN: 'S/ S/.',
  BOB: 'Bs.',
  PYG: '₲ Gs.',
  CRC: '₡',
  CHF: 'chf SFr. Fr. Fr',
  SEK: 'kr kr. kronor',
  NOK: 'kr kr. kroner',
  DKK: 'kr kr. kroner',
  ISK: 'kr kr.',
  PLN: 'zł zl pln',
  CZK: 'Kč Kc czk',
  HUF: 'Ft forint',
  RON: 'lei лей',
  MDL: 'lei лей леев',
  BGN: 'лв лв. лева',
  RSD: 'дин дин. din din.',
  MKD: 'ден ден.',
  RUB: '₽ руб руб. рубль рубля рублей р р. rub',
  BYN: 'руб руб. р р.',
  UAH: '₴ грн грн.',
  KZT: '₸ тг тг. тенге',
  UZS: "сум so'm",
  KGS: 'сом',
  ALL: 'Lekë',
  GEL: '₾',
  AMD: '֏',
  AZN: '₼',
  TRY: '₺ TL',
  ILS: '₪ ש"ח ש״ח NIS',
  AED: 'د.إ درهم Dhs',
  MAD: 'د.م. درهم Dhs DH',
  SAR: 'ر.س ريال SR',
  QAR: 'ر.ق ريال QR',
  IRR: '﷼ ریال',
  KWD: 'د.ك KD',
  BHD: 'د.ب BD',
  JOD: 'د.أ JD',
  DZD: 'د.ج دج',
  TND: 'د.ت DT',
  EGP: '£ E£ LE L.E. ج.م جنيه',
  AFN: '؋',
  INR: '₹ Rs Rs. ₨ rupees',
  PKR: 'Rs Rs. ₨ rupees',
  LKR: 'Rs Rs. ₨ rupees',
  NPR: 'Rs Rs. ₨ rupees',
  BDT: '৳ Tk Tk.',
  THB: '฿ บาท baht',
  VND: '₫ đ vnđ vnd',
  IDR: 'Rp Rp.',
  MYR: 'RM',
  PHP: '₱ pesos',
  KRW: '₩ ￦ 원',
  KHR: '៛',
  LAK: '₭',
  MNT: '₮',
  ZAR: 'R',
  NGN: '₦',
  GHS: '₵ GH₵',
  KES: 'KSh Ksh KShs Kshs',
  TZS: 'TSh Tsh',
  UGX: 'USh',
  XAF: 'FCFA',
  XOF: 'FCFA CFA',
};

/** Shared signs that stand for the first currency listed above, unless the site says otherwise. */
const USUAL = new Set(['USD', 'GBP', 'JPY', 'CNY', 'RON', 'RUB', 'INR']);
const WEAK =
  /^(?:R|Fr\.?|SR|QR|JD|LE|KD|BD|DT|DH|Ft|din\.?|CFA|ALL|AMD|ARM|BAM|BOB|COP|CUP|GEL|MAD|MOP|PEN|PHP|SOS|TOP|TRY)$/i;
const IN_THOUSANDTHS = new Set(['BHD', 'JOD', 'KWD', 'LYD', 'OMR', 'TND']);

const CODES = Intl.supportedValuesOf('currency');
const CANDIDATES = new Map<string, string[]>(CODES.map((code) => [code, [code]]));
for (const [code, signs] of Object.entries(SIGNS)) {
  for (const sign of signs.split(' ')) {
    // "5 ft" is a length, so only a sign listed in lower case is also known by its other spellings.
    for (const spelling of new Set([sign, sign.toUpperCase(), sign[0].toUpperCase() + sign.slice(1)])) {
      CANDIDATES.set(spelling, [...new Set(CANDIDATES.get(spelling)).add(code)]);
    }
  }
}

const longestFirst = [...CANDIDATES.keys()].sort((a, b) => b.length - a.length);
const SIGN = `${longestFirst.map((sign) => sign.replace(/[$.]/g, '\\$&')).join('|')}|[A-Z]{1,2}\\$|\\p{Sc}`;
const CODE = CODES.join('|');
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Arabic}]`;
const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;
// A code may accompany a sign on either side: "USD $5", "US $5", "$ SGD5", "5 € EUR".
const MARK = String.raw`${WORD_EDGE}(?:(${CODE}|US|AU|CA|NZ|HK|C) ?(\p{Sc})|(\p{Sc}) ?(${CODE})|(${SIGN}))${WORD_EDGE}`;
const BEFORE = new RegExp(`(${MARK})(:? {0,2})$`, 'u');
/** More than the longest mark, so that a word cut short is not taken for one. */
const LOOK_BACK = 14;
const AFTER = new RegExp(`( {0,2})(${MARK})`, 'uy');

function toMark([codeBefore, signAfter, , codeAfter, sign]: string[], start: number, end: number): CurrencyMark {
  const candidates = CANDIDATES.get(codeBefore ?? codeAfter ?? sign) ?? CANDIDATES.get(codeBefore + signAfter) ?? [];
  return { start, end, candidates, weak: sign !== undefined && WEAK.test(sign) };
}

const MINOR_UNIT = /(?<=(?<![\d.,])\d\d?(?:\.\d)?)(?: ?¢|p)(?![\p{L}\d.])/uy;

/** The sign after an amount in cents or pence. */
export function minorUnitAt(text: string, at: number): CurrencyMark | undefined {
  const [sign] = matchAt(MINOR_UNIT, text, at) ?? [];
  if (!sign) return undefined;
  return { start: at, end: at + sign.length, candidates: sign === 'p' ? ['GBP'] : CANDIDATES.get('$')!, weak: false };
}

const FIRST_WORDS = new Set([...CANDIDATES.keys()].map((sign) => /\p{L}+/u.exec(sign)?.[0]));
const WORD_OR_SIGN = /\p{Sc}|\d\dp\b|[^\0-\u052f]|\p{L}+/gu;

/** A quick test that spares most titles and ratings the search for marks. */
export function mayHoldCurrency(text: string): boolean {
  return (
    text.match(WORD_OR_SIGN)?.some((word) => FIRST_WORDS.has(word) || !/^[A-Za-z\u00c0-\u052f]/.test(word)) ?? false
  );
}

export function markBefore(text: string, at: number): CurrencyMark | undefined {
  const match = at > 0 ? BEFORE.exec(text.slice(Math.max(0, at - LOOK_BACK), at)) : null;
  if (!match) return undefined;
  const end = at - match[7].length;
  return toMark(match.slice(2), end - match[1].length, end);
}

export function markAfter(text: string, at: number): CurrencyMark | undefined {
  const match = matchAt(AFTER, text, at);
  return match ? toMark(match.slice(3), at + match[1].length, at + match[0].length) : undefined;
}

/** The currency of a price with these candidates (none: it has no mark), given what is known of the site. */
export function resolveCurrency(candidates: string[] | undefined, site: ValueFormat): string | undefined {
  if (!candidates) return site.currency;
  if (candidates.length === 1) return candidates[0];
  if (site.currency && (candidates.length === 0 || candidates.includes(site.currency))) return site.currency;
  // An ISO 4217 code begins with the code of its country.
  const local = site.region && candidates.find((code) => code.startsWith(site.region!));
  return local || (USUAL.has(candidates[0]) ? candidates[0] : undefined);
}

export const currencyOfSign = (sign: string, site: ValueFormat): string | undefined =>
  resolveCurrency(CANDIDATES.get(sign), site);
export const hasThreeDecimals = (currency?: string): boolean => IN_THOUSANDTHS.has(currency ?? '');
export const isCurrencyCode = (code: string): boolean => CODES.includes(code);
