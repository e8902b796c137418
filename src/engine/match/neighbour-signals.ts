import { mean, share } from '../page/statistics.js';
import type { Entry } from '../columns/columns.js';
import type { Observation, Sampled } from './observations.js';
import { amountOf, showsPrice, squash, type Signal, type Signals } from './signal.js';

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

const ofPrice =
  (signal: Signal): Signal =>
  (observation) =>
    observation.known.field.type === 'price' ? signal(observation) : 0;

/** How a column stands to its records' lead, and to the other columns that could be the same field. */
export const NEIGHBOUR_SIGNALS: Signals = {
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
    Math.sqrt(
      amongRivals(
        observation,
        (value, rival) =>
          showsPrice(rival.text) && rival.cell.to <= value.cell.node && amountOf(rival.text) !== amountOf(value.text),
      ),
    ),
  ),
  pricesMissed: ofPrice(({ candidate, rivals }) =>
    Math.sqrt(
      share(
        candidate.entries,
        (own, record) =>
          !own.length &&
          rivals.some(
            ({ entries, scope }) => scope === candidate.scope && entries[record].some(({ text }) => showsPrice(text)),
          ),
      ),
    ),
  ),
  rivalLower: ofPrice((observation) =>
    amongRivals(
      observation,
      (value, rival) =>
        showsPrice(rival.text) &&
        amountOf(rival.text) < amountOf(value.text) - 1 &&
        amountOf(rival.text) > 0.5 * amountOf(value.text),
    ),
  ),
  rivalMuchHigher: ofPrice((observation) =>
    amongRivals(
      observation,
      (value, rival) => showsPrice(rival.text) && amountOf(rival.text) > 2.5 * amountOf(value.text),
    ),
  ),
  fullerRival: (observation) => {
    const { lead, candidate, rivals, sample, all } = observation;
    if (!lead) return 0;
    const agreeing = rivals.filter(
      (rival) =>
        rival.cut !== 'split' &&
        sample.every(({ record, text }) => rival.entries[record].some((entry) => entry.text === text)),
    );
    return (
      1 -
      all.length /
        Math.max(
          all.length,
          ...agreeing.filter((rival) => rival !== candidate).map(({ entries }) => entries.flat().length),
        )
    );
  },
  rivalFuller: (observation) =>
    observation.known.field.type === 'text'
      ? amongRivals(
          observation,
          ({ text }, rival) =>
            /(?:\.\.\.|…)$/.test(text) && rival.text.length > text.length && rival.text.startsWith(text.slice(0, -4)),
        )
      : 0,
};
