import { withEmbeddedJson } from '../page/embedded-json.js';
import { InputError } from '../page/input-error.js';
import { DEFAULT_PAGE_LIMITS } from '../page/page.js';
import { classesOf, signatureOf } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import type { Range, Tree } from '../page/tree.js';
import { isGroup, type Field, type Fields, type ValueField } from '../values/fields.js';
import { compileTerritories } from './anchors.js';
import { compileBuiltIn, selectVariant } from './built-in.js';
import { contradict } from './doubt.js';
import { applyOverrides, territoriesAround } from './overrides.js';
import { compileReading, compileSource } from './reading.js';
import { rangesOf, type Territory } from './scopes.js';
import type { Settings } from './settings.js';
import { compileElection, compileRule, MAJORITY, outermost } from './voting.js';
import type { FieldRules, GroupRules, Layout, RecordRules, Rules, SignRules, ValueRules } from './wrapper.js';

/** A value where it was found. `share` is the part of the rule sets that agreed on it. */
export interface Hit {
  node: number;
  text: string;
  share: number;
  /** Structured data gave it for the variant that the page's address selects. The node shows another variant's. */
  ofVariant?: boolean;
}

export interface FoundRecord {
  territory: Territory;
  values: Record<string, Hit[]>;
  groups: Record<string, FoundRecord[]>;
  /** Texts that stand in a field's own place and hold no value of its type, such as "Call us" for a price. */
  unread?: Record<string, string>;
  /** What a field's rival way reads, where that is another value. */
  rivals?: Record<string, Hit>;
}

export type RecordFinder = (tree: Tree, region: Range) => FoundRecord[];
/** Gives undefined when nothing in the record even looks like the field. */
export type ValueFinder = (territory: Territory, onUnread?: (text: string) => void) => Hit[] | undefined;

/** A field that every record had is more likely restyled than gone when most rules fail. */
const VALUE_QUORUM = 0.3;

function insideParent({ tree }: Territory, node: number, parent: string, top: number): boolean {
  for (; node >= top && node > 0; node = tree.parent[node]) if (signatureOf(tree, node) === parent) return true;
  return false;
}

function compileValueRules(rules: ValueRules, field: ValueField, classes?: Classes): ValueFinder {
  const { scope, parent } = rules;
  const ways = rules.ways.map(({ voters, reading }) => ({
    elect: compileElection(voters, !rules.optional && rules.ways.length === 1, classes),
    read: compileReading(reading, field, classes),
    names: Boolean(reading.cut?.names),
    ownText: reading.cut?.alone ? compileSource(reading, field) : undefined,
  }));
  return (territory, onUnread) => {
    const { tree } = territory;
    const ranges = rangesOf(territory, scope);
    let matched = false;
    let unread: string | undefined;
    for (const { elect, read, ownText, names } of ways) {
      let votes = elect(tree, ranges, field.many ? MAJORITY : rules.optional ? MAJORITY : VALUE_QUORUM);
      if (!votes.length) continue;
      matched = true;
      if (parent && votes.length > 1) {
        const inPlace = votes.filter(({ node }) => insideParent(territory, node, parent, ranges[0].from));
        if (inPlace.length) votes = inPlace;
      }
      if (field.many) {
        const hits = outermost(tree, votes).flatMap(({ node, share }) =>
          read(tree, node).map((text) => ({ node, text, share })),
        );
        if (hits.length) return withoutEchoes(tree, withoutSecondCopy(hits), names);
        continue;
      }
      if (scope === 'heading') votes = votes.slice(-1);
      if (votes.length > 1) votes.sort((one, other) => other.share - one.share);
      for (const { node, share } of votes) {
        const [text] = read(tree, node);
        if (text) return [{ node, text, share }];
        if (share > MAJORITY) unread ||= ownText?.(tree, node);
      }
    }
    if (unread) onUnread?.(unread);
    return matched ? [] : undefined;
  };
}

/** Pages often hold a list twice, once for wide screens and once for narrow. */
function withoutSecondCopy(hits: Hit[]): Hit[] {
  const half = hits.length / 2;
  const doubled = half >= 2 && hits.every(({ text }, index) => text === hits[index % half]?.text);
  return doubled && Number.isInteger(half) && hits[0].text !== hits[1].text ? hits.slice(0, half) : hits;
}

/** A value that other markup shows again is the same value, and so is a person named twice. A list's own repeats stay. */
function withoutEchoes(tree: Tree, hits: Hit[], names: boolean): Hit[] {
  const kindOf = ({ node }: Hit): string => `${signatureOf(tree, tree.parent[node])} ${signatureOf(tree, node)}`;
  const firsts = new Map<string, Hit>();
  return hits.filter((hit) => {
    const first = firsts.get(hit.text);
    if (!first) firsts.set(hit.text, hit);
    return !first || (!names && kindOf(first) === kindOf(hit));
  });
}

function compileSigns({ scope, signs, otherwise }: SignRules, classes?: Classes): ValueFinder {
  const tests = signs.map(({ rule, value }) => ({ matches: compileRule(rule, classes), value }));
  return (territory) => {
    for (const { matches, value } of tests) {
      for (const { from, to } of rangesOf(territory, scope)) {
        for (let node = from; node < to; node++) {
          if (matches(territory.tree, node)) return [{ node, text: value, share: 1 }];
        }
      }
    }
    return otherwise === undefined ? undefined : [{ node: territory.anchor, text: otherwise, share: 1 }];
  };
}

