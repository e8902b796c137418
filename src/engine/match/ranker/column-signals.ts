import { groupBy, mean, share, spread } from '../../page/statistics.js';
import { ratio } from '../../profile/totals.js';
import type { Candidate, Entry } from './candidates.js';
import type { FieldKnowledge } from '../knowledge.js';
import { isLayout, nearestNeighbours } from './nearest-neighbour.js';
import type { Observation, Signal, Signals } from './observations.js';

const fillOf = ({ candidate }: Observation): number => share(candidate.entries, (entries) => entries.length);
const distinctOf = ({ all }: Observation): number => new Set(all.map(({ text }) => text)).size / all.length;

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
  usuallyShown: ({ known }) => known.presence,
  full: (observation) => Number(fillOf(observation) > 0.97),
  emptier: (observation) => Math.max(0, Math.min(...observation.known.fills) - fillOf(observation)),
  fuller: (observation) => Math.max(0, fillOf(observation) - Math.max(...observation.known.fills)),
  X_fill: fillOf,
  X_distinct: (observation) => (observation.all.length > 2 ? distinctOf(observation) : 1),
  X_split: ({ candidate }) => Number(candidate.cut === 'split'),
  X_heading: ({ candidate }) => Number(candidate.scope === 'heading'),
  X_lead: ({ lead }) => Number(!lead),
  X_single: ({ knowledge }) => Number(knowledge.single),
  X_sources: ({ known }) => 1 / known.columns.length,
  X_sameCell: withLead(({ cell }, lead) => cell.source !== '@href' && cell.node === lead.cell.node),
  X_beforeLead: withLead(({ cell }, lead) => cell.to <= lead.cell.node),
  X_link: ({ sample }) => share(sample, ({ cues }) => cues.includes('link')),
  X_head: ({ sample }) => share(sample, ({ cues }) => cues.includes('heading')),
  X_labelled: ({ sample }) => share(sample, ({ labelWords }) => labelWords.length),
  constant: ({ all }) => Number(all.length > 1 && all.every(({ text }) => text === all[0].text)),
  distinctGap: (observation) => {
    const usual = observation.known.columns.map((column) => ratio(column, 'distinct', 'values'));
    const own = distinctOf(observation);
    return observation.knowledge.single ? 0 : Math.min(...usual.map((distinct) => Math.abs(distinct - own)));
  },
  // Prices and stock words rightly come again on other pages.
  layout: (observation) =>
    observation.known.field.type === 'text'
      ? mean(neighbourhood(observation).map((nearest) => (isLayout(nearest) ? nearest : 0)))
      : 0,
  valuesPerRecordGap: ({ candidate, known }) => valuesPerRecordGap(candidate, known),
  partOfFuller,
  outsideRecord: ({ candidate }) => Number(candidate.scope !== 'inside'),
  beforeRecord: ({ candidate }) => Number(candidate.scope === 'before' || candidate.scope === 'cell-above'),
  lateOnPage: ({ sample, knowledge }) =>
    knowledge.single ? mean(sample.map(({ cell }) => cell.node / cell.tree.markupSize)) : 0,
  farFromLead: withLead(
    ({ cell }, lead, { knowledge }) =>
      Math.log1p(Math.abs(cell.node - lead.cell.node)) / Math.log(knowledge.single ? 1000 : 100),
  ),
  linkOfLead: withLead(
    ({ cell: { tree, node, source } }, { cell }) =>
      source === '@href' && (tree.holds(node, cell.node) || tree.holds(cell.node, node)),
  ),
  repeatsLead: withLead(
    ({ text }, lead) =>
      text.includes(lead.text.slice(0, 20)) || (text.length > 2 && lead.text.includes(text.slice(0, 20))),
  ),
};
