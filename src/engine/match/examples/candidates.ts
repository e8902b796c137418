import { learnCut, type Sample } from '../../columns/learn-cut.js';
import { spansOf, type Span } from '../../columns/occurrences.js';
import type { Table, Traced } from '../../columns/table.js';
import { hides } from '../../page/cues.js';
import { markTest } from '../../page/marks.js';
import type { Classes } from '../../page/semantic-classes.js';
import { best, groupBy, mean, share, spread, uniqueBy } from '../../page/statistics.js';
import { fold, nodeText } from '../../page/text.js';
import { isCutShort, nearestShape, shapeOf, skeletonOf } from '../../page/text-shape.js';
import type { Place, Tree } from '../../page/tree.js';
import type { ValueField } from '../../values/fields.js';
import { fitsField } from '../../values/parse-value.js';
import { compileReading, compileSource, type Reading } from '../../wrapper/reading.js';
import { dropMarkOf, type Spot } from './readings.js';

/** What an example says of one field: its record, and for each value the spots that could be meant. */
export interface Given {
  record: number;
  values: { text: string; spots: Spot[] }[];
  /** The example says which element it means. */
  clicked?: boolean;
}

/** One field of some records, as the examples show it. */
export interface Question {
  table: Table;
  field: ValueField;
  givens: Given[];
  /** The records of examples that do not have the field. */
  lacking: number[];
  classes?: Classes;
}

interface Seed extends Sample, Place {
  record: number;
}

/** One guess at how the examples show a field: a reading, and the node that it reads in each. */
interface Guess {
  reading: Reading;
  seeds: Seed[];
  cost: number;
}

/** A column that holds the examples' values. */
export interface Candidate extends Traced {
  reading: Reading;
  /** For each record, what the reading gives. */
  texts: string[][];
  /** The records of the examples that it gets entirely right. */
  explains: Set<number>;
  /** How unlikely a person is to have meant it. */
  cost: number;
}

const SPOTS_TRIED = 10;
const MAX_GUESSES = 6;
const MAX_SPOTS = 40;
const MAX_READ_NODES = 150;
const [LIKE_SHAPE, UNLIKE_SHAPE] = [0.5, 0.2];
const COST_WEIGHT = 0.6;
/** A column that costs no more than this above the best may just as well be meant. */
export const RIVAL_COST = 0.3;

const surroundingsOf = (text: string, { start, end }: Span): string =>
  `${skeletonOf(text.slice(Math.max(0, start - 2), start))}|${text.slice(end, end + 4)}`;

function mergedReading(spots: Spot[]): Reading {
  const drop = [...new Set(spots.flatMap(({ reading }) => reading.drop ?? []))];
  const through = [...new Set(spots.flatMap(({ reading }) => reading.through ?? []))];
  return {
    source: spots[0].reading.source,
    ...(drop.length > 0 && { drop }),
    ...(through.length > 0 && { through }),
    ...(spots.some(({ reading }) => reading.struck) && { struck: true }),
  };
}

