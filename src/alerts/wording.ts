import type { Message, Notification } from './message.js';
import { clip, valueText } from './value-text.js';
import { matchText, type WatchMatch } from './watch.js';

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
