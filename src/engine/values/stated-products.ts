import {
  embeddedState,
  isObject,
  structuredData,
  type DataDocument,
  type DataObject,
  type DataSource,
} from '../page/structured-data.js';
import { pathOf } from '../page/teasers.js';
import { fold, resolveUrl } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { PART_NAMES, plainName } from '../vocabulary/product-names.js';
import { readOffers, type Offer } from './offer.js';

/** A product as structured data states it. Its own price is that of its cheapest offer, and it is `in` if any offer is. */
export interface StatedProduct extends Offer {
  source: DataSource;
  /** At least one. Addresses are resolved. */
  offers: Offer[];
  /** It is one of a list, or is named by another product as related to it. */
  listed: boolean;
}

const PRODUCT_TYPE = /(?:^|[/:,])(?:Product(?:Group|Model)?|IndividualProduct|SomeProducts|Book|Vehicle|Car)(?:$|,)/i;
const LISTING_MEMBER = /^(?:itemListElement|isRelatedTo|isSimilarTo|isAccessory|hasOfferCatalog)/;
const MAX_DEPTH = 40;
const TITLE_NAMES = new Set(PART_NAMES.title);

/** Reads any object as a product. */
export function productOf(tree: Tree, object: DataObject, source: DataSource, listed: boolean = false): StatedProduct {
  const { own, offers } = readOffers(object);
  for (const offer of [own, ...offers]) {
    for (const part of ['url', 'image'] as const) if (offer[part]) offer[part] = resolveUrl(tree, offer[part]);
  }
  // A feed of products at `products.json` names each by the last part of its address.
  if (!own.url && typeof object.handle === 'string' && /\/products(?:\/[^/]+)?\.js(?:on)?$/.test(pathOf(tree.page.url)))
    own.url = resolveUrl(tree, `/products/${object.handle}`);
  const cheapest = offers.reduce((best, offer) =>
    (offer.price ?? Infinity) < (best.price ?? Infinity) ? offer : best,
  );
  const availability = (['in', 'out'] as const).find((value) => offers.some((offer) => offer.availability === value));
  const { price, oldPrice, currency } = cheapest;
  return { ...cheapest, ...own, price, oldPrice, currency, availability, source, offers, listed };
}

/** Embedded state has no types: there a product is whatever has a name and a price. */
function productsIn(tree: Tree, { source, value }: DataDocument): StatedProduct[] {
  const found: StatedProduct[] = [];
  const visit = (member: unknown, listed: boolean, depth: number): void => {
    if (typeof member !== 'object' || !member || depth > MAX_DEPTH) return;
    let product: StatedProduct | undefined;
    if (isObject(member) && source !== 'state') {
      if (PRODUCT_TYPE.test(String(member['@type']))) product = productOf(tree, member, source, listed);
    } else if (isObject(member) && Object.keys(member).some((name) => TITLE_NAMES.has(plainName(name)))) {
      const read = productOf(tree, member, source, listed);
      if (read.title && read.price) product = read;
    }
    if (product) found.push(product);
    const isList = source === 'state' && Array.isArray(member) && member.length > 1;
    for (const [name, inner] of Object.entries(member)) {
      if (product && (source === 'state' ? /varia|offers|price/i.test(name) : !LISTING_MEMBER.test(name))) continue;
      visit(inner, listed || isList || LISTING_MEMBER.test(name), depth + 1);
    }
  };
  visit(value, false, 0);
  return found;
}

const declared = (tree: Tree): StatedProduct[] => structuredData(tree).flatMap((each) => productsIn(tree, each));
const inState = (tree: Tree): StatedProduct[] => embeddedState(tree).flatMap((each) => productsIn(tree, each));

/** The products of a page's JSON-LD, microdata and Open Graph. The tree is left as it is. */
export const declaredProducts = (tree: Tree): StatedProduct[] => tree.memo(declared);

/** Those, and after them the products of its embedded state, which costs more to read and may count in cents. */
const statedProducts = (tree: Tree): StatedProduct[] => [...tree.memo(declared), ...tree.memo(inState)];

function indexProducts(tree: Tree): Map<string, StatedProduct[]> {
  const index = new Map<string, StatedProduct[]>();
  for (const product of statedProducts(tree)) {
    for (const name of [product.title && fold(product.title), product.url && `@${pathOf(product.url)}`]) {
      if (name && !index.get(name)?.push(product)) index.set(name, [product]);
    }
  }
  return index;
}

/** What is stated of a record of a list, found by its address or else by its title. Namesakes give nothing. */
export function statedOf(tree: Tree, { title, url }: Pick<Offer, 'title' | 'url'>): StatedProduct[] {
  const index = tree.memo(indexProducts);
  const single = (products: StatedProduct[] = []): StatedProduct[] =>
    products.every(({ price, source }) => products.find((other) => other.source === source)?.price === price)
      ? products
      : [];
  const byAddress = url ? single(index.get(`@${pathOf(url)}`)) : [];
  return byAddress.length || !title ? byAddress : single(index.get(fold(title)));
}

/** What is stated of the product whose page this is. `title` is the one that the page shows. */
export function statedOfPage(tree: Tree, title: string = ''): StatedProduct[] {
  const [path, shown] = [pathOf(tree.page.url), fold(title)];
  const isNamed = ({ title: name = '', url, source }: StatedProduct): boolean =>
    fold(name) === shown || (url !== undefined && source !== 'state' && pathOf(url) === path);
  const all = statedProducts(tree);
  return (['json-ld', 'microdata', 'open-graph', 'state'] as const).flatMap((source) => {
    const products = all.filter((product) => product.source === source);
    const named = products.filter((product) => product.title && isNamed(product));
    if (source === 'state' && title) return named;
    const alone = products.filter(({ listed }) => !listed);
    const names = new Set(alone.flatMap((product) => product.title ?? []));
    return names.size > 1 ? named : alone;
  });
}

/** The one variant that an address selects, by the query of the variant's own address or by naming its id or SKU. */
export function selectedOffer({ offers }: StatedProduct, address: string): Offer | undefined {
  const asked = URL.parse(address);
  if (!asked || offers.length < 2) return undefined;
  const values = new Set([...asked.searchParams.values(), asked.hash.slice(1)]);
  const hasOwnAddress = ({ url = '' }: Offer): boolean => {
    const own = URL.parse(url);
    if (!own || pathOf(own.href) !== pathOf(asked.href) || (own.hash && own.hash !== asked.hash)) return false;
    return [...own.searchParams].every(([name, value]) => asked.searchParams.get(name) === value);
  };
  const isNamed = ({ id, sku }: Offer): boolean =>
    [id, sku].some((code) => code && code.length > 2 && values.has(code));
  return [hasOwnAddress, isNamed].map((test) => offers.filter(test)).find((found) => found.length === 1)?.[0];
}
