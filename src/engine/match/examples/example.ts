import type { Region } from '../../columns/kinds.js';
import { agreementWith } from '../../page/path.js';
import type { Range, Tree } from '../../page/tree.js';
import { isGroup, membersOf, textsOf, type Field, type RecordText, type ValueField } from '../../values/fields.js';
import { findOccurrences, type Occurrence } from '../../columns/occurrences.js';

export type { Region };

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

/** The key under which an example may say which elements it means: a path for each value. */
export const POSITIONS = '$at';

export const pathsOf = (record: RecordText, name: string): string[] =>
  textsOf(membersOf(record, POSITIONS)[0] ?? {}, name);

/** A clicked example says nothing of a field that it leaves out, unless it names the field among its positions. */
export function lacks({ text, partial }: Example, name: string): boolean {
  const [positions] = membersOf(text, POSITIONS);
  return !partial && !textsOf(text, name).length && (!positions || name in positions);
}

/** Of the places that show a value, those that best fit the example's path for it. */
function meantBy(record: RecordText, name: string, value: string, tree: Tree, found: Occurrence[]): Occurrence[] {
  const path = pathsOf(record, name)[textsOf(record, name).indexOf(value)];
  if (!path) return found;
  const agreements = found.map(({ first }) => agreementWith(path, tree, first));
  const most = Math.max(...agreements);
  return found.filter((_, index) => agreements[index] === most);
}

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
  return from < to ? meantBy(example.text, name, value, tree, findOccurrences(tree, { from, to }, field, value)) : [];
}
