import type { RecordData } from '../engine/values/fields.js';
import { changedFields } from './changed-fields.js';
import { matchRecords } from './match-records.js';
import { keyReader, type KeyPart } from './record-key.js';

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
