import { signatureOf } from '../../page/marks.js';
import { isInTeaser } from '../../page/teasers.js';
import { nodeText } from '../../page/text.js';
import type { Range, Tree } from '../../page/tree.js';
import { columnOf, ratio } from '../../profile/totals.js';
import { hasNewClass, holderOf, isAmount, priceTraits, settingOf, signIn, type Trait } from '../../profile/traits.js';
import type { Wrapper } from '../../profile/wrapper.js';
import type { Amount } from '../../values/amounts.js';
import { valueFields, type Price, type ValueField } from '../../values/fields.js';
import { pricesIn, undercuts, type Prices } from '../../values/price-in-force.js';
import { productPartsOf } from '../../values/product-topic.js';
import type { FoundRecord, Hit } from '../../wrapper/apply.js';
import type { Candidate } from '../../wrapper/doubt.js';
import { formatOf, type Extracted, type PageReading } from '../../wrapper/extract.js';
import { offersOf } from '../../wrapper/product-record.js';
import { covers, hasRival, understand, type Understanding } from './price-meaning.js';
import type { Testimony, Witnesses } from './testimony.js';

/* What speaks for a price in a new shape: the meaning of the amounts and words around it, and structured data. */

/** A kind of witness counts on a site where it has agreed with this share of the values. */
const AGREED = { meaning: 0.5, structuredData: 0.95 };
const MAX_CANDIDATES = 8;
const MAX_QUOTE_LENGTH = 60;
const MAX_PLACE_LEVELS = 6;

const amountOf = ({ data }: Extracted, name: string): number | undefined => (data[name] as Price | undefined)?.amount;

function candidatesOf(tree: Tree, amounts: Amount[]): Map<Amount, Candidate> {
  // An answer names its amount by this id, and must not pass to the struck price of a later sale.
  const holders = amounts.map(({ node, role }) => (role === 'former' ? 'former ' : '') + holderOf(tree, node));
  return new Map(
    amounts.map((amount, index) => {
      const nth = holders.slice(0, index).filter((holder) => holder === holders[index]).length;
      return [amount, { id: `${holders[index]}:${nth + 1}`, text: amount.text, value: amount.price }];
    }),
  );
}

function reasonOf(tree: Tree, open: Trait[], hit: Hit | undefined): string {
  const texts = open
    .map(({ node }) => nodeText(tree, node).slice(0, MAX_QUOTE_LENGTH))
    .filter((text) => !hit?.text.includes(text));
  const quoted = [...new Set(texts)].map((text) => `"${text}"`).join(' and ');
  if (!hit) return `shows ${quoted}`;
  return quoted ? `stands with ${quoted}, which is new on this site` : 'is marked up in a way that is new on this site';
}

/** The elements between a value and what it shares with the first value of its page. */
function placeOf({ territory: { tree } }: FoundRecord, node: number, lead: number): Trait {
  const path: string[] = [];
  for (let at = tree.parent[node]; at > 0 && !tree.holds(at, lead); at = tree.parent[at])
    path.push(signatureOf(tree, at));
  return { name: `in ${path.slice(-MAX_PLACE_LEVELS).join(' ')}`, kind: 'place', node };
}

