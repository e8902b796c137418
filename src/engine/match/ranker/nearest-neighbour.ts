import { wordsOf } from '../../page/semantic-classes.js';

/** The thesis's θ. */
const LAYOUT_THRESHOLD = 0.5;
const MAX_COMPARED_LENGTH = 200;

const tokensOf = (text: string): string[] => wordsOf(text.slice(0, MAX_COMPARED_LENGTH).toLowerCase());

function similarityOfTokens(one: string[], other: string[]): number {
  const unmatched = [...other];
  const matched = one.filter((token) => unmatched.includes(token) && unmatched.splice(unmatched.indexOf(token), 1));
  return matched.length / Math.max(one.length, other.length, 1);
}

/** k / max(m, n), for texts of m and n tokens that have k in common. */
export const similarity = (one: string, other: string): number => similarityOfTokens(tokensOf(one), tokensOf(other));

/** How close each fragment's nearest neighbour on an auxiliary page is. */
export function nearestNeighbours(fragments: string[], auxiliary: string[]): number[] {
  const neighbours = auxiliary.map(tokensOf);
  return fragments
    .map(tokensOf)
    .map((tokens) => Math.max(0, ...neighbours.map((other) => similarityOfTokens(tokens, other))));
}

/** A fragment with a close neighbour on an auxiliary page belongs to the layout, not to the data. */
export const isLayout = (nearest: number): boolean => nearest > LAYOUT_THRESHOLD;
