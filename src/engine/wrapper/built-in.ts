import { hasThreeDecimals } from '../values/currency.js';
import type { Fields, ValueField } from '../values/fields.js';
import { availabilityIn, type Availability, type Offer } from '../values/offer.js';
import { productPartsOf, type PartNames } from '../values/product-topic.js';
import type { ProductPart } from '../vocabulary/product-names.js';
import type { FoundRecord } from './apply.js';
import { isOfOtherProduct, offersOf, ownNodesOf, stockOf, variantNotShown, type StockSigns } from './product-record.js';
import { pricesOfRecord } from './record-prices.js';
import type { Scope } from './scopes.js';
import type { RecordRules } from './wrapper.js';

/** Reads a part of a product by what it means, after the field's ways, if it has any. */
export type BuiltInRule =
  /** Where no way gives a value. */
  | { from: 'structured-data'; part: ProductPart }
  /** In place of what the ways give, when the page's address selects a variant that the page does not show. */
  | { from: 'variant'; part: 'price' | 'oldPrice' }
  /** The price in force, or the old price, among all the amounts of the record. */
  | { from: 'amounts'; part: 'price' | 'oldPrice' }
  | { from: 'address'; part: 'url' }
  | ({ from: 'signs'; part: 'availability' } & StockSigns);

/** A value, and the node that shows it if one does. */
type Found = { text?: string; node?: number; share?: number } | undefined;

/** A topic's own word for a state of stock. */
export const choiceFor = ({ values }: ValueField, availability: Availability): string | undefined =>
  values ? values.find((value) => availabilityIn(value) === availability) : availability;

function statedText(offers: Offer[], part: ProductPart, { type }: ValueField): string | undefined {
  if (part !== 'price' && part !== 'oldPrice') return offers.find((offer) => offer[part])?.[part];
  const { [part]: amount, currency = '' } = offers.find(({ price }) => price) ?? {};
  return amount
    ? `${amount.toFixed(hasThreeDecimals(currency) ? 3 : 2)} ${type === 'price' ? currency : ''}`.trim()
    : undefined;
}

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
      return records.map(({ territory }) => ({ text: territory.tree.page.url }));
    case 'amounts':
      return records.map(({ territory }) => pricesOfRecord(territory, scope)[rule.part]);
    case 'signs':
      return stocksOf(records, names, rule);
    case 'structured-data':
      return records.map(
        (record) =>
          (!isOfOtherProduct(record, name, names) && record.values[name]?.[0]) || {
            text: statedText(offersOf(record, names), rule.part, field),
          },
      );
    case 'variant':
      return records.map((record) => {
        const variant = variantNotShown(record, names);
        if (variant) return { text: statedText([variant], rule.part, field) };
        return isOfOtherProduct(record, name, names) ? undefined : record.values[name]?.[0];
      });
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
    case 'variant':
      return `the ${rule.part} in the page's structured data, if the address selects a variant that is not shown`;
    case 'amounts':
      return `the ${rule.part === 'price' ? 'price in force' : 'old price'} among the record's amounts`;
    case 'address':
      return "the page's own address";
    case 'signs':
      return `told by buttons, badges and structured data${rule.ignore?.length ? ', apart from signs that every record has' : ''}`;
  }
}
