import { nodesMarked } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import { positionOf } from '../page/siblings.js';
import { fold, nodeText, pageTitle } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import {
  isGroup,
  membersOf,
  textsOf,
  valueFields,
  type Fields,
  type GroupField,
  type ValueField,
} from '../values/fields.js';
import { isScannable } from '../wrapper/cut.js';
import { rangesOf, wholeRegion, type Territory } from '../wrapper/scopes.js';
import type { FieldRules, GroupRules, Note, RecordRules } from '../wrapper/wrapper.js';
import { anchorExamples, chooseLead, lifted, widened, type Anchored } from '../match/examples/lead.js';
import type { Example, Region } from '../match/examples/example.js';
import { induceVoters } from './induce.js';
import { chooseScope, induceField, labelField, type Ground, type LabelledField } from './learn-field.js';
import type { Label } from './label.js';
import { settleClaims } from './claims.js';
import { learnSigns } from './learn-signs.js';
import { findRepeats, groupByRepeats, type Grouping, type Repeat, type Repeats } from './repeats.js';
import { groupBy, mean, share, spread, sum, tallyOf } from '../page/statistics.js';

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

export interface Learned {
  rules: RecordRules;
  notes: Note[];
}

/** One guess at what the records are, with every field found in them. */
interface Reading {
  ground: Ground;
  labelled: Map<string, LabelledField>;
}

interface ListReading extends Reading, Repeats, Grouping {
  merit: number;
}

/** Rules learn no more from further records, and the time grows with them. */
const MAX_TRAINING_RECORDS = 150;
const MIN_RECORD_LIKENESS = 0.55;
const LIKENESS_OF_A_GAP = 0.2;
const ANCHOR_VOTERS = 3;
/** Fewer records under a heading may be the related items of a page about one thing. */
const LONG_LIST = 20;

export function groundOf(
  all: Territory[],
  exampleAt: (territory: Territory) => Example | undefined,
  single: boolean,
  classes?: Classes,
): Ground {
  const kept = new Set(spread(all, MAX_TRAINING_RECORDS));
  // What lies between two records may be the heading of an example further down.
  const opensSection = ({ free, element }: Territory): boolean => element.from - free.from > 1;
  const sections = all.filter(opensSection);
  if (sections.length < all.length / 2)
    for (const territory of sections.slice(0, 2 * MAX_TRAINING_RECORDS)) kept.add(territory);
  const territories = all.filter((territory) => kept.has(territory) || exampleAt(territory));
  const examples = new Map(
    territories.flatMap((territory, area) =>
      [exampleAt(territory) ?? []].flat().map((example) => [area, example] as const),
    ),
  );
  return { territories, examples, single, classes, pools: new Map() };
}

function labelAll(ground: Ground, fields: Fields): Reading {
  const labelled = new Map<string, LabelledField>();
  for (const [name, field] of valueFields(fields)) {
    const found = labelField(ground, name, field);
    if (found) labelled.set(name, found);
  }
  settleClaims([...labelled.values()]);
  return { ground, labelled };
}

const labelIn = ({ labellings }: LabelledField, area: number): Label | undefined =>
  labellings.find(({ byArea }) => byArea.has(area))?.byArea.get(area)?.[0];
const confidenceIn = (field: LabelledField, area: number): number | undefined => labelIn(field, area)?.confidence;

function readSingles({ regions, examples, fields, classes }: Lesson): Reading {
  const territories = regions.map(({ tree, range }) => wholeRegion(tree, range));
  const exampleAt = (territory: Territory): Example | undefined =>
    examples.find(({ region }) => region === regions[territories.indexOf(territory)]);
  return labelAll(groundOf(territories, exampleAt, true, classes), fields);
}

const isHeaderRow = ({ tree, element: { from } }: Territory): boolean =>
  tree.tag[from].name === 'tr' && positionOf(tree, from) === 1 && !/\d/.test(nodeText(tree, from));

