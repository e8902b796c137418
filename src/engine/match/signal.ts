import { parsePrice } from '../values/price.js';
import type { Observation } from './observations.js';

/** A signal lies between about 0 and 1. Its weight is in weights.ts. */
export type Signal = (observation: Observation) => number;
export type Signals = Record<string, Signal>;

/** Brings an amount onto a signal's scale, with 1 for `scale`. */
export const squash = (amount: number, scale: number): number =>
  Math.min(1.5, Math.log1p(Math.abs(amount)) / Math.log1p(scale));

export const amountOf = (text: string): number => parsePrice(text)?.amount ?? 0;
export const showsPrice = (text: string): boolean => /\p{Sc} ?\d|\d ?\p{Sc}|\d ?[円원元]|^\p{Sc}$/u.test(text);
