import { foreignPart, type Region } from '../../columns/kinds.js';
import { listOfOne, recordsAround, sampleOf, type List } from '../../columns/records.js';
import { nodesMarked } from '../../page/marks.js';
import type { Classes } from '../../page/semantic-classes.js';
import { positionOf } from '../../page/siblings.js';
import { groupBy, mean, share, spread, tallyOf } from '../../page/statistics.js';
import { fold, nodeText, pageTitle } from '../../page/text.js';
import { holdsAny, type Place } from '../../page/tree.js';
import {
  isGroup,
  membersOf,
  textsOf,
  valueFields,
  type Fields,
  type GroupField,
  type ValueField,
} from '../../values/fields.js';
import { isScannable } from '../../wrapper/cut.js';
import { rangesOf, type Territory } from '../../wrapper/scopes.js';
import type { Note } from '../../wrapper/wrapper.js';
import type { FieldMatch, GroupMatch, Match, SignMatch } from '../match.js';
import type { Example } from './example.js';
import {
  chooseScope,
  columnsIn,
  groundOf,
  lackingIn,
  supportIn,
  textIn,
  type ExampleMatch,
  type Ground,
} from './field.js';
import { anchorExamples, chooseLead } from './lead.js';
import { notesOn } from './notes.js';
import { listsHolding, type Holding } from './list.js';

export interface Lesson {
  fields: Fields;
  key: string[];
  regions: Region[];
  examples: Example[];
  classes?: Classes;
  /** Whether a region holds one record, if that is known. */
  single?: boolean;
  /** The examples are all the records of their regions. */
  complete?: boolean;
}

/** One guess at the records, with the column of each field in them. */
interface Attempt {
  list: List;
  ground: Ground;
  columns: Map<string, ExampleMatch>;
}

/** A record that is less like the examples must make up for it with its fields. */
const MIN_SUPPORT = 0.45;
const MAX_FOREIGN_PART = 0.35;
/** Fewer records under a heading may be the related items of a page about one thing. */
const LONG_LIST = 20;
/** A page that is named after its example is about that one thing, unless it has so many records. */
const MIN_LIST_ABOUT_ONE = 5;

function attemptOn(lesson: Lesson, { anchors, examples }: Holding, isWanted: (record: Territory) => boolean): Attempt {
  const list = recordsAround(lesson.regions, anchors, examples);
  const exampleAt = ({ tree, anchor }: Territory): Example | undefined =>
    examples.find((example) => example.tree === tree && example.node === anchor)?.example;
  const ground = groundOf(
    sampleOf(list, (record) => exampleAt(record) ?? isWanted(record)),
    exampleAt,
    false,
    lesson.classes,
  );
  return { list, ground, columns: columnsIn(ground, lesson.fields) };
}

const isHeaderRow = ({ tree, element: { from } }: Territory): boolean =>
  tree.tag[from].name === 'tr' && positionOf(tree, from) === 1 && !/\d/.test(nodeText(tree, from));

/** The records that hold too little of what the examples do. Those that `isNew` must hold more. */
function misfitsIn(
  { ground, columns }: Attempt,
  lesson: Lesson,
  lead: string,
  isNew: (record: Territory) => boolean,
): Territory[] {
  const usual = [...columns].filter(
    ([name, { scope, ways }]) =>
      scope !== 'heading' && share(ways[0].support, Boolean) > 0.3 && !lackingIn(ground.examples, name).length,
  );
  const hasFigures = usual.some(([name]) => isScannable((lesson.fields[name] as ValueField).type));
  const names = ground.sample.map((_, record) => textIn(columns.get(lead), record));
  const uses = tallyOf(names);
  const elementOf = ({ tree, element }: Territory): Place => ({ tree, node: element.from });
  const models = [...ground.examples.keys()].map((record) => elementOf(ground.sample[record]));
  const isBuiltOtherwise = (record: Territory): boolean => foreignPart(elementOf(record), models) > MAX_FOREIGN_PART;
  return ground.sample.filter((territory, record) => {
    if (ground.examples.has(record)) return false;
    const supports = usual.map(([, column]) => supportIn(column, record));
    // Rows such as "Nothing today" repeat their words and lack what records have.
    const isFiller =
      supports.includes(0) &&
      ((uses.get(names[record]) ?? 0) > 2 || isBuiltOtherwise(territory) || (hasFigures && isHeaderRow(territory)));
    return (
      !names[record] ||
      isFiller ||
      (isNew(territory) && (mean(supports) < MIN_SUPPORT || share(supports, Boolean) <= 0.5))
    );
  });
}