/** Whether a heading like the last one stands before a record, which ends the last one's reach even if it has no value. */
function opensSection({ tree, free, element }: Territory, last: Hit[] = []): boolean {
  let heading = last[0]?.node ?? 0;
  while (heading > 0 && !tree.tag[heading].block) heading = tree.parent[heading];
  if (tree.tag[heading].group !== 'HTML_HEADING') return false;
  for (let node = free.from; node < element.from; node++)
    if (tree.tag[node].name === tree.tag[heading].name) return true;
  return false;
}

/**
 * Loose rules outvote a failed one so that a field outlives a restyling. Where most records still satisfy all rules
 * there was none, and an element of another class is something else that stands where a missing value would.
 */
function dropStandIns(name: string, records: FoundRecord[]): void {
  const isDisputed = ({ values }: FoundRecord): boolean => values[name]?.[0].share < 1;
  const disputed = records.filter(isDisputed);
  if (!disputed.length) return;
  const agreed = records.filter((record) => record.values[name] && !isDisputed(record));
  if (agreed.length <= disputed.length) return;
  const classesAt = ({ territory, values }: FoundRecord): string[] => classesOf(territory.tree, values[name][0].node);
  const usual = new Set(agreed.flatMap(classesAt));
  for (const record of usual.size ? disputed : []) {
    const classes = classesAt(record);
    if (classes.length && !classes.some((each) => usual.has(each))) delete record.values[name];
  }
}

function compileField(
  name: string,
  rules: FieldRules,
  field: Field,
  classes?: Classes,
): (records: FoundRecord[]) => void {
  if (isGroup(field)) {
    const findMembers = compileRecordRules((rules as GroupRules).records, field.fields, classes);
    return (records) => {
      for (const { territory, groups } of records) {
        const members = rangesOf(territory, rules.scope).flatMap((range) => findMembers(territory.tree, range));
        if (members.length) groups[name] = members;
      }
    };
  }
  const find = 'signs' in rules ? compileSigns(rules, classes) : compileValueRules(rules as ValueRules, field, classes);
  const rival = 'ways' in rules && rules.rival;
  const findRival = rival && compileValueRules({ ...rules, ways: [rival], optional: true }, field, classes);
  return (records) => {
    let shared: Hit[] | undefined;
    for (const record of records) {
      const { territory, values } = record;
      const own = find(territory, (text) => ((record.unread ??= {})[name] = text));
      if (rules.scope === 'heading' && (own || opensSection(territory, shared))) shared = own;
      const hits = own ?? shared;
      if (hits?.length) values[name] = hits;
      const other = findRival && own?.length ? findRival(territory)?.[0] : undefined;
      if (other && contradict(values[name][0].text, other.text)) (record.rivals ??= {})[name] = other;
    }
    if (field.type === 'text' && !field.many) dropStandIns(name, records);
  };
}

/** Applying a wrapper: records first, then each field inside its record, whatever became of its siblings. */
export function compileRecordRules(
  rules: RecordRules,
  fields: Fields,
  classes?: Classes,
  overrides?: Settings['overrides'],
  maxRecords: number = Infinity,
): RecordFinder {
  const findTerritories = compileTerritories(rules, classes);
  const fillers = Object.entries(rules.fields)
    .filter(([name]) => Object.hasOwn(fields, name))
    .map(([name, fieldRules]) => compileField(name, fieldRules, fields[name], classes));
  fillers.push(compileBuiltIn(rules, fields));
  const hasLead = Object.hasOwn(rules.fields, rules.lead) && Object.hasOwn(fields, rules.lead);
  const isRecord = ({ values, groups }: FoundRecord): boolean =>
    !hasLead || Boolean(values[rules.lead] || groups[rules.lead]);
  return (tree, region) => {
    const found = findTerritories(tree, region);
    if (found.length > maxRecords) {
      const message = `${tree.page.url} has ${found.length} records, more than ${maxRecords}. Raise the limit maxPageRecords to read it.`;
      throw new InputError('page-too-long', message);
    }
    const css = found.length ? undefined : overrides?.[rules.lead]?.css;
    const records = (css ? territoriesAround(css, rules, tree, region) : found).map((territory): FoundRecord => ({
      territory,
      values: {},
      groups: {},
    }));
    for (const fill of fillers) fill(records);
    if (!rules.anchor && records[0]) selectVariant(records[0], rules, fields);
    if (!overrides) return records.filter(isRecord);
    const learned = new Set(records.filter(isRecord));
    applyOverrides(overrides, fields, rules, Object.hasOwn(overrides, rules.lead) ? records : [...learned]);
    return records.filter((record) => learned.has(record) || isRecord(record));
  };
}

const finders = new WeakMap<Layout, { fields: Fields; settings: Settings; find: RecordFinder }>();

export function applyLayout({ fields, settings }: Rules, layout: Layout, tree: Tree): FoundRecord[] {
  let known = finders.get(layout);
  if (known?.fields !== fields || known.settings !== settings) {
    const find = compileRecordRules(
      layout.records,
      fields,
      settings.classes,
      settings.overrides,
      settings.limits?.maxPageRecords ?? DEFAULT_PAGE_LIMITS.maxPageRecords,
    );
    finders.set(layout, (known = { fields, settings, find }));
  }
  return known.find(tree, { from: 0, to: layout.embeddedJson ? withEmbeddedJson(tree).size : tree.markupSize });
}

const valueCount = (records: FoundRecord[]): number =>
  records.reduce((sum, { values, groups }) => sum + Object.keys(values).length + Object.keys(groups).length, 0);

/** Applies the layout that reads the most from this page; among equals, the first. */
export function applyBestLayout(rules: Rules, tree: Tree): { layout: Layout; records: FoundRecord[] } {
  return rules.layouts
    .map((layout) => ({ layout, records: applyLayout(rules, layout, tree) }))
    .reduce((best, other) => (valueCount(other.records) > valueCount(best.records) ? other : best));
}
