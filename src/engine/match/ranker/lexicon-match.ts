import { distance } from 'fastest-levenshtein';

/** The thesis's w: the content model's part in a fragment's score. The lexicon has the rest. */
const CONTENT_WEIGHT = 0.3;
const MAX_TOKENS = 8;

export const lexiconTokens = (text: string): string[] =>
  text
    .toLowerCase()
    .split(' ', MAX_TOKENS)
    .map((token) => token.slice(0, 30));

/** The lower level: the edit distance of two tokens, as a share of the longer. */
export const characterDistance = (one: string, other: string): number =>
  distance(one, other) / Math.max(one.length, other.length, 1);

/** The upper level: the edit distance of two texts, in which changing a token costs its character distance. */
export function tokenDistance(one: string[], other: string[]): number {
  let row = Array.from({ length: other.length + 1 }, (_, index) => index);
  for (const token of one) {
    const next = [row[0] + 1];
    other.forEach((entry, index) =>
      next.push(Math.min(row[index] + characterDistance(token, entry), row[index + 1] + 1, next[index] + 1)),
    );
    row = next;
  }
  return row[other.length] / Math.max(one.length, other.length, 1);
}

/** f2: how close a text comes to the nearest entry of a lexicon. */
export function lexiconMatch(text: string, entries: string[][]): number {
  const tokens = lexiconTokens(text);
  let least = 1;
  for (const entry of entries) {
    const lengthGap = Math.abs(entry.length - tokens.length) / Math.max(entry.length, tokens.length);
    if (lengthGap < least) least = Math.min(least, tokenDistance(tokens, entry));
  }
  return 1 - least;
}

export const fragmentScore = (f1: number, f2: number): number => CONTENT_WEIGHT * f1 + (1 - CONTENT_WEIGHT) * f2;
