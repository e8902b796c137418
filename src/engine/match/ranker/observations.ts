import { spread } from '../../page/statistics.js';
import { shapeOf, type Shape } from '../../page/text-shape.js';
import type { Tree } from '../../page/tree.js';
import { cuesOf, labelNames, markupNames, type Cue } from '../../profile/surroundings.js';
import type { Territory } from '../../wrapper/scopes.js';
import type { Candidate, Entry } from './candidates.js';
import type { FieldKnowledge, Knowledge } from '../knowledge.js';

/** One value of a candidate, looked at closely. */
export interface Sampled extends Entry {
  record: number;
  shape: Shape;
  cues: Cue[];
  markupWords: string[];
  labelWords: string[];
}

/** All that a signal may look at. */
export interface Observation {
  candidate: Candidate;
  known: FieldKnowledge;
  knowledge: Knowledge;
  trees: Tree[];
  territories: Territory[];
  /** The lead field's values; absent while the lead itself is judged. */
  lead?: Entry[][];
  /** The other candidates for this field. */
  rivals: Candidate[];
  all: (Entry & { record: number })[];
  sample: Sampled[];
}

/** A signal lies between about 0 and 1. Its weight is in weights.ts. */
export type Signal = (observation: Observation) => number;
export type Signals = Record<string, Signal>;

const SAMPLE_SIZE = 8;

export function observe(context: Omit<Observation, 'all' | 'sample'>): Observation {
  const all = context.candidate.entries.flatMap((entries, record) => entries.map((entry) => ({ ...entry, record })));
  const sample = spread(all, SAMPLE_SIZE).map((entry): Sampled => {
    const { tree, node } = entry.cell;
    return {
      ...entry,
      shape: shapeOf(entry.text),
      cues: cuesOf(tree, node, entry.text),
      markupWords: markupNames(tree, node),
      labelWords: labelNames(tree, node, entry.text),
    };
  });
  return { ...context, all, sample };
}
