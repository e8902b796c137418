import { isDeepStrictEqual } from 'node:util';
import type { RecordData } from '../engine/values/fields.js';

export function changedFields(before: RecordData, after: RecordData, ignored: string[] = []): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (name) => before[name] !== after[name] && !ignored.includes(name) && !isDeepStrictEqual(before[name], after[name]),
  );
}

/** `data` with the named fields as `source` has them, or left out where it has none. */
export function withFieldsOf(data: RecordData, source: RecordData, names: string[]): RecordData {
  if (names.length === 0) return data;
  const merged = { ...data };
  for (const name of names) {
    if (source[name] === undefined) delete merged[name];
    else merged[name] = source[name];
  }
  return merged;
}

export const without = (data: RecordData, names: string[]): RecordData => withFieldsOf(data, {}, names);
