import type { Assignment } from '../../match/ranker/assign.js';
import type { KnownRecord } from '../../match/known-records.js';
import type { Knowledge } from '../../match/knowledge.js';
import { quantile } from '../../page/statistics.js';
import { isCutShort } from '../../page/text-shape.js';
import type { Tree } from '../../page/tree.js';
import { columnOf, countOf, fillOf, ratio } from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { valueFields, type Fields } from '../../values/fields.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { lackedFields } from '../../wrapper/wrapper.js';
import { columnEvidence } from './columns.js';
import { compareOutputs, outputOf } from '../../profile/compare.js';
import { choicesKept, keysKept, newRecords, profileKept, signsKept } from './continuity.js';
import { valueEdges, wholeLists } from './edges.js';
import { knownEvidence, type KnownEvidence } from './known-records.js';
import { oneLink } from './links.js';
import { tallyTrees } from '../new-wrapper.js';
import { notFormerPrice, priceInForce, statedPrice } from './prices.js';
import { counted, finding, percent, quoted, type Evidence, type Proposal } from '../proposal.js';
import type { Tally } from '../check/tally.js';

/* The trust gate. Each finding rests on other grounds than the others, and all must support the wrapper. */

/** A proposed wrapper, and all that it can be held against. */
export interface Trial {
  wrapper: Wrapper;
  /** The fields that were sought. */
  fields: Fields;
  trees: Tree[];
  knowledge: Knowledge;
  /** For a repair: the wrapper before the redesign, and its records on these pages. */
  old?: Wrapper;
  known: KnownRecord[];
  /** The columns that the rules were induced from. */
  assignment?: Assignment;
  /** What the built-in knowledge of products makes of the same pages. */
  discovery?: Proposal;
}

/** These findings leave no doubt about which column of a record's own element a field is. */
const DECISIVE = ['price-understood', 'price-stated', 'one-link'];
/** Not the lowest fill of the known sites: one of them may be read badly. */
const LOW_FILL = 0.25;
/** Two sets of rules seldom agree on every odd record. */
const MIN_ALIKE = { values: 0.95, records: 0.9 };