/** Whether a list owes its further anchors to cutting the records of another in pieces. */
function splits(anchors: Place[], { records }: List): boolean {
  const byPage = groupBy(anchors, ({ tree }) => tree);
  const some = spread(records, 40);
  const countIn = ({ tree, element }: Territory, to: number): number =>
    (byPage.get(tree) ?? []).filter(({ node }) => node >= element.from && node < to).length;
  const gain = anchors.length / records.length - 1;
  const pieces = mean(some.map((record) => Math.max(0, countIn(record, record.element.to) - 1)));
  return (
    pieces > gain / 2 || (records.length > 2 && share(some, (record) => countIn(record, record.free.to) > 1) > 0.9)
  );
}

/** Starts from the list that fits the examples most closely, and takes a wider one where its further records hold up. */
function bestList(lesson: Lesson, lead: string): Attempt | undefined {
  const anchored = anchorExamples(lesson.examples, lesson.fields, lead);
  let top: Attempt | undefined;
  for (const holding of anchored.length ? listsHolding(lesson.regions, anchored) : []) {
    const taught = new Set(holding.examples.map(({ example }) => example.region));
    const isUntaught = ({ tree, node }: Place): boolean =>
      holding.examples.some((example) => example.tree === tree && example.node === node) ||
      ![...taught].some((region) => region.tree === tree && node >= region.range.from && node < region.range.to);
    const anchors = lesson.complete ? holding.anchors.filter(isUntaught) : holding.anchors;
    const isAlone = anchors.length <= new Set(anchors.map(({ tree }) => tree)).size && lesson.single !== false;
    if (isAlone) continue;
    if (top && (anchors.length <= top.list.records.length || splits(anchors, top.list))) continue;
    const earlier = groupBy(top?.list.records ?? [], ({ tree }) => tree);
    const isNew = ({ tree, element }: Territory): boolean =>
      Boolean(top) && !holdsAny(earlier.get(tree)?.map(({ anchor }) => anchor) ?? [], element.from, element.to);
    let wanted = 0;
    let attempt = attemptOn(lesson, { ...holding, anchors }, (record) => isNew(record) && wanted++ < 2 * LONG_LIST);
    const misfits = misfitsIn(attempt, lesson, lead, isNew);
    const kept = anchors.filter(
      ({ tree, node }) => !misfits.some((record) => record.tree === tree && record.anchor === node),
    );
    const newcomers = attempt.ground.sample.filter(isNew);
    if (top && (kept.length <= top.list.records.length || newcomers.every((record) => misfits.includes(record))))
      continue;
    if (misfits.length)
      attempt = attemptOn(lesson, { ...holding, anchors: kept }, (record) =>
        newcomers.some(({ anchor }) => anchor === record.anchor),
      );
    if (!top || explainedBy(attempt) >= explainedBy(top)) top = attempt;
  }
  return top;
}

const explainedBy = ({ columns }: Attempt): number =>
  [...columns.values()].reduce(
    (count, { ways }) => count + new Set(ways.flatMap(({ explains }) => [...explains])).size,
    0,
  );

/** Whether a page's title or its only main heading names its example. */
function isAbout({ region: { tree }, text: record }: Example, lead: string): boolean {
  const [name = ''] = textsOf(record, lead);
  const headings = nodesMarked(tree, 'h1').map((node) => nodeText(tree, node));
  return headings.length <= 2 && [pageTitle(tree), headings.join(' ')].some((text) => fold(text).includes(fold(name)));
}

