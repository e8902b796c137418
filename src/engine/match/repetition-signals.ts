import { ratio } from '../profile/totals.js';
import { groupBy, mean, share, spread, tallyOf } from '../page/statistics.js';
import { fold } from '../page/text.js';
import { shapeLikeness, shapeOf } from '../page/text-shape.js';
import type { Tree } from '../page/tree.js';
import { cellsIn } from '../columns/cells.js';
import type { Candidate } from '../columns/columns.js';
import type { FieldKnowledge } from './knowledge.js';
import { isLayout, nearestNeighbours } from './nearest-neighbour.js';
import type { Observation } from './observations.js';
import { squash, type Signals } from './signal.js';

const fillOf = ({ candidate }: Observation): number => share(candidate.entries, (entries) => entries.length);
const distinctOf = ({ all }: Observation): number => new Set(all.map(({ text }) => text)).size / all.length;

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

const textCounts = (tree: Tree): Map<string, number> =>
  tallyOf(cellsIn(tree, 1, tree.markupSize).map(({ text }) => fold(text.slice(0, 60))));

export function valuesPerRecordGap({ entries }: Candidate, known: FieldKnowledge): number {
  if (!known.field.many) return 0;
  const perRecord = mean(entries.map(({ length }) => length).filter(Boolean));
  const gaps = known.columns.map((usual) =>
    Math.abs(Math.log(perRecord / Math.max(1, ratio(usual, 'values', 'filled')))),
  );
  return Math.min(2, ...gaps);
}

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
  mixedShapes: ({ all }) => {
    const shapes = spread(all, 16).map(({ text }) => shapeOf(text));
    return 1 - mean(shapes.map((shape) => mean(shapes.map((other) => shapeLikeness(shape, other)))));
  },
  repeatedOften: ({ all }) =>
    all.length < 6 ? 0 : (Math.max(...tallyOf(all.map(({ text }) => text)).values()) - 1) / all.length,
  crowding: ({ candidate }) => candidate.crowding,
  last: ({ candidate }) => Number(Boolean(candidate.last)),
  valuesPerRecordGap: ({ candidate, known }) => valuesPerRecordGap(candidate, known),
  echoed: ({ sample }) =>
    mean(sample.map(({ cell, text }) => squash((cell.tree.memo(textCounts).get(fold(text.slice(0, 60))) ?? 1) - 1, 5))),
  outsideRecord: ({ candidate }) => Number(candidate.scope !== 'inside'),
  beforeRecord: ({ candidate }) => Number(candidate.scope === 'before' || candidate.scope === 'cell-above'),
  inHeading: ({ candidate }) => Number(candidate.scope === 'heading'),
  pagePosition: ({ sample, knowledge }) =>
    knowledge.single ? mean(sample.map(({ cell }) => cell.node / cell.tree.markupSize)) : 0,
};
