import { OTHER_AMOUNT } from '../page/cues.js';
import {
  compilePatterns,
  findMatch,
  tokenize,
  type Classes,
  type Matcher,
  type Pattern,
  type Token,
} from '../page/semantic-classes.js';
import type { FieldType } from '../values/fields.js';
import { findTyped } from '../values/find.js';
import { parsePrice } from '../values/price.js';
import { continuesItem, isItem, splitNames, withoutRoles } from './list-items.js';

/** Takes values out of a longer text: the left, target and right patterns of an extraction rule. */
export interface Cut {
  /** The value starts after the first of these that matches. Without a match there is no value. */
  left?: Pattern[];
  /** The value ends at the earliest of these, or else with the text. */
  right?: Pattern[];
  /** The value is a match of this. */
  target?: Pattern;
  /** The value is this occurrence of the field's type, counted from 0, or from -1 at the end. */
  nth?: number;
  /** The text is there for this value alone, so any other text in its place is worth reporting. */
  alone?: boolean;
  /** Only prices that show a currency count. */
  marked?: boolean;
  /** Amounts that are introduced as a former price or a saving count too. */
  anyAmount?: boolean;
  /** For a field with many values: what stands between them. */
  separators?: Pattern[];
  /** Words after a value that are no part of it, such as a contributor's role. */
  roles?: string[];
  /** The values are full names, so several in one text can be told apart without a separator having been seen. */
  names?: boolean;
  /** Remarks in brackets are not part of a value. */
  dropRemarks?: boolean;
}

export type Cutter = (text: string) => string[];

const REMARK = /\s*[(（[][^()（）[\]]*[)）\]]/g;
const LABEL_REACH = 24;

export const isScannable = (type: FieldType): type is 'price' | 'number' | 'date' =>
  type === 'price' || type === 'number' || type === 'date';

/** The occurrences of a type in a text. Unmistakable ones, where there are any, hide the others. */
export function typedTexts(type: 'price' | 'number' | 'date', text: string, { marked, anyAmount }: Cut = {}): string[] {
  let spans = findTyped(type, text);
  if (marked || (spans.length > 1 && type !== 'number' && spans.some((span) => span.marked))) {
    spans = spans.filter((span) => span.marked);
  }
  if (type === 'price' && !anyAmount && spans.length > 1) {
    const inForce = spans.filter(
      ({ start }) => !OTHER_AMOUNT.test(text.slice(Math.max(0, start - LABEL_REACH), start)),
    );
    if (inForce.length) spans = inForce;
  }
  return spans.map(({ start, end }) => text.slice(start, end));
}

const textOf = (text: string, tokens: Token[]): string =>
  tokens.length ? text.slice(tokens[0].start, (tokens.at(-1) as Token).end) : '';

function between(tokens: Token[], lefts: Matcher[] | undefined, right: Matcher | undefined): Token[] {
  let opening: ReturnType<typeof findMatch>;
  for (const left of lefts ?? []) opening ??= findMatch(left, tokens);
  if (lefts && !opening) return [];
  const from = opening?.to ?? 0;
  return tokens.slice(from, right && findMatch(right, tokens, from + 1)?.from);
}

function matchesOf(text: string, tokens: Token[], target: Matcher): string[] {
  const found: string[] = [];
  for (
    let match = findMatch(target, tokens);
    match;
    match = findMatch(target, tokens, Math.max(match.to, match.from + 1))
  ) {
    found.push(textOf(text, tokens.slice(match.from, match.to)));
  }
  return found;
}

function splitAt(text: string, tokens: Token[], separator: Matcher): string[] {
  const items: string[] = [];
  let from = 0;
  for (
    let gap = findMatch(separator, tokens);
    gap;
    gap = findMatch(separator, tokens, Math.max(gap.to, gap.from + 1))
  ) {
    if (tokens[gap.from]?.text === ',' && continuesItem(textOf(text, tokens.slice(gap.to, gap.to + 3)))) continue;
    items.push(textOf(text, tokens.slice(from, gap.from)));
    from = gap.to;
  }
  return [...items, textOf(text, tokens.slice(from))].filter(isItem);
}

function typedValues(type: 'price' | 'number' | 'date', text: string, cut: Cut, many: boolean): string[] {
  const found = typedTexts(type, text, cut);
  if (!found.length) return type === 'price' && cut.alone && parsePrice(text)?.amount === 0 ? [text] : [];
  const value = found.at(cut.nth ?? 0);
  return many ? found : value === undefined ? [] : [value];
}

export function compileCut(cut: Cut, type: FieldType, many: boolean, classes?: Classes): Cutter {
  const { roles, names } = cut;
  const lefts = cut.left?.map((pattern) => compilePatterns([pattern], classes));
  const [right, separator, target] = [cut.right, cut.separators, cut.target && [cut.target]].map((patterns) =>
    patterns?.length ? compilePatterns(patterns, classes) : undefined,
  );
  const needsTokens = Boolean(lefts ?? right ?? separator ?? target);
  return (shown) => {
    const whole = cut.dropRemarks ? shown.replace(REMARK, '') : shown;
    const tokens = needsTokens ? between(tokenize(whole), lefts, right) : [];
    const text = needsTokens ? textOf(whole, tokens) : whole;
    if (!text) return [];
    if (cut.nth !== undefined && isScannable(type)) return typedValues(type, text, cut, many);
    if (target) return matchesOf(whole, tokens, target).slice(0, many ? undefined : 1);
    let items = separator ? splitAt(whole, tokens, separator) : [text];
    if (roles) items = items.map((item) => withoutRoles(item, roles));
    return names ? items.flatMap(splitNames) : items;
  };
}
