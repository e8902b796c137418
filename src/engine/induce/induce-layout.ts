import { localPath } from '../columns/lists.js';
import type { List } from '../columns/records.js';
import type { FieldMatch, Match, ValueMatch } from '../match/match.js';
import type { Classes } from '../page/semantic-classes.js';
import { spread } from '../page/statistics.js';
import type { Place } from '../page/tree.js';
import type { Field, Fields, GroupField, ValueField } from '../values/fields.js';
import { inferFormat } from '../values/format.js';
import { compileRecordRules } from '../wrapper/apply.js';
import { compileReading } from '../wrapper/reading.js';
import { rangesOf, type Scope, type Territory } from '../wrapper/scopes.js';
import type { FieldRules, Layout, RecordRules, ValueRules } from '../wrapper/wrapper.js';
import { induceVoters } from './induce.js';
import { induceSigns } from './signs.js';
import { Pool, type Area, type Member } from './pool.js';
import { inferStructure, parentOfField } from './structure.js';

/** One page bears out any rule, so a page about one thing gets more of them. */
const VOTERS = { list: 3, single: 7 };
const MAX_STRUCTURE_RECORDS = 100;
const MAX_READ_NODES = 150;
const KIND_LEVELS = 3;
const STAND_INS = 2;
const [SAMPLED, UNSAMPLED] = [1, 2];

const tagsOf = (places: Place[]): string[] => [...new Set(places.map(({ tree, node }) => tree.tag[node].name))];

function induceAnchor({ list: { regions, records, reach }, sample }: Match, classes?: Classes): RecordRules['anchor'] {
  const anchors = records.map(({ tree, anchor }) => ({ tree, node: anchor }));
  // A page on which no record was found may have had some, so it says nothing against a rule.
  const shown = regions.filter(({ tree, range }) => range.from > 0 || anchors.some((anchor) => anchor.tree === tree));
  const areas = shown.map(({ tree, range }) => ({ tree, ranges: [range], top: range.from }));
  const owners = new Map(shown.map(({ tree }) => [tree, new Uint8Array(tree.size)]));
  for (const { tree, element } of records) owners.get(tree)?.fill(UNSAMPLED, element.from, element.to);
  for (const { tree, element, free } of sample)
    owners.get(tree)?.fill(SAMPLED, element.from, Math.min(free.to, tree.end[Math.max(0, tree.parent[element.from])]));
  const kinds = new Set(anchors.map((anchor) => localPath(anchor, 2)));
  const seen = new Map<string, number>();
  // Of the many nodes outside the list that are nothing like an anchor, a few of each kind stand for all.
  const isTelling = (place: Place): boolean => {
    const owner = owners.get(place.tree)?.[place.node];
    if (owner || kinds.has(localPath(place, 2))) return owner !== UNSAMPLED;
    const kind = localPath(place, KIND_LEVELS + 1);
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return (seen.get(kind) as number) <= STAND_INS;
  };
  const pool = new Pool(areas, tagsOf(anchors), classes, isTelling);
  const members = new Set(anchors.map((anchor) => pool.indexOf(anchor)));
  const [positive, negative] = [true, false].map((wanted) => pool.where((_, index) => members.has(index) === wanted));
  return reach && { voters: induceVoters({ pool, positive, negative }, VOTERS.list), ...reach };
}

function areaOf(record: Territory, scope: Scope): Area {
  const { tree, element } = record;
  const top =
    scope === 'inside' ? element.from : scope === 'after' || scope === 'before' ? tree.parent[element.from] : 0;
  return { tree, ranges: rangesOf(record, scope), top };
}

