import { sameValues } from '../profile/known-records.js';
import { identityOf } from '../profile/lexicon.js';
import { leavesOf, type Example, type Region } from '../match/examples/example.js';
import { textsOf, valueFields, type RecordText, type ValueField } from '../values/fields.js';
import { learnLayout } from './learn-layout.js';
import { findOccurrences, mayShow } from '../columns/occurrences.js';
import { best, groupBy, spread, uniqueBy } from '../page/statistics.js';
import { readTree } from '../wrapper/extract.js';
import type { Layout } from '../wrapper/wrapper.js';
import type { Wrapper } from '../profile/wrapper.js';

const FIRST_EXAMPLES = 6;
const ADDED_EXAMPLES = 4;
const ROUNDS = 3;
const MAX_SOUGHT_RECORDS = 40;
const MIN_LEAD_LENGTH = 4;
/** In a list, a record's values lie within so many nodes of each other, unless one is in a heading. */
const NEARBY = 400;

/** A harvested record on a page. As an example it has the values that the page still shows: a price may have changed. */
export interface KnownRecord extends Example {
  record: RecordText;
}

function asShown(
  { fields, layouts }: Wrapper,
  record: RecordText,
  region: Region,
  lead: string,
): KnownRecord | undefined {
  const { tree, range } = region;
  const { anchor, fields: rules } = layouts[0].records;
  const places = findOccurrences(tree, range, fields[lead] as ValueField, textsOf(record, lead)[0]).slice(0, 6);
  const shownAt = places.map(({ first }) =>
    Object.keys(record).filter((name) => {
      const near =
        anchor && rules[name]?.scope !== 'heading'
          ? { from: Math.max(0, first - NEARBY), to: Math.min(range.to, first + NEARBY) }
          : range;
      const isShown = ({ field, value }: { field: ValueField; value: string }): boolean =>
        field.type === 'choice' || findOccurrences(tree, near, field, value).length > 0;
      return Object.hasOwn(fields, name) && leavesOf(record, name, fields[name]).every(isShown);
    }),
  );
  const shown = best(shownAt, (names) => names.length) ?? [];
  const all = Object.keys(record).filter((name) => Object.hasOwn(fields, name)).length;
  if (shown.length < Math.min(2, all) || shown.length < all / 2) return undefined;
  return {
    region,
    record,
    text: Object.fromEntries(shown.map((name) => [name, record[name]])),
    partial: shown.length < all,
  };
}

/** The records of the lexicon that the pages show. */
export function findKnownRecords(wrapper: Wrapper, regions: Region[]): KnownRecord[] {
  const { lead, anchor } = wrapper.layouts[0].records;
  if (!Object.hasOwn(wrapper.fields, lead)) return [];
  const named = wrapper.lexicon.records.filter((record) => textsOf(record, lead)[0]?.length >= MIN_LEAD_LENGTH);
  return regions.flatMap((region) => {
    const present = named.filter((record) => mayShow(region.tree, textsOf(record, lead)[0]));
    const shown = spread(present, MAX_SOUGHT_RECORDS).flatMap((record) => asShown(wrapper, record, region, lead) ?? []);
    const whole = shown.filter(({ partial }) => !partial);
    if (!anchor) return whole.length === 1 ? whole : shown.length === 1 ? shown : [];
    const namesakes = groupBy(shown, ({ text }) => identityOf(text, [lead]));
    return [...namesakes.values()].flatMap((same) =>
      same.some(({ partial }) => !partial) ? same.filter(({ partial }) => !partial) : same.slice(0, 1),
    );
  });
}

/** The known records that a layout does not give back as they were. */
function unmatched(wrapper: Wrapper, layout: Layout, known: Example[]): Example[] {
  const rules = { ...wrapper, layouts: [layout] };
  const compared = valueFields(wrapper.fields).filter(([, { type }]) => type !== 'choice');
  return [...groupBy(known, ({ region }) => region.tree)].flatMap(([tree, onPage]) => {
    const extracted = groupBy(readTree(rules, tree).records, ({ text }) => identityOf(text, [layout.records.lead]));
    const matches = ({ text: expected, partial }: Example, found: RecordText): boolean =>
      compared.every(
        ([name, field]) =>
          (partial && !(name in expected)) || sameValues(field, textsOf(found, name), textsOf(expected, name)),
      );
    return onPage.filter(
      (example) =>
        !extracted.get(identityOf(example.text, [layout.records.lead]))?.some(({ text }) => matches(example, text)),
    );
  });
}

function firstExamples(known: Example[]): Example[] {
  const whole = known.filter(({ partial }) => !partial);
  const pool = whole.length >= Math.min(3, known.length) ? whole : known;
  const traitsOf = ({ text }: Example): string =>
    Object.entries(text)
      .map(([name, value]) => `${name}${[value].flat().length > 1}`)
      .join();
  const chosen = new Set([...spread(pool, FIRST_EXAMPLES), ...uniqueBy(pool, traitsOf).slice(0, ADDED_EXAMPLES)]);
  return known.filter((example) => chosen.has(example));
}

/** Re-induction from known records: learns from a few, and adds those that the result gets wrong. */
export function deriveFromKnown(wrapper: Wrapper, known: Example[], regions: Region[]): Layout | undefined {
  const { fields, settings, layouts } = wrapper;
  const { lead, anchor } = layouts[0].records;
  let examples = firstExamples(known);
  let top: { layout: Layout; wrong: Example[] } | undefined;
  for (let round = 0; round < ROUNDS && examples.length; round++) {
    const layout = learnLayout({
      fields,
      key: [lead],
      regions,
      examples,
      classes: settings.classes,
      single: !anchor,
    })?.layout;
    const wrong = layout ? unmatched(wrapper, layout, known) : known;
    if (layout && (!top || wrong.length < top.wrong.length)) top = { layout, wrong };
    const added = spread(
      wrong.filter((example) => !example.partial && !examples.includes(example)),
      ADDED_EXAMPLES,
    );
    if (!added.length || wrong.length < 0.03 * known.length) break;
    examples = known.filter((example) => examples.includes(example) || added.includes(example));
  }
  return top?.layout;
}
