import { labelNames, markupNames } from '../check/surroundings.js';
import type { Region } from '../learn/example.js';
import { groupByRepeats } from '../learn/repeats.js';
import { best, groupBy, share, spread, sum } from '../learn/statistics.js';
import { fold, pageTitle } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { wholeRegion, type Territory } from '../wrapper/scopes.js';
import { isAddress } from './cells.js';
import { candidatesIn, type Candidate, type Entry } from './columns.js';
import type { FieldKnowledge, Knowledge } from './knowledge.js';
import { observe, type Observation } from './observations.js';
import { rank, shortlist, type Ranked, type Tuning } from './rank.js';
import { repeatedCells, slotsOf, type Slot } from './slots.js';

/** The column chosen for a field. `chance` is the ranker's belief that its values are the field's. */
export interface Choice {
  ranked: Ranked;
  chance: number;
  /** The likeliest column with other values. */
  rival?: Ranked;
}

/** One guess at the records, with a column for each field that they show. */
export interface Assignment {
  territories: Territory[];
  /** All the records that the lead column has; `territories` may be a sample of them. */
  records: Territory[];
  choices: Map<string, Choice>;
  score: number;
}

interface Search {
  knowledge: Knowledge;
  regions: Region[];
  trees: Tree[];
  tuning: Tuning;
}

const SHORTLIST = { lead: 40, field: 30, single: 50 };
const MAX_HYPOTHESES = 3;
const HYPOTHESIS_REACH = 5;
const MAX_ALIGNED_RECORDS = 48;
/** Under this score a site is taken to lack the field. */
const MIN_SCORE = -2.5;

const textsOf = (entries: Entry[] = []): string => fold(entries.map(({ text }) => text).join('\n'));

/** The share of the values that two candidates have in common. */
function agreement(one: Candidate, other: Candidate): number {
  const [ones, others] = [one, other].map(({ entries }) => entries.map(textsOf).filter(Boolean));
  if (one.entries.length === other.entries.length) {
    return (
      (2 *
        one.entries.filter((entries, record) => entries.length && textsOf(entries) === textsOf(other.entries[record]))
          .length) /
      (ones.length + others.length)
    );
  }
  const known = new Set(others);
  return (2 * Math.min(others.length, ones.filter((text) => known.has(text)).length)) / (ones.length + others.length);
}

function choose(ranked: Ranked[], top: Ranked): Choice {
  const agrees = (other: Ranked): boolean => agreement(top.observation.candidate, other.observation.candidate) >= 0.93;
  const close = ranked.filter(({ score }) => score > top.score - 8);
  const odds = (some: Ranked[]): number => sum(some.map(({ score }) => Math.exp(score - top.score)));
  return {
    ranked: top,
    chance: odds(close.filter(agrees)) / (odds(close) + Math.exp(-top.score)),
    rival: close.find((other) => !agrees(other)),
  };
}

function nameBonus({ entries }: Candidate, known: FieldKnowledge): number {
  const [{ cell, text }] = entries.flat();
  const words = [...markupNames(cell.tree, cell.node, 2), ...labelNames(cell.tree, cell.node, text)];
  const isNamed = words.some((word) => known.nameWords.some((name) => word.startsWith(name.slice(0, 5))));
  return (
    (isNamed ? 0.4 : 0) +
    0.25 * Math.max(0, ...words.map((word) => known.aliases.get(word) ?? 0)) +
    (known.folded.has(fold(text)) ? 0.3 : 0)
  );
}

function rankField(
  search: Search,
  known: FieldKnowledge,
  slots: Slot[],
  territories: Territory[],
  lead?: Entry[][],
): Ranked[] {
  const { knowledge, trees, tuning } = search;
  const all = slots.flatMap((slot) => candidatesIn(slot, known, territories));
  const bonus = (candidate: Candidate): number => {
    const record = candidate.entries.findIndex((entries) => entries.length);
    const [{ cell, text }] = candidate.entries[record];
    if (!lead)
      return nameBonus(candidate, known) + (fold(pageTitle(cell.tree)).includes(fold(text).slice(0, 15)) ? 0.5 : 0);
    return (
      nameBonus(candidate, known) - 0.05 * Math.log1p(Math.abs(cell.node - (lead[record][0]?.cell.node ?? cell.node)))
    );
  };
  const rivals = shortlist(all, known, knowledge.single ? SHORTLIST.single : SHORTLIST.field, bonus);
  return rank(
    rivals.map((candidate) => observe({ candidate, known, knowledge, trees, territories, lead, rivals })),
    tuning,
  );
}

/** Whether two columns claim the same text of the same cells. */
function clash({ observation: one }: Ranked, { observation: other }: Ranked): boolean {
  if ((one.known.field.type === 'url') !== (other.known.field.type === 'url')) return false;
  const overlaps = (entry: Entry, rival: Entry): boolean =>
    entry.cell.node < rival.cell.to &&
    rival.cell.node < entry.cell.to &&
    (entry.text.includes(rival.text) || rival.text.includes(entry.text));
  return (
    share(one.sample, (entry) => other.candidate.entries[entry.record]?.some((rival) => overlaps(entry, rival))) > 0.6
  );
}

