import { signatureOf } from '../page/marks.js';
import { tallyOf } from '../page/statistics.js';
import type { Amount } from '../values/amounts.js';
import { pricesOfCard } from '../values/card-prices.js';
import type { Prices } from '../values/price-in-force.js';
import { rangesOf, type Scope, type Territory } from './scopes.js';

const known = new WeakMap<Territory, Partial<Record<Scope, Prices>>>();

/** What a record asks, going by all the amounts in one of its scopes. */
export function pricesOfRecord(territory: Territory, scope: Scope): Prices {
  const byScope = known.get(territory) ?? {};
  known.set(territory, byScope);
  if (!byScope[scope]) {
    const all = rangesOf(territory, scope).map((range) => pricesOfCard(territory.tree, range));
    byScope[scope] = all.find(({ price }) => price) ?? all.at(0) ?? { understood: false, amounts: [] };
  }
  return byScope[scope];
}

const PLACE_LEVELS = [0, 1, 2];

/** What each record of a list asks. A lone amount is no price where most cards show another seller's, under their own. */
export function pricesOfList(records: Territory[], scope: Scope): (Prices | undefined)[] {
  const all = records.map((record) => pricesOfRecord(record, scope));
  const placeOf = ({ node }: Amount, at: number): string =>
    PLACE_LEVELS.map((up) => signatureOf(records[at].tree, Math.max(0, records[at].tree.ancestor(node, up)))).join();
  const lower = all.map(({ amounts, price }) =>
    amounts.filter(
      (other) => !other.hidden && other.role !== 'unit' && other.price.amount < (price?.price.amount ?? 0),
    ),
  );
  if (!lower.some(({ length }) => length)) return all;
  const own = all.map(({ price }, at) => (price ? placeOf(price, at) : ''));
  const asPrice = tallyOf(own);
  const asOther = tallyOf(
    lower.flatMap((others, at) => others.map((other) => placeOf(other, at)).filter((place) => place !== own[at])),
  );
  const isLone = ({ amounts, price }: Prices): boolean =>
    amounts.every((each) => each.price.amount <= (price?.price.amount ?? 0));
  return all.map((prices, at) =>
    isLone(prices) && (asOther.get(own[at]) ?? 0) > Math.max(1, (asPrice.get(own[at]) ?? 0) / 2) ? undefined : prices,
  );
}
