import { classesOfToken, wordsOf, type Classes } from '../page/semantic-classes.js';
import type { ValueField } from '../values/fields.js';
import { anyOf, compileCut, isScannable, matchFrom, typedTexts, type Cut, type Pattern } from '../wrapper/cut.js';
import type { Span } from './occurrences.js';
import { best, share, uniqueBy } from './statistics.js';

/** A text as read from one node, and the values in it, in order. */
export interface Sample {
  text: string;
  spans: Span[];
}

/** The thesis's w: how many tokens on each side of a value a pattern may name. */
export const WINDOW = 4;
const BRACKET = /[(（[]/;

const valuesIn = ({ text, spans }: Sample): string[] => spans.map(({ start, end }) => text.slice(start, end));
const generalise = (token: string, classes?: Classes): string => classesOfToken(token, classes).find((name) => name !== '<PUNCT>' && name !== '<BREAK>') ?? token;

/** Patterns over the tokens next to a value, nearest token first: as they stand, and as their semantic classes. */
function windows(tokens: string[], edge: string, classes?: Classes): Pattern[] {
  const patterns: Pattern[] = [];
  for (let length = 1; length <= Math.min(WINDOW, tokens.length); length++) {
    const exact = tokens.slice(0, length).map((token) => token.toLowerCase());
    const general = tokens.slice(0, length).map((token) => generalise(token, classes));
    const numbers = exact.map((token, index) => (/^\d/.test(token) ? general[index] : token));
    patterns.push(numbers, general, general.map((name) => (name === '<CAPITALIZED>' ? '<WORD>' : name)));
    if (length === tokens.length) patterns.push([...numbers, edge], [...general, edge]);
  }
  return tokens.length ? patterns : [[edge]];
}

/**
 * Covers the samples with patterns. `tags` says whether a pattern marks a sample's edge rightly (true), wrongly (false)
 * or not at all. The thesis's score, wrong / correct, must be 0; then more correct tags win, then wider use on `others`.
 */
function coverEdges(
  samples: Sample[],
  candidatesOf: (sample: Sample) => Pattern[],
  tags: (pattern: RegExp, sample: Sample) => boolean | undefined,
  { others, classes, ordered }: { others: string[]; classes?: Classes; ordered: boolean },
): Pattern[] {
  const patterns: Pattern[] = [];
  let open = samples;
  const candidates = uniqueBy(samples.flatMap(candidatesOf), (pattern) => pattern.join(' '));
  while (open.length) {
    const chosen = best(candidates, (pattern) => {
      const expression = anyOf([pattern], classes);
      const correct = open.filter((sample) => tags(expression, sample)).length;
      if (!correct || (ordered ? open : samples).some((sample) => tags(expression, sample) === false)) return -Infinity;
      const vague = pattern.filter((item) => /^<(?:WORD|CAPITALIZED|CODE)>$/.test(item)).length;
      return correct + 0.6 * share(others, (text) => matchFrom(expression, text, 0)) - 0.05 * pattern.length - 0.2 * vague;
    });
    if (!chosen) break;
    patterns.push(chosen);
    open = open.filter((sample) => !tags(anyOf([chosen], classes), sample));
  }
  return patterns;
}

function learnLeft(samples: Sample[], others: string[], classes?: Classes): Pattern[] | undefined {
  if (samples.every(({ spans }) => spans[0].start === 0)) return undefined;
  return coverEdges(
    samples,
    ({ text, spans }) => windows(wordsOf(text.slice(0, spans[0].start)).reverse(), '<START>', classes).map((pattern) => pattern.toReversed()),
    (pattern, { text, spans: [{ start }] }) => {
      const match = matchFrom(pattern, text, 0);
      const end = match ? match.index + match[0].length : 0;
      return match ? end <= start && !text.slice(end, start).trim() : undefined;
    },
    { others, classes, ordered: true },
  );
}

function learnRight(samples: Sample[], others: string[], classes?: Classes): Pattern[] {
  const endOf = ({ spans }: Sample): number => (spans.at(-1) as Span).end;
  const tags = (pattern: RegExp, sample: Sample): boolean | undefined => {
    const at = matchFrom(pattern, sample.text, sample.spans[0].start + 1)?.index;
    if (at === undefined) return undefined;
    return at < endOf(sample) ? false : sample.text.slice(endOf(sample), at).trim() ? undefined : true;
  };
  const unfinished = samples.filter((sample) => endOf(sample) < sample.text.length);
  const patterns = coverEdges(
    samples,
    (sample) => (unfinished.includes(sample) ? windows(wordsOf(sample.text.slice(endOf(sample))), '<END>', classes) : []),
    tags,
    { others, classes, ordered: false },
  );
  // What ends one value in a line of several usually ends others too.
  const breaks = anyOf([['<BREAK>']]);
  const widens = patterns.some(([first]) => matchFrom(breaks, first, 0)) && samples.every((sample) => tags(breaks, sample) !== false);
  return widens ? [...patterns, ['<BREAK>']] : patterns;
}

function learnSeparators(samples: Sample[]): Pattern[] {
  const gaps = samples.flatMap(({ text, spans }) => spans.slice(1).map(({ start }, index) => wordsOf(text.slice(spans[index].end, start).toLowerCase())));
  const separators = gaps.filter((gap) => gap.length && gap.length <= WINDOW * 2);
  if (separators.some(([first]) => first === 'and' || first === '&')) {
    const commaFree = samples.flatMap(valuesIn).every((value) => !value.includes(','));
    separators.push(['and'], ['&'], ...(commaFree ? [[',']] : []));
  }
  return uniqueBy(separators, (gap) => gap.join(' ')).sort((one, other) => other.length - one.length);
}

function withoutRemarks(sample: Sample): Sample {
  const [text = ''] = compileCut({ dropRemarks: true }, 'text', false)(sample.text);
  let at = 0;
  const spans = valuesIn(sample).map((value) => {
    const start = Math.max(at, text.indexOf(value, at));
    return { start, end: (at = start + value.length) };
  });
  return { text, spans };
}

function patternCut(samples: Sample[], others: string[], classes?: Classes): Cut {
  const left = learnLeft(samples, others, classes);
  const right = learnRight(samples, others, classes);
  const separators = learnSeparators(samples);
  return { ...(left && { left }), ...(right.length > 0 && { right }), ...(separators.length > 0 && { separators }) };
}

function typedCuts(field: ValueField, samples: Sample[], others: string[], classes?: Classes): Cut[] {
  const { type } = field;
  if (!isScannable(type)) return [];
  const alone = samples.every(({ text }) => typedTexts(type, text).length === 1);
  const left = learnLeft(samples, others, classes);
  const labelled: Cut[] = left ? [{ left, nth: 0 }] : [];
  const byWord = !alone && left?.length === 1 && left[0].some((item) => /^\p{L}/u.test(item));
  const byPlace: Cut[] = [{ nth: 0 }, { nth: -1 }, { nth: 1 }, { nth: 2 }];
  const anyAmount = type === 'price' ? [...labelled, ...byPlace].map((cut) => ({ ...cut, anyAmount: true })) : [];
  const cuts = [...(byWord ? labelled : []), ...byPlace, ...labelled, ...anyAmount];
  return type === 'price' ? [...cuts.map((cut) => ({ ...cut, marked: true })), ...cuts] : cuts;
}

/**
 * The left, target and right patterns that cut the values out of their texts, with the samples that they get right.
 * `others` are texts of the same column whose values are not known.
 */
export function learnCut(field: ValueField, samples: Sample[], others: string[], classes?: Classes): { cut: Cut; right: Sample[] } {
  const whole = samples.every(({ text, spans }) => spans.length === 1 && spans[0].start === 0 && spans[0].end === text.length);
  if (whole && field.type !== 'price' && field.type !== 'number') return { cut: {}, right: samples };
  const attempts: (() => Cut[])[] = [
    () => typedCuts(field, samples, others, classes),
    () => {
      const remarks = field.many && !samples.flatMap(valuesIn).some((value) => BRACKET.test(value));
      return remarks ? [{ ...patternCut(samples.map(withoutRemarks), others, classes), dropRemarks: true }] : [];
    },
    () => [patternCut(samples, others, classes)],
  ];
  let top: { cut: Cut; right: Sample[] } = { cut: {}, right: [] };
  for (const attempt of attempts) {
    for (const cut of attempt()) {
      const cutter = compileCut(cut, field.type, Boolean(field.many), classes);
      const right = samples.filter((sample) => cutter(sample.text).join('\n') === valuesIn(sample).join('\n'));
      if (right.length === samples.length) return { cut, right };
      if (right.length > top.right.length) top = { cut, right };
    }
  }
  return top;
}
