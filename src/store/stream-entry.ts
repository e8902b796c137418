import type { Change } from '../changes/change.js';
import { pairsOf } from './pairs.js';

/** The fields of a record entry, as consumers see them. */
export function entryOfChange(change: Change): string[] {
  const { op, cause, site, key, run, at, url, wrapper, data, before, stale } = change;
  const entry = ['op', op, 'cause', cause, 'site', site, 'key', key, 'run', run, 'at', at, 'url', url];
  entry.push('wrapper', String(wrapper));
  if (data) entry.push('data', JSON.stringify(data));
  if (before) entry.push('before', JSON.stringify(before));
  if (stale) entry.push('stale', JSON.stringify(stale));
  return entry;
}

export function changeOfEntry(entry: string[]): Change {
  const change: Record<string, unknown> = {};
  for (const [name, value] of pairsOf(entry)) {
    change[name] = ['data', 'before', 'stale', 'wrapper'].includes(name) ? JSON.parse(value) : value;
  }
  return change as unknown as Change;
}

/** An entry's id is two numbers with a dash between. */
export function isEntryAfter(one: string, other: string): boolean {
  const [[time, sequence], [otherTime, otherSequence]] = [one, other].map((id) => id.split('-').map(Number));
  return time === otherTime ? sequence > otherSequence : time > otherTime;
}
