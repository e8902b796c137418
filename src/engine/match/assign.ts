import { cuesOf, labelNames, markupNames } from '../profile/surroundings.js';
import type { Region } from './examples/example.js';
import { recordsAround } from '../columns/records.js';
import { best, groupBy, share, spread } from '../page/statistics.js';
import { fold, pageTitle } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { SCOPES, wholeRegion, type Territory } from '../wrapper/scopes.js';
import { isAddress, isAttribute } from '../columns/cells.js';
import { agreement, valuesOfColumn } from './chances.js';
import { candidatesIn, type Candidate, type Entry } from '../columns/columns.js';
import type { FieldKnowledge, Knowledge } from './knowledge.js';
import { observe, type Observation } from './observations.js';
import { rank, shortlist, type Ranked, type Tuning } from './rank.js';
import { repeatedCells, slotsOf, type Slot } from '../columns/slots.js';

/** The column chosen for a field, and all that were open to it, the likeliest first. */
export interface Choice {
  chosen: Ranked;
  ranked: Ranked[];
  /** Its values in each of the judged records. */
  entries: Entry[][];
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

const SHORTLIST = { lead: 50, field: 30, single: 50 };
const MAX_HYPOTHESES = 3;
const HYPOTHESIS_REACH = 5;
const MAX_ALIGNED_RECORDS = 48;
/** Under this score a site is taken to lack the field. */
const MIN_SCORE = -2.5;

const choose = (ranked: Ranked[], chosen: Ranked = ranked[0]): Choice => ({
  chosen,
  ranked,
  entries: chosen.observation.candidate.entries,
});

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
  const all = slots.flatMap((slot) => candidatesIn(slot, known));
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

/** Whether a column claims the text of cells that another field has taken. */
function clash({ observation: one }: Ranked, { chosen, entries }: Choice): boolean {
  if ((one.known.field.type === 'url') !== (chosen.observation.known.field.type === 'url')) return false;
  const overlaps = (entry: Entry, rival: Entry): boolean =>
    entry.cell.node < rival.cell.to &&
    rival.cell.node < entry.cell.to &&
    (entry.text.includes(rival.text) || rival.text.includes(entry.text));
  return share(one.sample, (entry) => entries[entry.record]?.some((rival) => overlaps(entry, rival))) > 0.6;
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
      .map((known) => [known, rankField(search, known, slots, territories, lead.entries)]),
  );
  let score = lead.chosen.score;
  while (open.size) {
    for (const [known, ranked] of open)
      open.set(
        known,
        ranked.filter((each) => ![...choices.values()].some((taken) => clash(each, taken))),
      );
    const [known, ranked] = best(open, ([, [top]]) => top?.score ?? MIN_SCORE) as [FieldKnowledge, Ranked[]];
    open.delete(known);
    if (!ranked.length || ranked[0].score < MIN_SCORE) continue;
    choices.set(known.name, choose(ranked));
    score += 0.6 * Math.min(6, ranked[0].score - MIN_SCORE);
  }
  return { territories, records, choices, score };
}

function assignSingles(search: Search): Assignment[] {
  const territories = search.regions.map(({ tree, range }) => wholeRegion(tree, range));
  const slots = slotsOf(territories, 'inside', true);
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
    return candidatesIn({ scope: 'inside', cells: cells.map((cell) => [cell]) }, known).map((candidate) => ({
      ...candidate,
      entries: candidate.entries.filter((entries) => entries.length),
    }));
  });
  const bonus = ({ entries }: Candidate): number => {
    const [[{ cell }]] = entries;
    const size = 0.15 * Math.log(Math.min(25, entries.length / trees.length)) + 0.02 * Math.log(entries.length);
    return size + (cuesOf(cell.tree, cell.node, '').includes('heading') ? 0.2 : 0) - (isAttribute(cell) ? 0.1 : 0);
  };
  const observations = shortlist(all, known, SHORTLIST.lead, bonus).map((candidate, _, rivals): Observation => {
    const territories = recordsAround(
      regions,
      candidate.entries.map(([{ cell }]) => cell),
    ).records;
    const anchors = groupBy(territories, ({ tree }) => tree);
    const kept = new Map([...anchors].map(([tree, onPage]) => [tree, new Set(onPage.map(({ anchor }) => anchor))]));
    const entries = candidate.entries.filter(([{ cell }]) => kept.get(cell.tree)?.has(cell.node));
    return observe({ candidate: Object.assign(candidate, { entries }), known, knowledge, trees, territories, rivals });
  });
  return rank(observations, tuning);
}

/** A lead column is less likely where its records show the other fields less well than another's do. */
function weighByOtherFields(ranked: Ranked[], hypotheses: Ranked[], assignments: Assignment[]): void {
  const gains = assignments.map(({ score }, index) => score - hypotheses[index].score);
  const tried = hypotheses.map(valuesOfColumn);
  const winner = assignments.indexOf(best(assignments, ({ score }) => score) as Assignment);
  for (const column of ranked) {
    const values = valuesOfColumn(column);
    const nearest = best(tried.keys(), (index) => agreement(tried[index], values)) as number;
    if (agreement(tried[nearest], values) > 0.5) column.score += gains[nearest] - gains[winner];
  }
  ranked.sort((one, other) => other.score - one.score);
}

function assignLists(search: Search): Assignment[] {
  const ranked = rankLeads(search);
  const hypotheses: Ranked[] = [];
  for (const each of ranked) {
    if (hypotheses.length === MAX_HYPOTHESES || each.score < ranked[0].score - HYPOTHESIS_REACH) break;
    if (!hypotheses.some((taken) => agreement(valuesOfColumn(taken), valuesOfColumn(each)) > 0.98))
      hypotheses.push(each);
  }
  const withHeadings = search.knowledge.fields.some(({ field, inHeadings }) => inHeadings || field.type === 'date');
  const assignments = hypotheses.map((top) => {
    const { territories: records, candidate } = top.observation;
    const indices = spread([...records.keys()], MAX_ALIGNED_RECORDS);
    const territories = indices.map((index) => records[index]);
    const lead = { chosen: top, ranked, entries: indices.map((index) => candidate.entries[index]) };
    const pages = records.map(({ tree }) => tree);
    const slots = SCOPES.flatMap((scope) => {
      if (scope !== 'heading') return slotsOf(territories, scope, false);
      return withHeadings ? slotsOf(records, scope, false).map((slot) => ({ ...slot, judged: indices, pages })) : [];
    });
    return assignFields(search, lead, slots, territories, records);
  });
  weighByOtherFields(ranked, hypotheses, assignments);
  return assignments;
}

/** Guesses at the pages' records and their fields, the likeliest first. */
export function assignColumns(knowledge: Knowledge, regions: Region[], tuning: Tuning): Assignment[] {
  const search = { knowledge, regions, trees: regions.map(({ tree }) => tree), tuning };
  return (knowledge.single ? assignSingles(search) : assignLists(search)).sort((one, other) => other.score - one.score);
}
