import { wordsOf, type Classes, type Pattern } from '../page/semantic-classes.js';
import type { ValueField } from '../values/fields.js';
import { compileCut, isScannable, typedTexts, type Cut } from '../wrapper/cut.js';
import { isCredit, isFullName } from '../wrapper/list-items.js';
import { learnLeft, learnRight, WINDOW, type Column } from './learn-edges.js';
import type { Span } from './occurrences.js';
import { uniqueBy } from '../page/statistics.js';

/** A text as read from one node, and the values in it, in order. */
export interface Sample {
  text: string;
  spans: Span[];
}

const BRACKET = /[(（[]/;
const LAST_WORD_OF_ITEM = /^ (\p{L}[\p{L}・.]*)(?= ?[^\p{L}\p{N} ]|$)/u;
/** A label such as "from" or "each" may stand beside a value that still has its text to itself. */
const MAX_LABEL_LENGTH = 10;

const valuesIn = ({ text, spans }: Sample): string[] => spans.map(({ start, end }) => text.slice(start, end));
const spareLength = ({ text, spans: [{ start, end }] }: Sample): number => text.length - (end - start);

function learnSeparators(samples: Sample[]): Pattern[] {
  const gaps = samples.flatMap(({ text, spans }) =>
    spans.slice(1).map(({ start }, index) => wordsOf(text.slice(spans[index].end, start).toLowerCase())),
  );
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

function patternCut(samples: Sample[], column: Column): Cut {
  const left = learnLeft(samples, column);
  const right = learnRight(samples, column);
  const separators = learnSeparators(samples);
  return { ...(left && { left }), ...(right.length > 0 && { right }), ...(separators.length > 0 && { separators }) };
}

/** Treats a word such as "editor" after a value as the end of its item, where a plain cut would end the list at it. */
function roleCuts(samples: Sample[], column: Column): Cut[] {
  const roles = new Set<string>();
  const widened = samples.map(({ text, spans }) => ({
    text,
    spans: spans.map(({ start, end }) => {
      const word = LAST_WORD_OF_ITEM.exec(text.slice(end))?.[1];
      if (!word || (/^\p{Lu}/u.test(word) && !isCredit(word))) return { start, end };
      roles.add(word.toLowerCase());
      return { start, end: end + 1 + word.length };
    }),
  }));
  if (!roles.size) return [];
  const cut = patternCut(widened, column);
  // Where nearly every list ends in a role, the last words of the other lists are roles too.
  const itemsOf = compileCut(cut, 'text', true, column.classes);
  const lastWords = column.texts.flatMap((text) => / (\P{Lu}\S*)$/u.exec(itemsOf(text).at(-1) ?? '')?.[1] ?? []);
  const isUsual = lastWords.filter((word) => roles.has(word) || isCredit(word)).length >= 0.7 * column.texts.length;
  return [{ ...cut, roles: [...new Set([...roles, ...(isUsual ? lastWords : [])])] }];
}

/** The thesis's target pattern: one of the topic's own classes, if it finds a value in nearly every record. */
function targetCuts({ texts, classes = {} }: Column): Cut[] {
  return Object.keys(classes)
    .map((name): Cut => ({ target: [`<${name}>`] }))
    .filter((cut) => {
      const cutter = compileCut(cut, 'text', false, classes);
      return texts.filter((text) => cutter(text).length).length >= 0.8 * texts.length;
    });
}

function typedCuts(field: ValueField, samples: Sample[], column: Column): Cut[] {
  const { type } = field;
  if (!isScannable(type)) return [];
  const once = samples.every(({ text }) => typedTexts(type, text).length === 1);
  const alone = once && samples.every((sample) => spareLength(sample) <= MAX_LABEL_LENGTH);
  const left = learnLeft(samples, column);
  const labelled: Cut[] = left ? [{ left, nth: 0 }] : [];
  const byWord = !once && left?.length === 1 && left[0].some((item) => /^\p{L}/u.test(item));
  const byPlace: Cut[] = [{ nth: 0 }, { nth: -1 }, { nth: 1 }, { nth: 2 }];
  const anyAmount = type === 'price' ? [...labelled, ...byPlace].map((cut) => ({ ...cut, anyAmount: true })) : [];
  const cuts = [...(byWord ? labelled : []), ...byPlace, ...labelled, ...anyAmount].map((cut) => ({
    ...cut,
    ...(alone && { alone }),
  }));
  return type === 'price' ? [...cuts.map((cut) => ({ ...cut, marked: true })), ...cuts] : cuts;
}

/**
 * The left, target and right patterns that cut the values out of their texts, with the samples that they get right.
 * `others` are texts of the same column whose values are not known.
 */
export function learnCut(
  field: ValueField,
  samples: Sample[],
  others: string[],
  classes?: Classes,
): { cut: Cut; right: Sample[] } {
  const names =
    field.many && field.type === 'text' && samples.flatMap(valuesIn).every(isFullName) ? { names: true } : {};
  const whole = samples.every((sample) => sample.spans.length === 1 && spareLength(sample) === 0);
  if (whole && field.type !== 'price' && field.type !== 'number') return { cut: names, right: samples };
  const column: Column = { texts: others, classes };
  const listCuts = (from: Sample[]): Cut[] =>
    [...roleCuts(from, column), patternCut(from, column)].map((cut) => ({ ...cut, ...names }));
  const hasRemarks = field.many && !samples.flatMap(valuesIn).some((value) => BRACKET.test(value));
  const attempts: (() => Cut[])[] = [
    () => typedCuts(field, samples, column),
    () => targetCuts(column),
    () => (hasRemarks ? listCuts(samples.map(withoutRemarks)).map((cut) => ({ ...cut, dropRemarks: true })) : []),
    () => (field.many ? listCuts(samples) : [patternCut(samples, column)]),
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
