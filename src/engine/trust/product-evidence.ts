import { ENOUGH_NOT_ALL_SOLD_OUT } from '../induce/stock-rule.js';
import { cardsLeftAmong } from '../match/products/cards.js';
import { isSameAmount } from '../match/products/page-price.js';
import type { ProductMatch } from '../match/products/product-match.js';
import { groupBy, quantile, share, sum } from '../page/statistics.js';
import type { Prices } from '../values/price-in-force.js';
import type { Price } from '../values/fields.js';
import { availabilityIn } from '../values/offer.js';
import { parsePrice } from '../values/price.js';
import { productPartsOf, type PartNames } from '../values/product-topic.js';
import type { FoundRecord } from '../wrapper/apply.js';
import { signsOf, statementsOf, stockOf, variantsOf } from '../wrapper/product-record.js';
import { pricesOfRecord } from '../wrapper/record-prices.js';
import { readTree, type Extracted } from '../wrapper/extract.js';
import type { Rules } from '../wrapper/wrapper.js';
import { counted, finding, percent, type Evidence } from './proposal.js';

/* What must hold before discovered rules publish with no one looking. */

const MIN_CHANCE = { kind: 0.7, records: 0.6, title: 0.7, url: 0.7, price: 0.75 };
const MIN_SHARE = { reproduced: 0.95, priced: 0.7, understood: 0.9, distinct: 0.8 };
/** So many whole prices in JSON, all of three digits or more and in a currency that has cents, may be counted in cents. */
const MIN_WHOLE_PRICE = 100;
const MAX_LEFT_OVER = 0.1;
const RATIO_TOLERANCE = 0.005;

type Output = Extracted & { found: FoundRecord };

interface Discovery {
  match: ProductMatch;
  rules: Rules;
  names: PartNames;
  output: Output[];
}

function priceOf({ data }: Output, { price = '' }: PartNames): Price | undefined {
  return typeof data[price] === 'number' ? { amount: data[price] } : (data[price] as Price | undefined);
}

function recordEvidence({ match: { list, chances, isSelection }, output }: Discovery): Evidence[] {
  const chance = Math.min((chances.kind ?? 1) / MIN_CHANCE.kind, (chances.records ?? 1) / MIN_CHANCE.records);
  const pages = new Set(output.map(({ found }) => found.territory.tree)).size;
  const onAll = finding(
    'pages-covered',
    pages === list.regions.length,
    `The rules find ${counted(output.length, 'product')}, on ${pages} of ${counted(list.regions.length, 'page')}.`,
  );
  if (!list.reach)
    return [
      finding('product-page', chance >= 1, `Each page ${chance >= 1 ? 'is' : 'may be'} that of one product.`),
      onAll,
    ];
  const message = isSelection
    ? 'These may not be the main list alone: some stand in a carousel or a box of their own, or beside more of their kind.'
    : `The main list of products is ${chance >= 1 ? 'plain to see' : 'not certain'}.`;
  return [finding('product-list', chance >= 1 && !isSelection, message), onAll];
}

/** Priced cards that stand among the products, and that the rules do not find. */
function leftOverEvidence({ match, output }: Discovery): Evidence[] {
  const pages = match.list.reach ? [...groupBy(output, ({ found }) => found.territory.tree).values()] : [];
  const left = sum(pages.map((own) => cardsLeftAmong(own.map(({ found }) => found.territory))));
  const message = `The rules pass over ${counted(left, 'card')} with a price that stand among the products.`;
  return left > 1 && left > MAX_LEFT_OVER * output.length ? [finding('cards-left', false, message)] : [];
}

/** Is each part sure, and do the rules give it back? */
function columnEvidence({ match, names, output }: Discovery): Evidence[] {
  const byPage = groupBy(output, ({ found }) => found.territory.tree);
  const sample = match.sample.map(({ tree, anchor }) =>
    byPage.get(tree)?.find(({ found }) => found.territory.anchor === anchor),
  );
  const counts = [output.length, match.list.records.length];
  return (['title', 'url', 'price'] as const).flatMap((part) => {
    const [name, column, chance] = [names[part], match.shown[part], match.chances[part]];
    if (!name || !column || chance === undefined) return [];
    const isRead = (record: Output | undefined, text: string): boolean =>
      part === 'price'
        ? parsePrice(String(record?.text[name]))?.amount === parsePrice(text)?.amount ||
          Boolean(record && variantsOf(record.found, names).length)
        : record?.text[name] === text;
    const reproduced = Math.min(
      share(column, (shown, record) => !shown || isRead(sample[record], shown.text)),
      Math.min(...counts) / Math.max(...counts),
    );
    const supports = chance >= MIN_CHANCE[part] && reproduced >= MIN_SHARE.reproduced;
    return finding(
      'product-part',
      supports,
      `The place of ${name} is ${percent(chance)} sure, and the rules give ${percent(reproduced)} of its values back.`,
      name,
    );
  });
}

/** Two bare amounts are a sale. In one ratio all through a list, they are as likely a price with and without tax. */
function isOneRatio(prices: Prices[]): boolean {
  const ratios = prices.map(({ price, oldPrice }) =>
    price && oldPrice?.role === 'plain' && !oldPrice.label ? oldPrice.price.amount / price.price.amount : 0,
  );
  const usual = quantile(ratios, 0.5);
  return usual > 0 && share(ratios, (ratio) => Math.abs(ratio - usual) < RATIO_TOLERANCE) >= MIN_SHARE.distinct;
}

