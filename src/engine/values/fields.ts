export type FieldType = 'text' | 'price' | 'number' | 'date' | 'url' | 'choice';

/** A field that holds values, with what its topic knows of them. */
export interface ValueField {
  type: FieldType;
  many?: boolean;
  /** Every record has it. A run in which it breaks is held whole; key fields always count as required. */
  required?: boolean;
  minLength?: number;
  maxLength?: number;
  /** A regular expression that the value's text must hold a match of. */
  pattern?: string;
  /** Bounds on a number, or on a price's amount. */
  min?: number;
  max?: number;
  /** The values that a `choice` can take. */
  values?: string[];
}

/** Fields that belong together inside a record, such as the seller and price of one offer. */
export interface GroupField {
  fields: Fields;
  many?: boolean;
}

export type Field = ValueField | GroupField;
export type Fields = Record<string, Field>;

export interface Price {
  amount: number;
  /** ISO 4217. */
  currency?: string;
  /** The upper end of a range. */
  max?: number;
}

export type Value = string | number | Price;

/** A typed record. A missing field is left out. */
export interface RecordData {
  [field: string]: Value | Value[] | RecordData | RecordData[];
}

/** A record as the page shows it. */
export interface RecordText {
  [field: string]: string | string[] | RecordText | RecordText[];
}

export const isGroup = (field: Field): field is GroupField => 'fields' in field;

export function textsOf(record: RecordText, name: string): string[] {
  const given = record[name];
  if (!Array.isArray(given)) return typeof given === 'string' && given !== '' ? [given] : [];
  return (given as unknown[]).filter((value): value is string => typeof value === 'string' && value !== '');
}

export const membersOf = (record: RecordText, name: string): RecordText[] =>
  [record[name] ?? []].flat().filter((value): value is RecordText => typeof value === 'object');

export const valueFields = (fields: Fields): [string, ValueField][] =>
  Object.entries(fields).filter((entry): entry is [string, ValueField] => !isGroup(entry[1]));

export interface Unparsed {
  /** Reads on from the value: `"soon" is not a date`. */
  problem: string;
  /** The text is of the right type, but has two readings. A locale would settle it. */
  ambiguous?: true;
}

export type Parsed<T extends Value = Value> = { value: T } | Unparsed;
