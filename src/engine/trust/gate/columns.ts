import type { Assignment, Choice } from '../../match/ranker/assign.js';
import { agreement, beliefIn, valuesOf, valuesOfColumn, type Values } from '../../match/ranker/chances.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { finding, percent, quoted, type Evidence } from '../proposal.js';

/* What the ranker makes of the values that the rules extract. Its doubt holds a wrapper back; its belief alone trusts none. */

export const MIN_REPRODUCED = 0.9;
/** On topics left out of the fit, most wrong wrappers had a close rival, and the others a low chance of all together. */
const MIN_CHANCE = { amongColumns: 0.7, ofAll: 0.3 };

/** What the rules extract for a field, in the form of the column that they were induced from. */
function valuesRead({ list, judged }: Assignment, name: string, { chosen }: Choice, records: FoundRecord[]): Values {
  const { known, lead, knowledge } = chosen.observation;
  const placed = (record: FoundRecord | undefined, place: number): [number, string][] =>
    (record?.values[name] ?? []).map(({ text }) => [place, text]);
  const pageOf = ({ territory }: FoundRecord): number => list.regions.findIndex(({ tree }) => tree === territory.tree);
  if (!lead && !knowledge.single)
    return valuesOf(
      known.field,
      records.flatMap((record) => placed(record, pageOf(record))),
    );
  const inPlace = judged.map(({ tree, anchor }) =>
    records.find(
      ({ territory: { tree: own, element } }) =>
        own === tree && element.from < Math.max(anchor + 1, tree.end[anchor]) && anchor < element.to,
    ),
  );
  return valuesOf(known.field, inPlace.flatMap(placed));
}

/** How far the rules give back the column that they give back worst. Further records than were chosen do no harm. */
export function leastReproduced(assignment: Assignment, records: FoundRecord[]): number {
  const judged = [...assignment.choices].slice(records.length > assignment.list.records.length ? 1 : 0);
  const shares = judged.map(([name, choice]) =>
    agreement(valuesRead(assignment, name, choice, records), valuesOfColumn(choice.chosen)),
  );
  return Math.min(1, ...shares);
}

/** For the fields that nothing else speaks for: do the rules read a likely column, and does no other fit as well? */
export function columnEvidence(assignment: Assignment, records: FoundRecord[], settled: string[]): Evidence[] {
  let chanceOfAll = 1;
  const byField = [...assignment.choices]
    .filter(([name]) => !settled.includes(name))
    .map(([name, choice]) => {
      const { chance, amongColumns, rival } = beliefIn(valuesRead(assignment, name, choice, records), choice.ranked);
      chanceOfAll *= chance;
      const { all, sample } = choice.chosen.observation;
      const other = rival?.observation.all.find(({ text }) => all.every((own) => own.text !== text));
      const isClear = amongColumns >= MIN_CHANCE.amongColumns;
      const doubt = other && !isClear ? ` It could also be values such as ${quoted(other.text)}.` : '';
      const believed = `Values such as ${quoted(sample[0].text)} are ${name}, with a chance of ${percent(amongColumns)}.${doubt}`;
      return finding('column-clear', isClear, believed, name);
    });
  const message = `The chance is ${percent(chanceOfAll)} that every field has the right values, and ${percent(MIN_CHANCE.ofAll)} is needed.`;
  return byField.length ? [...byField, finding('columns-clear', chanceOfAll >= MIN_CHANCE.ofAll, message)] : [];
}
