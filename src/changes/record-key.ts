import { identityOf } from '../engine/profile/lexicon.js';
import type { RecordData } from '../engine/values/fields.js';
import { digestOfText } from './digest.js';

/** A field, or what a regular expression picks out of one: its first group, or else its whole match. */
export type KeyPart =
  string | { field: string; pattern?: string; /** Sets one shop's keys apart from another's. */ shop?: string };

export const fieldOf = (part: KeyPart): string => (typeof part === 'string' ? part : part.field);

function textOf(value: RecordData[string] | undefined): string {
  if (value === undefined) return '';
  if (Array.isArray(value)) return value.map(textOf).sort().join('\n');
  if (typeof value !== 'object') return String(value);
  return Object.entries(value)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, inner]) => textOf(inner))
    .join('\t');
}

function readerOf(part: KeyPart): (data: RecordData) => string {
  if (typeof part === 'string') return (data) => textOf(data[part]);
  const pattern = part.pattern === undefined ? undefined : new RegExp(part.pattern);
  return (data) => {
    const text = textOf(data[part.field]);
    const match = pattern?.exec(text);
    // A value that the pattern does not fit still tells its record from the others.
    const picked = match ? (match[1] ?? match[0]) : text;
    return picked && (part.shop ?? '') + picked;
  };
}

/**
 * Gives the function that names a record, or returns undefined for one that has none of the key's fields.
 * `generation` counts the site's changes of key, so that a new record never takes a name given under an earlier key.
 * Case and Unicode form are left out: a title that is newly capitalised is a change to a record, not another record.
 */
export function keyReader(parts: KeyPart[], generation = 0): (data: RecordData) => string | undefined {
  const readers = parts.map(readerOf);
  return (data) => {
    const texts = readers.map((read) => read(data));
    if (texts.every((text) => text === '')) return undefined;
    return digestOfText(`${generation}\0${texts.join('\0')}`.normalize('NFKC').toLowerCase());
  };
}

/**
 * Gives the function that tells what else a record goes by, the surest first: its key in any spacing or choice of
 * dashes and quotes, which is how the engine knows records, and the address in `link`.
 */
export function aliasReader(parts: KeyPart[], link?: string): (data: RecordData) => string[] {
  const readers = parts.map(readerOf);
  return (data) => [
    `key ${readers.map((read) => identityOf({ part: read(data) }, ['part'])).join('\0')}`,
    ...(link !== undefined && data[link] !== undefined ? [`link ${textOf(data[link])}`] : []),
  ];
}
