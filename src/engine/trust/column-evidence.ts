import { textsOf, type RecordText } from '../values/fields.js';
import type { Tree } from '../page/tree.js';
import type { Rules } from '../wrapper/wrapper.js';
import type { Assignment, Choice } from '../match/assign.js';
import { agreement, beliefIn, valuesOf, valuesOfColumn, type Belief, type Values } from '../match/chances.js';
import { outputOf } from './compare.js';
import { finding, percent, quoted, type Evidence } from './proposal.js';

export const MIN_REPRODUCED = 0.9;
const WORTH_A_DOUBT = 0.8;

/** What induced rules extract, in the form of the columns that they were induced from. */
export interface Reproduction {
  records: number;
  values: Map<string, Values>;
  /** For each field, how far its values are those of its chosen column. */
  fidelity: Map<string, number>;
}

export function reproduce(rules: Rules, { territories, choices }: Assignment, trees: Tree[]): Reproduction {
  const outputs = trees.map((tree) => outputOf(rules, tree));
  const inRecords = territories.map(({ tree, anchor }): RecordText => {
    const isThere = ({ found: { territory } }: (typeof outputs)[number][number]): boolean =>
      territory.element.from < Math.max(anchor + 1, tree.end[anchor]) && anchor < territory.element.to;
    return outputs[trees.indexOf(tree)].find(isThere)?.text ?? {};
  });
  const byRecord = inRecords.map((text, record) => ({ place: record, text }));
  const byPage = outputs.flatMap((onPage, page) => onPage.map(({ text }) => ({ place: page, text })));
  const reproduction: Reproduction = { records: byPage.length, values: new Map(), fidelity: new Map() };
  for (const [name, { chosen }] of choices) {
    const { known, lead, knowledge } = chosen.observation;
    const placed = (lead || knowledge.single ? byRecord : byPage).flatMap(({ place, text }) =>
      textsOf(text, name).map((value): [number, string] => [place, value]),
    );
    const values = valuesOf(known.field, placed);
    reproduction.values.set(name, values);
    reproduction.fidelity.set(name, agreement(values, valuesOfColumn(chosen)));
  }
  return reproduction;
}

function clarity(name: string, { chosen }: Choice, { chance, rival }: Belief, minChance: number): Evidence {
  const { all, sample } = chosen.observation;
  const own = new Set(all.map(({ text }) => text));
  const other = rival?.observation.all.find(({ text }) => !own.has(text));
  const doubt = other && chance < WORTH_A_DOUBT ? ` It could also be values such as ${quoted(other.text)}.` : '';
  const message = `Values such as ${quoted(sample[0].text)} are ${name}, with a chance of ${percent(chance)}.${doubt}`;
  return finding('column-clear', chance >= minChance, message, name);
}

/** Do rules induced from a few of the chosen values give back each column, and does no other column fit as well? */
export function columnEvidence(
  { choices }: Assignment,
  { values, fidelity }: Reproduction,
  minChance: number,
): Evidence[] {
  let chanceOfAll = 1;
  const byField = [...choices].flatMap(([name, choice]) => {
    const belief = beliefIn(values.get(name) as Values, choice.ranked);
    chanceOfAll *= belief.chance;
    const reproduced = fidelity.get(name) as number;
    const message = `The rules and the column chosen for ${name} agree on ${percent(reproduced)} of their values.`;
    return [
      finding('column-reproduced', reproduced >= MIN_REPRODUCED, message, name),
      clarity(name, choice, belief, minChance),
    ];
  });
  const message = `The chance is ${percent(chanceOfAll)} that every field has the right values, and ${percent(minChance)} is needed.`;
  return [...byField, finding('columns-clear', chanceOfAll >= minChance, message)];
}
