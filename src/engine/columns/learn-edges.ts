import {
  classesOfToken,
  compilePatterns,
  findMatch,
  tokenize,
  type Classes,
  type Matcher,
  type Pattern,
  type Token,
} from '../page/semantic-classes.js';
import type { Sample } from './learn-cut.js';
import { best, share, uniqueBy } from '../page/statistics.js';

/* The left and right patterns of an extraction rule. */

/** Texts from the same place in records whose values are not known. */
export interface Column {
  texts: string[];
  classes?: Classes;
  tokens?: Token[][];
}

/** A sample's tokens, of which its values take those `from` up to, but without, `to`. */
interface Tagged {
  tokens: Token[];
  from: number;
  to: number;
}

/** Whether a pattern marks a sample's edge rightly (true), wrongly (false) or not at all. */
type Judge = (matcher: Matcher, sample: Tagged) => boolean | undefined;

/** The thesis's w: how many tokens on each side of a value a pattern may name. */
export const WINDOW = 4;
const MAX_COLUMN_TEXT = 400;
const VAGUE = /^<(?:WORD|CAPITALIZED|CODE)>$/;

function tagged({ text, spans }: Sample): Tagged {
  const tokens = tokenize(text);
  const before = (offset: number): number => tokens.filter(({ start }) => start < offset).length;
  return { tokens, from: before(spans[0].start), to: before(spans[spans.length - 1].end) };
}

/** Patterns over the tokens next to a value, nearest token first: as they stand, and as their semantic classes. */
function windows(tokens: Token[], edge: string, classes?: Classes): Pattern[] {
  const near = tokens.slice(0, WINDOW);
  const general = near.map(
    (token) => classesOfToken(token, classes).find((name) => name !== '<PUNCT>' && name !== '<BREAK>') ?? token.text,
  );
  const exact = near.map(({ text }, index) => (/^\d/.test(text) ? general[index] : text.toLowerCase()));
  const loose = general.map((name) => (name === '<CAPITALIZED>' ? '<WORD>' : name));
  // A full stop is tried as a class first: as a token it would also match the point after an initial.
  const forms = general[0] === '<STOP>' ? [general, exact, loose] : [exact, general, loose];
  const patterns = near.flatMap((_, last) => forms.map((form) => form.slice(0, last + 1)));
  return tokens.length > WINDOW ? patterns : [...patterns, [...exact, edge], [...general, edge]];
}

/**
 * Covers the samples with patterns. The thesis's score, wrong / correct, must be 0; then more correct tags win, then
 * wider use in the column. With `ordered`, a pattern is tried only on the texts that those before it left.
 */
function coverEdges(samples: Tagged[], patterns: Pattern[], judge: Judge, column: Column, ordered: boolean): Pattern[] {
  const others = (column.tokens ??= column.texts.map((text) => tokenize(text.slice(0, MAX_COLUMN_TEXT))));
  const candidates = uniqueBy(patterns, (pattern) => pattern.join(' ')).map((pattern) => {
    const matcher = compilePatterns([pattern], column.classes);
    return { pattern, matcher, tags: new Map(samples.map((sample) => [sample, judge(matcher, sample)])) };
  });
  const chosen: Pattern[] = [];
  for (let open = samples; open.length;) {
    const top = best(candidates, ({ pattern, matcher, tags }) => {
      const correct = open.filter((sample) => tags.get(sample)).length;
      if (!correct || (ordered ? open : samples).some((sample) => tags.get(sample) === false)) return -Infinity;
      const vague = pattern.filter((item) => VAGUE.test(item)).length;
      return (
        correct + 0.6 * share(others, (tokens) => findMatch(matcher, tokens)) - 0.05 * pattern.length - 0.2 * vague
      );
    });
    if (!top) break;
    chosen.push(top.pattern);
    open = open.filter((sample) => !top.tags.get(sample));
  }
  return chosen;
}

const opensValue: Judge = (matcher, { tokens, from }) => {
  const match = findMatch(matcher, tokens);
  return match && match.to === from;
};

const closesValue: Judge = (matcher, { tokens, from, to }) => {
  const at = findMatch(matcher, tokens, from + 1)?.from;
  return at === undefined || at > to ? undefined : at === to;
};

export function learnLeft(samples: Sample[], column: Column): Pattern[] | undefined {
  if (samples.every(({ spans }) => spans[0].start === 0)) return undefined;
  const all = samples.map(tagged);
  const patterns = all.flatMap(({ tokens, from }) =>
    windows(tokens.slice(0, from).reverse(), '<START>', column.classes),
  );
  return coverEdges(
    all,
    patterns.map((pattern) => pattern.toReversed()),
    opensValue,
    column,
    true,
  );
}

export function learnRight(samples: Sample[], column: Column): Pattern[] {
  const all = samples.map(tagged);
  const unfinished = all.filter(({ tokens, to }) => to < tokens.length);
  // A code such as S-1530/S-1531 ends at a space, whatever word comes next.
  const areCodes = samples.every(
    ({ text, spans }) => spans.length === 1 && /^\S*\d\S*$/.test(text.slice(spans[0].start, spans[0].end)),
  );
  const patterns = unfinished.flatMap(({ tokens, to }) => windows(tokens.slice(to), '<END>', column.classes));
  const chosen = coverEdges(
    all,
    areCodes && unfinished.length ? [...patterns, ['<SPACE>']] : patterns,
    closesValue,
    column,
    false,
  );
  // What ends one value in a line of several usually ends others too.
  const breaks = compilePatterns([['<BREAK>']]);
  const endsAtBreak = chosen.some(([first]) => first.length === 1 && findMatch(breaks, tokenize(first)));
  return endsAtBreak && all.every((sample) => closesValue(breaks, sample) !== false)
    ? [...chosen, ['<BREAK>']]
    : chosen;
}
