import { isGroup, type Fields, type FieldType, type RecordText } from '../../src/engine/values/fields.js';

/** A field that a click can fill. One inside a group has a dotted path, such as `offers.seller`. */
export interface Slot {
  path: string;
  type: FieldType;
  many: boolean;
}

export function slotsOf(fields: Fields, prefix = ''): Slot[] {
  return Object.entries(fields).flatMap(([name, field]) =>
    isGroup(field)
      ? slotsOf(field.fields, `${prefix}${name}.`)
      : [{ path: prefix + name, type: field.type, many: field.many ?? false }],
  );
}

/** Every value under a path, through all the items of any group on the way. */
export function textsAt(record: RecordText, path: string): string[] {
  const [name, ...inner] = path.split('.');
  const values = Object.hasOwn(record, name) ? [record[name]].flat() : [];
  return values.flatMap((value) => (typeof value === 'string' ? [value] : textsAt(value, inner.join('.'))));
}

/** The record with other values under a path; in a group with many items, in the first. No values take the field out. */
export function withTexts(record: RecordText, fields: Fields, path: string, texts: string[]): RecordText {
  const [name, ...inner] = path.split('.');
  const { [name]: present, ...others } = record;
  const field = fields[name];
  let values: (string | RecordText)[] = texts;
  if (isGroup(field)) {
    const [first = {}, ...rest] = [present ?? []].flat() as RecordText[];
    values = [withTexts(first, field.fields, inner.join('.'), texts), ...rest].filter(hasValues);
  }
  return values.length > 0 ? { ...record, [name]: (field.many ? values : values[0]) as RecordText[string] } : others;
}

export const hasValues = (record: RecordText): boolean => Object.keys(record).length > 0;

const HUES = [255, 150, 60, 340, 200, 300, 105, 25];

/** A field has one colour on the page, in the panel and in the table. */
export const hueOf = (slotIndex: number): number => HUES[slotIndex % HUES.length];
