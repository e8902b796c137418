/** What a text looks like, whatever it says. Each part lies between 0 and 1. */
export type Shape = [length: number, words: number, digits: number, letters: number, capitals: number, signs: number];

const MAX_MEASURED_LENGTH = 400;
const WEIGHTS: Shape = [2, 1.5, 1.5, 1, 0.5, 1];

export const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export function shapeOf(whole: string): Shape {
  const text = whole.slice(0, MAX_MEASURED_LENGTH);
  let [spaces, digits, letters, capitals] = [0, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 32) spaces++;
    else if (code >= 48 && code <= 57) digits++;
    else if (code >= 65 && code <= 90) capitals++;
    else if ((code >= 97 && code <= 122) || (code >= 0xc0 && (code < 0x2000 || code > 0x303f))) letters++;
  }
  const printed = Math.max(1, text.length - spaces);
  return [
    Math.log1p(text.length) / Math.log1p(MAX_MEASURED_LENGTH),
    Math.min(1, Math.log1p(spaces) / 4),
    digits / printed,
    (letters + capitals) / printed,
    capitals / printed,
    Math.max(0, 1 - (digits + letters + capitals) / printed),
  ];
}

/** 1 for the same shape, falling towards 0. */
export function shapeLikeness(one: Shape, other: Shape): number {
  let distance = 0;
  for (let part = 0; part < WEIGHTS.length; part++) distance += WEIGHTS[part] * Math.abs(one[part] - other[part]);
  return Math.exp(-distance);
}

export function nearestShape(shape: Shape, known: Shape[]): number {
  let best = 0;
  for (const other of known) best = Math.max(best, shapeLikeness(shape, other));
  return best;
}

/** The kinds of characters in a text, in order: `E2011-158` is `A0-0`. */
export const skeletonOf = (text: string): string =>
  text
    .slice(0, 60)
    .replace(/[\p{L}\p{M}]+(?:[ '’-][\p{L}\p{M}]+)*/gu, 'A')
    .replace(/\d+/g, '0')
    .slice(0, 12);

export const isCutShort = (text: string): boolean => /(?:\.\.\.|…)$/.test(text);
