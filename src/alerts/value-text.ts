import type { Price } from '../engine/values/fields.js';

/** Cuts between characters, never inside one. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A value or a whole record, typed or as the page shows it, for a person to read. */
export function valueText(value: unknown): string {
  if (value === undefined || value === null) return 'nothing';
  if (Array.isArray(value)) return value.map(valueText).join(', ');
  if (typeof value !== 'object') return String(value);
  if ('amount' in value && typeof value.amount === 'number') return priceText(value as Price);
  return Object.entries(value)
    .map(([name, inner]) => `${name}: ${valueText(inner)}`)
    .join('; ');
}

export function priceText({ amount, max, currency }: Price): string {
  const digits = new Intl.NumberFormat('en', { minimumFractionDigits: 2, maximumFractionDigits: 4 });
  return [digits.format(amount), max !== undefined && `to ${digits.format(max)}`, currency].filter(Boolean).join(' ');
}
