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

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. A negative number does not. */
export function csvRows(rows: Cell[][]): string {
  return stringify(rows, {
    escape_formulas: true,
    cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}

export interface RecordsFormat {
  header: string;
  rows(records: RecordData[]): string;
}

export function recordsFormat(format: 'jsonl' | 'csv', fields: Fields): RecordsFormat {
  if (format === 'jsonl') {
    return { header: '', rows: (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('') };
  }
  const columns = columnsOf(fields);
  return {
    header: csvRows([columns.map(({ header }) => header)]),
    rows: (records) => csvRows(records.map((record) => columns.map((column) => column.cell(record)))),
  };
}
