import { InputError } from '../engine/page/input-error.js';
import { type Fields, isGroup } from '../engine/values/fields.js';
import { type Example, findName, toExample, VALUE_SEPARATOR } from './examples-record.js';
import { readTable, type Row } from './csv.js';

interface Column {
  name: string;
  /** The column is one of several for its field. */
  many: boolean;
  /** The column holds this part of a price, as `rewrap extract --format csv` writes it. */
  part?: string;
}

const NUMBERED = /^(.+?)[ _]?(?:\d\d?|\[\d*\])$/;
const PRICE_PART = /^(.+)[ _](currency|max)$/i;

/** Spreadsheets capitalise headers. Only camel case is taken to be meant. */
const asFieldName = (header: string): string => (/^\p{Ll}\S*$/u.test(header) ? header : header.toLowerCase());

function knownColumn(header: string, fields: Fields): Column | undefined {
  const names = Object.keys(fields);
  const name = findName(header, [...names, 'page']);
  if (name) return { name, many: false };
  const repeated = findName(NUMBERED.exec(header)?.[1] ?? '', names);
  if (repeated && fields[repeated].many) return { name: repeated, many: true };
  const [, stem = '', part] = PRICE_PART.exec(header) ?? [];
  const price = findName(stem, names);
  const field = price && fields[price];
  return field && !isGroup(field) && field.type === 'price' ? { name: price, many: false, part } : undefined;
}

function toColumns(header: string[], fields?: Fields): Column[] {
  const stems = header.map((cell) => asFieldName(NUMBERED.exec(cell)?.[1] ?? cell));
  const columns = header.map((cell, index): Column => {
    if (fields) return knownColumn(cell, fields) ?? { name: cell, many: false };
    // "author 1" and "author 2" are one field; "isbn10" and "isbn13" are two.
    const isSeries = /(?:\D[12]|\[\d*\])$/;
    const inSeries = header.some((other, at) => stems[at] === stems[index] && isSeries.test(other));
    const many = cell.endsWith('[]') || (inSeries && stems.indexOf(stems[index]) !== stems.lastIndexOf(stems[index]));
    return { name: many ? stems[index] : asFieldName(cell), many };
  });
  const isRepeated = (name: string): boolean =>
    columns.filter((other) => other.name === name && !other.part).length > 1;
  return columns.map((column) => ({ ...column, many: column.many || isRepeated(column.name) }));
}

/** A cell holds a list or a group as JSON. An apostrophe before a formula sign is a spreadsheet's escape. */
function cellValue(cell: string): unknown {
  if (!/^(?:\[\s*["{]|\{\s*")/.test(cell)) return cell.replace(/^'(?=[-=+@])/, '');
  try {
    return JSON.parse(cell);
  } catch {
    return cell;
  }
}

function toObject({ cells }: Row, columns: Column[], where: string): Record<string, unknown> {
  const values = new Map<string, unknown>();
  const firstNamed = columns.findIndex((column) => column.name);
  cells.forEach((cell, index) => {
    const column: Column | undefined = columns[index];
    const isRowNumber = index < firstNamed && /^\d+$/.test(cell);
    if (!cell || isRowNumber || column?.part) return;
    if (!column?.name) {
      const advice = 'Name the column, or put a value that holds the separator in double quotes.';
      throw new InputError('bad-examples', `${where}: "${cell}" is in a column with no header. ${advice}`);
    }
    const earlier = (values.get(column.name) ?? []) as unknown[];
    const parts = column.many && columns.filter(({ name }) => name === column.name).length === 1;
    const value = parts && cellValue(cell) === cell ? cell.split(VALUE_SEPARATOR) : cellValue(cell);
    values.set(column.name, column.many ? earlier.concat(value) : value);
  });
  columns.forEach(({ name, part }, index) => {
    const price = values.get(name);
    if (!part || !cells[index] || !price) return;
    values.set(name, {
      ...(typeof price === 'object' ? price : { amount: price }),
      [part.toLowerCase()]: cells[index],
    });
  });
  return Object.fromEntries(values);
}

export function examplesInCsv(text: string, fields: Fields | undefined, source: string): Example[] {
  const { header, rows } = readTable(text, source, fields && ((name) => knownColumn(name, fields) !== undefined));
  const columns = toColumns(header, fields);
  return rows.map((row) => {
    const where = `${source}, line ${row.line}`;
    return toExample(toObject(row, columns, where), fields, where);
  });
}
