import { share } from '../page/statistics.js';
import type { PartNames } from '../values/product-topic.js';
import { stockOfCard } from '../values/stock.js';
import type { FoundRecord } from '../wrapper/apply.js';
import type { BuiltInRule } from '../wrapper/built-in.js';
import { offersOf, signsOf } from '../wrapper/product-record.js';

/** Fewer records may well be sold out all together. */
export const ENOUGH_NOT_ALL_SOLD_OUT = 6;

/**
 * The rule for a list's stock. Themes put the badge "Sold out" in every card and let a class decide which shows, so a
 * badge that every priced record has is no sign.
 */
export function stockRuleOf(records: FoundRecord[], names: PartNames): BuiltInRule {
  const priced = records.filter(({ values }) => !names.price || values[names.price]);
  const signs = priced.map((record) => signsOf(record, names));
  const everywhere = (signs.length > 1 ? signs[0] : []).filter(
    ({ says, by, name }) =>
      says !== 'buy' &&
      says !== 'in-stock' &&
      by !== 'state' &&
      signs.every((own) => own.some((sign) => sign.name === name)) &&
      (by === 'text' ||
        signs.length >= ENOUGH_NOT_ALL_SOLD_OUT ||
        signs.some((own) => own.some((sign) => sign.says === 'buy'))),
  );
  const ignore = [...new Set(everywhere.map(({ name }) => name))];
  const isOut = (record: FoundRecord): boolean =>
    stockOfCard(signsOf(record, names).filter(({ name }) => !ignore.includes(name)))?.availability === 'out';
  const marksSoldOut = everywhere.some(({ says }) => says === 'sold-out') || records.some(isOut);
  const stated = share(records, (record) => offersOf(record, names).some(({ availability }) => availability)) > 0.5;
  return {
    from: 'signs',
    part: 'availability',
    ...(ignore.length && { ignore }),
    ...(marksSoldOut && { marksSoldOut }),
    ...(stated && { stated }),
  };
}
