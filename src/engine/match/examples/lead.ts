import type { Occurrence } from '../../columns/occurrences.js';
import type { Spanning } from '../../columns/records.js';
import { isHidden } from '../../page/cues.js';
import { signatureOf } from '../../page/marks.js';
import { best, mean, share, sum, uniqueBy } from '../../page/statistics.js';
import { fold, nodeText } from '../../page/text.js';
import type { Place, Tree } from '../../page/tree.js';
import { textsOf, valueFields, type Fields, type ValueField } from '../../values/fields.js';
import { leavesOf, occurrencesOf, type Example } from './example.js';

/** An example tied to the node that shows its lead field. Its neighbours are the nearest nodes that show its other fields. */
export interface Anchored extends Spanning {
  example: Example;
}

const MAX_OCCURRENCES = 24;
const MAX_SEEDS = 10;
const COMPARED_LEVELS = 12;
const LEAD_TYPES: Record<ValueField['type'], number> = {
  text: 1,
  url: 0.8,
  price: 0.4,
  number: 0.4,
  date: 0.2,
  choice: -2,
};

/** The field that best stands for a record: every example has it, and no two the same value. */
export function chooseLead(fields: Fields, examples: Example[], key: string[]): string | undefined {
  const candidates = valueFields(fields).filter(([name]) => examples.some(({ text }) => textsOf(text, name).length));
  return best(candidates, ([name, field]) => {
    const values = examples.flatMap(({ text }) => textsOf(text, name).slice(0, 1));
    const distinct = new Set(values).size / values.length;
    const present = share(examples, ({ text }) => textsOf(text, name).length);
    return 4 * present + 0.5 * distinct + LEAD_TYPES[field.type] + (key[0] === name ? 0.5 : 0) - (field.many ? 2 : 0);
  })?.[0];
}

interface Option extends Anchored {
  cost: number;
}

/** Whether a value is part of a longer name, as a surname is. It is then likelier another record's. */
function isInPhrase(tree: Tree, node: number, value: string): boolean {
  const text = tree.isText(node) ? nodeText(tree, node) : '';
  const at = text.indexOf(value);
  return at >= 0 && (/\p{Lu}\p{L}* $/u.test(text.slice(0, at)) || /^ \p{Lu}/u.test(text.slice(at + value.length)));
}

/** The smallest node that shows an occurrence: an element, unless the text has siblings. */
function hostOf(tree: Tree, { first, last }: Occurrence): number {
  const node = tree.commonAncestor(first, last);
  const parent = tree.parent[node];
  return tree.isText(node) && parent > 0 && tree.end[parent] - parent === 2 ? parent : node;
}

/** How unlikely a person is to have meant an occurrence: in an attribute, a script, hidden, or inside a longer text. */
function oddness(tree: Tree, occurrence: Occurrence, node: number, value: string): number {
  const shown = occurrence.attribute ? (tree.attribute(node, occurrence.attribute) ?? '') : nodeText(tree, node);
  const extra = Math.max(0, fold(shown).length - fold(value).length);
  return (
    (extra ? 0.3 + 0.12 * Math.log1p(extra) : 0) +
    (node >= tree.markupSize ? 1.5 : (isHidden(tree, node) ? 0.8 : 0) + (occurrence.attribute ? 0.6 : 0))
  );
}

function optionsFor(example: Example, fields: Fields, lead: string): Option[] {
  const { tree } = example.region;
  const [value] = textsOf(example.text, lead);
  const others = Object.entries(fields)
    .flatMap(([name, field]) =>
      name === lead
        ? []
        : leavesOf(example.text, name, field)
            .slice(0, 1)
            .map((leaf) => ({ name, ...leaf })),
    )
    .map(({ name, field, value: text }) =>
      occurrencesOf(example, name, field, text).map(({ first, attribute }) => ({
        first,
        isOdd: attribute ? field.type !== 'url' : isInPhrase(tree, first, text),
      })),
    );
  const options = occurrencesOf(example, lead, fields[lead] as ValueField, value).map((occurrence) => {
    const remoteness = ({ first, isOdd }: (typeof others)[number][number]): number => {
      const common = tree.commonAncestor(occurrence.first, first);
      return (
        0.4 * Math.log1p(Math.abs(first - occurrence.first)) +
        0.6 * Math.log(tree.end[common] - common) +
        (isOdd ? 0.8 : 0)
      );
    };
    const nearest = others.flatMap((occurrences) => best(occurrences, (other) => -remoteness(other)) ?? []);
    const node = hostOf(tree, occurrence);
    const cost =
      oddness(tree, occurrence, node, value) + 0.6 * Math.sqrt(nearest.length) * mean(nearest.map(remoteness));
    return { tree, node, example, neighbours: nearest.map(({ first }) => first), cost };
  });
  // A lead stands once in its record. What repeats it there, as the swatches of its colours do, is not the lead.
  const echoes = (one: Option, other: Option): boolean =>
    one.node !== other.node &&
    pathLikeness(one, other) === 1 &&
    one.neighbours.length > 0 &&
    one.neighbours.some((node) => other.neighbours.includes(node));
  options.sort((one, other) => one.cost - other.cost).splice(2 * MAX_OCCURRENCES);
  for (const option of options) if (options.some((other) => echoes(option, other))) option.cost += 1.5;
  return uniqueBy(
    options.sort((one, other) => one.cost - other.cost),
    ({ node }) => node,
  ).slice(0, MAX_OCCURRENCES);
}

/** How far the paths to two nodes agree, step by step from their ends. */
function pathLikeness(one: Place, other: Place): number {
  const steps = Array.from({ length: COMPARED_LEVELS }, (_, up) => {
    const [mine, theirs] = [one, other].map(({ tree, node }) => Math.max(0, tree.ancestor(node, up)));
    const sameTag = one.tree.tag[mine].name === other.tree.tag[theirs].name;
    return (Number(sameTag) + Number(signatureOf(one.tree, mine) === signatureOf(other.tree, theirs))) / 2;
  });
  return (steps[0] + 3 * mean(steps)) / 4;
}

/** Among the places where each example's lead occurs, takes those that are alike and close to the other fields. */
export function anchorExamples(examples: Example[], fields: Fields, lead: string): Anchored[] {
  const optionLists = examples
    .filter(({ text }) => textsOf(text, lead).length)
    .map((example) => optionsFor(example, fields, lead))
    .filter((options) => options.length);
  const models = optionLists.slice(0, 3).flatMap((options, index) => options.slice(0, index ? 2 : MAX_SEEDS));
  const choices = models.map((model) => {
    const merit = (option: Option): number => 4 * pathLikeness(model, option) - option.cost;
    const chosen: Option[] = [];
    for (const options of optionLists) {
      // Records may share their lead, as meetings of one board do.
      const free = options.filter(
        ({ tree, node }) => !chosen.some((taken) => taken.tree === tree && taken.node === node),
      );
      if (free.length) chosen.push(best(free, merit) as Option);
    }
    return { chosen, merit: sum(chosen.map(merit)) };
  });
  return best(choices, ({ merit }) => merit)?.chosen ?? [];
}
