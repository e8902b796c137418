import { hasNewClass, holderOf, phraseAround, priceTraits, settingOf, type Trait } from '../../profile/traits.js';
import { isUnder } from '../../page/cues.js';
import { signatureOf } from '../../page/marks.js';
import { isInTeaser } from '../../page/teasers.js';
import { nodeText } from '../../page/text.js';
import type { Range, Tree } from '../../page/tree.js';
import { columnOf, ratio } from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import type { Amount } from '../../values/amounts.js';
import { valueFields, type Price, type ValueField } from '../../values/fields.js';
import { formatOfLocale } from '../../values/format.js';
import { pricesIn, undercuts, type Prices } from '../../values/price-in-force.js';
import { productPartsOf } from '../../values/product-topic.js';
import { BADGE_TEXT } from '../../vocabulary/markup.js';
import { BUY, IN_STOCK, SOLD_OUT } from '../../vocabulary/stock.js';
import type { FoundRecord, Hit } from '../../wrapper/apply.js';
import { offersOf } from '../../wrapper/product-record.js';
import type { Candidate } from '../../wrapper/doubt.js';
import type { Extracted, PageReading } from '../../wrapper/extract.js';
import type { Testimony, Witnesses } from './testimony.js';

import * as words from '../../vocabulary/prices.js';

/* What speaks for a price in a new shape: the meaning of the amounts and words around it, and structured data. */

/** A kind of witness counts on a site where it has agreed with this share of the values. */
const AGREED = { meaning: 0.5, structuredData: 0.95 };
const MAX_CANDIDATES = 8;
const MAX_PLACE_LEVELS = 6;

const NAMES_A_PRICE = [words.PRICE, words.REDUCED, words.CURRENT, words.REGULAR, words.FROM, BADGE_TEXT];
const OTHER_MATTERS = [SOLD_OUT, IN_STOCK, BUY, words.SHIPPING];

const amountOf = ({ data }: Extracted, name: string): number | undefined => (data[name] as Price | undefined)?.amount;
const covers = ({ range }: Amount, node: number): boolean => node >= range.from && node < range.to;
const isAmount = ({ kind }: Trait): boolean => kind === 'beside' || kind === 'other';
const isLabel = (text: string): boolean => !/\p{L}/u.test(text) || NAMES_A_PRICE.some((meaning) => meaning.is(text));

/** The words that a price's own text has beside its amounts are a label, or nothing. */
function isBare(phrase: string, amounts: Amount[]): boolean {
  const signs = amounts.flatMap(({ text, price }) =>
    [...(text.match(/[^\d\s.,]+/g) ?? []), price.currency ?? []].flat(),
  );
  const rest = signs.reduce((text, sign) => text.replaceAll(sign, ' '), phrase);
  return rest.split(/[\d.,%]*\d[\d.,%]*/).every(isLabel);
}

/** An amount among the words of a link of its own, as in "9 offers from $20", belongs to where that leads. */
function isLinkedOffer(tree: Tree, { node, text }: Amount, read: Amount): boolean {
  const isOwnLink = (_: Tree, above: number): boolean =>
    tree.tag[above].name === 'a' &&
    !tree.holds(above, read.node) &&
    /\p{L}{3}/u.test(nodeText(tree, above).replace(text, ''));
  return isUnder(tree, node, isOwnLink);
}

/** What was read is too small a part of the likeliest price to be its sale price, or is what that price undercuts. */
const isOutbid = (read: Amount, likeliest: Amount): boolean =>
  read.price.amount !== likeliest.price.amount && !undercuts(read, likeliest);

function candidatesOf(tree: Tree, amounts: Amount[]): Map<Amount, Candidate> {
  const holders = amounts.map(({ node }) => holderOf(tree, node));
  return new Map(
    amounts.map((amount, index) => {
      const nth = holders.slice(0, index).filter((holder) => holder === holders[index]).length;
      return [amount, { id: `${holders[index]}:${nth + 1}`, text: amount.text, value: amount.price }];
    }),
  );
}

/** The elements between a value and what it shares with the first value of its page. */
function placeOf({ territory: { tree } }: FoundRecord, node: number, lead: number): Trait {
  const path: string[] = [];
  for (let at = tree.parent[node]; at > 0 && !tree.holds(at, lead); at = tree.parent[at])
    path.push(signatureOf(tree, at));
  return { name: `in ${path.slice(-MAX_PLACE_LEVELS).join(' ')}`, kind: 'place', node };
}

