import { InputError } from '../page/input-error.js';
import { isCurrencyCode } from './currency.js';
import type { DecimalMark } from './numeral.js';

/** How a site writes its values. It counts only where a text has more than one reading. */
export interface ValueFormat {
  decimal?: DecimalMark;
  /** The site's prices have two decimals at most, so even its decimal mark groups thousands before three digits. */
  centsOnly?: boolean;
  dayFirst?: boolean;
  currency?: string;
  /** Names the months. */
  language?: string;
  /** Says whose `$` or `kr` is meant. */
  region?: string;
}

const formats = new Map<string, ValueFormat>();
const MAX_REMEMBERED_LOCALES = 200;

function knownLocale(locale: string): string {
  try {
    const [known] = Intl.NumberFormat.supportedLocalesOf(locale.replaceAll('_', '-'));
    if (known) return known;
  } catch {
    // A malformed tag gets the same advice as an unknown one.
  }
  throw new InputError('bad-locale', `"${locale}" is not a known locale. Use a tag such as en-US, en-GB or de-DE.`);
}

function describeLocale(locale: string): ValueFormat {
  const tag = knownLocale(locale);
  const { language, region } = new Intl.Locale(tag).maximize();
  const number = new Intl.NumberFormat(tag, { numberingSystem: 'latn' }).format(1.5);
  const order = new Intl.DateTimeFormat(tag).formatToParts(0).map((part) => part.type);
  const dayFirst = order.indexOf('day') < order.indexOf('month');
  // A locale that puts the year first says nothing about dates that put it last.
  return { decimal: number.includes(',') ? ',' : '.', ...(order[0] !== 'year' && { dayFirst }), language, region };
}

/** What a site's stated locale and currency settle. Keys that they leave open are absent, so formats can be spread. */
export function formatOfLocale(locale?: string, currency?: string): ValueFormat {
  if (locale && !formats.has(locale)) {
    if (formats.size >= MAX_REMEMBERED_LOCALES) formats.clear();
    formats.set(locale, describeLocale(locale));
  }
  const format = { ...(locale && formats.get(locale)) };
  if (!currency) return format;
  if (!isCurrencyCode(currency.toUpperCase())) {
    throw new InputError('bad-currency', `"${currency}" is not a currency code. Use one such as USD, EUR or JPY.`);
  }
  return { ...format, currency: currency.toUpperCase() };
}
