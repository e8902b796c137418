import { isAddress, isAttribute, readingsOf, type Cell } from '../../columns/cells.js';
import type { Region } from '../../columns/kinds.js';
import { listsOf } from '../../columns/lists.js';
import { listOfOne, recordsAround, type List } from '../../columns/records.js';
import { Table } from '../../columns/table.js';
import { best, groupBy, share, spread } from '../../page/statistics.js';
import { fold, pageTitle } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { cuesOf } from '../../profile/surroundings.js';
import { rangesOf, type Scope, type Territory } from '../../wrapper/scopes.js';
import { outermost } from '../../wrapper/voting.js';
import { candidatesIn, type Candidate, type Entry } from './candidates.js';
import { agreement, valuesOfColumn } from './chances.js';
import type { FieldKnowledge, Knowledge } from '../knowledge.js';
import { observe } from './observations.js';
import { rank, shortlist, type Ranked, type Tuning } from './rank.js';

/** The column chosen for a field, and all that were open to it, the likeliest first. */
export interface Choice {
  chosen: Ranked;
  ranked: Ranked[];
  /** Its values in each of the judged records. */
  entries: Entry[][];
}

/** One guess at the list, with a column for each field that its records show. */
export interface Assignment {
  list: List;
  /** The records whose columns were compared: all of a short list. */
  judged: Territory[];
  choices: Map<string, Choice>;
  score: number;
}

interface Search {
  knowledge: Knowledge;
  trees: Tree[];
  tuning: Tuning;
}

/** For each field, every way in which some records could hold it. */
type Candidates = (known: FieldKnowledge) => Candidate[];

const MAX_LISTS = 3;
/** A list whose lead scores so much under the best is not tried. */
const LIST_REACH = 5;
const MAX_JUDGED_RECORDS = 40;
/** Under this score a site is taken to lack the field. */
const MIN_SCORE = -2.5;
/** To lack a field that every known site has needs a look anyway, and a guess gives the reviewer more to go on. */
const MIN_SCORE_OF_USUAL = -6;
const NEAR_SCOPES: Scope[] = ['after', 'before', 'cell-below', 'cell-above'];

/** The columns that some records have in one scope, apart from those inside their own elements. */
function columnsIn(records: Territory[], scope: Scope, leastFilled: number): Cell[][][] {
  const isNew = ({ element }: Territory, node: number): boolean =>
    scope === 'inside' || node < element.from || node >= element.to;
  const reaches = (record: Territory): boolean =>
    rangesOf(record, scope).some(({ from, to }) => isNew(record, from) || isNew(record, to - 1));
  if (records.filter(reaches).length < leastFilled) return [];
  const columns = new Table(records, scope)
    .allColumns(leastFilled)
    .map((column) =>
      records.map((record, index) => {
        const { tree } = record;
        const places = column[index].filter((node) => isNew(record, node)).map((node) => ({ tree, node }));
        return outermost(tree, places);
      }),
    )
    .filter((column) => column.filter((places) => places.length).length >= leastFilled);
  return readingsOf(columns);
}

/** Each record without a heading of its own takes the one before it on its page. */
function underHeadings({ entries }: Candidate, records: Territory[]): Entry[][] {
  let shared: Entry[] = [];
  return entries.map((own, at) => (shared = own.length || records[at].tree !== records[at - 1]?.tree ? own : shared));
}

function candidatesOf({ knowledge }: Search, { records, reach }: List, indices: number[]): Candidates {
  const judged = indices.map((index) => records[index]);
  const least = (part: number): number => Math.max(Math.min(2, judged.length), part * judged.length);
  const near = (reach ? NEAR_SCOPES : []).map((scope) => [scope, columnsIn(judged, scope, least(0.5))] as const);
  const columns = [['inside', columnsIn(judged, 'inside', least(reach ? 0.15 : 0.5))] as const, ...near];
  const hasHeadings = reach && knowledge.fields.some(({ field, inHeadings }) => inHeadings || field.type === 'date');
  const headings = hasHeadings ? columnsIn(records, 'heading', 1) : [];
  return (known) => [
    ...columns.flatMap(([scope, all]) => all.flatMap((column) => candidatesIn(column, scope, known))),
    ...headings
      .flatMap((column) => candidatesIn(column, 'heading', known))
      .map((candidate) => {
        const all = underHeadings(candidate, records);
        return { ...candidate, entries: indices.map((index) => all[index]) };
      })
      .filter(({ entries }) => entries.some((own) => own.length)),
  ];
}

