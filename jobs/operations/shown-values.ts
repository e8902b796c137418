import type { Price, RecordData } from '../../src/engine/values/fields.js';

/* How the dashboard writes values. A search looks in the same text, so that what is seen can be found. */

export const isPrice = (value: unknown): value is Price => typeof (value as Price | undefined)?.amount === 'number';

/** A format is slow to make, and a search writes every price of a site. */
const formats = new Map<string, Intl.NumberFormat>();
const MAX_FORMATS = 200;

function moneyFormat(currency?: string, locale?: string): Intl.NumberFormat {
  const name = `${currency} ${locale}`;
  if (!formats.has(name)) {
    if (formats.size >= MAX_FORMATS) formats.clear();
    // Never fewer digits than were read: a rounded amount would hide a wrong one.
    const style = currency ? ({ style: 'currency', currency } as const) : { minimumFractionDigits: 2 };
    formats.set(name, new Intl.NumberFormat(locale, { ...style, maximumFractionDigits: 6 }));
  }
  return formats.get(name)!;
}

export function formatPrice({ amount, currency, max }: Price, locale?: string): string {
  const money = moneyFormat(currency, locale);
  return max === undefined ? money.format(amount) : `${money.format(amount)} – ${money.format(max)}`;
}

export function formatValue(value: RecordData[string] | undefined, locale?: string): string {
  if (value === undefined) return '';
  if (typeof value !== 'object') return String(value);
  if (isPrice(value)) return formatPrice(value, locale);
  return Object.values(value)
    .map((inner) => formatValue(inner, locale))
    .join(Array.isArray(value) ? ', ' : ' · ');
}
