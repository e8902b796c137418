import type { Topic } from '../config/topic-schema.js';
import { isGroup, type Price, type RecordData, type ValueField } from '../engine/values/fields.js';
import { availabilityIn as readAvailability } from '../engine/values/offer.js';
import { productPartsOf } from '../engine/values/product-topic.js';
import { NO, YES } from '../engine/vocabulary/sheets.js';
import { IN_STOCK, SOLD_OUT } from '../engine/vocabulary/stock.js';

/** The field that holds each part of an offer. */
export interface Roles {
  title?: string;
  price?: string;
  availability?: string;
  url?: string;
  brand?: string;
  gtin?: string;
  mpn?: string;
  sku?: string;
  /** Of one site: the currency of a price that names none. */
  currency?: string;
}

/** As the topic's `compare` says, or else by the fields' names, or else by their types. */
export function rolesOf({ fields, compare }: Pick<Topic, 'fields' | 'compare'>): Roles {
  const { staleAfter: _, ...stated } = compare ?? {};
  const named = { ...productPartsOf(fields), ...stated };
  const firstFree = (fits: (field: ValueField) => unknown): string | undefined =>
    Object.entries(fields).find(
      ([name, field]) => !isGroup(field) && !field.many && !Object.values(named).includes(name) && fits(field),
    )?.[0];
  const { brand, gtin, mpn, sku } = named;
  return {
    title: named.title ?? firstFree(({ type }) => type === 'text'),
    price: named.price ?? firstFree(({ type }) => type === 'price'),
    availability: named.availability ?? firstFree(({ values }) => values?.includes('out')),
    url: named.url ?? firstFree(({ type }) => type === 'url'),
    ...{ brand, gtin, mpn, sku },
  };
}

export function textIn(data: RecordData, field: string | undefined): string {
  const value = field === undefined ? undefined : data[field];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** A price, or a number as a price with no currency. */
export function asPrice(value: RecordData[string] | undefined): Price | undefined {
  if (typeof value === 'number') return { amount: value };
  return typeof value === 'object' && 'amount' in value && typeof value.amount === 'number'
    ? (value as Price)
    : undefined;
}

export function priceIn(data: RecordData, { price: field, currency }: Roles): Price | undefined {
  const price = field === undefined ? undefined : asPrice(data[field]);
  return price && !price.currency && currency ? { ...price, currency } : price;
}

/** `12`, `0,0`, `>10`, `5+` or `3 pcs`, but not `2-3 weeks`. */
const COUNT = /^([-<>]?) ?(\d[\d.,]*)\+?(?: \D*)?$/;

/** `in` or `out` for a shop's words, a flag or a count, and otherwise the text itself. */
export function availabilityOf(text: string): string {
  const [, sign, count] = COUNT.exec(text) ?? [];
  if (SOLD_OUT.in(text) || NO.is(text)) return 'out';
  if (count) return sign === '>' || (sign !== '-' && /[1-9]/.test(count)) ? 'in' : 'out';
  return readAvailability(text) ?? (IN_STOCK.in(text) || YES.is(text) ? 'in' : text);
}

export const availabilityIn = (data: RecordData, roles: Roles): string | undefined =>
  availabilityOf(textIn(data, roles.availability)) || undefined;

export const linkIn = (data: RecordData, roles: Roles): string | undefined => textIn(data, roles.url) || undefined;

/** By how many percent a price or number moved. Nothing if one is missing or the two are in different currencies. */
export function percentChange(...values: (RecordData[string] | undefined)[]): number | undefined {
  const [before, after] = values.map(asPrice);
  if (!before?.amount || !after || before.currency !== after.currency) return undefined;
  return ((after.amount - before.amount) / Math.abs(before.amount)) * 100;
}
