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
