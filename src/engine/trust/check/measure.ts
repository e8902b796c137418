import { classesOf, maskNumbers } from '../../page/marks.js';
import { spread } from '../../page/statistics.js';
import { isCutShort, shapeOf, skeletonOf } from '../../page/text-shape.js';
import type { Tree } from '../../page/tree.js';
import { agreementOf, namingFields } from '../../profile/known-records.js';
import { identityOf, recordsByValue } from '../../profile/lexicon.js';
import { cuesOf, labelNames, markupNames } from '../../profile/surroundings.js';
import {
  SHAPE_PARTS,
  addCounter,
  count,
  emptyColumn,
  columnOf,
  emptyTotals,
  type Column,
  type Totals,
} from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import {
  isGroup,
  membersOf,
  textsOf,
  valueFields,
  type Fields,
  type Price,
  type RecordText,
  type ValueField,
} from '../../values/fields.js';
import { undercuts } from '../../values/price-in-force.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { isDoubt, valueRead, type Doubt } from '../../wrapper/doubt.js';
import type { Extracted } from '../../wrapper/extract.js';
import type { Hearing } from '../witnesses/hearing.js';
import { leftoversOf } from './leftovers.js';

/** How many records of a page are looked at closely. */
const SAMPLED_RECORDS = 6;
const MAX_RECOGNISED_RECORDS = 100;
const MAX_TEMPLATE_NODES = 150;

/** The markup that a record is made of: inside a listed record, and on the way from the page's root to each value. */
function templateOf({ territory: { tree, element }, values }: FoundRecord): Set<string> {
  const nodes = new Set<number>();
  for (const hits of Object.values(values)) {
    for (let at = hits[0].node; at > 0; at = tree.parent[at]) nodes.add(at);
  }
  if (element.from > 0)
    for (let at = element.from; at < Math.min(element.to, element.from + MAX_TEMPLATE_NODES); at++) nodes.add(at);
  const pieces = new Set<string>();
  for (const node of nodes) {
    if (tree.isText(node)) continue;
    const { name } = tree.tag[node];
    pieces.add(`${tree.tag[tree.parent[node]].name}>${name}`);
    for (const word of classesOf(tree, node).slice(0, 3)) pieces.add(`${name}.${maskNumbers(word)}`);
  }
  return pieces;
}

const SHAPE_SUMS = SHAPE_PARTS.map((part) => [`shape${part}`, `square${part}`]);

function countShapes({ counts, skeletons }: Column, text: string): void {
  count(counts, 'sampled');
  count(skeletons, skeletonOf(text));
  shapeOf(text).forEach((part, index) => {
    count(counts, SHAPE_SUMS[index][0], part);
    count(counts, SHAPE_SUMS[index][1], part ** 2);
  });
}

/** How the page presents a value. A repair goes by this, and the check does not. */
function countPresentation(column: Column, name: string, { territory: { tree }, values }: FoundRecord): void {
  const [hit] = values[name];
  for (const { text } of spread(values[name], 3))
    for (const cue of cuesOf(tree, hit.node, text)) count(column.counts, cue);
  for (const word of new Set([...markupNames(tree, hit.node), ...labelNames(tree, hit.node, hit.text)]))
    count(column.names, word);
  const earlier = Object.values(values).filter(([other]) => other.node < hit.node).length;
  count(column.counts, 'order', earlier / Math.max(1, Object.keys(values).length - 1));
}

/** Whether a price in doubt has a somewhat lower one beside it, as a list price has. */
function isUndercut(doubt: Doubt): boolean {
  const read = valueRead(doubt) as Price | undefined;
  return doubt.candidates.some(({ value }) => read && undercuts({ price: value as Price }, { price: read }));
}

function countSample(column: Column, name: string, field: ValueField, hearing: Hearing, index: number): void {
  const record = hearing.found[index];
  for (const { text } of spread(record.values[name], 3)) countShapes(column, text);
  count(column.counts, 'described');
  const [value] = [hearing.records[index].data[name] ?? []].flat();
  const amount = field.type === 'price' ? (value as Price | undefined)?.amount : value;
  if (typeof amount !== 'number') return;
  count(column.counts, 'magnitude', Math.log1p(Math.abs(amount)));
  count(column.counts, 'fractional', Number(!Number.isInteger(amount)));
}

