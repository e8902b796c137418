import { isDeepStrictEqual } from 'node:util';
import type { Answer } from '../engine/profile/wrapper.js';
import type { RecordData } from '../engine/values/fields.js';
import type { Doubt } from '../engine/wrapper/doubt.js';

export type Cause = 'site' | 'correction' | 'schema';

/** The last published state of one record. */
export interface StoredRecord {
  key: string;
  data: RecordData;
  /** The page, the time of its fetch, the run and the version that last changed the record. */
  url: string;
  at: string;
  run: string;
  wrapper: number;
  /** Fields that could not be read, and hold their last values. */
  stale?: string[];
  /** Fields that another listing shows with other values. */
  conflict?: string[];
}

/** One entry of a topic's record stream. */
export interface Change extends Omit<StoredRecord, 'data'> {
  op: 'added' | 'changed' | 'removed' | 'snapshot';
  cause: Cause;
  site: string;
  data?: RecordData;
  before?: RecordData;
}

/** A record as one page of a run showed it. */
export interface Sighting extends Pick<StoredRecord, 'data' | 'url' | 'at' | 'stale' | 'conflict'> {
  /** Why some of its fields are stale. */
  doubts?: Doubt[];
}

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

export const answerTo = (
  { field, shape }: Pick<Doubt, 'field' | 'shape'>,
  answers: Answer[] = [],
): Answer | undefined => answers.find((answer) => answer.field === field && answer.shape === shape);

/** Gives a record the values whose doubts were settled after its page was read. */
export function applyAnswers(record: Pick<Sighting, 'data' | 'stale' | 'doubts'>, answers: Answer[]): void {
  for (const doubt of record.doubts ?? []) {
    const chosen = answerTo(doubt, answers)?.candidate;
    const value = doubt.candidates.find(({ id }) => id === chosen)?.value;
    // A member of a group, and one of many values, find their place when the page is read again.
    if (value === undefined || !record.stale?.includes(doubt.field) || doubt.field in record.data) continue;
    record.data = { ...record.data, [doubt.field]: value };
    record.stale = record.stale.filter((name) => name !== doubt.field);
    record.doubts = record.doubts!.filter((other) => other !== doubt);
  }
}
