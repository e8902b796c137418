import { countShapes } from '../trust/measure.js';
import { cuesOf, labelNames, markupNames, type Cue } from '../profile/surroundings.js';
import { emptyColumn, type Column } from '../profile/totals.js';
import { groupBy, spread } from '../page/statistics.js';
import { linkedData } from '../page/embedded-json.js';
import { fold } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import type { Territory } from '../wrapper/scopes.js';
import type { Candidate, Entry } from '../columns/columns.js';
import type { FieldKnowledge, Knowledge } from './knowledge.js';

/** One value of a candidate, looked at closely. */
export interface Sampled extends Entry {
  record: number;
  cues: Cue[];
  markupWords: string[];
  nearWords: string[];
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
  /** The other candidates for this field in the same records. */
  rivals: Candidate[];
  all: Entry[];
  sample: Sampled[];
  /** The sample, counted as a profile counts a field. */
  column: Column;
}

const SAMPLE_SIZE = 8;

export function observe(context: Omit<Observation, 'all' | 'sample' | 'column'>): Observation {
  const placed = context.candidate.entries.flatMap((entries, record) => entries.map((entry) => ({ ...entry, record })));
  const sample = spread(placed, SAMPLE_SIZE).map((entry): Sampled => {
    const { tree, node } = entry.cell;
    return {
      ...entry,
      cues: cuesOf(tree, node, entry.text),
      markupWords: markupNames(tree, node),
      nearWords: markupNames(tree, node, 1),
      labelWords: labelNames(tree, node, entry.text),
    };
  });
  const column = emptyColumn();
  for (const { text } of sample) countShapes(column, text);
  return { ...context, all: placed, sample, column };
}

/** The keys under which a page's JSON-LD has each value. */
export function structuredValues(tree: Tree): Map<string, { key: string }[]> {
  const found: { key: string; value: string }[] = [];
  const visit = (key: string, value: unknown, depth: number): void => {
    if (value === null || depth > 12) return;
    if (typeof value !== 'object') found.push({ key, value: fold(String(value)) });
    else
      for (const [name, member] of Object.entries(value)) visit(Array.isArray(value) ? key : name, member, depth + 1);
  };
  visit('', linkedData(tree), 0);
  return groupBy(found, ({ value }) => value);
}
