import { share } from '../../page/statistics.js';
import type { Tree } from '../../page/tree.js';
import { countOf, fillOf } from '../../profile/totals.js';
import { recognise } from '../../profile/known-records.js';
import { identityOf } from '../../profile/lexicon.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { textsOf, valueFields, type RecordText } from '../../values/fields.js';
import { comparable, type Output } from '../../profile/compare.js';
import { tallyTrees } from '../new-wrapper.js';
import { counted, finding, percent, quoted, type Evidence } from '../proposal.js';
import { findBreaks } from '../check/regression.js';

/* A repair goes on with a site's stream, so its output must follow on from what was harvested before. */

/** A site edits a title now and then. */
const MAX_REKEYED = 0.05;
const MAX_ODD = 0.05;
/** A value of a choice is missed if so many records should have had it. */
const ENOUGH_TO_MISS = 4;
const ENOUGH_VALUES = 8;
const JOINING_SIGNS = [...',(:|·•'];
const SIGN_SHARE = { gained: 0.25, lost: 0.9 };
const NEED_KNOWN_RECORDS = ['currency-changed', 'known-values-changed'];

export function keysKept(old: Wrapper, outputs: Output[]): Evidence[] {
  const keyOf = (record: RecordText): string => identityOf(record, old.key);
  const [oldKeys, newKeys] = [old.lexicon.records, outputs.map(({ text }) => text)].map(
    (all) => new Set(all.map(keyOf)),
  );
  const kept = outputs.filter(({ text }) => oldKeys.has(keyOf(text)));
  const rekeyed = outputs.filter(({ text, found: { territory } }) => {
    const address = territory.element.from ? undefined : territory.tree.page.url;
    const known = oldKeys.has(keyOf(text)) ? undefined : recognise(old, text, address);
    return known && !newKeys.has(keyOf(known));
  });
  const all = kept.length + rekeyed.length;
  const example = rekeyed.length
    ? `, but not ${quoted(old.key.flatMap((name) => textsOf(rekeyed[0].text, name)).join(', '))}`
    : '';
  const message = `${kept.length} of ${all} known records keep their keys${example}.`;
  return all
    ? [finding('keys-kept', rekeyed.length <= Math.max(MAX_REKEYED * all, Number(kept.length > 8)), message)]
    : [];
}

/** Known records show that the rules miss none, but not that all else which they find is a record. */
export function newRecords(old: Wrapper, lead: string, outputs: Output[], trees: Tree[]): Evidence[] {
  const nameOf = (record: RecordText): string => identityOf(record, [lead]);
  const knownNames = new Set(old.lexicon.records.map(nameOf));
  const onPages = trees.map(
    (tree) => new Set(outputs.flatMap(({ found, text }) => (found.territory.tree === tree ? [nameOf(text)] : []))),
  );
  const unknown = outputs.map(({ text }) => text).filter((record) => !knownNames.has(nameOf(record)));
  if (!unknown.length) return [];
  const alwaysFilled = Object.keys(old.fields).filter((name) => fillOf(old.profile, name) > 0.99);
  const isLayout = (record: RecordText): boolean =>
    trees.length > 1 && onPages.every((names) => names.has(nameOf(record)));
  // Where known records stand on every page too, the pages overlap.
  const overlap = share(outputs, ({ text }) => knownNames.has(nameOf(text)) && isLayout(text)) > MAX_ODD;
  const odd = unknown.filter(
    (record) => (!overlap && isLayout(record)) || alwaysFilled.some((name) => !(name in record)),
  );
  const example = odd.length ? `, such as ${quoted(textsOf(odd[0], lead)[0] ?? '')}` : '';
  const message = `Of ${counted(unknown.length, 'new record')}, ${odd.length || 'none'} stand on every page or lack a field that all had${example}.`;
  return [finding('new-records', odd.length <= MAX_ODD * outputs.length, message)];
}

/**
 * A value that has run into its neighbour gains the sign between them, and one that has lost a part loses its sign. Of a
 * date's signs only that of its time means anything. Fields that are `settled` have better evidence.
 */
export function signsKept(old: Wrapper, outputs: Output[], settled: string[]): Evidence[] {
  return valueFields(old.fields).flatMap(([name, { type }]) => {
    const [before, now] = [old.lexicon.records, outputs.map(({ text }) => text)].map((records) =>
      records.flatMap((record) => textsOf(record, name)),
    );
    if (settled.includes(name) || Math.min(before.length, now.length) < ENOUGH_VALUES) return [];
    const signs = type === 'text' ? JOINING_SIGNS : type === 'date' ? [':'] : [];
    return signs.flatMap((sign) => {
      const [was, is] = [before, now].map((values) => share(values, (value) => value.includes(sign)));
      const hasMoved = (was === 0 && is >= SIGN_SHARE.gained) || (was >= SIGN_SHARE.lost && is <= MAX_ODD);
      const message = `${percent(is)} of the values of ${name} have a "${sign}", which ${percent(was)} had.`;
      return hasMoved ? finding('value-signs', false, message, name) : [];
    });
  });
}

/** A sold-out badge in new words leaves every record in stock, and no other finding notices. */
export function choicesKept(old: Wrapper, outputs: Output[]): Evidence[] {
  return valueFields(old.fields).flatMap(([name, field]) => {
    if (field.type !== 'choice') return [];
    const valuesIn = (records: RecordText[]): string[] => records.flatMap((record) => comparable(old, name, record));
    const [before, now] = [valuesIn(old.lexicon.records), new Set(valuesIn(outputs.map(({ text }) => text)))];
    const shareOf = (value: string): number => share(before, (each) => each === value);
    const lost = [...new Set(before)].find(
      (value) => !now.has(value) && shareOf(value) * outputs.length >= ENOUGH_TO_MISS,
    );
    return lost && field.values
      ? [
          finding(
            'choice-lost',
            false,
            `No record has ${name} ${quoted(lost)}, which ${percent(shareOf(lost))} had.`,
            name,
          ),
        ]
      : [];
  });
}

/** Would the new output pass the old wrapper's regression check? A break that is `excused` has been looked into. */
export function profileKept(
  old: Wrapper,
  wrapper: Wrapper,
  trees: Tree[],
  excused: (code: string, field?: string) => boolean,
): Evidence[] {
  const judged = { ...wrapper, profile: old.profile, lexicon: old.lexicon };
  const { totals, records } = tallyTrees(judged, trees);
  // Among many new records, a few namesakes say nothing; and with none in common, another currency is another shop front.
  const hasKnown = countOf(totals.counts, 'known') > 0.05 * records;
  const faults = findBreaks(judged, totals).filter(
    ({ code, field }) => (hasKnown || !NEED_KNOWN_RECORDS.includes(code)) && !excused(code, field),
  );
  return faults.length
    ? faults.map(({ code, message, field }) => finding(code, false, message, field))
    : [finding('profile-kept', true, 'The values look like those harvested before the break.')];
}
