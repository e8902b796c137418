import type { Assignment } from '../match/ranker/assign.js';
import type { Example } from '../match/examples/example.js';
import { groundOf } from '../match/examples/field.js';
import { matchExamples, matchFields } from '../match/examples/match-examples.js';
import type { Knowledge } from '../match/knowledge.js';
import { fragmentScore, lexiconMatch } from '../match/ranker/lexicon-match.js';
import type { Match } from '../match/match.js';
import { spread } from '../page/statistics.js';
import type { Layout, Rules } from '../wrapper/wrapper.js';
import { induceLayout } from './induce-layout.js';

/** The thesis's N: so many of the best candidates are always among the examples. */
const BEST_CANDIDATES = 5;
const FURTHER_EXAMPLES = 11;

/** Machine-annotated examples: the records of an assignment, with the place of each value. */
function examplesOf({ list, judged, choices }: Assignment): Example[] {
  return judged.map(({ tree }, record) => {
    const region = list.regions.find((each) => each.tree === tree) as Example['region'];
    const example: Example = { region, text: {}, at: {}, partial: true };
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
      const score = fragmentScore(lead.contentModel(value), lexiconMatch(value, lead.entries));
      return [example, Object.values(example.text).flat().length + score];
    }),
  );
  const ranked = led.toSorted((one, other) => (merit.get(other) ?? 0) - (merit.get(one) ?? 0));
  const chosen = new Set([...ranked.slice(0, BEST_CANDIDATES), ...spread(led, FURTHER_EXAMPLES)]);
  return led.filter((example) => chosen.has(example));
}

/**
 * Rules for an assignment. Its best records are taught as a user's examples are, which also finds the records and
 * values that stand a little apart from their columns. Where that goes astray, the second layout has just the list chosen.
 */
export function* layoutsFromColumns(
  { fields, settings: { classes } }: Omit<Rules, 'layouts'>,
  knowledge: Knowledge,
  assignment: Assignment,
): Generator<Layout> {
  const { list, judged } = assignment;
  const { single, lead } = knowledge;
  const all = examplesOf(assignment);
  const examples = selectExamples(all, knowledge);
  const induced = (match?: Match): Layout[] => (match ? [induceLayout(match, fields, classes) ?? []].flat() : []);
  yield* induced(matchExamples({ fields, key: [lead.name], regions: list.regions, examples, classes, single })?.match);
  if (single) return;
  const ground = groundOf(judged, (record) => all[judged.indexOf(record)], false, classes);
  yield* induced({ list, sample: judged, lead: lead.name, fields: matchFields(ground, fields, lead.name).fields });
}
