import { ratio } from '../check/totals.js';
import { groupBy, mean, share, spread, sum, tallyOf } from '../learn/statistics.js';
import { fold, nodeText } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { rangesOf, type Territory } from '../wrapper/scopes.js';
import { cellsIn } from './cells.js';
import type { Entry } from './columns.js';
import { amountOf, type Signals } from './content-signals.js';
import { isLayout, nearestNeighbours } from './nearest-neighbour.js';
import type { Observation, Sampled } from './observations.js';

const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}|\d ?[円원元]|^\p{Sc}$/u;

const fillOf = ({ candidate }: Observation): number => share(candidate.entries, (entries) => entries.length);
const distinctOf = ({ all }: Observation): number => new Set(all.map(({ text }) => text)).size / all.length;
const squash = (amount: number, scale: number): number =>
  Math.min(1.5, Math.log1p(Math.abs(amount)) / Math.log1p(scale));

/** How close the sampled values' nearest neighbours are in the same column of the auxiliary pages. */
function neighbourhood({ sample, all, trees }: Observation): number[] {
  if (trees.length < 2) return [];
  return [...groupBy(sample, ({ cell }) => cell.tree)].flatMap(([tree, onPage]) => {
    const auxiliary = all.filter(({ cell }) => cell.tree !== tree);
    const texts = new Set(auxiliary.map(({ text }) => text));
    const nearest = nearestNeighbours(
      onPage.map(({ text }) => text),
      spread([...texts], 8),
    );
    return onPage.map(({ text }, index) => (texts.has(text) ? 1 : nearest[index]));
  });
}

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

const textCounts = (tree: Tree): Map<string, number> =>
  tallyOf(cellsIn(tree, 1, tree.markupSize).map(({ text }) => fold(text.slice(0, 60))));

function withLead(observation: Observation, measure: (value: Sampled, lead: Entry) => number): number {
  const { lead, sample } = observation;
  return lead
    ? mean(sample.flatMap((value) => lead[value.record].slice(0, 1).map((entry) => measure(value, entry))))
    : 0;
}

function amongRivals(
  { sample, rivals, candidate }: Observation,
  holds: (value: Sampled, rival: Entry) => boolean,
): number {
  const near = rivals.filter((rival) => rival !== candidate && rival.entries.length === candidate.entries.length);
  return share(sample, (value) =>
    near.some((rival) => rival.entries[value.record].some((entry) => holds(value, entry))),
  );
}

const ofLead =
  (signal: Signals[string]): Signals[string] =>
  (observation) =>
    observation.lead || observation.knowledge.single ? 0 : signal(observation);
const ofPrice =
  (signal: Signals[string]): Signals[string] =>
  (observation) =>
    observation.known.field.type === 'price' ? signal(observation) : 0;
const isPriced = ({ knowledge }: Observation): number =>
  Number(knowledge.fields.some(({ field }) => field.type === 'price'));
const showsPrice = ({ text }: Entry): boolean => PRICE.test(text);