export function priceWitnesses(wrapper: Wrapper, { layout }: PageReading, name: string): Witnesses {
  const { fields, settings } = wrapper;
  const parts = productPartsOf(fields);
  const priced = valueFields(fields).flatMap(([other, { type }]) => (type === 'price' ? other : []));
  const main = parts.price ?? priced.find((other) => other !== parts.oldPrice);
  const part = name === main ? 'price' : name === parts.oldPrice ? 'oldPrice' : undefined;
  const rules = layout.records.fields[name];
  const format = {
    ...(rules && 'format' in rules && rules.format),
    ...formatOfLocale(settings.locale, settings.currency),
  };
  const column = columnOf(wrapper.profile, name);
  const others = valueFields(fields).filter(
    ([other, { type }]) => other !== name && type !== 'url' && type !== 'choice',
  );
  const { min = -Infinity, max = Infinity } = fields[name] as ValueField;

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
    if (node >= tree.markupSize || (!hit && !(part && rules))) return [];
    const found = priceTraits(tree, rangeOf(record), hit, othersOf(record));
    if (hit && element.from === 0) found.push(placeOf(record, node, leadOf(record)));
    return part === 'price' || !hit ? found : found.filter((trait) => !isAmount(trait));
  }

  function hear(record: FoundRecord, extracted: Extracted, fresh: Trait[]): Testimony {
    const { tree } = record.territory;
    const prices = pricesOf(record);
    const { amounts, understood } = prices;
    const [hit, value] = [record.values[name]?.[0], amountOf(extracted, name)];
    const same = amounts.filter(({ price }) => price.amount === value);
    const read = same.find(({ node }) => hit && (tree.holds(hit.node, node) || tree.holds(node, hit.node))) ?? same[0];
    const meant = part && prices[part];
    const isMeant = understood && meant !== undefined && meant.price.amount === value;
    const isSale = isMeant && prices.oldPrice !== undefined;
    const known = priced.map((other) => amountOf(extracted, other));
    const rivals = amounts.filter(
      (amount) =>
        amount.role === 'plain' && !amount.hidden && amount.price.amount > 0 && !known.includes(amount.price.amount),
    );
    const meansOther = read !== undefined && !isMeant && read.role !== (part === 'oldPrice' ? 'former' : 'plain');
    const isAnothers = fresh.some(({ kind, node }) => kind === 'place' && isInTeaser(tree, node, leadOf(record)));
    const isMisread =
      !read && fresh.some(({ kind, node }) => kind === 'own' && amounts.some((each) => covers(each, node)));

    const isUnmoved = hit !== undefined && fresh.every(isAmount);
    /** A value in its usual markup is rivalled only by what could be its sale price, or by an amount dressed like it. */
    const threatens = (rival: Amount, { kind }: Trait): boolean => {
      if (!hit) return !rival.inProse;
      if (!read || !isUnmoved || holderOf(tree, rival.node) === holderOf(tree, read.node)) return true;
      if (rival.price.amount > read.price.amount) return kind === 'beside' && !undercuts(read, rival);
      return kind === 'beside' ? !isLinkedOffer(tree, rival, read) : rival.label !== undefined;
    };
    const isRestyled = (trait: Trait): boolean =>
      trait.kind === 'own' && !read?.label && !read?.price.max && hasNewClass(trait, column.shapes ?? {});
    const isExplained = (trait: Trait): boolean => {
      const { kind, node } = trait;
      if (kind === 'place') return !isAnothers;
      if (!hit && part === 'oldPrice') return !meant || !covers(meant, node);
      if (isAmount(trait)) return isMeant || !rivals.some((rival) => covers(rival, node) && threatens(rival, trait));
      if (isSale) return true;
      if (kind === 'own' && hit && !tree.holds(hit.node, node)) return true;
      if (meansOther || isMisread) return false;
      if (kind === 'own') return isBare(phraseAround(nodeText(tree, node), hit?.text, othersOf(record)), amounts);
      const text = nodeText(tree, node);
      return isLabel(text) || text.includes('%') || OTHER_MATTERS.some((meaning) => meaning.in(text));
    };
    const unexplained = fresh.filter((trait) => !isExplained(trait));
    const open = unexplained.length || isSale ? unexplained : fresh.filter(isRestyled);
    const shown = candidatesOf(tree, amounts.filter((each) => !each.hidden || each === read).slice(0, MAX_CANDIDATES));
    const own: Candidate | undefined =
      (read && shown.get(read)) ??
      (value === undefined ? undefined : { id: 'read', text: hit.text, value: extracted.data[name] as Price });
    const candidates = [...new Set([...shown.values(), ...(own ? [own] : [])])];
    const alone = !meansOther && !isAnothers && !open.some(isAmount);
    const isOutranked = understood && !isMeant && meant !== undefined && (meansOther || prices.oldPrice === read);
    const isLost = !hit && part === 'oldPrice' && understood && meant !== undefined;
    const testimony = {
      open,
      candidates,
      read: own?.id,
      alone,
      slight: alone && unexplained.every(({ kind }) => kind === 'line'),
      contradicted: isAnothers || isLost || (hit && isOutranked) || (read && meant && isOutbid(read, meant)),
    };
    if (!open.length || isAnothers) return testimony;

    const trusts = (what: string, asked: string, least: number): boolean => ratio(column, what, asked) >= least;
    let choice = (isLost || (hit && isOutranked)) && trusts('meant', 'heard', AGREED.meaning) ? meant : undefined;
    if (!choice && trusts('statedAlike', 'stated', AGREED.structuredData)) {
      const stated = statedOf(record);
      choice = amounts.find(({ price, role }) => price.amount === stated && (role === 'plain' || part !== 'price'));
      // Structured data is slow to learn of a sale.
      if (rivals.some((rival) => choice && undercuts(rival, choice)) || (read && choice && undercuts(read, choice)))
        choice = undefined;
    }
    const fits = choice && choice.price.amount >= min && choice.price.amount <= max;
    return { ...testimony, chosen: choice && fits ? shown.get(choice) : undefined };
  }

  function agreement(record: FoundRecord, extracted: Extracted): Record<string, number> {
    const [value, stated] = [amountOf(extracted, name), statedOf(record)];
    if (!part || value === undefined) return {};
    const meant = Number(pricesOf(record)[part]?.price.amount === value);
    return { heard: 1, meant, stated: Number(stated !== undefined), statedAlike: Number(stated === value) };
  }

  return { traits, hear, agreement };
}