function priceEvidence({ match, names, output }: Discovery): Evidence[] {
  if (!names.price) return [];
  const priced = output.filter((record) => priceOf(record, names));
  const isSoldOut = ({ data }: Output): boolean => availabilityIn(String(data[names.availability ?? ''])) === 'out';
  const offered = output.filter((record) => priceOf(record, names) || !isSoldOut(record));
  const evidence = [
    finding(
      'field-filled',
      priced.length > 0 && priced.length >= MIN_SHARE.priced * offered.length,
      `${percent(priced.length / (output.length || 1))} of the products have a price.`,
      names.price,
    ),
  ];
  const amountOf = (record: Output): number => priceOf(record, names)?.amount ?? 0;
  if (match.builtIn.price?.from === 'structured-data') {
    const inState = priced.filter(({ found }) => statementsOf(found, names).every(({ source }) => source === 'state'));
    const mayBeCents =
      inState.length > 0 &&
      inState.every(
        (record) =>
          Number.isInteger(amountOf(record)) &&
          amountOf(record) >= MIN_WHOLE_PRICE &&
          hasCents(priceOf(record, names)?.currency),
      );
    const message = mayBeCents
      ? 'The prices are whole numbers, and may be counted in cents.'
      : 'The page shows no price, so that of its data is taken.';
    return [...evidence, finding('price-stated', !mayBeCents, message, names.price)];
  }
  const stated = priced.map((record) =>
    statementsOf(record.found, names)
      .flatMap(({ offers }) => offers)
      .flatMap(({ price }) => price ?? []),
  );
  const agrees = priced.map((record, index) => stated[index].some((price) => isSameAmount(price, amountOf(record))));
  const compared = stated.filter(({ length }) => length).length;
  if (compared) {
    const agreeing = agrees.filter(Boolean).length;
    evidence.push(
      finding(
        'price-agrees',
        true,
        `Structured data bears out ${agreeing} of ${counted(compared, 'price')}${agreeing < compared ? '; for the others, what the page shows counts' : ''}.`,
        names.price,
      ),
    );
  }
  if (!match.list.reach) return evidence;
  const prices = priced.map(({ found }) => pricesOfRecord(found.territory, 'inside'));
  const areSales = !isOneRatio(prices);
  const showsStated = ({ amounts, oldPrice }: Prices, index: number): boolean =>
    amounts.some(
      ({ role, hidden, price }) =>
        role === 'plain' &&
        !hidden &&
        price.amount !== oldPrice?.price.amount &&
        stated[index].some((each) => isSameAmount(each, price.amount)),
    );
  const understood = share(
    prices,
    (each, index) => agrees[index] || (each.understood && areSales && !showsStated(each, index)),
  );
  return [
    ...evidence,
    finding(
      'price-understood',
      understood >= MIN_SHARE.understood,
      `In ${percent(understood)} of the products, every other amount is accounted for.`,
      names.price,
    ),
  ];
}

const hasCents = (currency: string = 'USD'): boolean =>
  new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits !== 0;

function stockEvidence({ match, rules, names, output }: Discovery): Evidence[] {
  const fieldRules = rules.layouts[0].records.fields[names.availability ?? ''];
  const rule = fieldRules && 'builtIn' in fieldRules ? fieldRules.builtIn : undefined;
  if (rule?.from !== 'signs') return [];
  const isExplained =
    output.length >= ENOUGH_NOT_ALL_SOLD_OUT ||
    output.some(({ found }) => signsOf(found, names).some(({ says, by }) => says === 'buy' || by === 'state'));
  const isDisputed = match.list.reach
    ? Boolean(rule.ignore) && !isExplained
    : output.some(({ found }) => stockOf(found, names, rule)?.disputed);
  return isDisputed
    ? [
        finding(
          'stock-disputed',
          false,
          'The signs of stock contradict each other, and nothing tells which of them a buyer sees.',
          names.availability,
        ),
      ]
    : [];
}

function keyEvidence({ rules: { key, fields }, output }: Discovery): Evidence[] {
  const required = Object.keys(fields).filter(
    (name) => !key.includes(name) && 'required' in fields[name] && fields[name].required,
  );
  const lacking = [...key, ...required].filter(
    (name) => share(output, ({ data }) => name in data) < MIN_SHARE.reproduced,
  );
  const pages = [...groupBy(output, ({ found }) => found.territory.tree).values()];
  const distinct = Math.min(
    ...pages.map((own) => new Set(own.map(({ text }) => key.map((name) => text[name]).join())).size / own.length),
  );
  return [
    ...lacking.map((name) =>
      finding('field-lacked', false, `Many products have no ${name}, which each must have.`, name),
    ),
    ...(distinct < MIN_SHARE.distinct
      ? [finding('keys-repeat', false, `Many products have the same ${key.join(' and ')}.`)]
      : []),
  ];
}

export function productEvidence(match: ProductMatch, rules: Rules): Evidence[] {
  const output = match.list.regions.flatMap(({ tree }) => {
    const { found, records } = readTree(rules, tree);
    return records.map((record, index) => ({ ...record, found: found[index] }));
  });
  const discovery = { match, rules, names: productPartsOf(rules.fields), output };
  return [recordEvidence, leftOverEvidence, columnEvidence, priceEvidence, stockEvidence, keyEvidence].flatMap((find) =>
    find(discovery),
  );
}
