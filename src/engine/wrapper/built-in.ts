import { pathOf } from '../page/teasers.js';
import { hasThreeDecimals } from '../values/currency.js';
import type { Fields, ValueField } from '../values/fields.js';
import { availabilityIn, type Availability, type Offer } from '../values/offer.js';
import { productPartsOf, type PartNames } from '../values/product-topic.js';
import type { ProductPart } from '../vocabulary/product-names.js';
import type { FoundRecord } from './apply.js';
import { isOfOtherProduct, offersOf, ownNodesOf, stockOf, variantNotShown, type StockSigns } from './product-record.js';
import { pricesOfList } from './record-prices.js';
import type { Scope } from './scopes.js';
import type { RecordRules } from './wrapper.js';

/** Reads a part of a product by what it means, after the field's ways, if it has any. */
export type BuiltInRule =
  /** Where no way gives a value. */
  | { from: 'structured-data'; part: ProductPart }
  /** What the ways give on a product's page, unless they find it in a row of other products. */
  | { from: 'own-product'; part: 'price' | 'oldPrice' }
  /** The price in force, or the old price, among all the amounts of the record. */
  | { from: 'amounts'; part: 'price' | 'oldPrice' }
  /** The page's own address, or the product's number in it. */
  | { from: 'address'; part: 'url' | 'sku' }
  | ({ from: 'signs'; part: 'availability' } & StockSigns);

/** A value, and the node that shows it if one does. */
type Found = { text?: string; node?: number; share?: number } | undefined;

/** A topic's own word for a state of stock. */
export const choiceFor = ({ values }: ValueField, availability: Availability): string | undefined =>
  values ? values.find((value) => availabilityIn(value) === availability) : availability;

function statedText(offers: Offer[], part: ProductPart, { type }: ValueField): string | undefined {
  const first = (key: Exclude<keyof Offer, 'price' | 'oldPrice'>): string | undefined =>
    offers.find((offer) => offer[key])?.[key];
  if (part === 'sku') return first('sku') ?? first('id');
  if (part !== 'price' && part !== 'oldPrice') return first(part);
  const { [part]: amount, currency = '' } = offers.find(({ price }) => price) ?? {};
  return amount
    ? `${amount.toFixed(hasThreeDecimals(currency) ? 3 : 2)} ${type === 'price' ? currency : ''}`.trim()
    : undefined;
}

/** The last step of a path, or a long number that ends it, or an `id` in the query. */
export const numberIn = (address: string): string | undefined =>
  /(?<=\/)\d{3,}(?=(?:\.\w+)?$)|(?<=[-_.p])\d{5,}(?=(?:\.\w+)?$)/.exec(pathOf(address))?.[0] ??
  /(?<=[?&](?:products?_?|p)?id=)\d+(?=&|$)/i.exec(address)?.[0];

function stocksOf(records: FoundRecord[], names: PartNames, signs: StockSigns): Found[] {
  const stocks = records.map((record) => stockOf(record, names, signs));
  const marksSoldOut = signs.marksSoldOut || stocks.some((stock) => stock?.availability === 'out');
  return stocks.map((stock, index) => {
    if (stock) return { text: stock.availability, node: stock.node };
    return marksSoldOut && (!names.price || records[index].values[names.price]) ? { text: 'in' } : undefined;
  });
}

function read(
  records: FoundRecord[],
  name: string,
  rule: BuiltInRule,
  field: ValueField,
  names: PartNames,
  scope: Scope,
): Found[] {
  switch (rule.from) {
    case 'address':
      return records.map(({ territory: { tree } }) => ({
        text: rule.part === 'url' ? tree.page.url : numberIn(tree.page.url),
      }));
    case 'amounts':
      return pricesOfList(
        records.map(({ territory }) => territory),
        scope,
      ).map((prices) => prices?.[rule.part]);
    case 'signs':
      return stocksOf(records, names, rule);
    case 'structured-data':
      return records.map(
        (record) =>
          (!isOfOtherProduct(record, name, names) && record.values[name]?.[0]) || {
            text: statedText(offersOf(record, names), rule.part, field),
          },
      );
    case 'own-product':
      return records.map((record) => (isOfOtherProduct(record, name, names) ? undefined : record.values[name]?.[0]));
  }
}

const VARYING = ['price', 'oldPrice', 'availability', 'sku', 'gtin', 'mpn'] as const;

/** Gives a product's page the values of the variant that its address selects, where its rules read another variant's. */
export function selectVariant(record: FoundRecord, rules: RecordRules, fields: Fields): void {
  if (!/[?#]./.test(record.territory.tree.page.url)) return;
  const names = productPartsOf(fields);
  const stale = VARYING.flatMap((part) => {
    const variant = Object.hasOwn(rules.fields, names[part] ?? '') && variantNotShown(record, names, part);
    return variant ? { part, variant, name: names[part] as string } : [];
  });
  for (const { part, variant, name } of stale) {
    const field = fields[name] as ValueField;
    const said = statedText([variant], part, field);
    const text = part === 'availability' ? choiceFor(field, said as Availability) : said;
    const node = record.values[name]?.[0].node ?? ownNodesOf(record, names)[0] ?? record.territory.anchor;
    if (text) record.values[name] = [{ node, text, share: 1, ofVariant: true }];
    else delete record.values[name];
  }
}

/** Fills the fields that have a built-in rule. */
export function compileBuiltIn({ fields: rules }: RecordRules, fields: Fields): (records: FoundRecord[]) => void {
  const builtIn = Object.entries(rules).flatMap(([name, each]) =>
    'builtIn' in each && each.builtIn && Object.hasOwn(fields, name)
      ? [{ name, rule: each.builtIn, field: fields[name] as ValueField }]
      : [],
  );
  const names = builtIn.length ? productPartsOf(fields) : {};
  // Stock is sought around the price, so it comes last. The rest all start from what the ways gave.
  const rounds = [false, true].map((isLast) => builtIn.filter(({ rule }) => (rule.from === 'signs') === isLast));
  return (records) => {
    for (const round of rounds) {
      const columns = round.map(({ name, rule, field }) => read(records, name, rule, field, names, rules[name].scope));
      round.forEach(({ name, rule, field }, column) =>
        records.forEach((record, index) => {
          const { text: said, node, share = 1 } = columns[column][index] ?? {};
          const text = said && rule.part === 'availability' ? choiceFor(field, said as Availability) : said;
          if (text)
            record.values[name] = [
              { node: node ?? ownNodesOf(record, names)[0] ?? record.territory.anchor, text, share },
            ];
          else delete record.values[name];
        }),
      );
    }
  };
}

export function describeBuiltIn(rule: BuiltInRule): string {
  switch (rule.from) {
    case 'structured-data':
      return `read as the product's ${rule.part} from the page's structured data`;
    case 'own-product':
      return 'none, if all that is found belongs to a related product';
    case 'amounts':
      return `the ${rule.part === 'price' ? 'price in force' : 'old price'} among the record's amounts`;
    case 'address':
      return rule.part === 'url' ? "the page's own address" : "the number in the page's address";
    case 'signs':
      return `told by buttons, badges and structured data${rule.ignore?.length ? ', apart from signs that every record has' : ''}`;
  }
}