/** Labels the repeats' records, drops those that turn out to hold little of what the examples do, and labels again. */
function readList(lesson: Lesson, lead: string, anchors: Anchored[], found: Repeats, rounds: number = 2): ListReading {
  const { pool, repeats } = found;
  const byRegion = groupBy(repeats, ({ member }) => pool.members[member].area);
  const anchorLists = lesson.regions.map(
    (_, area) => byRegion.get(area)?.map(({ member }) => pool.members[member].node) ?? [],
  );
  const grouping = groupByRepeats(lesson.regions, anchorLists, anchors);
  const byMember = new Map(repeats.map((repeat) => [repeat.member, repeat]));
  const repeatAt = ({ tree, anchor }: Territory): Repeat =>
    byMember.get(pool.indexOf({ tree, node: anchor }) as number) as Repeat;
  const ground = groundOf(
    grouping.territories,
    (territory) => repeatAt(territory).given?.example,
    false,
    lesson.classes,
  );
  const reading = labelAll(ground, lesson.fields);

  const local = [...reading.labelled].filter(([name, { scope }]) => name !== lead && scope !== 'heading');
  const leads = reading.labelled.get(lead);
  const names = ground.territories.map((_, area) => leads && labelIn(leads, area)?.texts[0]);
  const hasFigures = local.some(([name]) => isScannable((lesson.fields[name] as ValueField).type));
  const nameCounts = tallyOf(names);
  const scores = new Map(
    ground.territories.map((territory, area) => {
      const { likeness } = repeatAt(territory);
      const held = local.flatMap(([name, field]) => {
        const usual =
          field.labellings[0].byArea.size > 0.3 * ground.territories.length &&
          lesson.examples.every(({ text, partial }) => partial || textsOf(text, name).length);
        return confidenceIn(field, area) ?? (usual ? LIKENESS_OF_A_GAP : []);
      });
      const score = held.length ? 0.6 * likeness + 0.4 * mean(held) : likeness;
      // Rows such as "Nothing today" repeat their words and lack what records have.
      const isFiller =
        held.includes(LIKENESS_OF_A_GAP) &&
        ((nameCounts.get(names[area]) ?? 0) > 2 || (hasFigures && isHeaderRow(territory)));
      return [repeatAt(territory), names[area] && !isFiller ? score : 0];
    }),
  );
  const anchoring = new Set(grouping.territories.map(repeatAt));
  const kept = repeats
    .filter((repeat) => anchoring.has(repeat))
    .filter((repeat) => repeat.given || (scores.get(repeat) ?? repeat.likeness) >= MIN_RECORD_LIKENESS);
  if (kept.length < repeats.length && rounds > 1)
    return readList(lesson, lead, anchors, { pool, repeats: kept }, rounds - 1);
  const explained = share(Object.keys(lesson.fields), (name) => reading.labelled.has(name));
  const merit =
    explained ** 2 * sum(kept.map((repeat) => (scores.get(repeat) ?? repeat.likeness) - MIN_RECORD_LIKENESS));
  return { ...reading, ...grouping, pool, repeats: kept, merit };
}

/** Whether one reading owes its further records to cutting those of another in pieces. */
function splits({ territories: pieces }: Grouping, { territories }: Grouping): boolean {
  const sample = spread(territories, 40);
  const extraPieces = (endOf: (territory: Territory) => number): number[] =>
    sample.map((territory) => {
      const isInside = ({ tree, anchor }: Territory): boolean =>
        tree === territory.tree && anchor >= territory.element.from && anchor < endOf(territory);
      return Math.max(0, pieces.filter(isInside).length - 1);
    });
  const gain = pieces.length / territories.length - 1;
  return (
    territories.length > 2 &&
    (mean(extraPieces(({ element }) => element.to)) > gain / 2 ||
      share(
        extraPieces(({ free }) => free.to),
        Boolean,
      ) > 0.9)
  );
}

function readBestList(lesson: Lesson, lead: string): ListReading | undefined {
  const anchors = anchorExamples(lesson.examples, lesson.fields, lead);
  if (!anchors.length) return undefined;
  const repeatsOf = (from: Anchored[]): Repeats => {
    const { pool, repeats } = findRepeats(lesson.regions, from, lesson.classes);
    const taught = new Set(from.map((anchor) => pool.members[pool.indexOf(anchor) as number].area));
    return {
      pool,
      repeats: lesson.complete
        ? repeats.filter(({ given, member }) => given || !taught.has(pool.members[member].area))
        : repeats,
    };
  };
  let top = readList(lesson, lead, anchors, repeatsOf(anchors));
  for (const outer of [lifted(anchors), widened(anchors)]) {
    const found = outer && repeatsOf(outer);
    const reading =
      outer && found && found.repeats.length > top.repeats.length ? readList(lesson, lead, outer, found) : top;
    if (reading.repeats.length > top.repeats.length && reading.merit > top.merit && !splits(reading, top))
      top = reading;
  }
  return top;
}

/** Whether a page's title and its only main heading both name something. */
function isAbout(tree: Tree, name: string): boolean {
  const headings = nodesMarked(tree, 'h1').map((node) => nodeText(tree, node));
  return headings.length <= 2 && [pageTitle(tree), headings.join(' ')].some((text) => fold(text).includes(fold(name)));
}

/** With one example a page, the page is a list only if the example's lead repeats, and the other fields with it. */
function isList({ ground, labelled, repeats }: ListReading, { examples, fields }: Lesson, lead: string): boolean {
  const others = [...ground.territories.keys()].filter((area) => !ground.examples.has(area));
  const shown = valueFields(fields).filter(
    ([name, { type }]) => type !== 'choice' && examples.some(({ text }) => textsOf(text, name).length),
  );
  if (shown.length === 1 && examples.every(({ region, text }) => isAbout(region.tree, textsOf(text, lead)[0] ?? '')))
    return false;
  const isLong =
    others.length >= LONG_LIST && [...labelled.values()].filter(({ scope }) => scope === 'heading').length === 1;
  const repeating = share(shown, ([name]) => {
    const field = labelled.get(name);
    if (field?.scope === 'heading') return isLong && field.labellings[0].byArea.size > 1;
    return field && share(others, (area) => confidenceIn(field, area)) >= 0.5;
  });
  return repeats.length >= 2 * new Set(ground.territories.map(({ tree }) => tree)).size && repeating > 0.7;
}

