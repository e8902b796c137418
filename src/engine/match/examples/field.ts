import { Table } from '../../columns/table.js';
import { isUnder } from '../../page/cues.js';
import type { Classes } from '../../page/semantic-classes.js';
import { best, share, spread } from '../../page/statistics.js';
import { nearestShape, shapeOf } from '../../page/text-shape.js';
import type { Range } from '../../page/tree.js';
import { textsOf, valueFields, type Field, type Fields, type ValueField } from '../../values/fields.js';
import { contradict } from '../../wrapper/doubt.js';
import { rangesOf, SCOPES, type Scope, type Territory } from '../../wrapper/scopes.js';
import type { ValueMatch } from '../match.js';
import { isOldPrice, priceByMeaning } from './by-meaning.js';
import { candidatesFor, RIVAL_COST, type Candidate, type Given } from './candidates.js';
import { lacks, leavesOf, occurrencesOf, pathsOf, type Example } from './example.js';
import { spotsAt } from './readings.js';

/** The records to learn from, and which of them the examples are. */
export interface Ground {
  sample: Territory[];
  examples: Map<number, Example>;
  /** Each region is one record. */
  single: boolean;
  classes?: Classes;
  tables: Map<Scope, Table>;
}

export interface ExampleMatch extends ValueMatch {
  ways: Candidate[];
  /** The other columns that fit the examples as well. */
  others: Candidate[];
  /** One of those, and a record in which it differs. */
  rival?: Candidate & { record: number };
}

const MAX_WAYS = 3;
const MAX_OCCURRENCES = 25;
/** What a second way must show before it may fill the gaps of the first. */
const MIN_FALLBACK = { support: 0.25, shape: 0.4 };

export function groundOf(
  sample: Territory[],
  exampleAt: (record: Territory) => Example | undefined,
  single: boolean,
  classes?: Classes,
): Ground {
  const examples = sample.flatMap((territory, record) =>
    [exampleAt(territory) ?? []].flat().map((example) => [record, example] as const),
  );
  return { sample, examples: new Map(examples), single, classes, tables: new Map() };
}

export const supportIn = (column: ExampleMatch | undefined, record: number): number =>
  Math.max(0, ...(column?.ways ?? []).map(({ support }) => support[record]));
export const textIn = (column: ExampleMatch | undefined, record: number): string =>
  column?.ways.flatMap(({ texts }) => texts[record])[0] ?? '';

const searchRanges = (territory: Territory, scope: Scope): Range[] =>
  scope === 'heading' ? [{ from: territory.region.from, to: territory.anchor }] : rangesOf(territory, scope);

/** The narrowest scope in which the most examples show the field. */
export function chooseScope({ sample, examples, single }: Ground, name: string, field: Field): Scope {
  const firsts = [...examples].flatMap(([record, example]) =>
    leavesOf(example.text, name, field)
      .slice(0, 1)
      .map((leaf) => ({ record, example, leaf })),
  );
  const shown = (scope: Scope): number =>
    share(firsts, ({ record, example, leaf }) =>
      searchRanges(sample[record], scope).some(
        (range) => occurrencesOf(example, name, leaf.field, leaf.value, range).length,
      ),
    );
  if (single || !firsts.length || shown('inside') === 1) return 'inside';
  return best(SCOPES, (scope) => shown(scope) - (scope === 'heading' || scope === 'json' ? 0.2 : 0)) as Scope;
}

