import { valueAt } from '../page/embedded-json.js';
import { isObject, type DataSource } from '../page/structured-data.js';
import { hasThreeDecimals } from '../values/currency.js';
import type { Fields, ValueField } from '../values/fields.js';
import { availabilityIn, type Availability, type Offer } from '../values/offer.js';
import { parsePrice } from '../values/price.js';
import { productPartsOf, type PartNames } from '../values/product-topic.js';
import { productOf, selectedOffer, statedOf, statedOfPage, type StatedProduct } from '../values/stated-products.js';
import { signsOfPage, stockOfCard, stockOfPage, type Stock } from '../values/stock.js';
import { stockSignsIn, type StockSign } from '../values/stock-signs.js';
import type { ProductPart } from '../vocabulary/product-names.js';
import type { FoundRecord } from './apply.js';
import type { RecordRules } from './wrapper.js';

/** Reads a part of a product by what it means, after the field's ways, if it has any. */
export type BuiltInRule =
  /** Where no way gives a value. */
  | { from: 'structured-data'; part: ProductPart; source?: DataSource }
  /** In place of what the ways give, when the page's address selects a variant that the page does not show. */
  | { from: 'variant'; part: ProductPart }
  | { from: 'address'; part: 'url' }
  | {
      from: 'signs';
      part: 'availability';
      /** The names of signs that every record has, whatever its stock. */
      ignore?: string[];
      /** A record with no sign is in stock, even on a page where none is sold out. */
      marksSoldOut?: boolean;
    };

const isWholePage = ({ territory }: FoundRecord): boolean => territory.element.from === 0;
const textIn = ({ values }: FoundRecord, name?: string): string | undefined =>
  name ? values[name]?.[0]?.text : undefined;

/** What structured data says of a record. */
export function statementsOf(record: FoundRecord, names: PartNames): StatedProduct[] {
  const { tree, element } = record.territory;
  if (isWholePage(record)) return statedOfPage(tree, textIn(record, names.title));
  if (element.from < tree.markupSize)
    return statedOf(tree, { title: textIn(record, names.title), url: textIn(record, names.url) });
  const object = valueAt(tree, element.from);
  return isObject(object) ? [productOf(tree, object, 'state')] : [];
}

/** The same, narrowed to the variant that a product page's address selects. */
export function offersOf(record: FoundRecord, names: PartNames, source?: DataSource): Offer[] {
  const products = statementsOf(record, names).filter((product) => !source || product.source === source);
  const { url } = record.territory.tree.page;
  const selected = isWholePage(record) ? products.flatMap((product) => selectedOffer(product, url) ?? []) : [];
  return selected.length ? selected : products;
}

function statedText(offers: Offer[], part: ProductPart): string | undefined {
  if (part !== 'price' && part !== 'oldPrice') return offers.find((offer) => offer[part])?.[part];
  const { [part]: amount, currency = '' } = offers.find(({ price }) => price) ?? {};
  return amount ? `${amount.toFixed(hasThreeDecimals(currency) ? 3 : 2)} ${currency}`.trim() : undefined;
}

/** The nodes of a record's title and price, in order. */
export const ownNodesOf = ({ values }: FoundRecord, { title, price }: PartNames): number[] =>
  [title, price].flatMap((name) => (name && values[name]?.[0]?.node) || []).sort((one, other) => one - other);

export const signsOf = (record: FoundRecord, names: PartNames): StockSign[] =>
  stockSignsIn(record.territory.tree, record.territory.element, ownNodesOf(record, names));

export function stockOf(record: FoundRecord, names: PartNames, ignore: string[] = []): Stock | undefined {
  const { tree } = record.territory;
  const offers = offersOf(record, names);
  const stated = offers.find(({ availability }) => availability)?.availability;
  if (!isWholePage(record))
    return stockOfCard(
      signsOf(record, names).filter(({ name }) => !ignore.includes(name)),
      stated,
    );
  const own = ownNodesOf(record, names);
  const isVariant = !('offers' in (offers[0] ?? { offers }));
  if (!own.length || (stated && isVariant)) return stated && { availability: stated };
  return stockOfPage(signsOfPage(tree, own), stated);
}

/** A topic's own word for a state of stock. */
export const choiceFor = ({ values }: ValueField, availability: Availability): string | undefined =>
  values ? values.find((value) => availabilityIn(value) === availability) : availability;

/** Many shops send every variant's address the same page, and a script then puts the variant's values in. */
function showsOtherVariant(record: FoundRecord, names: PartNames): Offer | undefined {
  const shown = parsePrice(textIn(record, names.price) ?? '')?.amount;
  for (const product of statementsOf(record, names)) {
    const selected = selectedOffer(product, record.territory.tree.page.url);
    if (!selected?.price) continue;
    const isShown = (offer: Offer): boolean => offer.price === shown;
    if (!isShown(selected) && product.offers.some(isShown)) return selected;
  }
  return undefined;
}

export function compileBuiltIn({ fields: rules }: RecordRules, fields: Fields): (records: FoundRecord[]) => void {
  const builtIn = Object.entries(rules).flatMap(([name, each]) =>
    'builtIn' in each && each.builtIn && Object.hasOwn(fields, name) ? [{ name, rule: each.builtIn }] : [],
  );
  const names = builtIn.length ? productPartsOf(fields) : {};
  const put = (record: FoundRecord, name: string, text?: string, node?: number): void => {
    if (text)
      record.values[name] = [{ node: node ?? ownNodesOf(record, names)[0] ?? record.territory.anchor, text, share: 1 }];
  };
  return (records) => {
    const variants = builtIn.some(({ rule }) => rule.from === 'variant')
      ? records.map((record) => showsOtherVariant(record, names))
      : [];
    for (const { name, rule } of builtIn) {
      const stocks = rule.from === 'signs' ? records.map((record) => stockOf(record, names, rule.ignore)) : [];
      const marksSoldOut =
        (rule.from === 'signs' && rule.marksSoldOut) || stocks.some((stock) => stock?.availability === 'out');
      records.forEach((record, index) => {
        const [stock, variant] = [stocks[index], variants[index]];
        if (rule.from === 'address') put(record, name, record.territory.tree.page.url);
        else if (rule.from === 'signs') {
          const availability = stock?.availability ?? (marksSoldOut ? 'in' : undefined);
          put(record, name, availability && choiceFor(fields[name] as ValueField, availability), stock?.node);
        } else if (rule.from === 'structured-data') {
          if (!record.values[name]) put(record, name, statedText(offersOf(record, names, rule.source), rule.part));
        } else if (variant) {
          const node = record.values[name]?.[0].node;
          delete record.values[name];
          put(record, name, statedText([variant], rule.part), node);
        }
      });
    }
  };
}

export function describeBuiltIn(rule: BuiltInRule): string {
  switch (rule.from) {
    case 'structured-data':
      return `read as the product's ${rule.part} from the page's ${rule.source ?? 'structured data'}`;
    case 'variant':
      return `replaced by the ${rule.part} in the page's structured data, when the address selects a variant that is not shown`;
    case 'address':
      return "the page's own address";
    case 'signs':
      return `told by buttons, badges and structured data${rule.ignore?.length ? ', apart from signs that every record has' : ''}`;
  }
}
