import type { Region } from '../columns/kinds.js';
import type { Example } from '../match/examples/example.js';
import { matchExamples } from '../match/examples/match-examples.js';
import { groupBy, spread, uniqueBy } from '../page/statistics.js';
import { sameValues } from '../profile/known-records.js';
import { identityOf } from '../profile/lexicon.js';
import type { Wrapper } from '../profile/wrapper.js';
import { textsOf, valueFields, type RecordText, type ValueField } from '../values/fields.js';
import { readTree } from '../wrapper/extract.js';
import type { Layout } from '../wrapper/wrapper.js';
import { induceLayout } from './induce-layout.js';

const FIRST_EXAMPLES = 6;
const ADDED_EXAMPLES = 4;
const ROUNDS = 3;
const FEW_WRONG = 0.03;

/** The examples that a layout does not give back. */
function unmatched(wrapper: Wrapper, layout: Layout, known: Example[]): Example[] {
  const rules = { ...wrapper, layouts: [layout] };
  const nameOf = (record: RecordText): string => identityOf(record, [layout.records.lead]);
  const compared = valueFields(wrapper.fields).filter(([, { type }]) => type !== 'choice');
  const matches = ({ text: expected, partial }: Example, found: RecordText): boolean =>
    compared.every(
      ([name, field]) =>
        (partial && !(name in expected)) || sameValues(field, textsOf(found, name), textsOf(expected, name)),
    );
  return [...groupBy(known, ({ region }) => region.tree)].flatMap(([tree, onPage]) => {
    const extracted = groupBy(readTree(rules, tree).records, ({ text }) => nameOf(text));
    return onPage.filter((example) => !extracted.get(nameOf(example.text))?.some(({ text }) => matches(example, text)));
  });
}

/** Some records from all over the pages, and one with each set of fields and each value of a choice. */
function firstExamples({ fields }: Wrapper, known: Example[]): Example[] {
  const whole = known.filter(({ partial }) => !partial);
  const pool = whole.length >= Math.min(3, known.length) ? whole : known;
  const traitsOf = ({ text }: Example): string =>
    Object.entries(text)
      .map(
        ([name, value]) =>
          `${name}${(fields[name] as ValueField).type === 'choice' ? value : [value].flat().length > 1}`,
      )
      .join();
  const chosen = new Set([...spread(pool, FIRST_EXAMPLES), ...uniqueBy(pool, traitsOf).slice(0, FIRST_EXAMPLES)]);
  return known.filter((example) => chosen.has(example));
}

/** Re-induction from known records: learns from a few, and adds those that the result gets wrong. */
export function layoutFromKnown(wrapper: Wrapper, known: Example[], regions: Region[]): Layout | undefined {
  const { fields, settings, layouts } = wrapper;
  const { lead, anchor } = layouts[0].records;
  const lesson = { fields, key: [lead], regions, classes: settings.classes, single: !anchor };
  let examples = firstExamples(wrapper, known);
  let top: { layout: Layout; wrong: Example[] } | undefined;
  for (let round = 0; round < ROUNDS && examples.length; round++) {
    const match = matchExamples({ ...lesson, examples })?.match;
    const layout = match && induceLayout(match, fields, settings.classes);
    const wrong = layout ? unmatched(wrapper, layout, known) : known;
    if (layout && (!top || wrong.length < top.wrong.length)) top = { layout, wrong };
    const untaught = wrong.filter((example) => !example.partial && !examples.includes(example));
    if (!untaught.length || wrong.length < FEW_WRONG * known.length) break;
    const added = spread(untaught, ADDED_EXAMPLES);
    examples = known.filter((example) => examples.includes(example) || added.includes(example));
  }
  return top?.layout;
}