function givensOf({ sample, examples }: Ground, name: string, field: ValueField, scope: Scope): Given[] {
  const givens = [...examples].flatMap(([record, example]) => {
    const { tree, anchor } = sample[record];
    const values = textsOf(example.text, name).map((text) => {
      const spots = searchRanges(sample[record], scope).flatMap((range) => {
        const occurrences = occurrencesOf(example, name, field, text, range);
        const near = scope === 'heading' ? occurrences.slice(-3) : occurrences.slice(0, MAX_OCCURRENCES);
        return near.flatMap((occurrence) => spotsAt(tree, occurrence, range, field, text));
      });
      // Of several links to one address, the one around the lead is the one that every record has.
      if (field.type === 'url')
        for (const spot of spots) if (tree.holds(spot.node, anchor) || tree.holds(anchor, spot.node)) spot.cost -= 0.4;
      return { text, spots: spots.sort((one, other) => one.cost - other.cost) };
    });
    const clicked = pathsOf(example.text, name).some(Boolean);
    return values.length && values.every(({ spots }) => spots.length) ? [{ record, values, clicked }] : [];
  });
  if (scope !== 'heading') return givens;
  // A heading belongs to the first record under it.
  const moved = givens.flatMap(({ record, values: [{ text, spots }] }) => {
    const recordOf = (node: number): number =>
      sample.findIndex(({ tree, free, anchor }) => tree === sample[record].tree && free.from <= node && node < anchor);
    const first = Math.max(...spots.map(({ node }) => recordOf(node)));
    const own = spots.filter(({ node }) => recordOf(node) === first);
    return first < 0 ? [] : [{ record: first, values: [{ text, spots: own }] }];
  });
  return [...new Map(moved.map((given) => [given.record, given])).values()];
}

/** A column that differs from the field's in some record, by a value that no other field has there, and that is no old price. */
function rivalOf(
  { sample }: Ground,
  { ways: [first], others }: ExampleMatch,
  taken: Candidate[],
): ExampleMatch['rival'] {
  for (const other of others) {
    const record = other.texts.findIndex(
      (texts, at) =>
        contradict(first.texts[at].join(), texts.join()) &&
        !taken.some((way) => way.texts[at][0] === texts[0]) &&
        !isOldPrice(sample[at], texts[0]),
    );
    if (record >= 0) return { ...other, record };
  }
  return undefined;
}

/** A value that is cut out of a longer text may be there by chance, as a brand is in a title. */
const isCutOut = ({ reading: { cut } }: Candidate): boolean =>
  Boolean(cut?.right ?? (cut?.nth === undefined && cut?.left));

const readsAlike = (one: Candidate, other: Candidate): boolean =>
  one.texts.every(([text], record) => !text || !other.texts[record].length || other.texts[record][0] === text);

/** A candidate in those records alone for which `holds` does. */
function narrowed(candidate: Candidate, holds: (record: number) => boolean): Candidate {
  const only = <T>(values: T[], none: T): T[] => values.map((value, record) => (holds(record) ? value : none));
  return {
    ...candidate,
    nodes: only(candidate.nodes, []),
    texts: only(candidate.texts, []),
    support: only(candidate.support, 0),
  };
}

function matchInScope(
  ground: Ground,
  name: string,
  field: ValueField,
  scope: Scope,
  unheaded: number[] = [],
): ExampleMatch | undefined {
  const { sample, examples, tables, classes } = ground;
  const table = tables.get(scope) ?? new Table(sample, scope);
  tables.set(scope, table);
  const givens = givensOf(ground, name, field, scope);
  const lacking = scope === 'heading' ? unheaded : lackingIn(examples, name);
  const ranked = (some: Given[]): Candidate[] => candidatesFor({ table, field, givens: some, lacking, classes });
  const [first, ...others] = ranked(givens);
  if (!first) return undefined;
  const understood = priceByMeaning({ table, field, givens, lacking }, first);
  if (understood) return { scope, ways: [understood], others: [] };

  const isGiven = (record: number): boolean => givens.some((given) => given.record === record);
  const ways = [narrowed(first, (record) => !isGiven(record) || first.explains.has(record))];
  const shapes = spread(
    givens.flatMap(({ values }) => values),
    20,
  ).map(({ text }) => shapeOf(text));
  const isOpen = (record: number): boolean => ways.every(({ nodes }) => !nodes[record].length);
  const fills = ({ explains, support, texts }: Candidate, record: number): boolean =>
    isGiven(record)
      ? explains.has(record)
      : support[record] >= MIN_FALLBACK.support &&
        nearestShape(shapeOf(texts[record][0]), shapes) >= MIN_FALLBACK.shape;
  while (ways.length < MAX_WAYS) {
    const unexplained = givens.filter(({ record }) => isOpen(record));
    const spare =
      scope === 'heading' || lacking.length
        ? []
        : others.filter((other) => (!isCutOut(other) || isCutOut(first)) && readsAlike(first, other));
    const next = (unexplained.length ? ranked(unexplained) : spare)
      .map((other) => narrowed(other, (record) => isOpen(record) && fills(other, record)))
      .find(({ nodes }) => nodes.some((own) => own.length));
    if (!next) break;
    ways.push(next);
  }
  const fitsAsWell = ({ explains, cost }: Candidate): boolean =>
    explains.size >= first.explains.size && cost < first.cost + RIVAL_COST;
  return { scope, ways, others: others.filter(fitsAsWell) };
}

