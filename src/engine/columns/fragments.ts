import { tallyOf } from '../page/statistics.js';
import { classesIn, tokenize, type Classes } from '../page/semantic-classes.js';

/** The thesis's T: a seed is widened to T starts and T ends. */
const WIDENING = 3;
/** The thesis's β: a class is the field's target pattern when more than this share of its values hold it. */
const COMMON_PATTERN_SHARE = 0.8;

/** Segments `first` to `last` of a text. */
export interface Fragment {
  first: number;
  last: number;
}

/** Find_Common_Pattern: the semantic classes that most of a field's values contain. */
export function findCommonPattern(values: string[], classes?: Classes): string[] {
  const counts = tallyOf(values.flatMap((value) => classesIn(value, classes)));
  return [...counts].filter(([, count]) => count > COMMON_PATTERN_SHARE * values.length).map(([name]) => name);
}

/** Useful text fragments: each seed, widened each way. Widening goes by segments, since values end at delimiters. */
export function usefulFragments(segments: string[], isSeed: (segment: string) => boolean): Fragment[] {
  const fragments = new Map<string, Fragment>();
  segments.forEach((segment, seed) => {
    if (!isSeed(segment)) return;
    for (let first = seed; first >= Math.max(0, seed - WIDENING + 1); first--) {
      for (let last = seed; last < Math.min(segments.length, seed + WIDENING); last++)
        fragments.set(`${first} ${last}`, { first, last });
    }
  });
  return [...fragments.values()];
}

const DELIMITERS = [
  / [-–—] /g,
  /(?<!\b(?:\p{Lu}|vs?|[JSDM]r|Mrs|St|Inc|Co|No))\. /gu,
  /: /g,
  / ?[|•·~] ?/g,
  / \/ /g,
  /; /g,
  /, /g,
  / ?\/ ?/g,
  / ?[([]|[)\]] ?/g,
  / by /g,
  / #/g,
  /(?<=^\S*\d) (?=\S*\d\S*$)/g,
];
const MAX_SEGMENTS = 6;

/** A text's useful fragments, each under a name that says where in the text it lies. */
export function fragmentsOf(text: string, isSeed: (segment: string) => boolean): [place: string, fragment: string][] {
  return DELIMITERS.flatMap((delimiter, kind) => {
    const gaps = [...text.matchAll(delimiter)].slice(0, MAX_SEGMENTS - 1);
    if (!gaps.length) return [];
    const starts = [0, ...gaps.map((gap) => gap.index + gap[0].length)];
    const ends = [...gaps.map((gap) => gap.index), text.length];
    const segments = starts.map((start, index) => text.slice(start, ends[index]));
    return usefulFragments(segments, isSeed).flatMap(({ first, last }): [string, string][] => {
      const fragment = text.slice(starts[first], ends[last]).trim();
      if (!fragment || fragment === text || (last > first && last < gaps.length)) return [];
      const toEnd: [string, string][] = last === gaps.length ? [[`${kind} ${first}-`, fragment]] : [];
      return first === last ? [[`${kind} ${first}`, fragment], ...toEnd] : toEnd;
    });
  });
}

const MAX_LAYOUT_TOKENS = 5;

/** Takes off the words that a column's texts all start or end with, such as "by" or "| Shop". */
export function withoutSharedEdges(texts: string[]): string[] {
  const lists = texts.map(tokenize);
  const sharedFrom = (tokenAt: (tokens: (typeof lists)[number], index: number) => string | undefined): number[] => {
    const counts = lists.map(() => 0);
    for (let index = 0; index < MAX_LAYOUT_TOKENS; index++) {
      const tokens = lists.map((list, at) =>
        counts[at] === index && list.length > index + 1 ? tokenAt(list, index) : undefined,
      );
      const [common] =
        [...tallyOf(tokens)].find(
          ([token, count]) => token && count >= Math.max(2, COMMON_PATTERN_SHARE * texts.length),
        ) ?? [];
      if (!common) break;
      tokens.forEach((token, at) => (counts[at] += Number(token === common)));
    }
    return counts;
  };
  const heads = sharedFrom((tokens, index) => tokens[index].text);
  const tails = sharedFrom((tokens, index) => tokens.at(-1 - index)?.text);
  return lists.map((tokens, at) => texts[at].slice(tokens[heads[at]]?.start, tokens.at(-1 - tails[at])?.end));
}
