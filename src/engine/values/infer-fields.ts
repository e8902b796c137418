import { CHOICE_FIELD, DATE_FIELD, PRICE_FIELD, TEXT_FIELD, URL_FIELD } from '../vocabulary/field-names.js';
import type { Field, Fields, FieldType, RecordText } from './fields.js';
import { findTyped } from './find.js';
import { parsePrice } from './price.js';

const ADDRESS = /^(?:https?:\/\/|\.{0,2}\/|\?\w+=)\S+$/i;
const FILE_PATH = /^[\w.%/-]+\.(?:html?|php|aspx?|jsp|pdf|jpe?g|png|gif|webp|avif|svg)(?:\?\S*)?$/i;

/** Whether one span of the type is the whole text, give or take `slack` characters of label such as "from". */
function isSpan(type: 'price' | 'number' | 'date', text: string, mustBeMarked: boolean, slack = 0): boolean {
  return findTyped(type, text).some(
    ({ start, end, marked }) => (marked || !mustBeMarked) && text.length - (end - start) <= slack,
  );
}

/** A field's name decides only between types that its values all fit. */
function inferType(name: string, texts: string[]): FieldType {
  const all = (test: (text: string) => boolean): boolean => texts.length > 0 && texts.every(test);
  if (all((text) => ADDRESS.test(text))) return 'url';
  if (URL_FIELD.names(name) && all((text) => /^\S*[/.?]\S+$/.test(text))) return 'url';
  if (PRICE_FIELD.names(name) && all((text) => parsePrice(text) !== undefined)) return 'price';
  if (DATE_FIELD.names(name) && all((text) => isSpan('date', text, false, 20))) return 'date';
  if (TEXT_FIELD.names(name)) return 'text';
  if (all((text) => ADDRESS.test(text) || FILE_PATH.test(text))) return 'url';
  if (all((text) => isSpan('price', text, true, 6))) return 'price';
  if (all((text) => isSpan('date', text, true, 11))) return 'date';
  // A leading zero or a long row of digits makes an identifier.
  if (all((text) => isSpan('number', text, true) && !/^0\d|\d{10}/.test(text))) return 'number';
  return CHOICE_FIELD.names(name) ? 'choice' : 'text';
}

function inferField(name: string, cells: RecordText[string][]): Field {
  const many = cells.some(Array.isArray) ? { many: true } : {};
  const values = cells.flat();
  const groups = values.filter((value) => typeof value === 'object');
  if (groups.length > 0) return { fields: inferFields(groups), ...many };
  const texts = (values as string[]).map((text) => text.trim()).filter(Boolean);
  return { type: inferType(name, texts), ...many };
}

/** The fields that example records imply, in the order in which they first appear. */
export function inferFields(examples: RecordText[]): Fields {
  const names = [...new Set(examples.flatMap((example) => Object.keys(example)))];
  const cellsOf = (name: string): RecordText[string][] =>
    examples.filter((example) => Object.hasOwn(example, name)).map((example) => example[name]);
  return Object.fromEntries(names.map((name) => [name, inferField(name, cellsOf(name))]));
}