/** How the values repeat over records and pages, and where they stand in the record. */
export const REPETITION_SIGNALS: Signals = {
  bias: () => 1,
  fill: fillOf,
  full: (observation) => Number(fillOf(observation) > 0.97),
  fillGap: (observation) => Math.min(...observation.known.fills.map((fill) => Math.abs(fill - fillOf(observation)))),
  distinct: distinctOf,
  constant: ({ all }) => Number(all.length > 1 && all.every(({ text }) => text === all[0].text)),
  distinctGap: (observation) =>
    observation.knowledge.single
      ? 0
      : Math.min(
          ...observation.known.columns.map((usual) =>
            Math.abs(ratio(usual, 'distinct', 'values') - distinctOf(observation)),
          ),
        ),
  layout: (observation) => share(neighbourhood(observation), isLayout),
  onAuxiliaryPages: (observation) => share(neighbourhood(observation), (nearest) => nearest === 1),
  crowding: ({ candidate }) => candidate.crowding,
  last: ({ candidate }) => Number(Boolean(candidate.last)),
  valuesPerRecordGap: ({ all, candidate, known }) => {
    const perRecord = all.length / candidate.entries.filter((entries) => entries.length).length;
    return Math.min(
      2,
      ...known.columns.map((usual) => Math.abs(Math.log(perRecord / Math.max(1, ratio(usual, 'values', 'filled'))))),
    );
  },
  echoed: ({ sample }) =>
    mean(sample.map(({ cell, text }) => squash((cell.tree.memo(textCounts).get(fold(text.slice(0, 60))) ?? 1) - 1, 5))),
  outsideRecord: ({ candidate }) => Number(candidate.scope !== 'inside'),
  beforeRecord: ({ candidate }) => Number(candidate.scope === 'before' || candidate.scope === 'cell-above'),
  inHeading: ({ candidate }) => Number(candidate.scope === 'heading'),
  pagePosition: ({ sample, knowledge }) =>
    knowledge.single ? mean(sample.map(({ cell }) => cell.node / cell.tree.markupSize)) : 0,

  count: ofLead(({ territories, trees }) => squash(territories.length / trees.length, 30)),
  few: ofLead(({ territories, trees }) => Number(territories.length < 5 * trees.length)),
  onEveryPage: ofLead(({ territories, trees }) => new Set(territories.map(({ tree }) => tree)).size / trees.length),
  textCovered: ofLead((observation) => coverage(observation, 'text')),
  pricesCovered: ofLead((observation) => isPriced(observation) * coverage(observation, 'prices')),
  withPrice: ofLead(
    (observation) =>
      isPriced(observation) * share(observation.territories, (territory) => amountIn(territory, 'prices')),
  ),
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
  firstInRecord: ofLead(({ territories }) =>
    share(
      spread(territories, 20),
      ({ tree, element, anchor }) =>
        tree.memo(runningTotals).text[anchor] - tree.memo(runningTotals).text[element.from] < 6,
    ),
  ),

  distanceToLead: (observation) =>
    withLead(observation, ({ cell }, lead) =>
      squash(cell.node - lead.cell.node, observation.knowledge.single ? 1000 : 100),
    ),
  beforeLead: (observation) => withLead(observation, ({ cell }, lead) => Number(cell.node < lead.cell.node)),
  aroundLead: (observation) =>
    withLead(observation, ({ cell }, lead) =>
      Number(cell.tree.holds(cell.node, lead.cell.node) || cell.tree.holds(lead.cell.node, cell.node)),
    ),
  repeatsLead: (observation) =>
    withLead(observation, ({ text }, lead) =>
      Number(text.includes(lead.text.slice(0, 20)) || (text.length > 12 && lead.text.includes(text.slice(0, 20)))),
    ),
  wordOfLead: (observation) =>
    withLead(observation, ({ text }, lead) =>
      Number(text.length > 2 && text.length < lead.text.length / 2 && lead.text.includes(text)),
    ),

  rivalEarlier: ofPrice((observation) =>
    amongRivals(
      observation,
      (value, rival) =>
        showsPrice(rival) && rival.cell.to <= value.cell.node && amountOf(rival.text) !== amountOf(value.text),
    ),
  ),
  rivalLower: ofPrice((observation) =>
    amongRivals(
      observation,
      (value, rival) =>
        showsPrice(rival) &&
        amountOf(rival.text) < amountOf(value.text) - 1 &&
        amountOf(rival.text) > 0.5 * amountOf(value.text),
    ),
  ),
  rivalMuchHigher: ofPrice((observation) =>
    amongRivals(observation, (value, rival) => showsPrice(rival) && amountOf(rival.text) > 2.5 * amountOf(value.text)),
  ),
  rivalFuller: (observation) =>
    observation.known.field.type === 'text'
      ? amongRivals(
          observation,
          ({ text }, rival) =>
            /(?:\.\.\.|…)$/.test(text) && rival.text.length > text.length && rival.text.startsWith(text.slice(0, -4)),
        )
      : 0,
};
