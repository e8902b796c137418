import { stringify } from 'csv-stringify/sync';
import { VALUE_SEPARATOR } from '../../src/config/examples-record.js';
import { type Fields, isGroup, type Price, type RecordData } from '../../src/engine/values/fields.js';

type Cell = string | number | undefined;

interface Column {
  header: string;
  cell(record: RecordData): Cell;
}

function plainCell(value: RecordData[string] | undefined): Cell {
  if (typeof value !== 'object') return value;
  const isPlainList =
    Array.isArray(value) && value.every((item) => typeof item !== 'object' && !VALUE_SEPARATOR.test(String(item)));
  return isPlainList ? value.join(' | ') : JSON.stringify(value);
}

/** A price takes three columns, so that a spreadsheet can add up the amounts. */
function columnsOf(fields: Fields): Column[] {
  return Object.entries(fields).flatMap(([name, field]): Column[] => {
    if (isGroup(field) || field.type !== 'price' || field.many) {
      return [{ header: name, cell: (record) => plainCell(record[name]) }];
    }
    return (['amount', 'currency', 'max'] as const).map((part) => ({
      header: part === 'amount' ? name : `${name}_${part}`,
      cell: (record) => (record[name] as Price | undefined)?.[part],
    }));
  });
}

/** Excel would take these for numbers, and lose their first or last digits. */
const CODE_OF_DIGITS = /^(0\d+|\d{12,}|\d+e\d+)$/i;

/**
 * Text that a spreadsheet would run as a formula gets an apostrophe before it. A negative number does not.
 * With the locale of a `spreadsheet`, the rows are as Excel reads them there: where the decimal mark is a comma,
 * a semicolon parts the cells.
 */
export function csvRows(rows: Cell[][], spreadsheet?: string): string {
  const hasDecimalComma = spreadsheet !== undefined && (0.5).toLocaleString(spreadsheet).includes(',');
  return stringify(rows, {
    escape_formulas: true,
    ...(spreadsheet && { record_delimiter: 'windows', quoted_match: /[\r\n]/, delimiter: hasDecimalComma ? ';' : ',' }),
    cast: {
      number: (value) => ({ value: String(value).replace('.', hasDecimalComma ? ',' : '.'), escape_formulas: false }),
      string: (value) =>
        spreadsheet && CODE_OF_DIGITS.test(value) ? { value: `="${value}"`, escape_formulas: false } : value,
    },
  });
}

/** Without a byte order mark, Excel reads UTF-8 as the machine's own code page. */
export const csvHeader = (names: string[], spreadsheet?: string): string =>
  (spreadsheet ? '\ufeff' : '') + csvRows([names], spreadsheet);

export interface RecordsFormat {
  header: string;
  rows(records: RecordData[]): string;
}

export function recordsFormat(format: 'jsonl' | 'csv', fields: Fields, spreadsheet?: string): RecordsFormat {
  if (format === 'jsonl') {
    return { header: '', rows: (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('') };
  }
  const columns = columnsOf(fields);
  return {
    header: csvHeader(
      columns.map(({ header }) => header),
      spreadsheet,
    ),
    rows: (records) =>
      csvRows(
        records.map((record) => columns.map((column) => column.cell(record))),
        spreadsheet,
      ),
  };
}