/** Takes in each example the spot that is placed most like the model. */
function guessFrom(model: Spot, modelRecord: number, { table, givens, field }: Question): Guess {
  const likeness = (record: number, { node }: Spot): number => table.likeness(modelRecord, model.node, record, node);
  const merit = (record: number, spot: Spot): number =>
    spot.reading.source !== model.reading.source
      ? -Infinity
      : 4 * likeness(record, spot) -
        0.5 * spot.cost -
        (model.reading.drop || !spot.reading.drop ? 0 : 0.1) -
        (model.reading.drop && spot.spans[0].end - spot.spans[0].start < spot.text.length ? 0.5 : 0);
  const picks = givens.flatMap(({ record, values }) => {
    const taken = new Map<number, number>();
    return values.flatMap(({ text, spots }) => {
      const free = spots.filter((spot) => spot.text.length > (taken.get(spot.node) ?? -1) + 1);
      const spot = best(free.slice(0, MAX_SPOTS), (each) => merit(record, each));
      if (spot) taken.set(spot.node, (taken.get(spot.node) ?? 0) + text.length);
      return spot ? [{ record, text, spot }] : [];
    });
  });
  const reading = mergedReading([model, ...picks.map(({ spot }) => spot)]);
  const read = compileSource(reading, field);
  const wanted = surroundingsOf(model.text, model.spans[0]);
  const seeds = [...groupBy(picks, ({ record, spot }) => `${record} ${spot.node}`).values()].flatMap((atNode) => {
    const { record, spot } = atNode[0];
    const text = read(spot.tree, spot.node);
    let after = 0;
    const spans = atNode.flatMap((pick) => {
      const open = spansOf(spot.tree, field, text, pick.text).filter(({ start }) => start >= after);
      const span = (!field.many && open.find((each) => surroundingsOf(text, each) === wanted)) || open[0];
      after = span?.end ?? after;
      return span ?? [];
    });
    return spans.length ? [{ tree: spot.tree, node: spot.node, record, text, spans }] : [];
  });
  return { reading, seeds, cost: mean(picks.map(({ record, spot }) => spot.cost + 1 - likeness(record, spot))) };
}

function explained(seeds: Seed[], givens: Given[]): Set<number> {
  const found = groupBy(seeds, ({ record }) => record);
  const counted = (record: number): number => found.get(record)?.flatMap(({ spans }) => spans).length ?? 0;
  return new Set(givens.filter(({ record, values }) => counted(record) === values.length).map(({ record }) => record));
}

/** Marks of the parts of a column's nodes that are no part of a value: hidden text, or a badge that several records wear. */
function badgesIn(hosts: Place[], seeds: Seed[]): string[] {
  const parts = hosts.flatMap(({ tree, node }) =>
    tree.children(node).flatMap((child) => {
      const [text, whole] = [tree.isText(child) ? '' : nodeText(tree, child), nodeText(tree, node)];
      if (!text || text === whole) return [];
      const atEdge = whole.startsWith(text) || whole.endsWith(text);
      return [{ mark: dropMarkOf(tree, child), text, atEdge, hidden: hides(tree, child) }];
    }),
  );
  const inExample = (mark: string): boolean =>
    seeds.some(({ tree, node }) =>
      tree.children(node).some((child) => markTest(mark)(tree, child) && nodeText(tree, child)),
    );
  return [...groupBy(parts, ({ mark }) => mark)]
    .filter(([mark, same]) => {
      const recurs = same.length > 1 && new Set(same.map(({ text }) => text)).size <= Math.ceil(same.length / 3);
      return mark[0] === '.' && same.every(({ atEdge, hidden }) => hidden || (atEdge && recurs)) && !inExample(mark);
    })
    .map(([mark]) => mark);
}

/** Adds what holds on most sites, unless an example says otherwise: badges are no part of a text, and a sale price wins. */
export function withDefaults(reading: Reading, known: Place[], field: ValueField): Reading {
  if (reading.source[0] === '@') return reading;
  const isPrice = field.type === 'price' && !field.many && !reading.struck;
  const defaults = isPrice ? [{ sale: true }, { range: true }] : field.type === 'text' ? [{ noBadges: true }] : [];
  return defaults.reduce((plain: Reading, more) => {
    const [before, after] = [plain, { ...plain, ...more }].map((each) => compileSource(each, field));
    return known.every(({ tree, node }) => before(tree, node) === after(tree, node)) ? { ...plain, ...more } : plain;
  }, reading);
}

function remembering<T>(compute: (tree: Tree, node: number) => T): (tree: Tree, node: number) => T {
  const known = new Map<Tree, Map<number, T>>();
  return (tree, node) => {
    const onPage = known.get(tree) ?? new Map<number, T>();
    known.set(tree, onPage);
    if (!onPage.has(node)) onPage.set(node, compute(tree, node));
    return onPage.get(node) as T;
  };
}