function induceValue(
  { sample, list }: Pick<Match, 'sample' | 'list'>,
  { scope, ways, rival }: ValueMatch,
  field: ValueField,
  classes?: Classes,
): ValueRules | undefined {
  const areas = sample.map((record) => areaOf(record, scope));
  const settled = new Set<number>();
  const column: string[] = [];
  const induced = ways.flatMap(({ reading, nodes }) => {
    const places = nodes.flatMap((own, record) => own.map((node) => ({ tree: sample[record].tree, node })));
    const pool = new Pool(areas, tagsOf(places), classes);
    const reader = compileReading(reading, field, classes);
    const texts = nodes.map((own, record) => own.flatMap((node) => reader(sample[record].tree, node)));
    const kinds = new Set(places.map((place) => localPath(place, KIND_LEVELS)));
    const isWrong = ({ tree, node, area }: Member): boolean => {
      if (nodes[area].includes(node) || settled.has(area)) return false;
      if (!kinds.has(localPath({ tree, node }, KIND_LEVELS)) || tree.end[node] - node > MAX_READ_NODES) return true;
      // Of equal matches the first counts, so a later one of the same kind does no harm. Nor does one that adds no value.
      const isLater =
        list.reach && scope !== 'heading' && !field.many && node > nodes[area][0] && signed({ tree, node });
      return !isLater && reader(tree, node).some((text) => field.many || text !== texts[area][0]);
    };
    const signed = (place: Place): boolean => localPath(place, KIND_LEVELS).includes('.');
    const instances = {
      pool,
      positive: pool.where(({ node, area }) => nodes[area].includes(node)),
      negative: pool.where(isWrong),
    };
    nodes.forEach((own, record) => own.length && settled.add(record));
    column.push(...texts.flat());
    const voters = induceVoters(instances, list.reach ? VOTERS.list : VOTERS.single);
    return voters.length ? [{ voters, reading }] : [];
  });
  const optional = settled.size < sample.length;
  if (!induced.length) return undefined;
  const other = rival && !field.many && induceValue({ sample, list }, { scope, ways: [rival] }, field, classes);
  const format = inferFormat(field.type, column);
  return { scope, ...(optional && { optional }), ways: induced, ...(other && { rival: other.ways[0] }), format };
}

function induceField(
  match: Pick<Match, 'sample' | 'list'>,
  found: FieldMatch,
  field: Field,
  classes?: Classes,
): FieldRules | undefined {
  if ('values' in found) return induceSigns(match.sample, found);
  if ('ways' in found) return induceValue(match, found, field as ValueField, classes);
  const records = induceRecords(found.members, (field as GroupField).fields, classes);
  return records && { scope: found.scope, records };
}

/** The rules of every matched field. */
export function induceFields(match: Omit<Match, 'lead'>, fields: Fields, classes?: Classes): RecordRules['fields'] {
  return Object.fromEntries(
    [...match.fields].flatMap(([name, found]) =>
      [induceField(match, found, fields[name], classes) ?? []].flat().map((rules) => [name, rules]),
    ),
  );
}

function induceRecords(match: Match, fields: Fields, classes?: Classes): RecordRules | undefined {
  const { lead, list } = match;
  const anchor = list.reach && induceAnchor(match, classes);
  const rules = induceFields(match, fields, classes);
  return rules[lead] && anchor?.voters.length !== 0 ? { ...(anchor && { anchor }), lead, fields: rules } : undefined;
}

/** Completes rules with the record structure of all that they find, which tells each field the element it belongs in. */
export function layoutOf(rules: RecordRules, fields: Fields, regions: List['regions'], classes?: Classes): Layout {
  const find = compileRecordRules(rules, fields, classes);
  const found = regions.flatMap(({ tree, range }) => find(tree, range));
  const structure = inferStructure(spread(found, MAX_STRUCTURE_RECORDS));
  const placed = Object.entries(rules.fields).map(([name, fieldRules]) => {
    const parent = 'ways' in fieldRules ? parentOfField(structure, name) : undefined;
    return [name, parent ? { ...fieldRules, parent } : fieldRules] as const;
  });
  const embeddedJson = regions.some(({ tree, range }) => range.to > tree.markupSize);
  return {
    records: { ...rules, fields: Object.fromEntries(placed) },
    structure,
    ...(embeddedJson && { embeddedJson }),
  };
}

/** Rules that give a match's columns back, on pages not yet seen too. */
export function induceLayout(match: Match, fields: Fields, classes?: Classes): Layout | undefined {
  const rules = induceRecords(match, fields, classes);
  return rules && layoutOf(rules, fields, match.list.regions, classes);
}