export function priceWitnesses(wrapper: Wrapper, { layout, found }: PageReading, name: string): Witnesses {
  const { fields, settings } = wrapper;
  const parts = productPartsOf(fields);
  const priced = valueFields(fields).flatMap(([other, { type }]) => (type === 'price' ? other : []));
  const main = parts.price ?? priced.find((other) => other !== parts.oldPrice);
  const part = name === main ? 'price' : name === parts.oldPrice ? 'oldPrice' : undefined;
  const rules = layout.records.fields[name];
  const format = formatOf(rules, settings);
  const column = columnOf(wrapper.profile, name);
  // Such a rule has weighed the meaning of the amounts already, and their arrangement too.
  const isReadByMeaning = rules && 'builtIn' in rules;
  const others = valueFields(fields).filter(
    ([other, { type }]) => other !== name && type !== 'url' && type !== 'choice',
  );
  const { min = -Infinity, max = Infinity } = fields[name] as ValueField;

  const pageSign = signIn(found.find(({ values }) => values[name])?.values[name][0].text ?? '');

  const leadOf = ({ values, territory }: FoundRecord): number =>
    values[layout.records.lead]?.[0].node ?? territory.anchor;
  const nodeOf = (record: FoundRecord): number =>
    (record.values[name] ?? record.values[main ?? name])?.[0].node ?? leadOf(record);
  const rangeOf = (record: FoundRecord): Range => settingOf(record, nodeOf(record), rules?.scope);
  const pricesOf = (record: FoundRecord): Prices => pricesIn(record.territory.tree, rangeOf(record), format);
  const statedOf = (record: FoundRecord): number | undefined =>
    part && offersOf(record, parts).find(({ price }) => price)?.[part];

  const othersOf = ({ values }: FoundRecord): Hit[] => others.flatMap(([other]) => values[other]?.[0] ?? []);

  function traits(record: FoundRecord): Trait[] {
    const { tree, element } = record.territory;
    const [hit, node] = [record.values[name]?.[0], nodeOf(record)];
    if (node >= tree.markupSize || record.values[main ?? name]?.[0].ofVariant || (!hit && !(part && rules))) return [];
    const all = priceTraits(tree, rangeOf(record), hit, othersOf(record), pageSign);
    if (hit && element.from === 0) all.push(placeOf(record, node, leadOf(record)));
    return part === 'price' || !hit ? all : all.filter((trait) => !isAmount(trait));
  }

  const trusts = (what: string, asked: string, least: number): boolean => ratio(column, what, asked) >= least;

  /** The amount that a witness names, where that kind of witness has agreed with the site's values so far. */
  function choose(record: FoundRecord, amounts: Amount[], { better, read, rivals }: Understanding): Amount | undefined {
    if (better && trusts('meant', 'heard', AGREED.meaning)) return better;
    if (!trusts('statedAlike', 'stated', AGREED.structuredData)) return undefined;
    const stated = statedOf(record);
    const choice = amounts.find(({ price, role }) => price.amount === stated && (role === 'plain' || part !== 'price'));
    // Structured data is slow to learn of a sale.
    return choice && [...rivals, read ?? []].flat().some((other) => undercuts(other, choice)) ? undefined : choice;
  }

  /** The price stands alone, but in a new class, or with a currency where the site named none, or the other way round. */
  function isRestyled(trait: Trait, { read, isSale }: Understanding): boolean {
    if (trait.kind !== 'own' || !read || isSale || read.label || read.price.max) return false;
    const hadCurrency = Object.keys(column.currencies).length > 0;
    return hasNewClass(trait, column.shapes ?? {}) || (read.marked && hadCurrency !== Boolean(read.price.currency));
  }

  /** A record has no price, but an amount that the site has not shown beside one: whatever it is called, it took the place. */
  function supplants({ name: shape, node }: Trait, { amounts }: Prices): boolean {
    const besidePrice = shape.replace(' shows only ', ' shows ');
    if (Object.keys(column.shapes ?? {}).some((known) => known.startsWith(besidePrice))) return false;
    return amounts.some((each) => covers(each, node) && each.role !== 'former' && !each.hidden && !each.inProse);
  }

  function hear(record: FoundRecord, extracted: Extracted, fresh: Trait[]): Testimony {
    const { tree } = record.territory;
    const [hit, value, prices] = [record.values[name]?.[0], amountOf(extracted, name), pricesOf(record)];
    const taken = priced.map((other) => amountOf(extracted, other));
    const meaning = understand({ tree, part, hit, value, others: othersOf(record), taken, prices }, fresh);
    const { read, unexplained } = meaning;
    const borrowed = fresh.filter(({ kind, node }) => kind === 'place' && isInTeaser(tree, node, leadOf(record)));
    const restyled = unexplained.length ? [] : fresh.filter((trait) => isRestyled(trait, meaning));
    const supplanting = !hit && part === 'price' ? fresh.filter((trait) => supplants(trait, prices)) : [];
    const open = [...new Set([...unexplained, ...borrowed, ...restyled, ...supplanting])];

    const visible = prices.amounts.filter((each) => !each.hidden || each === read);
    const shown = candidatesOf(tree, visible.slice(0, MAX_CANDIDATES));
    const own: Candidate | undefined =
      (read && shown.get(read)) ??
      (value === undefined ? undefined : { id: 'read', text: hit.text, value: extracted.data[name] as Price });
    const choice = open.length && !borrowed.length ? choose(record, prices.amounts, meaning) : undefined;
    const alone = !meaning.meansOther && !borrowed.length && !hasRival(meaning, open);
    return {
      open,
      reason: borrowed.length ? "stands in another product's card" : reasonOf(tree, open, hit),
      candidates: [...new Set([...shown.values(), ...(own ? [own] : [])])],
      read: own?.id,
      alone,
      slight: alone && unexplained.every(({ kind }) => kind === 'line'),
      chosen: choice && choice.price.amount >= min && choice.price.amount <= max ? shown.get(choice) : undefined,
      contradicted:
        borrowed.length > 0 ||
        (!isReadByMeaning && Boolean(meaning.better || meaning.meansOther || meaning.isUnlikely)),
    };
  }

  function agreement(record: FoundRecord, extracted: Extracted): Record<string, number> {
    const [value, stated] = [amountOf(extracted, name), statedOf(record)];
    if (!part || value === undefined) return {};
    const meant = Number(pricesOf(record)[part]?.price.amount === value);
    return { heard: 1, meant, stated: Number(stated !== undefined), statedAlike: Number(stated === value) };
  }

  return { traits, hear, agreement };
}
