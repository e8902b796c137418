import type { Shape } from '../page/text-shape.js';

/** Named counts. Counters add up, so a run of any size is folded page by page. */
export type Counter = Record<string, number>;

const MAX_ENTRIES = 300;

/** Names come from pages, so `constructor` is one like any other. */
export function countOf(counter: Counter, name: string): number {
  const counted = counter[name];
  return typeof counted === 'number' ? counted : 0;
}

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

/**
 * What is counted of one field.
 * Over all records: `filled`, `invalid` and `doubted` records, of which `undercut` beside a lower price; `values`, of which `distinct` on their page, `disputed`, and
 * `cutShort`, whose lengths add up to `cutLength`.
 * Over known records: `known`, of which `changed`, `shortened`, `rescaled` and `traded` with another field, or `swapped` both ways.
 * Over a sample of each page: `sampled` values, the sums `shape0`... and `square0`... of their shapes, `magnitude`, `fractional`,
 * `borrowed` from another field, and each cue.
 */
export interface Column {
  counts: Counter;
  skeletons: Counter;
  currencies: Counter;
  /** Words that the markup and labels around the values use. */
  names: Counter;
  /** The traits of the settings in which values were right. Left out until a healthy run has shown them. */
  shapes?: Counter;
}

/**
 * What is counted of some pages: `pages` with records, `records`, `recordText` and `frameText` in characters, `strays` and
 * `orphans` (prices and siblings that no record claims), and the records `sampled` for the template.
 */
export interface Totals {
  counts: Counter;
  /** In how many sampled records each piece of markup occurs. */
  template: Counter;
  columns: Record<string, Column>;
  /** The setting of the pages as wholes. Left out until a healthy run has shown it. */
  setting?: Counter;
}

export const emptyColumn = (): Column => ({ counts: {}, skeletons: {}, currencies: {}, names: {} });
export const emptyTotals = (): Totals => ({ counts: {}, template: {}, columns: {} });

export function addTotals(into: Totals, from: Totals, weight: number = 1): Totals {
  into.counts = addCounter(into.counts, from.counts, weight);
  into.template = addCounter(into.template, from.template, weight);
  if (from.setting) into.setting = addCounter(into.setting ?? {}, from.setting, weight);
  for (const [name, column] of Object.entries(from.columns)) {
    const target = (into.columns[name] ??= emptyColumn());
    for (const [part, counter] of Object.entries(column) as [keyof Column, Counter][])
      target[part] = addCounter(target[part] ?? {}, counter, weight);
  }
  return into;
}

export const columnOf = (totals: Totals, name: string): Column => totals.columns[name] ?? emptyColumn();

/** One count as a share of another; 0 when there is nothing to share. */
export function ratio({ counts }: { counts: Counter }, part: string, whole: string): number {
  return countOf(counts, whole) ? countOf(counts, part) / countOf(counts, whole) : 0;
}

export function fillOf(totals: Totals, name: string): number {
  const records = countOf(totals.counts, 'records');
  return records ? Math.min(1, countOf(columnOf(totals, name).counts, 'filled') / records) : 0;
}

export const SHAPE_PARTS = [0, 1, 2, 3, 4, 5];
/** A column of equal values still tolerates this much. */
const MIN_DEVIATION = 0.04;

export const meanShape = (column: Column): Shape =>
  SHAPE_PARTS.map((part) => ratio(column, `shape${part}`, 'sampled')) as Shape;

function shapeDeviation(column: Column): Shape {
  return meanShape(column).map((mean, part) =>
    Math.hypot(Math.sqrt(Math.max(0, ratio(column, `square${part}`, 'sampled') - mean ** 2)), MIN_DEVIATION),
  ) as Shape;
}

/** RAPTURE's test: how many standard deviations, averaged over its parts, a shape lies from a column's usual one. */
export function shapeDistance(shape: Shape, usual: Column): number {
  const [mean, deviation] = [meanShape(usual), shapeDeviation(usual)];
  return Math.sqrt(
    SHAPE_PARTS.reduce((sum, part) => sum + Math.min(8, Math.abs(shape[part] - mean[part]) / deviation[part]) ** 2, 0) /
      SHAPE_PARTS.length,
  );
}
