import { signatureOf } from '../../page/marks.js';
import { nodeText } from '../../page/text.js';
import { NONE, type Place, type Tree } from '../../page/tree.js';
import { textsOf, valueFields, type Fields, type ValueField } from '../../values/fields.js';
import { leavesOf, occurrencesOf, type Example } from './example.js';
import { roughLikeness } from '../../induce/likeness.js';
import { spotsAt } from './readings.js';
import { best, mean, share, sum, uniqueBy } from '../../page/statistics.js';

/** An example tied to the node that shows its lead field. */
export interface Anchored extends Place {
  example: Example;
  /** For each of its other fields, the nearest node that shows it. */
  neighbours: number[];
}

const MAX_OCCURRENCES = 12;
const MAX_SEEDS = 10;
const MAX_LIFT = 3;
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

function optionsFor(example: Example, fields: Fields, lead: string): Option[] {
  const { tree, range } = example.region;
  const field = fields[lead] as ValueField;
  const [value] = textsOf(example.text, lead);
  const others = Object.entries(fields)
    .filter(([name]) => name !== lead)
    .flatMap(([name, other]) =>
      leavesOf(example.text, name, other)
        .slice(0, 1)
        .map(({ field: other, value: text }) =>
          occurrencesOf(example, name, other, text).map(({ first }) => ({
            first,
            inPhrase: isInPhrase(tree, first, text),
          })),
        ),
    )
    .filter((occurrences) => occurrences.length);
  const placed = occurrencesOf(example, lead, field, value).map((occurrence) => {
    const distance = (node: number): number => {
      const common = tree.commonAncestor(occurrence.first, node);
      return 0.7 * Math.log1p(Math.abs(node - occurrence.first)) + 0.3 * Math.log(tree.end[common] - common);
    };
    const remoteness = ({ first, inPhrase }: (typeof others)[number][number]): number =>
      distance(first) + (inPhrase ? 0.8 : 0);
    const nearest = others.flatMap((occurrences) => best(occurrences, (other) => -remoteness(other)) ?? []);
    return { occurrence, neighbours: nearest.map(({ first }) => first), distance: mean(nearest.map(remoteness)) };
  });
  const options = placed
    .sort((one, other) => one.distance - other.distance)
    .slice(0, MAX_OCCURRENCES)
    .flatMap(({ occurrence, neighbours, distance }) =>
      spotsAt(tree, occurrence, range, field, value).map(({ node, cost }) => ({
        tree,
        node,
        example,
        neighbours,
        cost: cost + 0.4 * distance,
      })),
    );
  return uniqueBy(
    options.sort((one, other) => one.cost - other.cost),
    ({ node }) => node,
  );
}

/** Among the places where each example's lead occurs, takes those that are alike and close to the other fields. */
export function anchorExamples(examples: Example[], fields: Fields, lead: string): Anchored[] {
  const optionLists = examples
    .filter(({ text }) => textsOf(text, lead).length)
    .map((example) => optionsFor(example, fields, lead))
    .filter((options) => options.length);
  const seeds = optionLists.slice(0, 3).flatMap((options, index) => options.slice(0, index ? 2 : MAX_SEEDS));
  const choices = seeds.map((seed) => {
    const merit = (option: Option): number =>
      3 * roughLikeness(seed, option) -
      option.cost -
      Number(option.tree.tag[option.node].name !== seed.tree.tag[seed.node].name);
    const chosen = optionLists.map((options) => best(options.slice(0, 3 * MAX_SEEDS), merit) as Option);
    return { chosen, merit: sum(chosen.map(merit)) };
  });
  const chosen = best(choices, ({ merit }) => merit)?.chosen ?? [];
  return lowered(
    uniqueBy(chosen, ({ tree, node }) => `${examples.findIndex(({ region }) => region.tree === tree)} ${node}`),
  );
}

/** The element that is all that a node holds, if it shows some text. */
function wrappedBy({ tree, node }: Place): number {
  const child = node + 1;
  return child < tree.end[node] && tree.end[child] === tree.end[node] && !tree.isText(child) && nodeText(tree, child)
    ? child
    : NONE;
}

/** The anchors at the innermost elements that they all wrap, which say more of their role than a bare cell does. */
function lowered(anchors: Anchored[]): Anchored[] {
  const inner = anchors.map((anchor) => ({ ...anchor, node: wrappedBy(anchor) }));
  const kinds = new Set(inner.map(({ tree, node }) => (node === NONE ? '' : signatureOf(tree, node))));
  return kinds.size === 1 && !kinds.has('') ? lowered(inner) : anchors;
}

/** The same anchors at the outermost elements that show nothing else, which also fit records with other markup inside. */
export function lifted(anchors: Anchored[]): Anchored[] | undefined {
  let current = anchors;
  for (let level = 0; level < MAX_LIFT; level++) {
    const wraps = ({ tree, node, example }: Anchored): boolean =>
      tree.parent[node] > example.region.range.from && nodeText(tree, tree.parent[node]) === nodeText(tree, node);
    if (!current.every(wraps)) break;
    current = current.map((anchor) => ({ ...anchor, node: anchor.tree.parent[anchor.node] }));
  }
  return current === anchors ? undefined : current;
}

/** The anchors moved to the elements that hold the lead and the field nearest to it, for leads whose own markup varies. */
export function widened(anchors: Anchored[]): Anchored[] | undefined {
  const wide = anchors.map((anchor) => {
    const { tree, node, neighbours } = anchor;
    const around = neighbours.filter((neighbour) => !tree.holds(node, neighbour) && !tree.holds(neighbour, node));
    return { ...anchor, node: Math.max(0, ...around.map((neighbour) => tree.commonAncestor(node, neighbour))) };
  });
  const isOwn = ({ tree, node, example }: Anchored): boolean =>
    node > example.region.range.from &&
    tree.tag[node].name === wide[0].tree.tag[wide[0].node].name &&
    anchors.filter((other) => other.tree === tree && tree.holds(node, other.node)).length === 1;
  return wide.every(isOwn) ? wide : undefined;
}