/** Assigns the fields jointly, the surest first, so that no two take the same values. */
function assignFields(
  search: Search,
  lead: Choice,
  slots: Slot[],
  territories: Territory[],
  records: Territory[],
): Assignment {
  const { knowledge } = search;
  const choices = new Map([[knowledge.lead.name, lead]]);
  const open = new Map(
    knowledge.fields
      .filter((known) => known !== knowledge.lead)
      .map((known) => [known, rankField(search, known, slots, territories, lead.ranked.observation.candidate.entries)]),
  );
  let score = lead.ranked.score;
  while (open.size) {
    for (const [known, ranked] of open)
      open.set(
        known,
        ranked.filter((each) => ![...choices.values()].some((taken) => clash(each, taken.ranked))),
      );
    const [known, ranked] = best(open, ([, [top]]) => top?.score ?? MIN_SCORE) as [FieldKnowledge, Ranked[]];
    open.delete(known);
    if (!ranked.length || ranked[0].score < MIN_SCORE) continue;
    choices.set(known.name, choose(ranked, ranked[0]));
    score += 0.6 * Math.min(6, ranked[0].score - MIN_SCORE);
  }
  return { territories, records, choices, score };
}

function assignSingles(search: Search): Assignment[] {
  const territories = search.regions.map(({ tree, range }) => wholeRegion(tree, range));
  const slots = slotsOf(territories, true, false);
  const ranked = rankField(search, search.knowledge.lead, slots, territories);
  return ranked.slice(0, 1).map((top) => assignFields(search, choose(ranked, top), slots, territories, territories));
}

function rankLeads({ knowledge, regions, trees, tuning }: Search): Ranked[] {
  const known = knowledge.lead;
  const all = repeatedCells(trees, (cell) => isAddress(cell) === (known.field.type === 'url')).flatMap((group) => {
    const cells = group.filter(
      (cell, index) => !index || cell.tree !== group[index - 1].tree || cell.node >= group[index - 1].to,
    );
    if (new Set(cells.map(({ text }) => text)).size < Math.max(2, cells.length / 8)) return [];
    return candidatesIn({ scope: 'inside', cells: cells.map((cell) => [cell]) }, known, []).map((candidate) => ({
      ...candidate,
      entries: candidate.entries.filter((entries) => entries.length),
    }));
  });
  const bonus = ({ entries }: Candidate): number => 0.15 * Math.log(Math.min(25, entries.length / trees.length));
  const observations = shortlist(all, known, SHORTLIST.lead, bonus).map((candidate, _, rivals): Observation => {
    const byTree = groupBy(candidate.entries, ([{ cell }]) => cell.tree);
    const { territories } = groupByRepeats(
      regions,
      trees.map((tree) => byTree.get(tree)?.map(([{ cell }]) => cell.node) ?? []),
    );
    const anchors = groupBy(territories, ({ tree }) => tree);
    const kept = new Map([...anchors].map(([tree, onPage]) => [tree, new Set(onPage.map(({ anchor }) => anchor))]));
    const entries = candidate.entries.filter(([{ cell }]) => kept.get(cell.tree)?.has(cell.node));
    return observe({ candidate: Object.assign(candidate, { entries }), known, knowledge, trees, territories, rivals });
  });
  return rank(observations, tuning);
}

/** Runs of neighbours, so that a heading stays with the records under it. */
function sampleOfRecords(count: number): number[] {
  const all = [...Array(count).keys()];
  if (count <= MAX_ALIGNED_RECORDS) return all;
  const run = MAX_ALIGNED_RECORDS / 4;
  return spread(all, 4).flatMap((start) => all.slice(start, start + run));
}

function assignLists(search: Search): Assignment[] {
  const ranked = rankLeads(search);
  const hypotheses: Ranked[] = [];
  for (const each of ranked) {
    if (hypotheses.length === MAX_HYPOTHESES || each.score < ranked[0].score - HYPOTHESIS_REACH) break;
    if (!hypotheses.some((taken) => agreement(taken.observation.candidate, each.observation.candidate) > 0.98))
      hypotheses.push(each);
  }
  const withHeadings = search.knowledge.fields.some(({ field, inHeadings }) => inHeadings || field.type === 'date');
  return hypotheses.map((top) => {
    const { territories: records, candidate } = top.observation;
    const indices = sampleOfRecords(records.length);
    const territories = indices.map((index) => records[index]);
    const sampled = observe({
      ...top.observation,
      territories,
      candidate: { ...candidate, entries: indices.map((index) => candidate.entries[index]) },
    });
    const lead = { ...choose(ranked, top), ranked: { ...top, observation: sampled } };
    return assignFields(search, lead, slotsOf(territories, false, withHeadings), territories, records);
  });
}

/** Guesses at the pages' records and their fields, the likeliest first. */
export function assignColumns(knowledge: Knowledge, regions: Region[], tuning: Tuning): Assignment[] {
  const search = { knowledge, regions, trees: regions.map(({ tree }) => tree), tuning };
  return (knowledge.single ? assignSingles(search) : assignLists(search)).sort((one, other) => other.score - one.score);
}
