import { OTHER_AMOUNT } from '../page/cues.js';
import { patternSource, type Classes } from '../page/semantic-classes.js';
import type { FieldType } from '../values/fields.js';
import { findTyped } from '../values/find.js';

/** A sequence of tokens and semantic classes. */
export type Pattern = string[];

/** Takes values out of a longer text: the left, target and right patterns of an extraction rule. */
export interface Cut {
  /** The value starts after the first of these that matches. Without a match there is no value. */
  left?: Pattern[];
  /** The value ends at the earliest of these, or else with the text. */
  right?: Pattern[];
  /** The value is this occurrence of the field's type, counted from 0, or from -1 at the end. */
  nth?: number;
  /** Only prices that show a currency count. */
  marked?: boolean;
  /** Amounts that are introduced as a former price or a saving count too. */
  anyAmount?: boolean;
  /** For a field with many values: what stands between them. */
  separators?: Pattern[];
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
    const inForce = spans.filter(({ start }) => !OTHER_AMOUNT.test(text.slice(Math.max(0, start - LABEL_REACH), start)));
    if (inForce.length) spans = inForce;
  }
  return spans.map(({ start, end }) => text.slice(start, end));
}

const MAX_COMPILED_PATTERNS = 2000;
const compiled = new Map<string, RegExp>();

/** Compiling Unicode classes is slow, and learning tries the same patterns again and again. */
export function anyOf(patterns: Pattern[], classes: Classes = {}): RegExp {
  const source = patterns.map((pattern) => patternSource(pattern, classes)).join('|');
  if (compiled.size > MAX_COMPILED_PATTERNS) compiled.clear();
  if (!compiled.has(source)) compiled.set(source, new RegExp(source, 'gv'));
  return compiled.get(source) as RegExp;
}

export function matchFrom(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

export function compileCut(cut: Cut, type: FieldType, many: boolean, classes?: Classes): Cutter {
  const lefts = cut.left?.map((pattern) => anyOf([pattern], classes));
  const right = cut.right?.length ? anyOf(cut.right, classes) : undefined;
  const separators = cut.separators?.length ? anyOf(cut.separators, classes) : undefined;
  return (text) => {
    if (cut.dropRemarks) text = text.replace(REMARK, '');
    if (lefts) {
      let start: RegExpExecArray | null = null;
      for (const left of lefts) start ??= matchFrom(left, text, 0);
      if (!start) return [];
      text = text.slice(start.index + start[0].length).trimStart();
    }
    if (right) text = text.slice(0, matchFrom(right, text, 1)?.index).trimEnd();
    if (cut.nth !== undefined && isScannable(type)) {
      const found = typedTexts(type, text, cut);
      return many ? found : found.slice(cut.nth, cut.nth + 1 || undefined).slice(0, 1);
    }
    if (!separators) return text ? [text] : [];
    return text
      .split(separators)
      .map((part) => part.trim())
      .filter((part) => /[\p{L}\p{N}]/u.test(part));
  };
}
