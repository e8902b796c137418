import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { availabilityOf, rolesOf } from '../answers/roles.js';
import { InputError } from '../engine/page/input-error.js';
import { DEFAULT_PAGE_LIMITS } from '../engine/page/page.js';
import { collapse } from '../engine/page/text.js';
import type { Fields, Parsed, Value, ValueField } from '../engine/values/fields.js';
import { formatOfLocale, inferFormat, type ValueFormat } from '../engine/values/format.js';
import { parseValue } from '../engine/values/parse-value.js';
import { TOTAL } from '../engine/vocabulary/sheets.js';
import type { Extracted } from '../engine/wrapper/extract.js';
import type { Settings } from '../engine/wrapper/settings.js';
import { VALUE_SEPARATOR } from './examples-record.js';
import { readTable, type Row } from './csv.js';
import { currencyIn, headingReader, type Heading } from './price-list-columns.js';
import { readTextFile, refuseWorkbook } from './text-file.js';

type Column = Heading & { at: number; header: string };

/** What a spreadsheet makes of a long number. Its last digits are lost. */
const ROUNDED = /^\d[.,]\d+e\+\d\d$/i;
/** No shop shows a price with three decimals, but a spreadsheet may. */
const EITHER_MARK = /^[1-9]\d{0,2}[.,]\d{3}$/;
const EXPONENT = /\de[+-]?\d/i;
const MAX_QUOTED = 100;
const NO_VALUE = /^(?:[-–—]|n\/a|null|nan)$/i;
const SPREADSHEET_ERROR = /^#(?:N\/A|[A-Z]+[!?]|DIV\/0!|#+)$/;

function refuse(message: string): never {
  throw new InputError('bad-file', message);
}

/** Without what makes a spreadsheet keep a cell as text. */
function cellAt({ cells }: Row, column: Column | undefined): string {
  const cell = (column && cells[column.at]) ?? '';
  return NO_VALUE.test(cell) ? '' : cell.replace(/^="(.*)"$/, '$1').replace(/^'(?=[-=+@]|\d+$)/, '');
}

function chosenColumn(columns: Column[], field: string, name: string): Column | undefined {
  const [first, second] = columns.filter((each) => each.field === field && !each.part).sort((a, b) => a.rank - b.rank);
  if (second?.rank !== first?.rank || !first) return first;
  return refuse(`${name} has two columns for ${field}, "${first.header}" and "${second.header}". Rename one.`);
}

/** Gives the function that reads one field of a row. The whole column settles its decimal mark and order of dates. */
function cellReader(
  name: string,
  field: ValueField,
  own: Column,
  columns: Column[],
  rows: Row[],
  settings: Settings,
  isStock: boolean,
): (row: Row) => Parsed[] {
  const stated = formatOfLocale(settings.locale, settings.currency);
  const format = {
    ...inferFormat(
      field.type,
      rows.map((row) => cellAt(row, own)),
    ),
    ...stated,
  };
  const partOf = (part: Heading['part']): Column | undefined =>
    field.type === 'price' ? columns.find((each) => each.part === part && (each.field ?? name) === name) : undefined;
  const [currencies, maxima] = [partOf('currency'), partOf('max')];

  function read(text: string, inRow: ValueFormat): Parsed {
    if (SPREADSHEET_ERROR.test(text)) return { problem: 'is an error of the spreadsheet' };
    if (field.type === 'text' && ROUNDED.test(text)) return { problem: 'has lost digits; format its column as text' };
    if (['price', 'number'].includes(field.type) && EXPONENT.test(text)) {
      return { problem: 'has an exponent, and may be rounded; format its column as a number' };
    }
    if (field.type === 'price' && !inRow.decimal && EITHER_MARK.test(text)) {
      return { problem: 'may have three decimals, or be over a thousand; give the site a locale' };
    }
    const parsed = parseValue(field, text, inRow, settings.choices?.[name]);
    return 'problem' in parsed && isStock ? parseValue(field, availabilityOf(text), inRow) : parsed;
  }

  return (row) => {
    const [cell, max, sign] = [own, maxima, currencies].map((column) => cellAt(row, column));
    if (!cell) return [];
    const currency = sign ? currencyIn(sign, format) : (own.currency ?? format.currency);
    if (sign && !currency) return [{ problem: `"${sign}" is not a currency` }];
    const texts = field.many
      ? cell.split(field.type === 'url' ? /[\s|]+/ : VALUE_SEPARATOR)
      : [max ? `${cell} - ${max}` : cell];
    return texts
      .map(collapse)
      .filter(Boolean)
      .map((text) => {
        const parsed = read(text, { ...format, currency });
        return 'problem' in parsed ? { problem: `"${text.slice(0, MAX_QUOTED)}" ${parsed.problem}` } : parsed;
      });
  };
}

/** A sheet may end in a row that sums up its columns. */
const isTotal = ({ cells }: Row): boolean => TOTAL.is(cells.find(Boolean)!);

function readRows(
  path: string,
  settings: Settings,
  isKnown: (header: string) => boolean,
): { header: string[]; rows: Row[] } {
  const name = basename(path);
  const { maxPageBytes = DEFAULT_PAGE_LIMITS.maxPageBytes, maxPageRecords = DEFAULT_PAGE_LIMITS.maxPageRecords } =
    settings.limits ?? {};
  refuseWorkbook(path, 'bad-file');
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > maxPageBytes) {
    refuse(`${name} is larger than limits.maxPageBytes (${maxPageBytes}).`);
  }
  const { header, rows } = readTable(readTextFile(path, 'file'), name, isKnown);
  if (rows.length > maxPageRecords) refuse(`${name} has more rows than limits.maxPageRecords (${maxPageRecords}).`);
  const overlong = rows.find(({ cells }) => cells.slice(header.length).some(Boolean));
  if (overlong) {
    refuse(
      `${name}, line ${overlong.line}: it has more cells than the header. Put a value that holds the separator in double quotes.`,
    );
  }
  // A cell alone on its row is a heading or a note.
  const isTable = header.filter(Boolean).length > 1;
  return { header, rows: rows.filter((row) => !isTable || (row.cells.filter(Boolean).length > 1 && !isTotal(row))) };
}

