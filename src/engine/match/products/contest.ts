import { sum } from '../../page/statistics.js';
import { PRODUCT_WEIGHTS } from './weights.js';

export type ContestName = keyof typeof PRODUCT_WEIGHTS;
export type Signals = Record<string, number | boolean>;

/** A chance that makes a winner, and is too little for trust. */
export const NO_MORE_THAN_LIKELY = 0.6;

export interface Candidate {
  signals: Signals;
}

export type Ranked<T> = T & { chance: number };

/** The candidates, likeliest first, by a softmax over their weighted signals and "none of them", which scores 0. */
export function rank<T extends Candidate>(contest: ContestName, candidates: T[]): Ranked<T>[] {
  const weights: Record<string, number> = PRODUCT_WEIGHTS[contest];
  const scoreOf = ({ signals }: T): number =>
    sum(Object.entries({ ...signals, any: 1 }).map(([name, value]) => Number(value) * (weights[name] ?? 0)));
  const odds = candidates.map((candidate) => Math.exp(scoreOf(candidate)));
  const total = 1 + sum(odds);
  return candidates
    .map((candidate, index) => ({ ...candidate, chance: odds[index] / total }))
    .sort((one, other) => other.chance - one.chance);
}

/** The chance that the winner is right, whichever of the candidates that say the same is meant. */
export const chanceOf = <T>(ranked: Ranked<T>[], agrees: (candidate: T) => boolean): number =>
  sum(ranked.filter(agrees).map(({ chance }) => chance));
