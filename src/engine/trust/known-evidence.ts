import type { KnownRecord } from '../induce/from-known.js';
import { findOccurrences } from '../columns/occurrences.js';
import { best, groupBy } from '../page/statistics.js';
import type { Tree } from '../page/tree.js';
import { sameValues } from '../profile/known-records.js';
import { identityOf } from '../profile/lexicon.js';
import { fillOf } from '../profile/totals.js';
import type { Wrapper } from '../profile/wrapper.js';
import { textsOf, valueFields, type RecordText, type ValueField } from '../values/fields.js';
import { rangesOf } from '../wrapper/scopes.js';
import { outputOf, type Output } from './compare.js';
import { counted, finding, quoted, type Evidence } from './proposal.js';

/* What the records harvested before a redesign say of the rules learned after it. */

/** A value that is `changed` says nothing of the rules. One that is `misread` is still in its record, and was not taken. */
type Outcome = 'same' | 'changed' | 'misread' | 'none';

const MAX_ASTRAY = 0.08;
/** A field is vouched for when this share of its known values come back. */
const MIN_SAME = 0.6;
const ENOUGH_TO_DOUBT = 5;
const MAX_ODD = 0.05;

export interface KnownEvidence {
  findings: Evidence[];
  /** The fields that need no other evidence. */
  vouched: string[];
}

function outcomeOf(wrapper: Wrapper, [name, field]: [string, ValueField], known: RecordText, now: Output): Outcome {
  const [expected, found] = [textsOf(known, name), textsOf(now.text, name)];
  if (sameValues(field, found, expected)) return expected.length ? 'same' : 'none';
  // A sale begins, but a record seldom gains an author.
  if (field.type === 'choice' || !expected.length) return field.type === 'text' ? 'misread' : 'changed';
  const { territory } = now.found;
  const isShown = (value: string): boolean =>
    rangesOf(territory, wrapper.layouts[0].records.fields[name]?.scope ?? 'inside').some(
      (range) => findOccurrences(territory.tree, range, field, value).length > 0,
    );
  return expected.every(isShown) ? 'misread' : 'changed';
}

/** The record that the rules extract for each known one. Of namesakes, the one that is most like it counts. */
function counterparts(wrapper: Wrapper, known: KnownRecord[]): (Output | undefined)[] {
  const nameOf = (record: RecordText): string => identityOf(record, [wrapper.layouts[0].records.lead]);
  const byPage = new Map(
    [...new Set(known.map(({ region }) => region.tree))].map((tree) => [
      tree,
      groupBy(outputOf(wrapper, tree), ({ text }) => nameOf(text)),
    ]),
  );
  const fields = valueFields(wrapper.fields);
  return known.map(({ region, record }) =>
    best(
      byPage.get(region.tree)?.get(nameOf(record)) ?? [],
      ({ text }) =>
        fields.filter(([name, field]) => sameValues(field, textsOf(text, name), textsOf(record, name))).length,
    ),
  );
}

/** Do the known records come back, with every value that the pages still show of them? */
export function knownEvidence(wrapper: Wrapper, known: KnownRecord[]): KnownEvidence {
  if (!known.length) return { findings: [], vouched: [] };
  const titleOf = (record: RecordText): string => quoted(textsOf(record, wrapper.layouts[0].records.lead)[0] ?? '');
  const outputs = counterparts(wrapper, known);
  const pairs = known.flatMap(({ record }, index) => (outputs[index] ? [{ record, now: outputs[index] }] : []));
  const lost = known.find((_, index) => !outputs[index]);
  const findings: Evidence[] = [];
  const [vouched, renewed]: string[][] = [[], []];
  for (const entry of valueFields(wrapper.fields)) {
    const [name, { type }] = entry;
    const byOutcome = groupBy(pairs, ({ record, now }) => outcomeOf(wrapper, entry, record, now));
    const [same, changed, misread] = (['same', 'changed', 'misread'] as const).map((kind) => byOutcome.get(kind) ?? []);
    const compared = same.length + changed.length + misread.length;
    if (misread.length > MAX_ASTRAY * compared) {
      const message = `${misread.length} of ${compared} known records are read with another ${name} than they still show, such as ${titleOf(misread[0].record)}.`;
      findings.push(finding('known-values-misread', false, message, name));
    } else if (compared && same.length >= MIN_SAME * compared) vouched.push(name);
    else if (compared) renewed.push(name);
    // With every price new, nothing but its looks says that the new column is the price and not one beside it.
    if (type === 'price' && compared >= ENOUGH_TO_DOUBT && !same.length && !misread.length)
      findings.push(finding('known-values-changed', false, `No known record still shows its ${name}.`, name));
  }
  const apart = renewed.length ? `, apart from ${renewed.join(' and ')}` : '';
  const example = lost ? `, but not ${titleOf(lost.record)}` : '';
  const message = `${pairs.length} of the ${known.length} known records on these pages come back${apart}${example}.`;
  const allBack = pairs.length >= (1 - MAX_ASTRAY) * known.length;
  return { findings: [finding('known-records', allBack, message), ...findings], vouched };
}

/** Known records show that the rules miss none, but not that all else which they find is a record. */
export function unknownEvidence(old: Wrapper, wrapper: Wrapper, trees: Tree[]): Evidence[] {
  const { lead } = wrapper.layouts[0].records;
  const byPage = trees.map((tree) => outputOf(wrapper, tree).map(({ text }) => text));
  const nameOf = (record: RecordText): string => identityOf(record, [lead]);
  const [knownNames, ...onPages] = [old.lexicon.records, ...byPage].map((records) => new Set(records.map(nameOf)));
  const records = byPage.flat();
  const unknown = records.filter((record) => !knownNames.has(nameOf(record)));
  if (!unknown.length) return [];
  const alwaysFilled = Object.keys(old.fields).filter((name) => fillOf(old.profile, name) > 0.99);
  const isLayout = (record: RecordText): boolean =>
    trees.length > 1 && onPages.every((names) => names.has(nameOf(record)));
  const odd = unknown.filter((record) => isLayout(record) || alwaysFilled.some((name) => !(name in record)));
  const example = odd.length ? `, such as ${quoted(textsOf(odd[0], lead)[0] ?? '')}` : '';
  const message = `Of ${counted(unknown.length, 'new record')}, ${odd.length || 'none'} stand on every page or lack a field that all had${example}.`;
  return [finding('new-records', odd.length <= MAX_ODD * records.length, message)];
}
