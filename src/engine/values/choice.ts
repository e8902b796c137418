import type { Parsed } from './fields.js';

type Choices = Record<string, string>;

/** "In stock", "in_stock" and "InStock" are one choice. Symbols stay, since a tick or a row of stars is a choice too. */
const fold = (text: string): string =>
  text
    .replace(/^https?:\/\/schema\.org\//, '')
    .toLowerCase()
    .replace(/[\s_]|(?<=\p{L})[-.!:]/gu, '');

/** `*` in a site's words stands for any text. */
function matchesWildcard(words: string, text: string): boolean {
  const [first, ...middle] = words.split('*');
  const last = middle.pop();
  if (last === undefined || !text.startsWith(first)) return false;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Maps by whole texts only: "Not in stock" holds "in stock". */
export function readChoice(text: string, values: string[] | undefined, choices: Choices = {}): Parsed<string> {
  if (Object.hasOwn(choices, text)) return { value: choices[text] };
  const folded = fold(text);
  const mapped = Object.entries(choices);
  const value =
    mapped.find(([words]) => fold(words) === folded)?.[1] ??
    (values ?? Object.values(choices)).find((known) => fold(known) === folded) ??
    mapped.find(([words]) => matchesWildcard(fold(words), folded))?.[1];
  if (value !== undefined) return { value };
  if (!values && mapped.length === 0) return { value: text };
  const known = values ?? [...new Set(Object.values(choices))];
  return { problem: `is none of ${known.join(', ')}; map it under the site's choices` };
}
