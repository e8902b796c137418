import type { Comparison } from '../jobs/operations/views.js';
import { priceText } from '../src/alerts/wording.js';
import { changedFields, type Change } from '../src/changes/change.js';
import type { Evidence } from '../src/engine/trust/proposal.js';
import type { Price, RecordData } from '../src/engine/values/fields.js';
import type { Run } from '../src/lifecycle/run.js';
import { counted, table } from './terminal.js';

const SHOWN_PAIRS = 10;

export function valueText(value: RecordData[string] | undefined): string {
  if (typeof value !== 'object') return String(value ?? '');
  if (Array.isArray(value)) return value.map(valueText).join(' | ');
  if (typeof value.amount !== 'number') return Object.values(value).map(valueText).join(', ');
  return priceText(value as Price);
}

/** To the second, in UTC. */
export const timeText = (iso: string | undefined): string => iso?.slice(0, 19).replace('T', ' ') ?? '';

export const evidenceLines = (evidence: Pick<Evidence, 'supports' | 'message'>[]): string[] =>
  evidence.map(({ supports, message }) => `  ${supports ? '+' : '-'} ${message}`);

export function runText(run: Run): string {
  const {
    id,
    verdict,
    outcome,
    complete,
    pages,
    records,
    added,
    changed,
    removed,
    warnings,
    firstReading: first,
  } = run;
  const read = `${counted(records, 'record')} on ${counted(pages, 'page')}${complete ? '' : ', incomplete'}`;
  return [
    `Run ${id}: ${verdict.status}, ${outcome}. ${read}; ${added} added, ${changed} changed, ${removed} removed.`,
    ...(first ? [`  It was ${first.verdict.status} with version ${first.wrapper}, and was read again.`] : []),
    ...[...verdict.reasons, ...warnings].map(({ message }) => `  ${message}`),
  ].join('\n');
}

/** Two readings side by side, a field a row, the records that differ first. */
export function comparisonText({ pairs }: Comparison, titles: [before: string, after: string]): string {
  const differing = pairs.filter(({ changed }) => changed.length > 0);
  const shown = [...differing, ...pairs.filter(({ changed }) => changed.length === 0)].slice(0, SHOWN_PAIRS);
  const rows = shown.flatMap(({ before = {}, after = {}, changed }, at) =>
    Object.keys({ ...after, ...before }).map((name, row) => [
      row === 0 ? String(at + 1) : '',
      `${changed.includes(name) ? '*' : ' '} ${name}`.trim(),
      valueText(before[name]),
      valueText(after[name]),
    ]),
  );
  const total = `${differing.length} of ${counted(pairs.length, 'record')} differ (*)`;
  return `${table(['#', 'field', ...titles], rows)}\n${total}${pairs.length > shown.length ? `; ${shown.length} are shown` : ''}.`;
}

/** One line: the whole record, or for a change its first field and what differs. */
export function changeText({ at, site, op, cause, data, before, stale }: Change): string {
  const values = Object.values(data ?? before ?? {}).map(valueText);
  const differences = (data && before ? changedFields(before, data) : []).map(
    (name) => `${name}: ${valueText(before![name]) || '(none)'} -> ${valueText(data![name]) || '(none)'}`,
  );
  const notes = [...(cause === 'site' ? [] : [`[${cause}]`]), ...(stale ? [`[stale: ${stale.join(', ')}]`] : [])];
  const content = differences.length > 0 ? [values[0], ...differences] : values;
  return [timeText(at), site, op.padEnd(7), ...content, ...notes].join('  ');
}
