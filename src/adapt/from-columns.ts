import type { Example, Region } from '../learn/example.js';
import { learnLayout } from '../learn/learn-layout.js';
import { spread } from '../learn/statistics.js';
import type { Layout, Rules } from '../wrapper/wrapper.js';
import { assignColumns, type Assignment } from './assign.js';
import type { Knowledge } from './knowledge.js';
import { fragmentScore, lexiconMatch } from './lexicon-match.js';
import type { Tuning } from './rank.js';

/** The thesis's N: so many of the best candidates are always among the examples. */
export const BEST_CANDIDATES = 5;
const FURTHER_EXAMPLES = 11;

/** Machine-annotated examples: the records of an assignment, with the place of each value. */
export function examplesOf({ territories, choices }: Assignment, regions: Region[]): Example[] {
  return territories.map(({ tree }, record) => {
    const example: Example = {
      region: regions.find((region) => region.tree === tree) as Region,
      text: {},
      at: {},
      partial: true,
    };
    for (const [name, { ranked }] of choices) {
      const entries = ranked.observation.candidate.entries[record];
      if (!entries.length) continue;
      example.text[name] = entries.map(({ text }) => text);
      (example.at ??= {})[name] = { from: entries[0].cell.node, to: Math.max(...entries.map(({ cell }) => cell.to)) };
    }
    return example;
  });
}

/** The N best records, and some from all over the pages, so that induction sees their variety too. */
export function selectExamples(examples: Example[], { lead }: Pick<Knowledge, 'lead'>): Example[] {
  const led = examples.filter(({ text }) => text[lead.name]);
  const merit = new Map(
    led.map((example) => {
      const value = String(example.text[lead.name]);
      return [
        example,
        Object.values(example.text).flat().length +
          fragmentScore(lead.contentModel(value), lexiconMatch(value, lead.entries)),
      ];
    }),
  );
  const ranked = led.toSorted((one, other) => (merit.get(other) ?? 0) - (merit.get(one) ?? 0));
  const chosen = new Set([...ranked.slice(0, BEST_CANDIDATES), ...spread(led, FURTHER_EXAMPLES)]);
  return led.filter((example) => chosen.has(example));
}

export interface ColumnDerivation {
  layout: Layout;
  assignment: Assignment;
  examples: Example[];
}

/** Finds the fields as columns of the pages' repeats, and hands their positions to induction. */
export function deriveFromColumns(
  { fields, settings }: Omit<Rules, 'layouts'>,
  knowledge: Knowledge,
  regions: Region[],
  tuning: Tuning,
): ColumnDerivation | undefined {
  for (const assignment of assignColumns(knowledge, regions, tuning)) {
    const examples = examplesOf(assignment, regions);
    const { single, lead } = knowledge;
    const learned = learnLayout({
      fields,
      key: [lead.name],
      regions,
      examples: selectExamples(examples, knowledge),
      classes: settings.classes,
      single,
    });
    if (learned) return { layout: learned.layout, assignment, examples };
  }
  return undefined;
}