function measureColumn(name: string, field: ValueField, hearing: Hearing, learns: boolean): Column {
  const { found, records, lessons } = hearing;
  const column = emptyColumn();
  const distinct = new Set<string>();
  const counts = { filled: 0, invalid: 0, values: 0, cutShort: 0, cutLength: 0, disputed: 0, doubted: 0, undercut: 0 };
  found.forEach(({ values }, index) => {
    const hits = values[name];
    const problem = records[index].problems.find((each) => each.field === name);
    if (problem && isDoubt(problem)) {
      counts.doubted++;
      if (field.type === 'price' && hearing.layout.records.anchor && isUndercut(problem)) counts.undercut++;
    }
    if (!hits) return;
    counts.filled++;
    if (problem?.code === 'invalid-value') counts.invalid++;
    for (const { text, share } of hits) {
      counts.values++;
      distinct.add(text);
      if (isCutShort(text)) [counts.cutShort, counts.cutLength] = [counts.cutShort + 1, counts.cutLength + text.length];
      if (share < 1) counts.disputed++;
    }
    const currency =
      field.type === 'price' && ([records[index].data[name] ?? []].flat()[0] as Price | undefined)?.currency;
    if (currency) count(column.currencies, currency);
  });
  column.counts = addCounter({ ...counts, distinct: distinct.size }, lessons[name]?.counts ?? {});
  if (lessons[name]) column.shapes = lessons[name].shapes;
  for (const index of spread([...found.keys()], SAMPLED_RECORDS).filter((each) => found[each].values[name])) {
    countSample(column, name, field, hearing, index);
    if (learns) countPresentation(column, name, found[index]);
  }
  return column;
}

function measureGroup(totals: Totals, name: string, fields: Fields, records: RecordText[]): void {
  const having = records.map((record) => membersOf(record, name)).filter((members) => members.length);
  totals.columns[name] = { ...emptyColumn(), counts: { filled: having.length, values: having.flat().length } };
  for (const [inner] of valueFields(fields)) {
    const filled = having.filter((members) => members.some((member) => textsOf(member, inner).length)).length;
    totals.columns[`${name}.${inner}`] = { ...emptyColumn(), counts: { filled } };
  }
}

/** The rules read nothing, and a doubt says so. */
const isHeldBack = ({ text, problems }: Extracted, name: string): boolean =>
  !(name in text) && problems.some((problem) => isDoubt(problem) && problem.field === name);

/** Counts the new records whose name is a known value of a field that many records share, such as a brand. */
function countBorrowed(totals: Totals, { fields, lexicon }: Wrapper, { records, knownAs }: Hearing): void {
  const texts = valueFields(fields).flatMap(([name, { type, many }]) => (type === 'text' && !many ? name : []));
  if (texts.length < 2) return;
  const naming = namingFields(fields, lexicon);
  const shared = texts.filter((name) => !naming.includes(name));
  for (const record of shared.length ? spread(records, SAMPLED_RECORDS) : []) {
    for (const name of texts.filter((each) => naming.includes(each) && each in record.text)) {
      const value = identityOf(record.text, [name]);
      const lender = shared.find((other) => recordsByValue(lexicon, other).has(value));
      if (!lender || knownAs(record) || identityOf(record.text, [lender]) === value) continue;
      for (const each of [name, lender]) count(totals.columns[each].counts, 'borrowed');
    }
  }
}

function compareWithKnown(totals: Totals, { fields, lexicon, profile }: Wrapper, { records, knownAs }: Hearing): void {
  const compared = valueFields(fields);
  for (const record of lexicon.records.length ? spread(records, MAX_RECOGNISED_RECORDS) : []) {
    const known = knownAs(record);
    if (!known) continue;
    count(totals.counts, 'known');
    const agreements = compared.map(([name, field]) => {
      const agreement = isHeldBack(record, name) ? undefined : agreementOf(name, field, record.text, known);
      // A price and an old price take each other's values whenever a sale begins or ends. Their witnesses know better.
      return agreement === 'traded' && field.type === 'price' && columnOf(profile, name).shapes ? 'changed' : agreement;
    });
    const isSwap = agreements.filter((agreement) => agreement === 'traded').length > 1;
    agreements.forEach((agreement, index) => {
      const { counts } = totals.columns[compared[index][0]];
      if (agreement) for (const what of ['known', agreement]) count(counts, what);
      if (agreement === 'traded' && isSwap && compared[index][1].type !== 'price') count(counts, 'swapped');
    });
  }
}

const hasPrices = (fields: Fields): boolean =>
  Object.values(fields).some((field) => (isGroup(field) ? hasPrices(field.fields) : field.type === 'price'));

/** Counts what one page gave, and what it left. */
export function measurePage(wrapper: Wrapper, tree: Tree, hearing: Hearing, learns: boolean): Totals {
  const { fields } = wrapper;
  const { found, asides, records } = hearing;
  const totals = emptyTotals();
  const sampled = spread(found, SAMPLED_RECORDS);
  totals.counts = {
    pages: 1,
    records: found.length,
    asides: asides.length,
    sampled: sampled.length,
    ...leftoversOf(tree, [...found, ...asides], hasPrices(fields)),
  };
  for (const record of sampled) for (const piece of templateOf(record)) count(totals.template, piece);
  for (const [name, field] of Object.entries(fields)) {
    if (isGroup(field))
      measureGroup(
        totals,
        name,
        field.fields,
        records.map(({ text }) => text),
      );
    else totals.columns[name] = measureColumn(name, field, hearing, learns);
  }
  compareWithKnown(totals, wrapper, hearing);
  countBorrowed(totals, wrapper, hearing);
  return totals;
}
