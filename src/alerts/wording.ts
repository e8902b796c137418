import type { Price } from '../engine/values/fields.js';
import type { Message, Notification } from './alert.js';
import type { WatchMatch } from './watch.js';

/** Cuts between characters, never inside one. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A value or a whole record, typed or as the page shows it, for a person to read. */
export function valueText(value: unknown): string {
  if (value === undefined || value === null) return 'nothing';
  if (Array.isArray(value)) return value.map(valueText).join(', ');
  if (typeof value !== 'object') return String(value);
  if ('amount' in value && typeof value.amount === 'number') return priceText(value as Price);
  return Object.entries(value)
    .map(([name, inner]) => `${name}: ${valueText(inner)}`)
    .join('; ');
}

export function priceText({ amount, max, currency }: Price): string {
  const digits = new Intl.NumberFormat('en', { minimumFractionDigits: 2, maximumFractionDigits: 4 });
  return [digits.format(amount), max !== undefined && `to ${digits.format(max)}`, currency].filter(Boolean).join(' ');
}

/** A message in plain text. It holds strangers' words, so each channel must keep it text. */
export interface Wording {
  title: string;
  paragraphs: string[];
}

const MOST_DESCRIBED = 10;
const MOST_OF_A_LIST = 5;
const MOST_RECORDS = 2;
const LINE_LENGTH = 400;

/** A value from a page cannot start a line of its own, or hide what stands around it. */
const line = (text: string): string =>
  clip(text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' '), LINE_LENGTH);

export function word({ alerts }: Message): Wording {
  const paragraphs = alerts
    .slice(0, MOST_DESCRIBED)
    .map((alert) => [headline(alert), ...particulars(alert)].join('\n'));
  const others = alerts.slice(MOST_DESCRIBED);
  const lists = [...bySituation(others)].map(([situation, sites]) =>
    line(`${sites.length} more ${situation}: ${sites.join(', ')}`),
  );
  const counts = [...bySituation(alerts)].map(([situation, sites]) => `${sites.length} ${situation}`);
  return {
    title: alerts.length === 1 ? headline(alerts[0]) : `${alerts.length} alerts: ${counts.join(', ')}`,
    paragraphs: lists.length > 0 ? [...paragraphs, lists.join('\n')] : paragraphs,
  };
}

function bySituation(alerts: Notification[]): Map<string, string[]> {
  const sites = new Map<string, string[]>();
  for (const { site, kind, state } of alerts) {
    const situation = state === 'resolved' ? state : kind;
    sites.set(situation, [...(sites.get(situation) ?? []), site]);
  }
  return sites;
}

function headline({ summary, state, reminder }: Notification): string {
  return line(`${state === 'resolved' ? 'Resolved: ' : reminder ? 'Reminder: ' : ''}${summary}`);
}

/** What broke, the records before and after, and what Rewrap did. */
export function particulars({ details, at, reminder, kind }: Notification): string[] {
  const { reasons = [], evidence = [], before = [], after = [], action } = details;
  const since = reminder ? at : (details.since as string | undefined);
  return [
    ...(since ? [`Since ${since.slice(0, 16).replace('T', ' ')} UTC.`] : []),
    ...reasons
      .slice(0, MOST_OF_A_LIST)
      .flatMap(({ message, expected, found, samples = [] }) => [
        `- ${message}`,
        ...(expected !== undefined && found !== undefined ? [`  Expected ${expected}, found ${found}.`] : []),
        ...(samples.some((sample) => !message.includes(sample)) ? [`  For example: ${samples.join(' | ')}`] : []),
      ]),
    ...evidence
      .slice(0, MOST_OF_A_LIST)
      .map(({ message, supports }) => `- ${supports ? 'For' : 'Against'}: ${message}`),
    ...before.slice(0, MOST_RECORDS).map((record) => `Before: ${valueText(record)}`),
    ...after.slice(0, MOST_RECORDS).map((record) => `After: ${valueText(record)}`),
    ...(kind === 'watch' ? digestLines(details.changes as WatchMatch[], details.total as number) : []),
    ...(action ? [action] : []),
  ].map(line);
}

function digestLines(changes: WatchMatch[], total: number): string[] {
  const lines = changes.flatMap((match) => [`- ${matchText(match)}`, `  ${match.url}`]);
  return total > changes.length ? [...lines, `and ${total - changes.length} more`] : lines;
}

/** A match in one line. */
function matchText({ record, op, field, before, after, percent, undercut }: WatchMatch): string {
  if (undercut) {
    const { by, of } = undercut;
    return `${record}: ${by.site} at ${valueText(by.price)} undercuts ${of.site} at ${valueText(of.price)}`;
  }
  if (op === 'added' || op === 'removed') {
    const value = after ?? before;
    return `${record}: ${op}${value === undefined ? '' : `, ${field} ${valueText(value)}`}`;
  }
  const move = percent === undefined ? '' : ` (${percent > 0 ? '+' : ''}${percent}%)`;
  return `${record}: ${field} ${valueText(before)} -> ${valueText(after)}${move}`;
}

/** The first few names, and the number of the others. */
export function someOf(names: string[]): string {
  const others = names.length - MOST_DESCRIBED;
  return names.slice(0, MOST_DESCRIBED).join(', ') + (others > 0 ? ` and ${others} more` : '');
}