/** Names the columns that no field takes. One of them may be the stock, under a name that is not known. */
export function unusedColumns(path: string, fields: Fields, settings: Settings): string[] {
  const headingOf = headingReader(fields, formatOfLocale(settings.locale, settings.currency));
  const { header } = readRows(path, settings, (text) => headingOf(text) !== undefined);
  const unused = header.filter((text) => text && !headingOf(text)).map((text) => `"${text}"`);
  return unused.length > 0
    ? [`${basename(path)}: these columns are no field's, and are ignored: ${unused.join(', ')}`]
    : [];
}

/** Reads a CSV file as a spreadsheet saves it. Columns that are no field's are left alone. */
export function readPriceList(path: string, fields: Fields, settings: Settings): Extracted[] {
  const name = basename(path);
  const headingOf = headingReader(fields, formatOfLocale(settings.locale, settings.currency));
  const { header, rows } = readRows(path, settings, (text) => headingOf(text) !== undefined);
  const columns = header.flatMap((text, at): Column[] => {
    const heading = headingOf(text);
    return heading ? [{ ...heading, at, header: text }] : [];
  });
  const roles = rolesOf({ fields });
  const readers = Object.entries(fields).flatMap(([field, form]) => {
    const own = chosenColumn(columns, field, name);
    const isNeeded = form.many !== true && ((form as ValueField).required || field === roles.price);
    if (!own && isNeeded)
      refuse(`${name} has no column "${field}". Its columns are: ${header.filter(Boolean).join(', ')}.`);
    const isStock = field === roles.availability;
    return own
      ? {
          field,
          own,
          many: form.many,
          read: cellReader(field, form as ValueField, own, columns, rows, settings, isStock),
        }
      : [];
  });
  if (readers.length === 0)
    refuse(`${name} needs a header row that names the fields: ${Object.keys(fields).join(', ')}.`);

  return rows.map((row) => {
    const record: Extracted = { data: {}, text: {}, problems: [] };
    for (const { field, many, own, read } of readers) {
      const values: Value[] = [];
      const text = cellAt(row, own);
      if (text) record.text[field] = text;
      for (const parsed of read(row)) {
        if ('value' in parsed) values.push(parsed.value);
        else
          record.problems.push({
            code: 'invalid-value',
            field,
            text,
            message: `${name}, line ${row.line}: ${parsed.problem}`,
          });
      }
      if (values.length > 0) record.data[field] = many ? values : values[0];
    }
    return record;
  });
}
