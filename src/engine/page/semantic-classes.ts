/*
 * Text tokens and the hierarchy of semantic classes above them. Tags have theirs in tags.ts.
 *
 *   TEXT:  WORD (CAPITALIZED, a topic's own classes), CODE, NUMBER (DIGIT, FLOAT)
 *   PUNCT: CURRENCY, BREAK, STOP
 */

/** A topic's own classes: a name and its members. */
export type Classes = Record<string, string[]>;

export interface Token {
  text: string;
  start: number;
  end: number;
  /** A bit for each built-in class that it belongs to. */
  classes: number;
}

/** A sequence of tokens and classes. `<START>`, `<END>` and `<SPACE>` match between tokens. */
export type Pattern = string[];

/** Gives the index after a match that starts at the token `at`, or NO_MATCH. */
export type Matcher = (tokens: Token[], at: number) => number;
const NO_MATCH = -1;

/** Most specific first. */
const BUILT_IN = ['FLOAT', 'DIGIT', 'NUMBER', 'CODE', 'CAPITALIZED', 'WORD', 'CURRENCY', 'BREAK', 'STOP', 'PUNCT'];
const [FLOAT, DIGIT, NUMBER, CODE, CAPITALIZED, WORD, CURRENCY, BREAK, STOP, PUNCT] = BUILT_IN.map(
  (_, bit) => 1 << bit,
);

/** These scripts put no spaces between words, so each character is a token. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD_PART = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
const TOKEN = new RegExp(`\\d+(?:[.,]\\d+)+(?!${WORD_PART})|${WORD_PART}+|\\S`, 'gv');

/** The first form that a token has gives its classes. */
const FORMS: [RegExp, number][] = [
  [/^\p{Lu}[\p{L}\p{M}]*$/u, CAPITALIZED | WORD],
  [/^[\p{L}\p{M}]+$/u, WORD],
  [/^\d+$/, DIGIT | NUMBER],
  [/^\d+[.,]/, FLOAT | NUMBER],
  [/^[;|([•·（]/, BREAK | PUNCT],
  [/^\p{Sc}/u, CURRENCY | PUNCT],
  [/^[\p{P}\p{S}]/u, PUNCT],
  [/\p{L}\d|\d\p{L}/u, CODE],
];
const ABBREVIATION = /^(?:\p{L}|Mrs?|Ms|Dr|Prof|Rev|St|Mt|Ph|No|Vol|vs)$/u;

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    const end = TOKEN.lastIndex;
    const endsSentence = token === '.' && (text[end] ?? ' ') === ' ' && !ABBREVIATION.test(tokens.at(-1)?.text ?? '');
    const classes = endsSentence ? STOP | PUNCT : (FORMS.find(([form]) => form.test(token))?.[1] ?? 0);
    tokens.push({ text: token, start: match.index, end, classes });
  }
  return tokens;
}

export const wordsOf = (text: string): string[] => text.match(TOKEN) ?? [];

const namesOf = (bits: number): string[] => BUILT_IN.filter((_, bit) => bits & (1 << bit)).map((name) => `<${name}>`);

const memberIndexes = new WeakMap<string[], Map<string, string[][]>>();

/** A class's members as words in lower case, by their first word, the longest first. */
function indexOf(members: string[]): Map<string, string[][]> {
  let index = memberIndexes.get(members);
  if (index) return index;
  memberIndexes.set(members, (index = new Map()));
  for (const words of members.map((member) => wordsOf(member.toLowerCase())).sort((a, b) => b.length - a.length)) {
    index.set(words[0], [...(index.get(words[0]) ?? []), words]);
  }
  return index;
}

function memberOf(members: string[]): Matcher {
  const index = indexOf(members);
  return (tokens, at) => {
    const isAt = (words: string[]): boolean =>
      words.every((word, offset) => tokens[at + offset]?.text.toLowerCase() === word);
    const member = index.get(tokens[at]?.text.toLowerCase())?.find(isAt);
    return member ? at + member.length : NO_MATCH;
  };
}

const BETWEEN_TOKENS: Record<string, (tokens: Token[], at: number) => boolean> = {
  '<START>': (_, at) => at === 0,
  '<END>': (tokens, at) => at === tokens.length,
  '<SPACE>': (tokens, at) => at > 0 && at < tokens.length && tokens[at].start > tokens[at - 1].end,
};

export const isClassName = (item: string): boolean => item.length > 2 && item[0] === '<';

function compileItem(item: string, classes: Classes): Matcher {
  if (!isClassName(item)) {
    const lower = item.toLowerCase();
    return (tokens, at) =>
      tokens[at]?.text.length === item.length && tokens[at].text.toLowerCase() === lower ? at + 1 : NO_MATCH;
  }
  const holds = BETWEEN_TOKENS[item];
  if (holds) return (tokens, at) => (holds(tokens, at) ? at : NO_MATCH);
  const name = item.slice(1, -1);
  if (Object.hasOwn(classes, name)) return memberOf(classes[name]);
  const bit = BUILT_IN.includes(name) ? 1 << BUILT_IN.indexOf(name) : 0;
  return (tokens, at) => (at < tokens.length && tokens[at].classes & bit ? at + 1 : NO_MATCH);
}

/** Matches the first of some patterns that fits. */
export function compilePatterns(patterns: Pattern[], classes: Classes = {}): Matcher {
  const sequences = patterns.map((pattern) => pattern.map((item) => compileItem(item, classes)));
  return (tokens, from) => {
    for (const items of sequences) {
      let at = from;
      for (let index = 0; index < items.length && at !== NO_MATCH; index++) at = items[index](tokens, at);
      if (at !== NO_MATCH) return at;
    }
    return NO_MATCH;
  };
}

/** The tokens `from` up to, but without, `to` of the first match at or after the token `first`. */
export function findMatch(
  matcher: Matcher,
  tokens: Token[],
  first: number = 0,
): { from: number; to: number } | undefined {
  for (let from = first; from <= tokens.length; from++) {
    const to = matcher(tokens, from);
    if (to !== NO_MATCH) return { from, to };
  }
  return undefined;
}

/** The classes of a token, most specific first, each written `<NAME>`. */
export function classesOfToken(token: Token, classes: Classes = {}): string[] {
  const own = Object.keys(classes).filter((name) => memberOf(classes[name])([token], 0) !== NO_MATCH);
  return [...own.map((name) => `<${name}>`), ...namesOf(token.classes)];
}

const MAX_CLASSIFIED_LENGTH = 300;
const MAX_CLASSIFIED_TOKENS = 30;

/** Every class that occurs in a text. */
export function classesIn(text: string, classes: Classes = {}): string[] {
  const tokens = tokenize(text.slice(0, MAX_CLASSIFIED_LENGTH));
  const own = Object.keys(classes).filter((name) => findMatch(memberOf(classes[name]), tokens));
  const bits = tokens.slice(0, MAX_CLASSIFIED_TOKENS).reduce((all, token) => all | token.classes, 0);
  return [...own.map((name) => `<${name}>`), ...namesOf(bits & ~STOP)];
}
