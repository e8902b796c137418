import type { Verdict } from '../src/engine/trust/verdict.js';
import { type Fields, isGroup, type RecordText } from '../src/engine/values/fields.js';
import { productPartsOf } from '../src/engine/values/product-topic.js';
import type { Extracted } from '../src/engine/wrapper/extract.js';
import { counted, table } from './terminal.js';

const PREVIEW_ROWS = 8;

function cellText(cell: RecordText[string] | undefined): string {
  if (cell === undefined || typeof cell === 'string') return cell ?? '';
  return Array.isArray(cell) ? cell.map(cellText).join(' | ') : Object.values(cell).map(cellText).join(', ');
}

/** The first records as the page shows them. */
export function recordsTable(fields: Fields, records: Extracted[], limit = PREVIEW_ROWS): string {
  const names = Object.keys(fields);
  const rows = records.slice(0, limit).map(({ text }) => names.map((name) => cellText(text[name])));
  return table(names, rows) + (records.length > limit ? `\n… and ${records.length - limit} more` : '');
}

/** The same for a shop's products, without the fields that none has and the pictures. Only a terminal has a width to fit. */
export function productsTable(fields: Fields, records: Extracted[], limit: number): string {
  const { image } = productPartsOf(fields);
  const names = Object.keys(fields).filter((name) => name !== image && records.some(({ data }) => name in data));
  const shown = (name: string, { data, text }: Extracted): string =>
    typeof data[name] === 'string' ? data[name] : name in data ? cellText(text[name]) : '';
  const rows = records.slice(0, limit).map((record) => names.map((name) => shown(name, record)));
  return (
    table(names, rows, process.stdout.columns ?? Infinity) +
    (records.length > limit ? `\n… and ${records.length - limit} more` : '')
  );
}

/** For each field, the share of records that have a usable value. */
export function fillTable(fields: Fields, records: Extracted[]): string {
  const rows = Object.entries(fields).map(([name, field]) => {
    const filled = records.filter(({ data }) => Object.hasOwn(data, name)).length;
    const type = `${isGroup(field) ? 'group' : field.type}${field.many ? '[]' : ''}`;
    // Rounded down, so that 100% means all.
    return [name, type, `${Math.floor((filled * 100) / (records.length || 1))}% (${filled} of ${records.length})`];
  });
  return table(['field', 'type', 'filled'], rows);
}

export const preview = (fields: Fields, records: Extracted[]): string =>
  `${recordsTable(fields, records)}\n\n${fillTable(fields, records)}`;

/** Counts values that did not parse, by field and cause, keeping the first of each kind. */
export function createProblemCount(): { add(records: Extracted[]): void; lines(): string[] } {
  const kinds = new Map<string, { first: string; count: number }>();
  return {
    add(records) {
      for (const { field, text, message } of records.flatMap((record) => record.problems)) {
        const kind = `${field} ${message.replace(/".*"/s, '')}`;
        const first = `${field}: ${message.includes('"') ? message : `"${text}" ${message}`}`;
        kinds.set(kind, { first: kinds.get(kind)?.first ?? first, count: (kinds.get(kind)?.count ?? 0) + 1 });
      }
    },
    lines: () => [...kinds.values()].map(({ first, count }) => `Left out ${counted(count, 'value')} of ${first}`),
  };
}

export const verdictText = ({ status, reasons }: Verdict): string =>
  [status, ...reasons.map(({ code, message }) => `  ${code}: ${message}`)].join('\n');