function learnGroup(ground: Ground, name: string, field: GroupField): { rules: GroupRules; notes: Note[] } | undefined {
  const scope = chooseScope(ground, name, field);
  const regions = ground.territories.map((territory) => ({
    tree: territory.tree,
    range: rangesOf(territory, scope).at(-1) ?? territory.element,
  }));
  const examples = [...ground.examples].flatMap(([area, { text }]) =>
    membersOf(text, name).map((member) => ({ region: regions[area], text: member })),
  );
  const learned = learnRecords({
    fields: field.fields,
    key: [],
    regions,
    examples,
    classes: ground.classes,
    single: !field.many,
    complete: true,
  });
  const notes = learned?.notes.map((note) => ({ ...note, field: `${name}.${note.field}` })) ?? [];
  return learned && { rules: { scope, records: learned.rules }, notes };
}

function notesOn({ labelled }: Reading, lead: string): Note[] {
  const nameOf = (area: number): string =>
    (labelled.has(lead) && labelIn(labelled.get(lead) as LabelledField, area)?.texts[0]) || '';
  return [...labelled].flatMap(([field, { doubt, labellings }]): Note[] => {
    const disputed = labellings
      .slice(1)
      .find(({ byArea }) => [...byArea.values()].some(([{ confidence }]) => confidence === 1));
    const open = [...labellings[0].byArea].find(([, [{ confidence }]]) => confidence < 1)?.[0];
    if (disputed) {
      const advice = open === undefined ? '' : `, or add the record "${nameOf(open)}" to settle it`;
      return [
        {
          code: 'examples-disagree',
          field,
          message: `The examples show ${field} in different places. Check their values${advice}.`,
        },
      ];
    }
    if (!doubt) return [];
    const message = `The examples fit two readings of ${field}. Add the record "${nameOf(doubt.area)}" to settle it: Rewrap reads "${doubt.value}" there, and could read "${doubt.other}".`;
    return [{ code: 'examples-ambiguous', field, message }];
  });
}

/** Induces the rules of every field that the ground's examples show. */
export function learnFields(
  ground: Ground,
  fields: Fields,
  lead: string,
  { labelled }: Reading = labelAll(ground, fields),
): { fields: Record<string, FieldRules>; notes: Note[] } {
  const rules: Record<string, FieldRules> = {};
  const notes = notesOn({ ground, labelled }, lead);
  for (const [name, field] of Object.entries(fields)) {
    if (isGroup(field)) {
      const group = learnGroup(ground, name, field);
      if (group) rules[name] = group.rules;
      notes.push(...(group?.notes ?? []));
      continue;
    }
    const found = labelled.get(name);
    const shown = [...ground.examples.values()].filter(({ text }) => textsOf(text, name).length).length;
    const spelledOut = sum(found?.labellings.slice(0, 1).map(({ view }) => view.explains.size) ?? []) >= shown;
    const learned =
      (field.type === 'choice' && !spelledOut && learnSigns(ground, name)) ||
      (found && induceField(ground, field, found));
    if (learned && !('ways' in learned && !learned.ways.length)) rules[name] = learned;
  }
  return { fields: rules, notes };
}

/** Learns what the records of some regions are, and the rules of their fields. */
export function learnRecords(lesson: Lesson): Learned | undefined {
  const lead = chooseLead(lesson.fields, lesson.examples, lesson.key);
  if (!lead) return undefined;
  const crowded = new Set(lesson.examples.map(({ region }) => region)).size < lesson.examples.length;
  const list = lesson.single ? undefined : readBestList(lesson, lead);
  if (!list || !(crowded || lesson.single === false || isList(list, lesson, lead))) {
    const singles = readSingles(lesson);
    const { fields, notes } = learnFields(singles.ground, lesson.fields, lead, singles);
    return fields[lead] && { rules: { lead, fields }, notes };
  }
  const { pool, repeats, rise, span } = list;
  const members = new Set(repeats.map(({ member }) => member));
  const instances = {
    pool,
    positive: pool.where((_, index) => members.has(index)),
    negative: pool.where((_, index) => !members.has(index)),
  };
  const anchor = { voters: induceVoters(instances, ANCHOR_VOTERS), rise, span };
  const { fields, notes } = learnFields(list.ground, lesson.fields, lead, list);
  return anchor.voters.length && fields[lead] ? { rules: { anchor, lead, fields }, notes } : undefined;
}
