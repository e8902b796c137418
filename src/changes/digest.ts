import { hash } from 'node:crypto';

/** Eighty bits: among a million values, two share a digest about once in a trillion times. */
const DIGEST_LENGTH = 20;

export function digestOfText(text: string): string {
  return hash('sha256', text).slice(0, DIGEST_LENGTH);
}

function inNameOrder(_name: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same for equal JSON values, in whatever order their properties were written. */
export function digestOf(value: unknown): string {
  return digestOfText(JSON.stringify(value ?? null, inNameOrder));
}