/** With one example a page, the page is a list only if the example's lead repeats, and the other fields with it. */
function isList({ list, ground, columns }: Attempt, { examples, fields }: Lesson, lead: string): boolean {
  const others = [...ground.sample.keys()].filter((record) => !ground.examples.has(record));
  const shown = valueFields(fields).filter(
    ([name, { type }]) => type !== 'choice' && examples.some(({ text }) => textsOf(text, name).length),
  );
  const isShort = list.records.length < MIN_LIST_ABOUT_ONE * examples.length;
  if ((shown.length === 1 || isShort) && examples.every((example) => isAbout(example, lead))) return false;
  const isLong =
    others.length >= LONG_LIST && [...columns.values()].filter(({ scope }) => scope === 'heading').length === 1;
  const repeating = share(shown, ([name]) => {
    const column = columns.get(name);
    const filled = others.filter((record) => supportIn(column, record)).length;
    return column?.scope === 'heading' ? isLong && filled > 0 : filled >= others.length / 2 && filled > 0;
  });
  return list.records.length >= 2 * new Set(list.records.map(({ tree }) => tree)).size && repeating > 0.7;
}

function matchGroup(ground: Ground, name: string, field: GroupField, notes: Note[]): GroupMatch | undefined {
  const scope = chooseScope(ground, name, field);
  const regions = ground.sample.map((record) => ({
    tree: record.tree,
    range: rangesOf(record, scope).at(-1) ?? record.element,
  }));
  const examples = [...ground.examples].flatMap(([record, { text, partial }]) =>
    membersOf(text, name).map((member) => ({ region: regions[record], text: member, partial })),
  );
  const { classes } = ground;
  const found = matchExamples({
    fields: field.fields,
    key: [],
    regions,
    examples,
    classes,
    single: !field.many,
    complete: true,
  });
  notes.push(...(found?.notes ?? []).map((note) => ({ ...note, field: `${name}.${note.field}` })));
  return found && { scope, members: found.match };
}

/** A choice is a sign, and no text, unless the page spells out each example's value, and only there. */
function signsOf({ examples }: Ground, name: string, column?: ExampleMatch): SignMatch | undefined {
  const values = new Map<number, string | null>(lackingIn(examples, name).map((record) => [record, null]));
  for (const [record, { text }] of examples) if (textsOf(text, name).length) values.set(record, textsOf(text, name)[0]);
  const [way] = column?.ways ?? [];
  const shown = [...values].filter(([, value]) => value !== null);
  const isInEveryRecord =
    way && shown.length < values.size && new Set(way.texts.flat()).size === 1 && share(way.support, Boolean) > 0.5;
  return way?.explains.size >= shown.length && !isInEveryRecord ? undefined : { values };
}

/** Matches every field that the ground's examples show. */
export function matchFields(
  ground: Ground,
  fields: Fields,
  lead: string,
  columns = columnsIn(ground, fields),
): { fields: Match['fields']; notes: Note[] } {
  const notes = notesOn(ground, columns, lead);
  const matched = Object.entries(fields).flatMap(([name, field]): [string, FieldMatch][] => {
    const column = columns.get(name);
    const found = isGroup(field)
      ? matchGroup(ground, name, field, notes)
      : (field.type === 'choice' && signsOf(ground, name, column)) || column;
    return found ? [[name, found]] : [];
  });
  return { fields: new Map(matched), notes };
}

/** Finds the list that holds some examples, and the column of each of their fields. */
export function matchExamples(lesson: Lesson): { match: Match; notes: Note[] } | undefined {
  const { regions, examples, fields, classes, single } = lesson;
  const lead = chooseLead(fields, examples, lesson.key);
  if (!lead) return undefined;
  const crowded = new Set(examples.map(({ region }) => region)).size < examples.length;
  const areOwnPages = !crowded && examples.length > 1 && examples.every((example) => isAbout(example, lead));
  let attempt = (single ?? areOwnPages) ? undefined : bestList(lesson, lead);
  if (!attempt || !(crowded || single === false || isList(attempt, lesson, lead))) {
    const list = listOfOne(regions);
    const exampleAt = (record: Territory): Example | undefined =>
      examples.find(({ region }) => region === regions[list.records.indexOf(record)]);
    const ground = groundOf(sampleOf(list, exampleAt), exampleAt, true, classes);
    attempt = { list, ground, columns: columnsIn(ground, fields) };
  }
  const { list, ground, columns } = attempt;
  const { notes, ...matched } = matchFields(ground, fields, lead, columns);
  return { match: { list, sample: ground.sample, lead, ...matched }, notes };
}
