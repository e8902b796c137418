import { mean, spread } from '../../page/statistics.js';
import { wordsOf } from '../../page/semantic-classes.js';
import { countOf } from '../../page/text-shape.js';

import SVM from 'ml-svm';

/** Gives f1: how much a text looks like a field's values, from 0 to 1. */
export type ContentModel = (text: string, tags?: number) => number;

/** ml-svm's time grows steeply with the samples. */
const SAMPLES_PER_CLASS = 24;
/** ml-svm's solver now and then diverges; another seed takes another path. */
const SEEDS = [1, 2, 3];

/** The thesis's twelve features. The three that are counts are taken as logarithms, since lengths vary by orders. */
export function contentFeatures(text: string, tags: number = 0): number[] {
  const tokens = wordsOf(text);
  const ofTokens = (pattern: RegExp): number =>
    tokens.filter((token) => pattern.test(token)).length / (tokens.length || 1);
  const ofCharacters = (pattern: RegExp): number => countOf(text, pattern) / (text.length || 1);
  return [
    Math.log1p(text.length),
    Math.log1p(tokens.length),
    Math.log1p(text.length / (tokens.length || 1)),
    ofTokens(/^\d+$/),
    ofTokens(/^\d+[.,]\d+$/),
    ofCharacters(/\p{L}/gu),
    ofCharacters(/\p{Lu}/gu),
    ofCharacters(/\p{Ll}/gu),
    ofCharacters(/[\p{P}\p{S}]/gu),
    tags / (tokens.length || 1),
    ofTokens(/^\p{Lu}/u),
    Number(/^\p{Lu}/u.test(text)),
  ];
}

function seededRandom(seed: number): () => number {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Trains the SVM on a field's values against other texts of the same pages. Without both, it has no opinion. */
export function trainContentModel(values: string[], others: string[]): ContentModel {
  const [positive, negative] = [values, others].map((texts) =>
    spread(texts, SAMPLES_PER_CLASS).map((text) => contentFeatures(text)),
  );
  if (positive.length < 2 || negative.length < 2) return () => 0.5;
  const samples = [...positive, ...negative];
  // ml-svm's own whitening divides by zero on a constant feature.
  const centre = samples[0].map((_, feature) => mean(samples.map((sample) => sample[feature])));
  const scale = centre.map(
    (middle, feature) => 0.2 + Math.sqrt(mean(samples.map((sample) => (sample[feature] - middle) ** 2))),
  );
  const scaled = (features: number[]): number[] =>
    features.map((value, feature) => (value - centre[feature]) / scale[feature]);
  for (const seed of SEEDS) {
    const svm = new SVM({
      C: 1,
      kernel: 'linear',
      whitening: false,
      maxPasses: 2,
      maxIterations: 2000,
      tol: 0.05,
      random: seededRandom(seed),
    });
    try {
      svm.train(
        samples.map(scaled),
        samples.map((_, index) => (index < positive.length ? 1 : -1)),
      );
    } catch {
      continue;
    }
    const { W: weights, b: bias } = svm.toJSON();
    if (![...weights, bias].every(Number.isFinite)) continue;
    return (text, tags) =>
      1 /
      (1 +
        Math.exp(
          -scaled(contentFeatures(text, tags)).reduce(
            (margin, value, feature) => margin + value * weights[feature],
            bias,
          ),
        ));
  }
  return () => 0.5;
}
