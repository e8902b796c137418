import { share } from '../page/statistics.js';
import { textsOf, valueFields, type Fields, type RecordText } from '../values/fields.js';
import { availabilityIn } from '../values/offer.js';
import { parsePrice } from '../values/price.js';
import { productPartsOf } from '../values/product-topic.js';

/** What the engine can read in a record without knowing the site: the price in force, the old price, and stock. */
export type FieldMeaning = 'price' | 'oldPrice' | 'availability';

const USUALLY = 0.9;

export const amountOf = (text: string = ''): number => parsePrice(text)?.amount ?? 0;

/** Whether the records that have both prices have this one higher. */
function isAbove(name: string, other: string, records: RecordText[]): boolean {
  const pairs = records
    .map((record) => [name, other].map((each) => amountOf(textsOf(record, each)[0])))
    .filter((amounts) => amounts.every(Boolean));
  return share(pairs, ([own, theirs]) => own > theirs && own < 5 * theirs) >= USUALLY;
}

/** Tells such fields by their usual names or, in any language, by their harvested values. */
export function meaningsOfFields(fields: Fields, records: RecordText[]): Map<string, FieldMeaning> {
  const lone = valueFields(fields).filter(([, { many }]) => !many);
  const prices = lone.flatMap(([name, { type }]) => (type === 'price' ? [name] : []));
  const named = productPartsOf(Object.fromEntries(lone.filter(([name]) => prices.includes(name))));
  const [first, second] = prices.filter((name) => name !== named.oldPrice);
  const price = named.price ?? (second && isAbove(first, second, records) ? second : first);
  const oldPrice = named.oldPrice ?? prices.find((name) => isAbove(name, price, records));
  const [availability] =
    lone.find(([, { type, values }]) => type === 'choice' && String(values?.map(availabilityIn).sort()) === 'in,out') ??
    [];
  const found = Object.entries({ price, oldPrice: price && oldPrice, availability });
  return new Map(found.flatMap(([meaning, name]) => (name ? [[name, meaning as FieldMeaning]] : [])));
}
