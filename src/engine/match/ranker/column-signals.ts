import { groupBy, mean, share, spread } from '../../page/statistics.js';
import { nodeText } from '../../page/text.js';
import { ratio } from '../../profile/totals.js';
import type { FieldKnowledge } from '../knowledge.js';
import type { Candidate, Entry } from './candidates.js';
import { isLayout, nearestNeighbours } from './nearest-neighbour.js';
import type { Observation, Signal, Signals } from './observations.js';

const fillOf = ({ candidate }: Observation): number => share(candidate.entries, (entries) => entries.length);

/** How close the sampled values' nearest neighbours are in the same column of the auxiliary pages. */
function neighbourhood({ sample, all, trees }: Observation): number[] {
  if (trees.length < 2) return [];
  return [...groupBy(sample, ({ cell }) => cell.tree)].flatMap(([tree, onPage]) => {
    const texts = new Set(all.filter(({ cell }) => cell.tree !== tree).map(({ text }) => text));
    const nearest = nearestNeighbours(
      onPage.map(({ text }) => text),
      spread([...texts], 8),
    );
    return onPage.map(({ text }, index) => (texts.has(text) ? 1 : nearest[index]));
  });
}

export function valuesPerRecordGap({ entries }: Candidate, known: FieldKnowledge): number {
  if (!known.field.many) return 0;
  const perRecord = mean(entries.map(({ length }) => length).filter(Boolean));
  const gaps = known.columns.map((usual) =>
    Math.abs(Math.log(perRecord / Math.max(1, ratio(usual, 'values', 'filled')))),
  );
  return Math.min(2, ...gaps);
}

/** The share of a fuller column's values that this one lacks, where the two agree on all else. */
function partOfFuller({ lead, candidate, rivals, sample, all }: Observation): number {
  const agrees = (rival: Candidate): boolean =>
    rival.cut !== 'split' &&
    rival !== candidate &&
    sample.every(({ record, text }) => rival.entries[record].some((entry) => entry.text === text));
  const sizes = lead ? rivals.filter(agrees).map(({ entries }) => entries.flat().length) : [];
  return 1 - all.length / Math.max(all.length, ...sizes);
}

const withLead =
  (measure: (value: Entry, lead: Entry, observation: Observation) => number | boolean): Signal =>
  (observation) => {
    const pairs = observation.sample.flatMap((value) =>
      (observation.lead?.[value.record] ?? []).slice(0, 1).map((lead) => Number(measure(value, lead, observation))),
    );
    return mean(pairs);
  };

/** How a column repeats over records and pages, and how it stands to its records' lead. */
export const COLUMN_SIGNALS: Signals = {
  bias: () => 1,
  full: (observation) => Number(fillOf(observation) > 0.97),
  emptier: (observation) => Math.max(0, Math.min(...observation.known.fills) - fillOf(observation)),
  constant: ({ all }) => Number(all.length > 1 && all.every(({ text }) => text === all[0].text)),
  // Prices and stock words rightly come again on other pages.
  layout: (observation) =>
    observation.known.field.type === 'text'
      ? mean(neighbourhood(observation).map((nearest) => (isLayout(nearest) ? nearest : 0)))
      : 0,
  valuesPerRecordGap: ({ candidate, known }) => valuesPerRecordGap(candidate, known),
  partOfFuller,
  outsideRecord: ({ candidate }) => Number(candidate.scope !== 'inside'),
  lateOnPage: ({ sample, knowledge }) =>
    knowledge.single ? mean(sample.map(({ cell }) => cell.node / cell.tree.markupSize)) : 0,
  linkOfLead: withLead(
    ({ cell: { tree, node, source } }, { cell, text }) =>
      source === '@href' &&
      (tree.holds(node, cell.node) || (tree.holds(cell.node, node) && 2 * nodeText(tree, node).length > text.length)),
  ),
  repeatsLead: withLead(
    ({ text }, lead) =>
      text.includes(lead.text.slice(0, 20)) || (text.length > 2 && lead.text.includes(text.slice(0, 20))),
  ),
};
