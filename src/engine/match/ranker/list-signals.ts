import { groupBy, mean, share, spread, sum } from '../../page/statistics.js';
import { nodeText } from '../../page/text.js';
import { nearestShape, shapeOf } from '../../page/text-shape.js';
import type { Tree } from '../../page/tree.js';
import { rangesOf, type Territory } from '../../wrapper/scopes.js';
import type { Cell } from '../../columns/cells.js';
import type { Candidate } from './candidates.js';
import type { Observation, Signal, Signals } from './observations.js';

const LIKE_SHAPE = 0.6;
const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}|\d ?[円원元]|^\p{Sc}$|\d[.,]\d\d(?![\d.,])/u;

/** Running totals over a page's nodes, so that the amount in any range is one subtraction. */
function runningTotals(tree: Tree): { text: Float64Array; prices: Float64Array } {
  const totals = { text: new Float64Array(tree.size + 1), prices: new Float64Array(tree.size + 1) };
  for (let node = 0; node < tree.size; node++) {
    const text =
      tree.isText(node) && node < tree.markupSize && tree.tag[tree.parent[node]].name !== 'option'
        ? nodeText(tree, node)
        : '';
    totals.text[node + 1] = totals.text[node] + Math.min(text.length, 200);
    totals.prices[node + 1] = totals.prices[node] + Number(text.length < 200 && PRICE.test(text));
  }
  return totals;
}

function amountIn(territory: Territory, what: 'text' | 'prices'): number {
  const totals = territory.tree.memo(runningTotals)[what];
  const [{ from, to }] = rangesOf(territory, 'after');
  return totals[to] - totals[from];
}

function coverage({ territories, trees }: Observation, what: 'text' | 'prices'): number {
  const whole = sum(trees.map((tree) => tree.memo(runningTotals)[what][tree.size]));
  return whole ? sum(territories.map((territory) => amountIn(territory, what))) / whole : 0;
}

const placesIn = new WeakMap<Candidate, Set<Cell>>();
function cellsOf(candidate: Candidate): Set<Cell> {
  if (!placesIn.has(candidate)) placesIn.set(candidate, new Set(candidate.entries.flat().map(({ cell }) => cell)));
  return placesIn.get(candidate) as Set<Cell>;
}

/** How much a wider column holds that this one leaves out. Missed records stand among its own, and a menu apart. */
function likeTextLeftOut({ candidate, rivals, sample, all }: Observation): number {
  const own = cellsOf(candidate);
  const shapes = sample.map(({ cell }) => shapeOf(cell.text));
  const byPage = groupBy(all, ({ cell }) => cell.tree);
  const isMissed = ({ tree, node, text }: Cell): boolean => {
    const nodes = byPage.get(tree)?.map(({ cell }) => cell.node) ?? [node - 1, node + 1];
    const [first, last] = [nodes[0], nodes[nodes.length - 1]];
    const reach = (2 * (last - first)) / nodes.length;
    return node > first - reach && node < last + reach && nearestShape(shapeOf(text), shapes) > LIKE_SHAPE;
  };
  const wider = rivals
    .map(cellsOf)
    .filter((cells) => cells.size > own.size && sample.every(({ cell }) => cells.has(cell)));
  const missedIn = (cells: Set<Cell>): number => {
    const further = [...cells].filter((cell) => !own.has(cell));
    const some = spread(further, 8);
    const variety = new Set(some.map(({ text }) => text)).size / some.length;
    return Math.sqrt(further.length / cells.size) * share(some, isMissed) * variety;
  };
  return Math.max(0, ...wider.map(missedIn));
}

const isPriced = ({ knowledge }: Observation): number =>
  Number(knowledge.fields.some(({ field }) => field.type === 'price'));
const ofLead =
  (signal: Signal): Signal =>
  (observation) =>
    observation.lead || observation.knowledge.single ? 0 : signal(observation);

/** How much the repeats around a lead column look like a page's main list, whole and with nothing else in it. */
export const LIST_SIGNALS: Signals = {
  few: ofLead(({ territories, trees }) => Number(territories.length < 5 * trees.length)),
  textCovered: ofLead((observation) => coverage(observation, 'text')),
  pricesCovered: ofLead((observation) => isPriced(observation) * coverage(observation, 'prices')),
  uneven: ofLead(({ territories }) => {
    const sizes = spread(territories, 40).map(({ element }) => Math.log(element.to - element.from));
    return Math.min(1.5, Math.sqrt(mean(sizes.map((size) => (size - mean(sizes)) ** 2))));
  }),
  bareRecord: ofLead(({ territories, knowledge }) =>
    knowledge.fields.filter(({ field }) => field.type !== 'url').length > 1
      ? share(
          spread(territories, 20),
          (territory) => amountIn(territory, 'text') <= nodeText(territory.tree, territory.anchor).length,
        )
      : 0,
  ),
  likeTextLeftOut: ofLead(likeTextLeftOut),
};
