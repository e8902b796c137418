import { share, uniqueBy } from '../page/statistics.js';
import type { PartNames } from '../values/product-topic.js';
import { stockOfCard } from '../values/stock.js';
import type { StockSign } from '../values/stock-signs.js';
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
  const canBuy = signs.some((own) => own.some(({ says }) => says === 'buy'));
  const shareWith = ({ name }: StockSign): number => share(signs, (own) => own.some((sign) => sign.name === name));
  const isIdle = (sign: StockSign): boolean => {
    // Some shops enable their buttons by a script.
    if (sign.says === 'cannot-buy') return !canBuy && shareWith(sign) > 0.5;
    if ((sign.says !== 'sold-out' && sign.says !== 'notify') || sign.by === 'state') return false;
    return (
      signs.length > 1 &&
      shareWith(sign) === 1 &&
      (sign.by === 'text' || canBuy || signs.length >= ENOUGH_NOT_ALL_SOLD_OUT)
    );
  };
  const everywhere = uniqueBy(signs.flat(), ({ name }) => name).filter(isIdle);
  const ignore = everywhere.map(({ name }) => name);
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