/** Do the rules find records on every page, and leave none over? */
function coverage({ states, records, pages, totals }: Tally, isWhole: boolean): Evidence[] {
  const orphans = countOf(totals.counts, 'orphans');
  const pricesEach = ratio(totals, 'prices', 'records');
  const strays = pricesEach >= 0.5 && records > pages ? countOf(totals.counts, 'strays') / Math.max(1, pricesEach) : 0;
  const fewLeft = isWhole || (orphans <= 0.1 * records && strays <= 1.5 * records);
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
function filling({ wrapper, fields, knowledge }: Trial, { totals }: Tally): Evidence[] {
  const lacked = lackedFields(wrapper);
  return Object.entries(fields).map(([name, field]) => {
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
    const comesAndGoes = knowledge.meanings.get(name) === 'oldPrice';
    const [fill, usual] = [fillOf(totals, name), comesAndGoes ? 0 : quantile(known?.fills ?? [0], LOW_FILL)];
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

/** What the pages themselves say of a field's values in some records. */
function testsOf({ wrapper, knowledge }: Trial, name: string, type: string, records: FoundRecord[]): Evidence[] {
  const rules = wrapper.layouts[0].records;
  if (knowledge.meanings.get(name) === 'price')
    return rules.anchor ? priceInForce(records, name, rules) : statedPrice(records, name, rules.lead);
  const values = knowledge.fields.find((field) => field.name === name)?.values ?? [];
  if (type === 'url') return rules.anchor ? oneLink(records, name, rules.lead, values) : [];
  return [...valueEdges(wrapper, records, name), ...wholeLists(wrapper, records, name, values)];
}

/** A test that the known values fail too does not suit the site. One that they pass holds for the new records as well. */
function pageEvidence(trial: Trial, records: FoundRecord[], known: KnownEvidence): Evidence[] {
  const { fields, layouts, settings } = trial.wrapper;
  const rules = layouts[0].records;
  return valueFields(fields).flatMap(([name, { type }]) => {
    if (!rules.fields[name] || settings.overrides?.[name]) return [];
    const findings = testsOf(trial, name, type, records);
    // A few namesakes are found in a longer text by chance. Most of a site's records are not.
    if (!known.vouched.includes(name) || (type === 'text' && !known.isMost)) return findings;
    const unsuited = testsOf(trial, name, type, known.records).flatMap(({ code, supports }) => (supports ? [] : code));
    return [
      ...findings.filter(({ code }) => !unsuited.includes(code)),
      ...(unsuited.includes('price-in-force') ? [notFormerPrice(records, name, rules)] : []),
    ];
  });
}

/** The fields that discovery reads alike. Of the same list, or one that it is sure of, it must have read the same. */
function secondReading(trial: Trial, vouched: string[]): { agreed: string[]; findings: Evidence[] } {
  const { wrapper, trees, discovery, knowledge } = trial;
  if (!discovery?.wrapper) return { agreed: [], findings: [] };
  const { counts, common, fields } = compareOutputs(wrapper, discovery.wrapper, trees);
  const most = Math.max(...counts);
  const isSure = discovery.evidence.some(({ code, supports }) => code === 'product-list' && supports);
  const isSameList = 2 * common >= Math.min(...counts);
  const message = `Of ${counted(counts[0], 'record')}, ${common} are among the ${counts[1]} products that discovery finds.`;
  const disputed = [...fields].flatMap(([name, all]) => {
    const pairs = all.filter(([, other]) => !isCutShort(other));
    const isMain = name === knowledge.lead.name || knowledge.meanings.get(name) === 'price';
    const isOpen = discovery.evidence.some(({ field, supports }) => field === name && !supports);
    if (!isMain || isOpen || vouched.includes(name) || pairs.length <= (1 - MIN_ALIKE.records) * common) return [];
    const [[own, other]] = pairs;
    return finding('same-values', false, `Where ${name} is ${quoted(own)}, discovery reads ${quoted(other)}.`, name);
  });
  return {
    agreed: [...fields].flatMap(([name, pairs]) => (common - pairs.length >= MIN_ALIKE.values * most ? [name] : [])),
    findings:
      isSure || isSameList ? [finding('same-products', common >= MIN_ALIKE.records * most, message), ...disputed] : [],
  };
}

/** Every finding on a proposed wrapper. */
export function gate(trial: Trial): Evidence[] {
  const { wrapper, trees, knowledge, old, assignment } = trial;
  const outputs = trees.flatMap((tree) => outputOf(wrapper, tree));
  const records = outputs.map(({ found }) => found);
  const known = knownEvidence(trial, outputs);
  const ofPages = pageEvidence(trial, records, known);
  const { lead, fields: rules } = wrapper.layouts[0].records;
  const decided = ofPages.flatMap(({ code, supports, field = '' }) =>
    supports && DECISIVE.includes(code) && rules[field].scope === 'inside' ? [field] : [],
  );
  const second = secondReading(trial, known.vouched);
  const settled = [...known.vouched, ...decided, ...second.agreed];
  const tally = tallyTrees(wrapper, trees);
  const findings = [
    ...known.findings,
    ...ofPages,
    ...second.findings,
    ...(assignment ? columnEvidence(assignment, records, settled) : []),
    ...coverage(tally, known.isMost || second.agreed.includes(lead)),
    ...filling(trial, tally),
  ];
  if (!old) return findings;
  const excused = (code: string, field: string = ''): boolean =>
    (code === 'field-missing' && knowledge.meanings.get(field) === 'oldPrice') ||
    (code === 'lower-price-shown' && known.vouched.includes(field));
  return [
    ...findings,
    ...(trial.known.length ? newRecords(old, lead, outputs, trees) : []),
    ...signsKept(old, outputs, settled),
    ...keysKept(old, outputs),
    ...choicesKept(old, outputs),
    ...profileKept(old, wrapper, trees, excused),
  ];
}