/** The records of the examples that are known not to have a field. */
export const lackingIn = (examples: Ground['examples'], name: string): number[] =>
  [...examples].filter(([, example]) => lacks(example, name)).map(([record]) => record);

/** Finds a field's column, from where the examples show it. */
function matchField(ground: Ground, name: string, field: ValueField): ExampleMatch | undefined {
  const found = matchInScope(ground, name, field, chooseScope(ground, name, field));
  if (!found) return undefined;
  const [{ nodes, explains }] = found.ways;
  if (found.scope === 'heading') {
    // A heading that was taken for the field, although an example under it lacks the field.
    const headings = lackingIn(ground.examples, name).map((record) =>
      nodes.findLastIndex((own, at) => at <= record && own.length),
    );
    const unheaded = headings.filter((record) => record >= 0 && !explains.has(record));
    return unheaded.length ? matchInScope(ground, name, field, 'heading', unheaded) : found;
  }
  // What stands before only some records, in a heading's markup, is shared by those that follow.
  const isHeading = (record: number): boolean =>
    field.type === 'date' ||
    isUnder(
      ground.sample[record].tree,
      nodes[record][0],
      (tree, element) => tree.tag[element].group === 'HTML_HEADING',
    );
  const isShared =
    found.scope === 'before' && share(nodes, (own) => own.length) < 0.8 && [...explains].every(isHeading);
  return isShared ? matchInScope(ground, name, field, 'heading') : found;
}

/**
 * Finds each field's column. In a record that lacks a field, the nearest thing to it is often another field's value: where
 * two fields that the examples keep apart take the same words, the surer one keeps them.
 */
export function columnsIn(ground: Ground, fields: Fields): Map<string, ExampleMatch> {
  const columns = new Map(
    valueFields(fields).flatMap(([name, field]) =>
      [matchField(ground, name, field) ?? []].flat().map((found) => [name, found] as const),
    ),
  );
  const sureness = ({ support, texts }: Candidate, record: number): number =>
    support[record] *
    nearestShape(
      shapeOf(texts[record][0]),
      [...ground.examples.keys()].flatMap((example) => texts[example]).map(shapeOf),
    );
  const ways = [...columns.values()].flatMap((column) => column.ways);
  for (const [index, one] of ways.entries()) {
    for (const other of ways.slice(index + 1)) {
      const clashes = [...ground.sample.keys()].filter((record) => {
        const [{ tree }, [mine], [theirs]] = [ground.sample[record], one.nodes[record], other.nodes[record]];
        const [text] = one.texts[record];
        return text && text === other.texts[record][0] && (tree.holds(mine, theirs) || tree.holds(theirs, mine));
      });
      if (clashes.some((record) => ground.examples.has(record))) continue;
      for (const record of clashes) {
        const weaker = sureness(one, record) < sureness(other, record) ? one : other;
        [weaker.nodes[record], weaker.texts[record], weaker.support[record]] = [[], [], 0];
      }
    }
  }
  for (const column of columns.values()) column.rival = rivalOf(ground, column, ways);
  return columns;
}
