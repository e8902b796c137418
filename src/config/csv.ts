import { type Info, parse } from 'csv-parse/sync';
import { InputError } from '../engine/page/input-error.js';

export interface Row {
  line: number;
  cells: string[];
}

export interface Table {
  header: string[];
  rows: Row[];
}

type IsKnown = ((name: string) => boolean) | undefined;

export const DELIMITERS = [',', ';', '\t', '|'];
const DELIMITER_LINE = /^"?sep=(.)"?\s*$/im;
/** How far down the header is sought, and how many rows under it must bear it out. */
const ROWS_WEIGHED = 30;

const filled = (row: Row): string[] => row.cells.filter(Boolean);
const reach = (row: Row): number => row.cells.findLastIndex(Boolean) + 1;
const couldBeName = (cell: string): boolean => /^[\p{L}_].{0,63}$/u.test(cell) && !/\p{Sc} ?\d|\d ?\p{Sc}/u.test(cell);

export function splitRows(text: string, delimiter: string): Row[] {
  const records = parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    info: true,
  }) as unknown as { record: string[]; info: Info }[];
  return records
    .map(({ record, info }) => ({ line: info.lines, cells: record.map((cell) => cell.trim()) }))
    .filter((row) => reach(row) > 0);
}

/** Titles and notes above the header name no field, and are narrower than the rows below. */
function findHeader(rows: Row[], isKnown: IsKnown): number {
  const top = rows.slice(0, ROWS_WEIGHED);
  const known = top.map((row) => (isKnown ? filled(row).filter(isKnown).length : 0));
  if (known.some(Boolean)) return known.indexOf(Math.max(...known));
  const widths = top.map(reach).sort((a, b) => a - b);
  const usualWidth = widths[Math.floor(widths.length / 2)];
  const named = top.findIndex((row) => reach(row) >= usualWidth && filled(row).every(couldBeName));
  // A title over a single column shows only by the empty row after it.
  if (
    usualWidth === 1 &&
    named === 0 &&
    top.length > 2 &&
    top[1].line > top[0].line + 1 &&
    top[2].line === top[1].line + 1
  )
    return 1;
  return named;
}

function tableWith(text: string, delimiter: string, isKnown: IsKnown): Table & { fit: number } {
  const all = splitRows(text, delimiter);
  const at = findHeader(all, isKnown);
  if (at < 0) return { header: [], rows: [], fit: -1 };
  const header = all[at].cells;
  const names = filled(all[at]);
  const rows = all.slice(at + 1).filter((row) => filled(row).join() !== names.join());
  const sample = rows.slice(0, ROWS_WEIGHED);
  const even = sample.filter((row) => row.cells.length === header.length).length / (sample.length || 1);
  const recognised = isKnown ? names.filter(isKnown).length : 0;
  // In order of weight: fields named, being a table at all, an early header, and rows as wide as it.
  return {
    header,
    rows,
    fit: recognised * 100 + (names.length > 1 ? 2 + even * 2 + 1 / (at + 1) : 0) + names.length / 100,
  };
}

/** Excel may name the delimiter on a line of its own, which is then left empty in `body`. */
export function statedDelimiter(text: string): { delimiter?: string; body: string } {
  const delimiter = DELIMITER_LINE.exec(text.slice(0, 20))?.[1];
  return { delimiter, body: delimiter ? text.replace(/^.*/, '') : text };
}

/** Reads CSV as spreadsheets save it: any usual delimiter, empty rows, and a title above the header. */
export function readTable(text: string, source: string, isKnown?: IsKnown): Table {
  const { delimiter: stated, body } = statedDelimiter(text);
  const failures: string[] = [];
  const [best] = (stated ? [stated] : DELIMITERS)
    .flatMap((delimiter) => {
      try {
        return [tableWith(body, delimiter, isKnown)];
      } catch (error) {
        failures.push((error as Error).message);
        return [];
      }
    })
    .sort((a, b) => b.fit - a.fit);
  if (failures.length > 0 && !(best?.header.length > 1)) {
    throw new InputError('bad-examples', `${source} is not valid CSV. ${failures[0]}.`);
  }
  if (best.fit < 0) {
    throw new InputError('bad-examples', `${source} needs a header row that names the fields, such as title,price.`);
  }
  return best;
}
