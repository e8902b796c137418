import { sum, tallyOf } from '../../page/statistics.js';
import { fold } from '../../page/text.js';
import type { ValueField } from '../../values/fields.js';
import { parsePrice } from '../../values/price.js';
import { withoutTracking } from '../../values/url.js';
import { fullerText } from '../statements.js';
import type { Ranked } from './rank.js';

/** A column's values in the form in which two columns are compared: each with the record or the page that has it. */
export type Values = Map<string, number>;

/** How the ranker's belief is spread, seen from some values of a field. */
export interface Belief {
  /** That these are the field's values. */
  chance: number;
  /** That they are, if any column is. */
  amongColumns: number;
  /** The likeliest column that says otherwise. */
  rival?: Ranked;
}

const SAME = 0.9;
/** A column that holds only some of the values backs those, and doubts the others a little. */
const PART = { support: 0.5, doubt: 0.25 };
const NEGLIGIBLE = 8;

function plain({ type }: ValueField, text: string): string {
  if (type === 'price') return String(parsePrice(text)?.amount);
  return type === 'url' ? withoutTracking(text) : fold(text);
}

export const valuesOf = (field: ValueField, placed: [place: number, text: string][]): Values =>
  tallyOf(placed.map(([place, text]) => `${place} ${plain(field, text)}`));

export function valuesOfColumn({ observation: { candidate, known, lead, knowledge, trees } }: Ranked): Values {
  const byRecord = Boolean(lead) || knowledge.single;
  return valuesOf(
    known.field,
    candidate.entries.flatMap((entries, record) =>
      entries.map(({ cell, text }): [number, string] => [byRecord ? record : trees.indexOf(cell.tree), text]),
    ),
  );
}

const sizeOf = (values: Values): number => sum([...values.values()]);
const inCommon = (one: Values, other: Values): number =>
  sum([...one].map(([value, count]) => Math.min(count, other.get(value) ?? 0)));

/** The share of two columns' values that both have. */
export const agreement = (one: Values, other: Values): number =>
  (2 * inCommon(one, other)) / Math.max(1, sizeOf(one) + sizeOf(other));

/** Whether the records show the whole of texts that a column has cut short. */
const isShownInFull = ({ observation: { sample, territories } }: Ranked): boolean =>
  sample.some(({ record, text }) => fullerText(territories[record], text));

/** Weighs the ranked columns that have these values against those that have others, and against "none of them". */
export function beliefIn(values: Values, ranked: Ranked[]): Belief {
  const top = Math.max(0, ...ranked.map(({ score }) => score));
  const odds = { same: 0, part: 0, other: 0, none: Math.exp(-top) };
  let rival: Ranked | undefined;
  for (const column of ranked.filter(({ score }) => score > top - NEGLIGIBLE)) {
    const theirs = valuesOfColumn(column);
    const isPart = inCommon(values, theirs) >= SAME * sizeOf(theirs);
    const stance = agreement(values, theirs) >= SAME ? 'same' : isPart ? 'part' : 'other';
    if (stance === 'other' && isShownInFull(column)) continue;
    odds[stance] += Math.exp(column.score - top);
    if (stance === 'other') rival ??= column;
  }
  const support = odds.same + PART.support * odds.part;
  const all = support + PART.doubt * odds.part + odds.other;
  return { chance: support / (all + odds.none), amongColumns: support / all || 0, rival };
}
