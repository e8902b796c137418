export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
export const mean = (numbers: number[]): number => (numbers.length ? sum(numbers) / numbers.length : 0);

export function share<T>(items: T[], holds: (item: T, index: number) => unknown): number {
  return items.length ? items.filter(holds).length / items.length : 0;
}

export function quantile(numbers: number[], part: number): number {
  return (
    numbers.toSorted((one, other) => one - other)[Math.min(numbers.length - 1, Math.floor(part * numbers.length))] ?? 0
  );
}

/** The first item with the highest score. */
export function best<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let top: T | undefined;
  let topScore = -Infinity;
  for (const item of items) {
    const itemScore = score(item);
    if (!(itemScore > topScore)) continue;
    top = item;
    topScore = itemScore;
  }
  return top;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function tallyOf<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** At most `count` items, evenly spread and in order. */
export function spread<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)]);
}

export function uniqueBy<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** The share of two sets' members that both have. */
export function overlap<T>(one: Set<T>, other: Set<T>): number {
  let common = 0;
  for (const item of one) if (other.has(item)) common++;
  return common / Math.max(1, one.size + other.size - common);
}

/** How far an observed frequency of `tries` may lie from the true one, with probability above 1 - `risk`. */
export const hoeffdingBound = (tries: number, risk: number): number => Math.sqrt(Math.log(2 / risk) / (2 * tries));
