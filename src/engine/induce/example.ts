import type { Range, Tree } from '../page/tree.js';
import {
  isGroup,
  membersOf,
  textsOf,
  type Field,
  type Fields,
  type RecordText,
  type ValueField,
} from '../values/fields.js';
import { findOccurrences, type Occurrence } from './occurrences.js';

/** A stretch of a page that holds records: the whole page, or the record around a group. */
export interface Region {
  tree: Tree;
  range: Range;
}

/** A record that is known to be in a region. */
export interface Example {
  region: Region;
  text: RecordText;
  /** Where a field's values are, when that is known as well. */
  at?: Record<string, Range>;
  /** Fields that it leaves out may still be on the page. */
  partial?: boolean;
}

/** Every value that a record has for a field, those inside a group too. */
export function leavesOf(record: RecordText, name: string, field: Field): { field: ValueField; value: string }[] {
  if (!isGroup(field)) return textsOf(record, name).map((value) => ({ field, value }));
  return membersOf(record, name).flatMap((member) =>
    Object.entries(field.fields).flatMap(([inner, innerField]) => leavesOf(member, inner, innerField)),
  );
}

const searches = new WeakMap<Example, Map<string, Occurrence[]>>();

export function occurrencesOf(
  example: Example,
  name: string,
  field: ValueField,
  value: string,
  within?: Range,
): Occurrence[] {
  const { tree, range } = example.region;
  const known = example.at?.[name] ?? range;
  const { from, to } = {
    from: Math.max(known.from, within?.from ?? 0),
    to: Math.min(known.to, within?.to ?? Infinity),
  };
  const done = searches.get(example) ?? new Map<string, Occurrence[]>();
  searches.set(example, done);
  const key = `${name} ${from} ${to} ${value}`;
  if (!done.has(key)) done.set(key, from < to ? findOccurrences(tree, { from, to }, field, value) : []);
  return done.get(key) as Occurrence[];
}
