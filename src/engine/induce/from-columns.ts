import type { Example, Region } from '../match/examples/example.js';
import { learnLayout } from './learn-layout.js';
import { spread } from '../page/statistics.js';
import type { Layout, Rules } from '../wrapper/wrapper.js';
import { assignColumns, type Assignment } from '../match/assign.js';
import { columnEvidence, MIN_REPRODUCED, reproduce, type Reproduction } from '../trust/column-evidence.js';
import { induceExactly } from './induce-columns.js';
import type { Knowledge } from '../match/knowledge.js';
import { fragmentScore, lexiconMatch } from '../match/lexicon-match.js';
import type { Evidence } from '../trust/proposal.js';
import type { Tuning } from '../match/rank.js';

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
    for (const [name, choice] of choices) {
      const entries = choice.entries[record];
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
  evidence: Evidence[];
}

const leastFidelity = ({ fidelity }: Reproduction, except?: string): number =>
  Math.min(1, ...[...fidelity].flatMap(([name, share]) => (name === except ? [] : [share])));

/** Finds the fields as columns of the pages' repeats, and hands their positions to induction. */
export function deriveFromColumns(
  rules: Omit<Rules, 'layouts'>,
  knowledge: Knowledge,
  regions: Region[],
  tuning: Tuning,
): ColumnDerivation | undefined {
  const { single, lead } = knowledge;
  const trees = regions.map(({ tree }) => tree);
  for (const assignment of assignColumns(knowledge, regions, tuning)) {
    const tryOut = (layout?: Layout): (Reproduction & { layout: Layout }) | undefined =>
      layout && { layout, ...reproduce({ ...rules, layouts: [layout] }, assignment, trees) };
    const examples = examplesOf(assignment, regions);
    const lesson = { ...rules, key: [lead.name], regions, classes: rules.settings.classes, single };
    let induced = tryOut(learnLayout({ ...lesson, examples: selectExamples(examples, knowledge) })?.layout);
    // Induction looks for further records by itself. That has gone astray if it spoils the records that were chosen.
    const chosenLeads = assignment.records.length;
    if (
      !single &&
      (!induced || leastFidelity(induced, induced.records > chosenLeads ? lead.name : undefined) < MIN_REPRODUCED)
    ) {
      const exact = tryOut(induceExactly(rules, lead.name, assignment, examples, regions));
      if (exact && (!induced || leastFidelity(exact) > leastFidelity(induced))) induced = exact;
    }
    if (induced) return { layout: induced.layout, evidence: columnEvidence(assignment, induced, tuning.minChance) };
  }
  return undefined;
}
