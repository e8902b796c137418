import { isGroup, type Fields, type FieldType, type RecordText } from '../../src/engine/values/fields.js';

/** A field that a click can fill. One inside a group has a dotted path, such as `offers.seller`. */
export interface Slot {
  path: string;
  type: FieldType;
  many: boolean;
  /** Of a choice. */
  values?: string[];
}

/** A value, and the `data-rewrap-at` of the element that shows it: empty if it was typed. */
export interface Picked {
  text: string;
  at: string;
}

/** The key under which an example says which elements it means. */
const POSITIONS = '$at';

export function slotsOf(fields: Fields, prefix = ''): Slot[] {
  return Object.entries(fields).flatMap(([name, field]) =>
    isGroup(field)
      ? slotsOf(field.fields, `${prefix}${name}.`)
      : [{ path: prefix + name, type: field.type, many: field.many ?? false, values: field.values }],
  );
}

/** The field itself, or the group that it is in. */
export const outerField = (path: string): string => path.split('.')[0];

export const namesAnImage = (path: string): boolean => /image|img|photo|picture|thumb|cover/i.test(path);

const listAt = (record: RecordText, name: string): (string | RecordText)[] =>
  Object.hasOwn(record, name) ? [record[name]].flat() : [];

/** Every value under a path, through all the items of any group on the way. */
export function valuesAt(record: RecordText, path: string): Picked[] {
  const [name, ...inner] = path.split('.');
  const positions = listAt((record[POSITIONS] ?? {}) as RecordText, name) as string[];
  return listAt(record, name).flatMap((value, index) =>
    typeof value === 'string' ? [{ text: value, at: positions[index] ?? '' }] : valuesAt(value, inner.join('.')),
  );
}

/** The record with only some of its fields. */
export function withOnly(record: RecordText, keep: (name: string) => boolean): RecordText {
  const { [POSITIONS]: positions = {}, ...values } = record;
  const only = (part: object): RecordText => Object.fromEntries(Object.entries(part).filter(([name]) => keep(name)));
  const kept = only(positions as RecordText);
  return { ...only(values), ...(hasValues(kept) && { [POSITIONS]: kept }) };
}

/** The record with other values under a path; in a group with many items, in the first. With no values, it is said to have none. */
export function withValues(record: RecordText, fields: Fields, path: string, values: Picked[]): RecordText {
  const [name, ...inner] = path.split('.');
  const field = fields[name];
  const others = withOnly(record, (other) => other !== name);
  const cell = (items: (string | RecordText)[]): RecordText => ({
    [name]: (field.many ? items : items[0]) as RecordText[string],
  });
  if (isGroup(field)) {
    const [first = {}, ...rest] = listAt(record, name) as RecordText[];
    const items = [withValues(first, field.fields, inner.join('.'), values), ...rest].filter(hasValues);
    return items.length > 0 ? { ...others, ...cell(items) } : others;
  }
  if (values.length === 0) return { ...others, [POSITIONS]: { ...(others[POSITIONS] as RecordText), [name]: '' } };
  const positions = { ...(others[POSITIONS] as RecordText), ...cell(values.map(({ at }) => at)) };
  return { ...others, ...cell(values.map(({ text }) => text)), [POSITIONS]: positions };
}

export const hasValues = (record: RecordText): boolean => Object.keys(record).some((name) => name !== POSITIONS);

const HUES = [255, 150, 60, 340, 200, 300, 105, 25, 230, 175];

/** A field has one colour on the page, in the panel and in the table. */
export const hueOf = (slotIndex: number): number => HUES[slotIndex % HUES.length];
