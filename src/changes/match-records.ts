import type { RecordData } from '../engine/values/fields.js';
import { changedFields } from './change.js';
import { keyReader, type KeyPart } from './record-key.js';

interface HasData {
  data: RecordData;
}

export interface Matching<Old, New> {
  pairs: [Old, New][];
  /** Those that found no partner. */
  gone: Old[];
  fresh: New[];
}

function amountOf(value: RecordData[string] | undefined): number | undefined {
  const amount = typeof value === 'object' && 'amount' in value ? value.amount : value;
  return typeof amount === 'number' ? amount : undefined;
}

/** Each field that differs counts one. A figure counts less the nearer it is, so that 10 -> 11 beats 90 -> 11. */
function distance(before: RecordData, after: RecordData, ignored: string[]): number {
  let sum = 0;
  for (const name of changedFields(before, after, ignored)) {
    const [a, b] = [amountOf(before[name]), amountOf(after[name])];
    sum += a === undefined || b === undefined || a === b ? 1 : 0.5 + Math.abs(a - b) / (Math.abs(a) + Math.abs(b)) / 2;
  }
  return sum;
}

/** Pairs records that share a key by their content, the closest first. Their order on the page plays no part. */
export function matchRecords<Old extends HasData, New extends HasData>(
  olds: Old[],
  news: New[],
  ignored: string[],
): Matching<Old, New> {
  if (olds.length === 1 && news.length === 1) return { pairs: [[olds[0], news[0]]], gone: [], fresh: [] };
  const gone = new Set(olds);
  const fresh = new Set(news.toSorted((a, b) => (JSON.stringify(a.data) < JSON.stringify(b.data) ? -1 : 1)));
  const candidates = olds.flatMap((old) =>
    [...fresh].map((next) => ({ old, next, distance: distance(old.data, next.data, ignored) })),
  );
  const pairs: [Old, New][] = [];
  for (const { old, next } of candidates.sort((a, b) => a.distance - b.distance)) {
    if (!gone.has(old) || !fresh.has(next)) continue;
    pairs.push([old, next]);
    gone.delete(old);
    fresh.delete(next);
  }
  return { pairs, gone: [...gone], fresh: [...fresh] };
}

export interface RecordPair {
  before?: RecordData;
  after?: RecordData;
  changed: string[];
}

export function pairOf(before?: RecordData, after?: RecordData): RecordPair {
  return { before, after, changed: changedFields(before ?? {}, after ?? {}) };
}

/** Sets two readings side by side for a person: records are paired by key, and those that are left in page order. */
export function compareRecords(befores: RecordData[], afters: RecordData[], key: KeyPart[]): RecordPair[] {
  const keyOf = keyReader(key);
  const entryOf = (data: RecordData): { data: RecordData; key?: string } => ({ data, key: keyOf(data) });
  const [olds, news] = [befores.map(entryOf), afters.map(entryOf)];
  const partners = new Map<object, (typeof olds)[number]>();
  for (const name of new Set(news.map((entry) => entry.key))) {
    if (name === undefined) continue;
    const named = (entry: { key?: string }): boolean => entry.key === name;
    for (const [old, next] of matchRecords(olds.filter(named), news.filter(named), []).pairs) partners.set(next, old);
  }
  const taken = new Set(partners.values());
  const rest = olds.filter((old) => !taken.has(old));
  const pairs = news.map((next) => pairOf((partners.get(next) ?? rest.shift())?.data, next.data));
  return [...pairs, ...rest.map((old) => pairOf(old.data))];
}
