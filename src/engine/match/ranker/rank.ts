import { mean, share, spread, uniqueBy } from '../../page/statistics.js';
import { fold } from '../../page/text.js';
import { nearestShape, shapeOf } from '../../page/text-shape.js';
import { labelNames, markupNames } from '../../profile/surroundings.js';
import type { Candidate } from './candidates.js';
import { COLUMN_SIGNALS, valuesPerRecordGap } from './column-signals.js';
import { CONTENT_SIGNALS } from './content-signals.js';
import { aliased, named, type FieldKnowledge } from '../knowledge.js';
import { LIST_SIGNALS } from './list-signals.js';
import { MARKUP_SIGNALS } from './markup-signals.js';
import type { Observation, Signals } from './observations.js';
import { WEIGHTS } from './weights.js';

export const SIGNALS: Signals = { ...CONTENT_SIGNALS, ...MARKUP_SIGNALS, ...COLUMN_SIGNALS, ...LIST_SIGNALS };

/** What the fit and the benchmarks vary. */
export interface Tuning {
  /** One for each signal, whatever the field or the topic. */
  weights: Record<string, number>;
  /** Called with the candidates of every field that is ranked. */
  onRanked?: (ranked: Ranked[]) => void;
}

export const DEFAULT_TUNING: Tuning = { weights: WEIGHTS };

export interface Ranked {
  observation: Observation;
  signals: number[];
  /** The log odds against the site not showing the field at all. */
  score: number;
}

export function rank(observations: Observation[], { weights, onRanked }: Tuning): Ranked[] {
  const all = Object.entries(SIGNALS);
  const ranked = observations.map((observation): Ranked => {
    const signals = all.map(([, signal]) => signal(observation));
    const score = all.reduce((total, [name], index) => total + signals[index] * (weights[name] ?? 0), 0);
    return { observation, signals, score };
  });
  onRanked?.(ranked);
  return ranked.sort((one, other) => other.score - one.score);
}

const SHORTLIST = 40;
const CUT_DOUBT: Record<Candidate['cut'], number> = {
  whole: 0,
  typed: 0.05,
  trimmed: 0.05,
  split: 0.05,
  fragment: 0.15,
};

function guessFor(candidate: Candidate, known: FieldKnowledge): number {
  const all = candidate.entries.flat();
  const [{ cell, text }] = all;
  const words = [...markupNames(cell.tree, cell.node, 2), ...labelNames(cell.tree, cell.node, text)];
  return (
    mean(spread(all, 4).map((entry) => nearestShape(shapeOf(entry.text), known.shapes))) +
    0.4 * share(candidate.entries, (entries) => entries.length) +
    0.4 * Math.sqrt(new Set(all.map((entry) => entry.text)).size / all.length) +
    0.4 * Math.max(named(known, words), 0.6 * aliased(known, words), Number(known.folded.has(fold(text)))) -
    0.2 * valuesPerRecordGap(candidate, known) -
    CUT_DOUBT[candidate.cut] -
    (candidate.scope === 'inside' ? 0 : 0.1)
  );
}

/** The signals are too slow for thousands of candidates; this cheap guess picks those worth ranking. */
export function shortlist(
  candidates: Candidate[],
  known: FieldKnowledge,
  bonus: (candidate: Candidate) => number,
): Candidate[] {
  const guessed = candidates
    .map((candidate) => ({ candidate, guess: guessFor(candidate, known) + bonus(candidate) }))
    .sort((one, other) => other.guess - one.guess)
    .map(({ candidate }) => candidate);
  const valuesIn = ({ entries }: Candidate): string =>
    entries.flatMap((own) => own.map(({ cell, text }) => `${cell.source}${cell.node}${text}`)).join();
  return uniqueBy(guessed.slice(0, 3 * SHORTLIST), valuesIn).slice(0, SHORTLIST);
}
