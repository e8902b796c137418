/** Named counts. Counters add up, so a run of any size is folded page by page. */
export type Counter = Record<string, number>;

const MAX_ENTRIES = 300;

/** Names come from pages, so `constructor` is one like any other. */
export const countOf = (counter: Counter, name: string): number => (Object.hasOwn(counter, name) ? counter[name] : 0);

export function count(counter: Counter, name: string, amount: number = 1): void {
  if (amount && name !== '__proto__') counter[name] = countOf(counter, name) + amount;
}

export const commonest = (counter: Counter, limit: number): [string, number][] =>
  Object.entries(counter)
    .sort((one, other) => other[1] - one[1])
    .slice(0, limit);

/** Adds `weight` times one counter to another, which then keeps only its largest counts. */
export function addCounter(into: Counter, from: Counter, weight: number = 1): Counter {
  for (const name in from) count(into, name, weight === 1 ? from[name] : Number((from[name] * weight).toPrecision(6)));
  return Object.keys(into).length > 2 * MAX_ENTRIES ? Object.fromEntries(commonest(into, MAX_ENTRIES)) : into;
}

/** The share that two counters' distributions have in common. */
export function sharedPart(one: Counter, other: Counter): number {
  const total = (counter: Counter): number => Object.values(counter).reduce((sum, amount) => sum + amount, 0) || 1;
  const [oneTotal, otherTotal] = [total(one), total(other)];
  return Object.keys(one).reduce(
    (sum, name) => sum + Math.min(one[name] / oneTotal, countOf(other, name) / otherTotal),
    0,
  );
}
