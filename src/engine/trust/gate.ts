import { countOf } from '../profile/counter.js';
import { recognise, sameValues } from '../profile/known-records.js';
import { identityOf } from '../profile/lexicon.js';
import { tallyTrees } from './new-wrapper.js';
import { findBreaks } from './regression.js';
import type { Tally } from './tally.js';
import { columnOf, fillOf, ratio } from '../profile/totals.js';
import { textsOf, valueFields, type RecordText } from '../values/fields.js';
import type { Tree } from '../page/tree.js';
import { lackedFields } from '../wrapper/wrapper.js';
import type { Wrapper } from '../profile/wrapper.js';
import { outputOf } from './compare.js';
import type { Knowledge } from '../match/knowledge.js';
import { counted, finding, percent, quoted, type Evidence } from './proposal.js';

/* The trust gate. Each finding rests on other grounds than the others, and all must support the wrapper. */

/** A site edits a title now and then. */
const MAX_REKEYED = 0.02;
const NEED_KNOWN_RECORDS = ['currency-changed', 'known-values-changed'];

/** Do the rules find records on every page, and leave none over? */
export function coverage({ states, records, pages, totals }: Tally): Evidence[] {
  const orphans = countOf(totals.counts, 'orphans');
  const pricesEach = ratio(totals, 'prices', 'records');
  const strays = pricesEach >= 0.5 && records > pages ? countOf(totals.counts, 'strays') / Math.max(1, pricesEach) : 0;
  const fewLeft = orphans <= 0.35 * records && strays <= 1.5 * records;
  const leftOver = [
    ...(orphans ? [counted(orphans, 'similar element')] : []),
    ...(strays >= 1 ? [`prices that would make ${counted(Math.round(strays), 'record')}`] : []),
  ];
  return [
    finding(
      'pages-covered',
      records > 0 && states.missed === 0,
      `The rules find ${counted(records, 'record')}, ${states.records === pages ? 'with some on every page' : `on ${states.records} of ${pages} pages`}.`,
    ),
    finding(
      'repeats-covered',
      fewLeft,
      leftOver.length
        ? `${fewLeft ? 'Little' : 'Much'} is left unread: ${leftOver.join(' and ')}.`
        : 'Nothing else on the pages looks like a record.',
    ),
  ];
}

/** Is each field filled as on the known sites, with values that parse? */
export function filling(wrapper: Wrapper, { totals }: Tally, knowledge: Knowledge): Evidence[] {
  const lacked = lackedFields(wrapper);
  return Object.entries(wrapper.fields).map(([name, field]) => {
    const known = knowledge.fields.find((each) => each.name === name);
    const required = wrapper.key.includes(name) || ('required' in field && Boolean(field.required));
    if (lacked.includes(name)) {
      const expected = required || !('type' in field) || known?.presence === 1;
      return finding(
        'field-lacked',
        !expected,
        `No column fits ${name}: the site seems to lack it${expected ? ', which needs a look' : ''}.`,
        name,
      );
    }
    const [fill, usual] = [fillOf(totals, name), Math.min(1, ...(known?.fills ?? [0]))];
    const invalid = ratio(columnOf(totals, name), 'invalid', 'filled');
    const supports = fill >= (required ? 0.95 : 0.85 * usual - 0.05) && invalid <= 0.05;
    return finding(
      'field-filled',
      supports,
      `${percent(fill)} of the records have ${name}${fill < usual - 0.01 ? `, where at least ${percent(usual)} were expected` : ''}${invalid ? `, and ${percent(invalid)} of its values do not parse` : ''}.`,
      name,
    );
  });
}

/** The known record that an extracted one surely is: one value in common may be chance, as a team or a short name is. */
function surelyKnown({ fields, lexicon, key }: Wrapper, record: RecordText): RecordText | undefined {
  const known = recognise({ fields, key, lexicon }, record);
  if (!known) return undefined;
  const [now, before] = [record, known].map((each) => identityOf(each, key));
  const others = valueFields(fields).filter(([name]) => !key.includes(name) && textsOf(known, name).length);
  const same = others.filter(([name, field]) => sameValues(field, textsOf(record, name), textsOf(known, name)));
  const resembles = now.includes(before) || before.includes(now.replace(/\.\.\.$/, ''));
  return resembles || same.some(([, { type }]) => type === 'url') || same.length > 0.7 * others.length
    ? known
    : undefined;
}

function keysKept(old: Wrapper, wrapper: Wrapper, trees: Tree[]): Evidence[] {
  const records = trees.flatMap((tree) => outputOf(wrapper, tree).map(({ text }) => text));
  const [oldKeys, newKeys] = [old.lexicon.records, records].map(
    (all) => new Set(all.map((record) => identityOf(record, old.key))),
  );
  const known = records.filter((record) => oldKeys.has(identityOf(record, old.key)) || surelyKnown(old, record));
  const rekeyed = known.filter(
    (record) =>
      !oldKeys.has(identityOf(record, old.key)) && !newKeys.has(identityOf(surelyKnown(old, record) ?? {}, old.key)),
  );
  if (!known.length) return [];
  const example = rekeyed.length
    ? `, but not ${quoted(old.key.flatMap((name) => textsOf(rekeyed[0], name)).join(', '))}`
    : '';
  return [
    finding(
      'keys-kept',
      rekeyed.length <= MAX_REKEYED * known.length,
      `${known.length - rekeyed.length} of ${known.length} known records keep their keys${example}.`,
    ),
  ];
}

/** Would the new output pass the old wrapper's regression check, with the same keys? */
export function continuity(old: Wrapper, wrapper: Wrapper, trees: Tree[]): Evidence[] {
  const judged = { ...wrapper, profile: old.profile, lexicon: old.lexicon };
  const { totals, records } = tallyTrees(judged, trees);
  // Among many new records, a few namesakes say nothing; and with none in common, another currency is another shop front.
  const hasKnown = countOf(totals.counts, 'known') > 0.05 * records;
  const faults = findBreaks(judged, totals).filter(({ code }) => hasKnown || !NEED_KNOWN_RECORDS.includes(code));
  const profile = faults.length
    ? faults.map(({ code, message, field }) => finding(code, false, message, field))
    : [finding('profile-kept', true, 'The values look like those harvested before the break.')];
  return [...keysKept(old, wrapper, trees), ...profile];
}