function rankField(
  search: Search,
  known: FieldKnowledge,
  all: Candidate[],
  territories: Territory[],
  lead?: Entry[][],
): Ranked[] {
  const bonus = ({ entries }: Candidate): number => {
    const record = entries.findIndex((own) => own.length);
    const [{ cell, text }] = entries[record];
    if (!lead) return fold(pageTitle(cell.tree)).includes(fold(text).slice(0, 15)) ? 0.5 : 0;
    return -0.05 * Math.log1p(Math.abs(cell.node - (lead[record][0]?.cell.node ?? cell.node)));
  };
  const rivals = shortlist(all, known, bonus);
  const { knowledge, trees, tuning } = search;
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
  list: List,
  judged: Territory[],
  lead: Choice,
  candidates: Candidates,
): Assignment {
  const { knowledge } = search;
  const choices = new Map([[knowledge.lead.name, lead]]);
  // Old prices and stock come and go, so they are read by their meaning and not by their place.
  const sought = knowledge.fields.filter((known) => known !== knowledge.lead && (known.meaning ?? 'price') === 'price');
  const open = new Map(
    sought.map((known) => [known, rankField(search, known, candidates(known), judged, lead.entries)]),
  );
  let { score } = lead.chosen;
  while (open.size) {
    const [known, ranked] = best(open, ([, [top]]) => top?.score ?? MIN_SCORE) as [FieldKnowledge, Ranked[]];
    open.delete(known);
    const taken = [...choices.values()];
    const free = ranked.filter((each) => !taken.some((choice) => clash(each, choice)));
    if (free[0] !== ranked[0]) open.set(known, free);
    const varies = new Set(free[0]?.observation.all.map(({ text }) => text)).size > 1;
    const least = known.presence === 1 && varies ? MIN_SCORE_OF_USUAL : MIN_SCORE;
    if (free[0] !== ranked[0] || !free.length || free[0].score < least) continue;
    choices.set(known.name, { chosen: free[0], ranked: free, entries: free[0].observation.candidate.entries });
    score += 0.6 * Math.min(6, Math.max(0, free[0].score - MIN_SCORE));
  }
  return { list, judged, choices, score };
}

function assignSingles(search: Search, list: List): Assignment[] {
  const { lead } = search.knowledge;
  const candidates = candidatesOf(search, list, [...list.records.keys()]);
  const ranked = rankField(search, lead, candidates(lead), list.records);
  return ranked.slice(0, 1).map((chosen) => {
    const { entries } = chosen.observation.candidate;
    return assignFields(search, list, list.records, { chosen, ranked, entries }, candidates);
  });
}

/** Ranks the lists of the pages by how well their anchors serve as the lead field. */
function rankLists({ knowledge, trees, tuning }: Search, regions: Region[]): Map<Ranked, List> {
  const known = knowledge.lead;
  const all = readingsOf(listsOf(regions).map((anchors) => anchors.map((anchor) => [anchor]))).flatMap((column) => {
    const byPage = groupBy(column.flat(), ({ tree }) => tree);
    const cells = [...byPage].flatMap(([tree, onPage]) => outermost(tree, onPage));
    if (isAddress(cells[0]) !== (known.field.type === 'url')) return [];
    if (new Set(cells.map(({ text }) => text)).size < Math.max(2, cells.length / 8)) return [];
    return candidatesIn(
      cells.map((cell) => [cell]),
      'inside',
      known,
    ).map((candidate) => ({
      ...candidate,
      entries: candidate.entries.filter((own) => own.length),
    }));
  });
  const bonus = ({ entries }: Candidate): number => {
    const [[{ cell }]] = entries;
    const size = 0.15 * Math.log(Math.min(25, entries.length / trees.length)) + 0.02 * Math.log(entries.length);
    return size + (cuesOf(cell.tree, cell.node, '').includes('heading') ? 0.2 : 0) - (isAttribute(cell) ? 0.1 : 0);
  };
  const rivals = shortlist(all, known, bonus);
  const lists = rivals.map(({ entries }) =>
    recordsAround(
      regions,
      entries.map(([{ cell }]) => cell),
    ),
  );
  const observations = rivals.map((candidate, index) =>
    observe({ candidate, known, knowledge, trees, territories: lists[index].records, rivals }),
  );
  return new Map(rank(observations, tuning).map((each) => [each, lists[observations.indexOf(each.observation)]]));
}

/** A lead column is less likely where its records show the other fields less well than another's do. */
function weighByOtherFields(ranked: Ranked[], tried: Ranked[], assignments: Assignment[]): void {
  const gains = assignments.map(({ score }, index) => score - tried[index].score);
  const triedValues = tried.map(valuesOfColumn);
  const winner = assignments.indexOf(best(assignments, ({ score }) => score) as Assignment);
  for (const column of ranked) {
    const values = valuesOfColumn(column);
    const nearest = best(tried.keys(), (index) => agreement(triedValues[index], values)) as number;
    if (agreement(triedValues[nearest], values) > 0.5) column.score += gains[nearest] - gains[winner];
  }
  ranked.sort((one, other) => other.score - one.score);
}

function assignLists(search: Search, regions: Region[]): Assignment[] {
  const lists = rankLists(search, regions);
  const ranked = [...lists.keys()];
  const tried: Ranked[] = [];
  for (const each of ranked) {
    if (tried.length === MAX_LISTS || each.score < ranked[0].score - LIST_REACH) break;
    if (!tried.some((taken) => agreement(valuesOfColumn(taken), valuesOfColumn(each)) > 0.98)) tried.push(each);
  }
  const assignments = tried.map((chosen) => {
    const list = lists.get(chosen) as List;
    const indices = spread([...list.records.keys()], MAX_JUDGED_RECORDS);
    const lead = { chosen, ranked, entries: indices.map((index) => chosen.observation.candidate.entries[index]) };
    const judged = indices.map((index) => list.records[index]);
    return assignFields(search, list, judged, lead, candidatesOf(search, list, indices));
  });
  weighByOtherFields(ranked, tried, assignments);
  return assignments;
}

/** Guesses at the pages' list and its fields, the likeliest first. */
export function assignColumns(knowledge: Knowledge, regions: Region[], tuning: Tuning): Assignment[] {
  const search = { knowledge, trees: regions.map(({ tree }) => tree), tuning };
  const assignments = knowledge.single ? assignSingles(search, listOfOne(regions)) : assignLists(search, regions);
  return assignments.sort((one, other) => other.score - one.score);
}
