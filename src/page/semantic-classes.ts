/*
 * Text tokens and the hierarchy of semantic classes above them. Tags have theirs in tags.ts.
 *
 *   TEXT:  WORD (CAPITALIZED, a topic's own classes), CODE, NUMBER (DIGIT, FLOAT)
 *   PUNCT: CURRENCY, BREAK
 */

/** A topic's own classes: a name and its members. */
export type Classes = Record<string, string[]>;

export interface Token {
  text: string;
  start: number;
  end: number;
}

/** These scripts put no spaces between words, so each character is a token. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD_PART = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
const LETTER = `[[\\p{L}\\p{M}]--[${UNSPACED}]]`;
const TOKEN = new RegExp(`\\d+(?:[.,]\\d+)+(?!${WORD_PART})|${WORD_PART}+|\\S`, 'gv');
const STARTS_WORD = new RegExp(`^${WORD_PART}`, 'v');
const whole = (pattern: string): string => `(?<!${WORD_PART})(?:${pattern})(?!${WORD_PART})`;

/** Most specific first. */
const PATTERNS: Record<string, string> = {
  FLOAT: whole('\\d+(?:[.,]\\d+)+'),
  DIGIT: whole('\\d+'),
  NUMBER: whole('\\d+(?:[.,]\\d+)*'),
  CODE: whole(`(?=\\p{L}{0,30}\\d)(?=\\d{0,30}\\p{L})${WORD_PART}+`),
  CAPITALIZED: whole(`\\p{Lu}${LETTER}*`),
  WORD: `(?:${whole(`${LETTER}+`)}|[${UNSPACED}])`,
  CURRENCY: '\\p{Sc}',
  BREAK: '[;\\|\\(\\[•·（]',
  PUNCT: '[\\p{P}\\p{S}]',
};
const BUILT_IN = Object.entries(PATTERNS).map(([name, pattern]) => ({ name, test: new RegExp(`^${pattern}$`, 'v') }));

export function tokenize(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: token, index }) => ({
    text: token,
    start: index,
    end: index + token.length,
  }));
}

export const wordsOf = (text: string): string[] => text.match(TOKEN) ?? [];

/** The classes of a token, most specific first, each written `<NAME>`. */
export function classesOfToken(token: string, classes: Classes = {}): string[] {
  const lower = token.toLowerCase();
  const own = Object.keys(classes).filter((name) => classes[name].some((member) => member.toLowerCase() === lower));
  return [...own, ...BUILT_IN.filter(({ test }) => test.test(token)).map(({ name }) => name)].map((name) => `<${name}>`);
}

function literal(text: string): string {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const anyCase = escaped.replace(/\p{L}/gu, (letter) => {
    const [lower, upper] = [letter.toLowerCase(), letter.toUpperCase()];
    return lower === upper || upper.length > 1 || lower.length > 1 ? letter : `[${lower}${upper}]`;
  });
  return STARTS_WORD.test(text) ? whole(anyCase) : anyCase;
}

export const isClassName = (item: string): boolean => item.length > 2 && item[0] === '<';

/** A regular expression's source (flag `v`) for a sequence of tokens and classes. `<START>` and `<END>` are the text's edges. */
export function patternSource(pattern: string[], classes: Classes = {}): string {
  const source = (item: string): string => {
    if (!isClassName(item)) return literal(item);
    const name = item.slice(1, -1);
    if (name === 'START') return '^';
    if (name === 'END') return '$';
    if (Object.hasOwn(classes, name)) return `(?:${classes[name].map(literal).join('|') || '(?!)'})`;
    return PATTERNS[name] ?? '(?!)';
  };
  return pattern.map(source).join(' ?');
}

const MAX_CLASSIFIED_LENGTH = 300;
const MAX_CLASSIFIED_TOKENS = 30;

/** Every class that occurs in a text. */
export function classesIn(text: string, classes: Classes = {}): string[] {
  const head = text.slice(0, MAX_CLASSIFIED_LENGTH);
  const own = Object.keys(classes)
    .map((name) => `<${name}>`)
    .filter((name) => new RegExp(patternSource([name], classes), 'v').test(head));
  const tokens = new Set(wordsOf(head).slice(0, MAX_CLASSIFIED_TOKENS));
  return [...new Set([...own, ...[...tokens].flatMap((token) => classesOfToken(token))])];
}
