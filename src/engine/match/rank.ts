import { mean, share, spread, uniqueBy } from '../page/statistics.js';
import { nearestShape, shapeOf } from '../page/text-shape.js';
import type { Candidate } from '../columns/columns.js';
import { CONTENT_SIGNALS } from './content-signals.js';
import type { FieldKnowledge } from './knowledge.js';
import { LIST_SIGNALS } from './list-signals.js';
import { MARKUP_SIGNALS } from './markup-signals.js';
import { NEIGHBOUR_SIGNALS } from './neighbour-signals.js';
import type { Observation } from './observations.js';
import { REPETITION_SIGNALS, valuesPerRecordGap } from './repetition-signals.js';
import type { Signals } from './signal.js';
import { WEIGHTS } from './weights.js';

export const SIGNALS: Signals = {
  ...CONTENT_SIGNALS,
  ...MARKUP_SIGNALS,
  ...REPETITION_SIGNALS,
  ...LIST_SIGNALS,
  ...NEIGHBOUR_SIGNALS,
};

/** A signal has one weight for all fields, and one more for each of these that the field is. */
export const ROLES = ['all', 'lead', 'text', 'many', 'price', 'figure', 'url', 'single'] as const;
export type Weights = Record<string, number[]>;

/** What the fit and the benchmarks vary. */
export interface Tuning {
  weights: Weights;
  /** The least chance of all fields' columns being right that the gate asks for. */
  minChance: number;
  /** Called with the candidates of every field that is ranked. */
  onRanked?: (ranked: Ranked[]) => void;
}

export const DEFAULT_TUNING: Tuning = { weights: WEIGHTS, minChance: 0.5 };

export interface Ranked {
  observation: Observation;
  signals: number[];
  /** Indices into ROLES. */
  roles: number[];
  /** The log odds against the site not showing the field at all. */
  score: number;
}

function rolesOf({ known, knowledge }: Observation): number[] {
  const { type, many } = known.field;
  const kinds = {
    text: many ? 'many' : 'text',
    choice: 'text',
    price: 'price',
    number: 'figure',
    date: 'figure',
    url: 'url',
  } as const;
  const roles: (typeof ROLES)[number][] = [
    'all',
    known === knowledge.lead ? 'lead' : kinds[type],
    ...(knowledge.single ? (['single'] as const) : []),
  ];
  return roles.map((role) => ROLES.indexOf(role));
}

export function rank(observations: Observation[], { weights, onRanked }: Tuning): Ranked[] {
  const named = Object.entries(SIGNALS);
  const ranked = observations.map((observation): Ranked => {
    const signals = named.map(([, signal]) => signal(observation));
    const roles = rolesOf(observation);
    const score = named.reduce(
      (total, [name], index) =>
        total + signals[index] * roles.reduce((weight, role) => weight + (weights[name]?.[role] ?? 0), 0),
      0,
    );
    return { observation, signals, roles, score };
  });
  onRanked?.(ranked);
  return ranked.sort((one, other) => other.score - one.score);
}

const CUT_DOUBT: Record<Candidate['cut'], number> = {
  whole: 0,
  typed: 0.05,
  trimmed: 0.03,
  split: 0.05,
  fragment: 0.15,
};

/** The signals are too slow for thousands of candidates; this cheap guess picks those worth ranking. */
export function shortlist<T extends Candidate>(
  candidates: T[],
  known: FieldKnowledge,
  limit: number,
  bonus: (candidate: T) => number,
): T[] {
  const guessed = candidates.map((candidate) => {
    const all = candidate.entries.flat();
    const shape = mean(spread(all, 4).map(({ text }) => nearestShape(shapeOf(text), known.shapes)));
    const distinct = new Set(all.map(({ text }) => text)).size / all.length;
    const guess =
      shape +
      0.4 * share(candidate.entries, (entries) => entries.length) +
      0.4 * Math.sqrt(distinct) -
      CUT_DOUBT[candidate.cut] -
      0.2 * valuesPerRecordGap(candidate, known);
    return { candidate, all, guess: guess + bonus(candidate) - (candidate.scope === 'inside' ? 0 : 0.1) };
  });
  guessed.sort((one, other) => other.guess - one.guess);
  const distinct = uniqueBy(
    guessed.slice(0, 3 * limit),
    ({ all }) => `${all[0].cell.kind} ${all.map(({ cell, text }) => cell.node + text).join()}`,
  );
  return distinct.slice(0, limit).map(({ candidate }) => candidate);
}