/** Follows a guess through the records that nobody labelled, whose texts also test where its values are cut. */
function candidateOf(
  guess: Guess,
  { table, field, givens, lacking, classes }: Question,
  isValue: (text: string) => boolean,
): Candidate | undefined {
  const { many } = field;
  const nodesOf = (seeds: Seed[]): [number, number[]][] =>
    [...groupBy(seeds, ({ record }) => record)].map(([record, own]) => [record, own.map(({ node }) => node)]);
  const hosts = table
    .trace({ seeds: new Map(nodesOf(guess.seeds)), many })
    .nodes.flatMap(([node], record) => (node === undefined ? [] : [{ tree: table.records[record].tree, node }]));
  const badges = field.type === 'text' && guess.reading.source === 'text' ? badgesIn(hosts, guess.seeds) : [];
  const drop = badges.length ? { drop: [...(guess.reading.drop ?? []), ...badges] } : {};
  const uncut = withDefaults({ ...guess.reading, ...drop }, guess.seeds, field);
  const source = compileSource(uncut, field);
  const others = spread(hosts, 30).map(({ tree, node }) => source(tree, node));
  const { cut, right } = learnCut(field, guess.seeds, others, classes);
  const seeds = right as Seed[];
  if (!seeds.length) return undefined;

  const reading = Object.keys(cut).length ? { ...uncut, cut } : uncut;
  const reader = compileReading(reading, field, classes);
  // A text that stands with its record's anchor in all the examples does so everywhere, and so does one that is apart.
  const holdsLead = ({ tree, node }: Place): boolean =>
    table.records.some((record) => record.tree === tree && tree.holds(node, record.anchor));
  const sides = new Set(field.type === 'text' && !many ? seeds.map(holdsLead) : []);
  const read = remembering((tree, node) =>
    tree.end[node] - node > MAX_READ_NODES || (sides.size === 1 && !sides.has(holdsLead({ tree, node })))
      ? []
      : reader(tree, node).filter((text) => isValue(text)),
  );
  const tracing = { seeds: new Map(nodesOf(seeds)), many, valueAt: (tree: Tree, node: number) => read(tree, node)[0] };
  const textsOf = ({ nodes }: Traced): string[][] =>
    nodes.map((own, record) => own.flatMap((node) => read(table.records[record].tree, node)));
  let traced = table.trace(tracing);
  const filled = lacking.filter((record) => traced.nodes[record].length);
  const placeholders = filled.flatMap((record) => textsOf(traced)[record]);
  if (filled.length) {
    // What an example that lacks the field shows in its place, such as "Cancelled", is no value elsewhere either.
    const values = seeds.flatMap(({ tree, node }) => read(tree, node));
    const isForeign = (text: string): boolean => !values.some((value) => skeletonOf(value) === skeletonOf(text));
    // A period such as "Spring 2014" parses as a date too, but is not written as the examples' dates are.
    const isPlaceholder = (text: string): boolean =>
      field.type === 'date'
        ? placeholders.some(isForeign) && isForeign(text)
        : placeholders.includes(text) && nearestShape(shapeOf(text), values.map(shapeOf)) < LIKE_SHAPE;
    traced = table.trace({
      many,
      seeds: new Map([...tracing.seeds, ...filled.map((record): [number, number[]] => [record, []])]),
      valueAt: (tree, node) => read(tree, node).find((text) => !isPlaceholder(text)),
    });
  }
  const patterns = (cut.left?.length ?? 0) + (cut.right?.length ?? 0);
  const cost = guess.cost + 0.15 * Math.max(0, patterns - 2) + filled.length / Math.max(1, lacking.length);
  return { ...traced, reading, texts: textsOf(traced), explains: explained(seeds, givens), cost };
}

