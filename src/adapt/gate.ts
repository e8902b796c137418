import { countOf } from '../check/counter.js';
import { sameValues } from '../check/known-records.js';
import { tallyTrees } from '../check/new-wrapper.js';
import { findBreaks } from '../check/regression.js';
import { unusualValues } from '../check/suspicions.js';
import type { Tally } from '../check/tally.js';
import { columnOf, fillOf, ratio } from '../check/totals.js';
import { textsOf, valueFields, type Example } from '../learn/example.js';
import { groupBy, share } from '../learn/statistics.js';
import type { Tree } from '../page/tree.js';
import { readTree } from '../wrapper/extract.js';
import { lackedFields, type Wrapper } from '../wrapper/wrapper.js';
import type { ColumnDerivation } from './from-columns.js';
import { unmatched } from './from-known.js';
import type { Knowledge } from './knowledge.js';
import type { Evidence } from './proposal.js';

/* The trust gate. Each finding rests on other grounds than the others, and all must support the wrapper. */

const percent = (part: number): string => `${Math.round(part * 100)}%`;
const quoted = (text: string): string => `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
const finding = (code: string, supports: boolean, message: string, field?: string): Evidence => ({
  code,
  ...(field && { field }),
  supports,
  message,
});

/** Do the rules find records on every page, and leave none over? */
export function coverage({ states, records, pages, totals }: Tally): Evidence[] {
  const orphans = countOf(totals.counts, 'orphans');
  const pricesEach = ratio(totals, 'prices', 'records');
  const strays = pricesEach >= 0.5 && records > pages ? countOf(totals.counts, 'strays') / Math.max(1, pricesEach) : 0;
  return [
    finding(
      'pages-covered',
      records > 0 && states.missed === 0,
      `The rules find ${records} records on ${states.records} of ${pages} pages.`,
    ),
    finding(
      'repeats-covered',
      orphans <= 0.35 * records && strays <= 1.5 * records,
      `Beside them, the pages hold ${orphans} like elements and the prices of about ${Math.round(strays)} records that were not extracted.`,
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
      `${name} is filled in ${percent(fill)} of the records (${percent(usual)} was the least before), and ${percent(1 - invalid)} of its values parse.`,
      name,
    );
  });
}

/** Do rules induced from a few of the chosen values give back the whole of each column, and does no other column fit as well? */
export function columnEvidence(
  wrapper: Wrapper,
  { assignment, examples }: ColumnDerivation,
  trees: Tree[],
  minChance: number,
): Evidence[] {
  const readings = new Map(trees.map((tree) => [tree, readTree(wrapper, tree)]));
  const { lead } = wrapper.layouts[0].records;
  const extractedAt = ({ region: { tree }, at }: Example): Example['text'] | undefined => {
    const { found = [], records = [] } = readings.get(tree) ?? {};
    const { from = 0, to = Infinity } = at?.[lead] ?? {};
    return records[found.findIndex(({ territory: { element } }) => element.from < to && from < element.to)]?.text;
  };
  const pairs = examples.map((example) => ({ chosen: example.text, extracted: extractedAt(example) ?? {} }));
  const extracted = [...readings.values()].reduce((total, { records }) => total + records.length, 0);
  const chosen = assignment.records.length;
  const fields = valueFields(wrapper.fields).flatMap(([name, field]) => {
    const choice = assignment.choices.get(name);
    if (!choice) return [];
    const having = pairs.filter((pair) => textsOf(pair.chosen, name).length);
    const reproduced = share(having, (pair) =>
      sameValues(field, textsOf(pair.chosen, name), textsOf(pair.extracted, name)),
    );
    const [sample, rival] = [choice.ranked, choice.rival].map((ranked) => ranked?.observation.sample[0].text);
    const clear = choice.chance >= minChance;
    return [
      finding(
        'column-reproduced',
        reproduced >= 0.9,
        `The rules give back ${percent(reproduced)} of the values chosen for ${name}.`,
        name,
      ),
      finding(
        'column-clear',
        clear,
        clear || !rival
          ? `Values such as ${quoted(sample ?? '')} are ${name} with a chance of ${percent(choice.chance)}.`
          : `${name} could be values such as ${quoted(sample ?? '')} (a chance of ${percent(choice.chance)}) or such as ${quoted(rival)}.`,
        name,
      ),
    ];
  });
  const counted = Math.abs(extracted - chosen) <= 0.12 * Math.max(extracted, chosen);
  return [
    finding(
      'records-reproduced',
      counted,
      `The rules find ${extracted} records where the pages' repeats number ${chosen}.`,
    ),
    ...fields,
  ];
}

/** Do the records harvested before come back as they were? */
export function knownEvidence(old: Wrapper, wrapper: Wrapper, known: Example[]): Evidence[] {
  const wrong = unmatched(wrapper, wrapper.layouts[0], known);
  const byPage = groupBy(wrong, ({ region }) => region.tree);
  const example = wrong.length
    ? `, but not ${quoted(textsOf([...byPage.values()][0][0].text, old.layouts[0].records.lead)[0])}`
    : '';
  return [
    finding(
      'known-records',
      wrong.length <= 0.08 * known.length,
      `${known.length - wrong.length} of the ${known.length} known records on these pages come back as they were${example}.`,
    ),
  ];
}

/** Would the new output pass the old wrapper's regression check, with the same keys? */
export function continuity(old: Wrapper, wrapper: Wrapper, trees: Tree[]): Evidence[] {
  const judged = { ...wrapper, profile: old.profile, lexicon: old.lexicon };
  const { totals } = tallyTrees(judged, trees);
  const recognised = countOf(totals.counts, 'known');
  const keys = old.key.flatMap((name) => {
    const changed = 1 - ratio(columnOf(totals, name), 'same', 'known');
    return countOf(columnOf(totals, name).counts, 'known')
      ? [
          finding(
            'keys-kept',
            changed <= 0.02,
            `${name}, part of the key, is unchanged in ${percent(1 - changed)} of the known records.`,
            name,
          ),
        ]
      : [];
  });
  // Another currency is a break for the check, but with no record in common it may as well be another shop front.
  const faults = [...findBreaks(judged, totals), ...unusualValues(judged, totals)]
    .filter(({ code }) => code !== 'values-unusual' || false)
    .filter(({ code }) => recognised || code !== 'currency-changed');
  const profile = faults.length
    ? faults.map(({ code, message, field }) => finding(code, false, message, field))
    : [finding('profile-kept', true, 'The output passes the regression check against the old profile.')];
  return [...keys, ...profile];
}
