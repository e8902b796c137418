import { POSITIONS } from '../engine/match/examples/example.js';
import { InputError } from '../engine/page/input-error.js';
import { type Field, type Fields, isGroup, type Price, type RecordText } from '../engine/values/fields.js';
import { suggest } from './building-blocks.js';

/** A record as a person typed it, and the page that shows it if they named one. */
export interface Example {
  page?: string;
  record: RecordText;
}

type Cell = RecordText[string];

/** Not the comma: "Herbert, Frank" is one author. */
export const VALUE_SEPARATOR = /[\n\r|;]/;

/** "Image URL", "image_url" and "imageUrl" are one name. */
const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

export function findName(name: string, names: string[]): string | undefined {
  return names.includes(name) ? name : names.find((known) => fold(known) === fold(name));
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function refuse(where: string, message: string, field?: string): never {
  throw new InputError('bad-examples', `${where}: ${message}`, field);
}

const isTypedPrice = (value: Record<string, unknown>): boolean =>
  'amount' in value && Object.keys(value).every((key) => ['amount', 'currency', 'max'].includes(key));

function priceText({ amount, max, currency }: Partial<Record<keyof Price, unknown>>): string {
  return `${amount}${max ? ` - ${max}` : ''}${currency ? ` ${currency}` : ''}`;
}

function toValue(value: unknown, name: string, field: Field | undefined, where: string): string | RecordText {
  if (Array.isArray(value)) refuse(where, `"${name}" holds a list inside a list.`, name);
  if (field && isGroup(field)) {
    if (isObject(value)) return toRecord(value, field.fields, where);
    refuse(where, `"${name}" is a group: give it as { ${Object.keys(field.fields).join(': ..., ')}: ... }.`, name);
  }
  if (!isObject(value)) return String(value).replace(/\s+/g, ' ').trim();
  if (isTypedPrice(value) && (!field || field.type === 'price')) return priceText(value);
  if (field) refuse(where, `"${name}" is a ${field.type} field: give it as the page shows it.`, name);
  return toRecord(value, undefined, where);
}

function toCell(given: unknown, name: string, field: Field | undefined, where: string): Cell | undefined {
  const isList = Array.isArray(given);
  const splits = field?.many && typeof given === 'string';
  // An address may hold a semicolon, but never a space.
  const separator = field && !isGroup(field) && field.type === 'url' ? /[;,]?\s+|\|/ : VALUE_SEPARATOR;
  const values = (isList ? given : splits ? given.split(separator) : [given])
    .filter((value) => value !== null && value !== undefined && value !== '')
    .map((value) => toValue(value, name, field, where))
    .filter((value) => (typeof value === 'string' ? value : Object.keys(value).length > 0));
  if (values.length === 0) return undefined;
  if (field ? field.many : isList) return values as Cell;
  if (values.length > 1) refuse(where, `"${name}" has ${values.length} values, but the field is not "many".`, name);
  return values[0];
}

function toRecord(given: Record<string, unknown>, fields: Fields | undefined, where: string): RecordText {
  const names = Object.keys(fields ?? {});
  const { [POSITIONS]: positions, ...values } = given;
  const cells = Object.entries(values).flatMap(([key, value]) => {
    const name = fields ? findName(key, names) : key.trim();
    if (name === undefined) refuse(where, `"${key}" is not a field. ${suggest(key, names)} If not, remove it.`, key);
    const cell = toCell(value, name, fields?.[name], where);
    return cell === undefined ? [] : [[name, cell] as const];
  });
  const record = Object.fromEntries(cells);
  return isObject(positions) && cells.length > 0 ? { ...record, [POSITIONS]: positions as RecordText } : record;
}

/** `page` names an example's page, unless it is one of the fields. `where` opens any error. */
export function toExample(given: unknown, fields: Fields | undefined, where: string): Example {
  if (!isObject(given)) refuse(where, 'a record is a set of fields and values, such as { title: Dune, price: $9.99 }.');
  const pageKey = findName('page', Object.keys(fields ?? {})) ? undefined : findName('page', Object.keys(given));
  const rest = Object.fromEntries(Object.entries(given).filter(([key]) => key !== pageKey));
  const page = pageKey && String(given[pageKey] ?? '').trim();
  return { ...(page && { page }), record: toRecord(rest, fields, where) };
}
