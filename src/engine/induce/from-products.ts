import type { List } from '../columns/records.js';
import { shownAt, type ProductMatch, type Shown, type ShownColumn } from '../match/products/product-match.js';
import { signatureOf } from '../page/marks.js';
import { groupBy, share } from '../page/statistics.js';
import { nodeText } from '../page/text.js';
import type { Fields, ValueField } from '../values/fields.js';
import { inferFormat } from '../values/format.js';
import { pricesIn } from '../values/price-in-force.js';
import { productPartsOf } from '../values/product-topic.js';
import { SKU, STATE_OF_SALE } from '../vocabulary/products.js';
import { PRODUCT_PARTS } from '../vocabulary/product-names.js';
import { SOLD_OUT } from '../vocabulary/stock.js';
import { compileRecordRules } from '../wrapper/apply.js';
import { choiceFor } from '../wrapper/built-in.js';
import { isLabel } from '../wrapper/conditions.js';
import type { Territory } from '../wrapper/scopes.js';
import type { Layout, RecordRules, RuleSet, Rules, ValueRules, Way } from '../wrapper/wrapper.js';
import { OF_TEXT, type Candidate } from './candidate-conditions.js';
import { induceVoters } from './induce.js';
import { layoutOf } from './induce-layout.js';
import { Pool, type Area, type Member } from './pool.js';
import { stockRuleOf } from './stock-rule.js';

const VOTERS = 3;
/** Badges and buttons come and go, so a node's siblings are the last thing to go by. */
const OF_SIBLINGS = ['follows', 'precedes', 'nth', 'nthLast'];

/** Offers no condition that holds only while a product is on sale or in stock, or that quotes one product's own words. */
class SteadyPool extends Pool {
  override candidatesOf(index: number): Candidate[] {
    return super
      .candidatesOf(index)
      .filter(({ test, value }) => {
        if (OF_TEXT.has(test)) return isLabel(value) || SKU.is(value);
        return test !== 'contains' && !STATE_OF_SALE.names(value) && !SOLD_OUT.names(value);
      })
      .map((candidate) =>
        OF_SIBLINGS.includes(candidate.test) ? { ...candidate, cost: candidate.cost + 1 } : candidate,
      );
  }
}

/** Rules for the wanted nodes among those of their tags. Nodes for which `isWanted` gives undefined do not matter. */
function votersFor(areas: Area[], tags: string[], isWanted: (member: Member) => boolean | undefined): RuleSet[] {
  const pool = new SteadyPool(areas, [...new Set(tags)]);
  const [positive, negative] = [true, false].map((wanted) => pool.where((member) => isWanted(member) === wanted));
  return induceVoters({ pool, positive, negative }, VOTERS);
}

function wayTo(records: Territory[], column: ShownColumn, places: Shown[]): Way {
  const own = new Set(places);
  const showing = [...records.keys()].filter((index) => column[index]);
  const areas = showing.map((index) => ({
    tree: records[index].tree,
    ranges: [records[index].element],
    top: records[index].element.from,
  }));
  const voters = votersFor(
    areas,
    places.map(({ tree, node }) => tree.tag[node].name),
    ({ tree, node, area }) => {
      const shown = column[showing[area]] as Shown;
      if (node === shown.node) return own.has(shown) || undefined;
      // The label that is cut off keeps other nodes out.
      if (shown.reading.cut && !shownAt(tree, node, shown.reading, 'text')) return undefined;
      const isCopy =
        signatureOf(tree, node) === signatureOf(tree, shown.node) &&
        nodeText(tree, node) === nodeText(tree, shown.node);
      return isCopy && shown.reading.source === 'text' ? undefined : false;
    },
  );
  return { voters, reading: places[0].reading };
}

function waysTo(records: Territory[], column: ShownColumn = []): Way[] {
  const places = column.filter((shown) => shown !== undefined);
  return [...groupBy(places, ({ reading }) => JSON.stringify(reading)).values()]
    .sort((one, other) => other.length - one.length)
    .map((same) => wayTo(records, column, same))
    .filter(({ voters }) => voters.length);
}

function anchorOf({ records, reach }: List): RecordRules['anchor'] {
  if (!reach) return undefined;
  const byPage = [...groupBy(records, ({ tree }) => tree).values()];
  const anchors = byPage.map((own) => new Set(own.map(({ anchor }) => anchor)));
  const voters = votersFor(
    byPage.map(([{ tree, region }]) => ({ tree, ranges: [region], top: region.from })),
    records.map(({ tree, anchor }) => tree.tag[anchor].name),
    ({ node, area }) => anchors[area].has(node),
  );
  return { voters, ...reach };
}

const priceTexts = ({ shown, sample }: ProductMatch): string[] =>
  (
    shown.price ?? sample.map(({ tree, element }) => (element.from > 0 ? pricesIn(tree, element).price : undefined))
  ).flatMap((price) => price?.text ?? []);

/** Settles how a list shows stock, and drops the rules that read nothing of it, for structured data takes time to read. */
function fittedToList(rules: RecordRules, { regions }: List, fields: Fields): RecordRules {
  const find = compileRecordRules(rules, fields);
  const records = regions.flatMap(({ tree, range }) => find(tree, range));
  const names = productPartsOf(fields);
  const fitted = Object.entries(rules.fields as Record<string, ValueRules>).flatMap(
    ([name, { builtIn, ...own }]): [string, ValueRules][] => {
      if (builtIn?.from === 'signs') return [[name, { ...own, builtIn: stockRuleOf(records, names) }]];
      if (own.ways.length) return [[name, own]];
      const isIdle =
        builtIn?.from === 'structured-data' &&
        name !== names.oldPrice &&
        share(records, ({ values }) => values[name]) <= (name === names.url ? 0.5 : 0);
      return isIdle ? [] : [[name, { ...own, builtIn }]];
    },
  );
  return { ...rules, fields: Object.fromEntries(fitted) };
}

/** Rules that give the products of a match back, under a topic's own names, on pages not yet seen. */
export function induceProducts(match: ProductMatch, { fields, settings }: Omit<Rules, 'layouts'>): Layout | undefined {
  const names = productPartsOf(fields);
  const rules: RecordRules = { anchor: anchorOf(match.list), lead: names.title ?? names.price ?? '', fields: {} };
  const priceFormat = { ...match.format, ...inferFormat('price', priceTexts(match)) };
  for (const part of PRODUCT_PARTS) {
    const [name, column, builtIn] = [names[part], match.shown[part], match.builtIn[part]];
    const ways = name ? waysTo(match.sample, column) : [];
    if (!name || (!ways.length && !builtIn)) continue;
    if (part === 'availability' && !choiceFor(fields[name] as ValueField, 'out')) continue;
    const { type } = fields[name] as ValueField;
    const format = type === 'price' || type === 'number' ? priceFormat : {};
    const optional = part !== 'title' && part !== 'price' && part !== 'oldPrice' && part !== 'url';
    rules.fields[name] = { scope: 'inside', ...(optional && { optional }), ways, ...(builtIn && { builtIn }), format };
  }
  if (!rules.fields[rules.lead] || rules.anchor?.voters.length === 0) return undefined;
  return layoutOf(
    match.list.reach ? fittedToList(rules, match.list, fields) : rules,
    fields,
    match.list.regions,
    settings.classes,
  );
}
