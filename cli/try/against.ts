import { keyFields, pickFields, publishedName, type Site } from '../../jobs/site.js';
import { readExamples } from '../../src/config/examples.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { RecordText } from '../../src/engine/values/fields.js';
import { formatOfLocale } from '../../src/engine/values/format.js';
import { compareRecords, toItems, type Item } from '../accuracy.js';
import { counted, table } from '../terminal.js';
import { withDetails, type Trial } from './trial.js';

const SHOWN_DIFFERENCES = 10;

/** The user's own records of a site: the rows whose `site` column names it or is empty. */
export function ownRecords(file: string, site: Site): RecordText[] {
  const hasSiteField = Object.hasOwn(site.recordFields, 'site');
  const rows = readExamples(file, { site: { type: 'text' }, ...site.recordFields }).map(({ record }) => record);
  const own = rows.filter((row) => hasSiteField || row.site === undefined || row.site === publishedName(site));
  const missing = keyFields(site).find((name) => own.length > 0 && own.every((row) => row[name] === undefined));
  if (missing)
    throw new InputError('bad-examples', `${file} needs a column "${missing}": records are matched by their key.`);
  return own;
}

function groupByKey(records: Item[][], key: string[]): Map<string, Item[][]> {
  const groups = new Map<string, Item[][]>();
  for (const items of records) {
    const name = items
      .flatMap(({ field, identity }) => (key.includes(field) ? identity : []))
      .join('\n')
      .toLowerCase();
    groups.set(name, [...(groups.get(name) ?? []), items]);
  }
  return groups;
}

/** Compares the values that the user's rows give. Rows that a sample did not reach are no difference. */
export function compareWithOwn(own: RecordText[], lists: Trial, details?: Trial): { agrees: boolean; text: string } {
  const { site } = lists;
  const key = keyFields(site);
  const fields = pickFields(site.recordFields, (name) => own.some((row) => row[name] !== undefined));
  const format = formatOfLocale(site.settings.locale, site.settings.currency);
  const merged = withDetails(lists, details).map(({ text, url }) => ({ record: text, url }));
  const found = groupByKey(toItems(fields, merged, format, site.settings), key);
  const wanted = groupByKey(
    toItems(
      fields,
      own.map((record) => ({ record, url: site.config.start[0] })),
      format,
      site.settings,
    ),
    key,
  );

  const listed = (items: Item[]): string =>
    items.map(({ field, text }) => `${field}: ${text}`).join(', ') || '(nothing)';
  const labelOf = (items: Item[]): string =>
    items.flatMap(({ field, text }) => (key.includes(field) ? text : [])).join(', ');
  const isListed = ({ field }: Item): boolean => Object.hasOwn(site.fields, field.split('.')[0]);
  const rows: string[][] = [];
  const count = { matched: 0, differing: 0, unseen: 0 };
  for (const [name, yours] of wanted) {
    const ours = found.get(name);
    if (!ours) {
      count.unseen += yours.length;
      if (lists.isWhole) rows.push([labelOf(yours[0]), 'listed', '(not found)']);
      continue;
    }
    const hasDetails = !ours.flat().every(isListed);
    const comparable = yours.map((items) => items.filter((item) => hasDetails || isListed(item)));
    const given = new Set(comparable.flat().map(({ field }) => field));
    const { differences } = compareRecords(
      ours.map((items) => items.filter(({ field }) => given.has(field))),
      comparable,
    );
    const real = differences.filter(({ missed }) => missed.length > 0);
    count.matched += yours.length;
    count.differing += real.length;
    rows.push(...real.map(({ missed, extra }) => [labelOf(yours[0]), listed(missed), listed(extra)]));
  }

  const foreign = [...found.keys()].filter((name) => !wanted.has(name)).length;
  const summary =
    `Of your ${counted(own.length, 'record')}, ${count.matched - count.differing} agree, ${count.differing} differ and ` +
    `${count.unseen} are not ${lists.isWhole ? 'on the site' : 'in the sample'}. Not among yours: ${foreign}.`;
  const shown = rows.length > 0 ? [table(['record', 'yours', 'found'], rows.slice(0, SHOWN_DIFFERENCES))] : [];
  const more = rows.length > SHOWN_DIFFERENCES ? [`… and ${rows.length - SHOWN_DIFFERENCES} more`] : [];
  return { agrees: rows.length === 0, text: [summary, ...shown, ...more].join('\n') };
}
