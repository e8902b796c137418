import type { Change } from '../changes/change.js';
import type { Topic, WatchRule } from '../config/topic-schema.js';
import type { Price, RecordData } from '../engine/values/fields.js';
import type { NewAlert } from './alert.js';
import { clip, valueText } from './value-text.js';

/** A change that a watch rule asked for. */
export interface WatchMatch {
  key: string;
  /** The values of the record's key fields. */
  record: string;
  url: string;
  field: string;
  before?: RecordData[string];
  after: RecordData[string];
  /** Of a price or number. Negative for a drop. */
  percent?: number;
}

/** The matches of one run. */
export interface Digest {
  site: string;
  run: string;
  /** All that matched, also those that are not listed. */
  total: number;
  changes: WatchMatch[];
}

const MOST_LISTED = 100;
/** 10.00 to 9.00 is a drop of ten percent, whatever floating point makes of it. */
const TOLERANCE = 1e-9;

export function watchMatches(topic: Topic, { op, cause, key, url, data, before }: Change): WatchMatch[] {
  if (op !== 'changed' || cause !== 'site' || !data || !before) return [];
  const fields = new Set(
    topic.watch?.flatMap(({ field, ...rule }) => (field && holds(rule, before[field], data[field]) ? field : [])),
  );
  const link = Object.keys(topic.fields).find((name) => (topic.fields[name] as { type?: string }).type === 'url');
  return [...fields].map((field) => {
    const percent = percentChange(before[field], data[field]);
    return {
      key,
      record: clip(
        topic.key.flatMap((name) => (data[name] === undefined ? [] : valueText(data[name]))).join(', '),
        200,
      ),
      url: link && typeof data[link] === 'string' ? data[link] : url,
      field,
      before: before[field],
      after: data[field],
      ...(percent !== undefined && { percent: Math.round(percent * 10) / 10 }),
    };
  });
}

function holds(
  { dropsBy = Infinity, risesBy = Infinity, becomes }: WatchRule,
  before: unknown,
  after: unknown,
): boolean {
  if (becomes !== undefined) return after === becomes && before !== becomes;
  const percent = percentChange(before, after) ?? 0;
  return -percent >= dropsBy - TOLERANCE || percent >= risesBy - TOLERANCE;
}

/** Nothing if a value is missing or the two are in different currencies. */
function percentChange(...values: [before: unknown, after: unknown]): number | undefined {
  const [before, after] = values.map(
    (value) => (typeof value === 'number' ? { amount: value } : value) as Partial<Price> | undefined,
  );
  if (!before?.amount || after?.amount === undefined || before.currency !== after.currency) return undefined;
  return ((after.amount - before.amount) / Math.abs(before.amount)) * 100;
}

/** A digest keeps the largest moves. */
export function addToDigest(digest: Digest, matches: WatchMatch[]): void {
  const size = ({ percent = Number.MAX_VALUE }: WatchMatch): number => Math.abs(percent);
  digest.total += matches.length;
  digest.changes = [...digest.changes, ...matches].sort((one, other) => size(other) - size(one)).slice(0, MOST_LISTED);
}

export function describeDigest({ site, run, total, changes }: Digest): Omit<NewAlert, 'kind'> {
  return {
    site,
    summary: `${site}: ${total} watched ${total === 1 ? 'change' : 'changes'}`,
    details: { run, total, changes },
  };
}
