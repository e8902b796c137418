import { valueAt } from '../page/embedded-json.js';
import { isObject } from '../page/structured-data.js';
import { isInTeaser } from '../page/teasers.js';
import { availabilityIn, type Offer } from '../values/offer.js';
import { pricesIn } from '../values/price-in-force.js';
import { parsePrice } from '../values/price.js';
import type { PartNames } from '../values/product-topic.js';
import { productOf, selectedOffer, statedOf, statedOfPage, type StatedProduct } from '../values/stated-products.js';
import { signsOfPage, stockOfCard, stockOfPage, type Stock } from '../values/stock.js';
import { stockSignsIn, type StockSign } from '../values/stock-signs.js';
import type { ProductPart } from '../vocabulary/product-names.js';
import type { FoundRecord } from './apply.js';

/* What a page says of the product that a record is, beyond the values that its rules have found. */

const isWholePage = ({ territory }: FoundRecord): boolean => territory.element.from === 0;
const textIn = ({ values }: FoundRecord, name: string = ''): string | undefined => values[name]?.[0]?.text;

const known = new WeakMap<FoundRecord, StatedProduct[]>();

function findStatements(record: FoundRecord, names: PartNames): StatedProduct[] {
  const { tree, element } = record.territory;
  if (isWholePage(record)) return statedOfPage(tree, textIn(record, names.title));
  if (!/^js(?:on)?$/.test(tree.tag[element.from].name))
    return statedOf(tree, { title: textIn(record, names.title), url: textIn(record, names.url) });
  const object = valueAt(tree, element.from);
  const product = isObject(object) ? productOf(tree, object, 'state') : undefined;
  return product ? [product] : [];
}

/** What structured data says of a record. */
export function statementsOf(record: FoundRecord, names: PartNames): StatedProduct[] {
  if (!known.has(record)) known.set(record, findStatements(record, names));
  return known.get(record) as StatedProduct[];
}

/** What it says of the variant that a product page's address selects. */
export const variantsOf = (record: FoundRecord, names: PartNames): Offer[] =>
  isWholePage(record)
    ? statementsOf(record, names).flatMap((product) => selectedOffer(product, record.territory.tree.page.url) ?? [])
    : [];

/** The statements about a record, narrowed to the selected variant if there is one. */
export function offersOf(record: FoundRecord, names: PartNames): Offer[] {
  const selected = variantsOf(record, names);
  return selected.length ? selected : statementsOf(record, names);
}

/**
 * The selected variant, if what was read for a part is another's. Many shops send the same page for every variant's
 * address, and a script then puts the variant's values in.
 */
export function variantNotShown(record: FoundRecord, names: PartNames, part: ProductPart): Offer | undefined {
  const told = part === 'oldPrice' ? 'price' : part;
  const text = textIn(record, names[told]);
  if (!text) return undefined;
  const price = told === 'price' ? parsePrice(text) : undefined;
  const shown = told === 'availability' ? availabilityIn(text) : (price?.amount ?? text);
  const variants = variantsOf(record, names);
  const selected =
    variants.find((variant) => variant[told]) ?? (price || told === 'availability' ? undefined : variants[0]);
  if (!selected || (selected[told] === shown && !price?.max)) return undefined;
  const isOfVariant = statementsOf(record, names).some(({ offers }) => offers.some((offer) => offer[told] === shown));
  return isOfVariant ? selected : undefined;
}

/** Where a product has no price, the rule for it may find that of a related product. */
export function isOfOtherProduct(record: FoundRecord, name: string, { title = '' }: PartNames): boolean {
  const [hit, own] = [name, title].map((each) => record.values[each]?.[0]);
  return Boolean(hit && own) && isInTeaser(record.territory.tree, hit.node, own.node);
}

/** The nodes of a record's title and price, in order. */
export const ownNodesOf = ({ values }: FoundRecord, { title, price }: PartNames): number[] =>
  [title, price].flatMap((name) => (name && values[name]?.[0]?.node) || []).sort((one, other) => one - other);

export const signsOf = (record: FoundRecord, names: PartNames): StockSign[] =>
  stockSignsIn(record.territory.tree, record.territory.element, ownNodesOf(record, names));

/** How the records of a list show their stock. */
export interface StockSigns {
  /** The names of signs that every record has, whatever its stock. */
  ignore?: string[];
  /** A priced record with no sign is in stock, even on a page where none is sold out. */
  marksSoldOut?: boolean;
  /** Structured data tells the stock of records that show no sign. */
  stated?: boolean;
}

export function stockOf(
  record: FoundRecord,
  names: PartNames,
  { ignore = [], stated: isStated }: StockSigns = {},
): Stock | undefined {
  const offers = isStated || isWholePage(record) ? offersOf(record, names) : [];
  const said = new Set(offers.flatMap(({ availability }) => availability ?? []));
  const [stated] = said.size === 1 ? said : [];
  if (!isWholePage(record))
    return stockOfCard(
      signsOf(record, names).filter(({ name }) => !ignore.includes(name)),
      stated,
    );
  // A rule may find a whole box for the price, and the classes that tell the stock are those around the amount.
  const { tree } = record.territory;
  const box = record.values[names.price ?? '']?.[0].node;
  const own = ownNodesOf(record, names)
    .map((node) => (node === box && pricesIn(tree, tree.rangeOf(box)).price?.node) || node)
    .sort((one, other) => one - other);
  if (!own.length || (stated && variantsOf(record, names).length)) return stated && { availability: stated };
  return stockOfPage(signsOfPage(tree, own), stated);
}
