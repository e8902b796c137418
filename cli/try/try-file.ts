import { pathToFileURL } from 'node:url';
import type { Site } from '../../jobs/site.js';
import { readPriceList, unusedColumns } from '../../src/config/price-list.js';
import { createProblemCount, fillTable, recordsTable } from '../preview.js';
import { counted } from '../terminal.js';
import type { Outcome } from './trial.js';

const SHOWN_RECORDS = 3;

/** Reads a site that is a CSV file, as a harvest would. */
export function tryFile({ name, fields, settings, config }: Site, file: string): Outcome {
  const records = readPriceList(file, fields, settings);
  const problems = createProblemCount();
  problems.add(records);
  const remarks = [...unusedColumns(file, fields, settings), ...problems.lines()].map((remark) => `\n  ${remark}`);
  const tables = records.length > 0 ? [recordsTable(fields, records, SHOWN_RECORDS), fillTable(fields, records)] : [];
  const url = pathToFileURL(file).href;
  return {
    records: records.map((record) => ({ ...record, url })),
    isFine: problems.lines().length === 0 && (records.length > 0 || config.allowEmpty),
    text: [`${name}: ${counted(records.length, 'record')} in ${file}.${remarks.join('')}`, ...tables].join('\n\n'),
  };
}