/** Words that every example's record shows beside the field, such as "by" or "Free returns", are the field nowhere. */
function boilerplateOf({ table, field, givens }: Question): Set<string> {
  if (field.type !== 'text' || givens.length < 2 || table.records[0].element.from === 0) return new Set();
  const [first, ...others] = spread(givens, 6).map(({ record }) => {
    const { tree, element } = table.records[record];
    return new Set(
      Array.from({ length: element.to - element.from }, (_, at) => element.from + at)
        .filter((node) => tree.isText(node))
        .map((node) => nodeText(tree, node)),
    );
  });
  const given = new Set(givens.flatMap(({ values }) => values.map(({ text }) => fold(text))));
  return new Set([...first].filter((text) => others.every((texts) => texts.has(text)) && !given.has(fold(text))));
}

function meritOf({ explains, support, texts, cost }: Candidate, examples: number): number {
  const shapes = spread(
    [...explains].flatMap((record) => texts[record]),
    8,
  ).map(shapeOf);
  const sureness = support.map((own, record) => {
    const likeness = own && nearestShape(shapeOf(texts[record][0] ?? ''), shapes);
    return own === 1 && likeness >= UNLIKE_SHAPE ? 1 : own * Math.sqrt(likeness);
  });
  const cutShort = share(texts.flat(), isCutShort);
  return (4 * explains.size) / examples + mean(sureness) - COST_WEIGHT * cost - (cutShort ? 0.5 + cutShort : 0);
}

/** The columns that could be what the examples mean, the likeliest first. */
export function candidatesFor(question: Question): Candidate[] {
  const { givens, lacking } = question;
  const verdicts = new Map([...boilerplateOf(question)].map((text) => [text, false]));
  // A value that breaks a constraint is still the field's, to be reported and not passed over.
  const isValue = (text: string): boolean =>
    verdicts.get(text) ?? (verdicts.set(text, fitsField({ type: question.field.type }, text)).get(text) as boolean);
  const richest = best(givens, ({ values }) => values.length);
  const guesses = [...new Set([...spread(givens, 3), ...(richest ? [richest] : [])])]
    .flatMap(({ record, values }) =>
      values[0].spots.slice(0, SPOTS_TRIED).map((spot) => guessFrom(spot, record, question)),
    )
    .map((guess) => ({ ...guess, right: explained(guess.seeds, givens).size }))
    .filter(({ seeds }) => seeds.length)
    .sort((one, other) => other.right - one.right || one.cost - other.cost);
  const distinct = uniqueBy(guesses, ({ reading, seeds }) => JSON.stringify([reading, seeds.map(({ node }) => node)]));
  // An attribute may hold in full what the text cuts short in other records, so one such guess always competes.
  const attribute = distinct.slice(MAX_GUESSES).filter(({ reading }) => reading.source[0] === '@');
  const found: { candidate: Candidate; guess: Guess; merit: number }[] = [];
  for (const guess of [...distinct.slice(0, MAX_GUESSES), ...attribute.slice(0, 1)]) {
    const [top] = found;
    // A guess that can neither beat the best, nor fill its gaps, nor be its rival need not be followed.
    const isBeaten =
      top && top.merit >= 5 - COST_WEIGHT * guess.cost && (lacking.length > 0 || top.candidate.support.every(Boolean));
    if (isBeaten && (guess.cost > top.guess.cost + RIVAL_COST || areNested(guess.seeds[0], top.guess.seeds[0])))
      continue;
    const candidate = candidateOf(guess, question, isValue);
    if (candidate) found.push({ candidate, guess, merit: meritOf(candidate, givens.length) });
    found.sort((one, other) => other.merit - one.merit);
  }
  return found.map(({ candidate }) => candidate);
}

const areNested = ({ tree, node }: Place, other: Place): boolean =>
  tree === other.tree && (tree.holds(node, other.node) || tree.holds(other.node, node));
