import {
  isGroup,
  membersOf,
  textsOf,
  valueFields,
  type Fields,
  type Price,
  type RecordText,
  type ValueField,
} from '../values/fields.js';
import { spread } from '../page/statistics.js';
import { classesOf, maskNumbers } from '../page/marks.js';
import { isCutShort, shapeOf, skeletonOf } from '../page/text-shape.js';
import type { Tree } from '../page/tree.js';
import type { FoundRecord } from '../wrapper/apply.js';
import type { Extracted, PageReading } from '../wrapper/extract.js';
import { count } from '../profile/counter.js';
import { agreementOf, recognise } from '../profile/known-records.js';
import { isUndercut, leftoversOf } from './leftovers.js';
import type { Wrapper } from '../profile/wrapper.js';
import { cuesOf, labelNames, markupNames } from '../profile/surroundings.js';
import { emptyColumn, emptyTotals, SHAPE_PARTS, type Column, type Totals } from '../profile/totals.js';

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

export function countShapes({ counts, skeletons }: Column, text: string): void {
  count(counts, 'sampled');
  count(skeletons, skeletonOf(text));
  shapeOf(text).forEach((part, index) => {
    count(counts, SHAPE_SUMS[index][0], part);
    count(counts, SHAPE_SUMS[index][1], part ** 2);
  });
}

function countSample(column: Column, name: string, field: ValueField, found: FoundRecord, { data }: Extracted): void {
  const { tree } = found.territory;
  const [hit] = found.values[name] ?? [];
  if (!hit) return;
  for (const { text } of spread(found.values[name], 3)) {
    countShapes(column, text);
    for (const cue of cuesOf(tree, hit.node, text)) count(column.counts, cue);
  }
  count(column.counts, 'described');
  for (const word of new Set([...markupNames(tree, hit.node), ...labelNames(tree, hit.node, hit.text)]))
    count(column.names, word);
  const earlier = Object.values(found.values).filter(([other]) => other.node < hit.node).length;
  count(column.counts, 'order', earlier / Math.max(1, Object.keys(found.values).length - 1));
  const [value] = [data[name] ?? []].flat();
  const amount = field.type === 'price' ? (value as Price | undefined)?.amount : value;
  if (typeof amount !== 'number') return;
  count(column.counts, 'magnitude', Math.log1p(Math.abs(amount)));
  count(column.counts, 'fractional', Number(!Number.isInteger(amount)));
  if (field.type === 'price' && found.territory.element.from > 0)
    count(column.counts, 'undercut', Number(isUndercut(found, amount)));
}

function measureColumn(name: string, field: ValueField, { found, records }: PageReading): Column {
  const column = emptyColumn();
  const distinct = new Set<string>();
  const counts = { filled: 0, invalid: 0, values: 0, cutShort: 0, disputed: 0 };
  found.forEach(({ values }, index) => {
    const hits = values[name];
    if (!hits) return;
    counts.filled++;
    if (records[index].problems.some((problem) => problem.field === name && problem.code === 'invalid-value'))
      counts.invalid++;
    for (const { text, share } of hits) {
      counts.values++;
      distinct.add(text);
      if (isCutShort(text)) counts.cutShort++;
      if (share < 1) counts.disputed++;
    }
    const currency =
      field.type === 'price' && ([records[index].data[name] ?? []].flat()[0] as Price | undefined)?.currency;
    if (currency) count(column.currencies, currency);
  });
  column.counts = { ...counts, distinct: distinct.size };
  for (const index of spread([...found.keys()], SAMPLED_RECORDS))
    countSample(column, name, field, found[index], records[index]);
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

function compareWithKnown(totals: Totals, wrapper: Wrapper, records: RecordText[]): void {
  const { fields, lexicon } = wrapper;
  for (const record of lexicon.records.length ? spread(records, MAX_RECOGNISED_RECORDS) : []) {
    const known = recognise(wrapper, record);
    if (!known) continue;
    count(totals.counts, 'known');
    for (const [name, field] of valueFields(fields)) {
      const agreement = agreementOf(name, field, record, known);
      if (agreement) for (const what of ['known', agreement]) count(totals.columns[name].counts, what);
    }
  }
}

const hasPrices = (fields: Fields): boolean =>
  Object.values(fields).some((field) => (isGroup(field) ? hasPrices(field.fields) : field.type === 'price'));

/** Counts what one page gave, and what it left. */
export function measurePage(wrapper: Wrapper, tree: Tree, reading: PageReading): Totals {
  const { fields } = wrapper;
  const { found } = reading;
  const texts = reading.records.map(({ text }) => text);
  const totals = emptyTotals();
  const sampled = spread(found, SAMPLED_RECORDS);
  totals.counts = {
    pages: 1,
    records: found.length,
    sampled: sampled.length,
    ...leftoversOf(tree, found, hasPrices(fields)),
  };
  for (const record of sampled) for (const piece of templateOf(record)) count(totals.template, piece);
  for (const [name, field] of Object.entries(fields)) {
    if (isGroup(field)) measureGroup(totals, name, field.fields, texts);
    else totals.columns[name] = measureColumn(name, field, reading);
  }
  compareWithKnown(totals, wrapper, texts);
  return totals;
}
