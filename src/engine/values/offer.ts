import { decodeHTML } from 'entities';
import { isObject, type DataObject } from '../page/structured-data.js';
import { collapse } from '../page/text.js';
import { PART_NAMES, plainName } from '../vocabulary/product-names.js';
import { isCurrencyCode } from './currency.js';
import { parsePrice } from './price.js';

export type Availability = 'in' | 'out';

/** What structured data says of a product, or of one of its variants. Addresses are as written. */
export interface Offer {
  title?: string;
  brand?: string;
  sku?: string;
  gtin?: string;
  mpn?: string;
  /** The shop's program knows it by this, and an address may name it. */
  id?: string;
  price?: number;
  oldPrice?: number;
  currency?: string;
  availability?: Availability;
  url?: string;
  image?: string;
}

type Members = Map<string, unknown>;

const SOLD_OUT =
  /out_?of_?stock|sold_?out|discontinued|unavailable|not_?(?:available|in_?stock)|^(?:oos|out|no|false)$/i;
const ON_SALE =
  /in_?stock|limited|low_?stock|pre_?(?:order|sale)|back_?order|only$|madetoorder|available|^(?:in|yes|true)$/i;
const FORMER_PRICE_TYPE = /ListPrice|Strikethrough|MSRP|SRP|RegularPrice/i;
const AMOUNT_NAMES = [
  'centamount',
  'amount',
  'value',
  'gross',
  'current',
  ...PART_NAMES.price,
  'raw',
  'min',
  'formatted',
];
const CURRENCY_NAMES = ['pricecurrency', 'currencycode', 'currency', 'currencyiso'];
/** Members that only group the amounts of the object around them. */
const PRICE_GROUPS = ['prices', 'pricing', 'pricerange', 'priceinfo', 'price'];
const VARIANT_NAMES = ['offers', 'hasvariant', 'variants', 'variations'];
const MAX_NESTING = 4;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
const membersOf = (object: DataObject): Members =>
  new Map(Object.entries(object).map(([name, value]) => [plainName(name), value]));

function firstOf<T>(
  members: Members,
  names: string[],
  read: (value: unknown, name: string) => T | undefined,
): T | undefined {
  for (const name of names) {
    for (const value of members.has(name) ? listOf(members.get(name)) : []) {
      const found = read(value, name);
      if (found !== undefined) return found;
    }
  }
  return undefined;
}

function textIn(value: unknown): string | undefined {
  const inner = isObject(value) ? listOf(value.name ?? value['@value'] ?? value.rendered)[0] : value;
  return typeof inner === 'string' || typeof inner === 'number'
    ? collapse(decodeHTML(String(inner))) || undefined
    : undefined;
}

function addressIn(value: unknown): string | undefined {
  const inner = isObject(value) ? listOf(value.url ?? value.src ?? value.contentUrl ?? value.href)[0] : value;
  return typeof inner === 'string' && /[/.?]/.test(inner) ? inner.trim() : undefined;
}

/** Programs write a decimal point, so "1.299" is not a thousand here as it would be on the page. */
function amountIn(value: unknown, name: string, depth: number = 0): number | undefined {
  if (isObject(value)) {
    return depth < MAX_NESTING
      ? firstOf(membersOf(value), AMOUNT_NAMES, (inner, key) => amountIn(inner, key, depth + 1))
      : undefined;
  }
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const amount = /^\d+(?:\.\d+)?$/.test(String(value)) ? Number(value) : parsePrice(String(value).slice(0, 60))?.amount;
  return amount && amount > 0 ? amount / (/cents|centamount/.test(name) ? 100 : 1) : undefined;
}

function currencyIn(value: unknown): string | undefined {
  const code = (isObject(value) ? textIn(value.code) : textIn(value))?.toUpperCase();
  return code && isCurrencyCode(code) ? code : undefined;
}

/** Reads a schema.org availability, a status, a flag or a count. */
export function availabilityIn(value: unknown): Availability | undefined {
  if (isObject(value))
    return firstOf(membersOf(value), [...PART_NAMES.availability, '@id', 'status', 'quantity'], availabilityIn);
  const word = String(value).replace(/[\s-]/g, '');
  if (/^\d+$/.test(word)) return Number(word) > 0 ? 'in' : 'out';
  return SOLD_OUT.test(word) ? 'out' : ON_SALE.test(word) ? 'in' : undefined;
}

function pricesIn(own: Members): Pick<Offer, 'price' | 'oldPrice' | 'currency'> {
  const groups = PRICE_GROUPS.map((name) => own.get(name)).filter(isObject);
  const members: Members = new Map([...groups.flatMap((group) => [...membersOf(group)]), ...own]);
  const specifications = listOf(members.get('pricespecification')).filter(isObject);
  const specified = (former: boolean): number | undefined =>
    specifications
      .filter(
        ({ priceType, validForMemberTier }) =>
          FORMER_PRICE_TYPE.test(String(priceType)) === former && !validForMemberTier,
      )
      .map((each) => amountIn(each, ''))
      .find(Boolean);
  const scale = 10 ** (Number(members.get('currencyminorunit')) || 0);
  const price =
    firstOf(members, PART_NAMES.price, amountIn) ?? specified(false) ?? firstOf(members, ['regularprice'], amountIn);
  const former = firstOf(members, [...PART_NAMES.oldPrice, 'price'], amountIn) ?? specified(true);
  const holders = [
    members,
    ...[...PART_NAMES.price.map((name) => members.get(name)), ...specifications].filter(isObject).map(membersOf),
  ];
  return {
    price: price && price / scale,
    oldPrice: price && former && former > price ? former / scale : undefined,
    currency: holders.map((holder) => firstOf(holder, CURRENCY_NAMES, currencyIn)).find(Boolean),
  };
}

const NEGATED: Record<string, Availability> = { true: 'out', false: 'in' };

function ownOffer(members: Members): Offer {
  const code = (value: unknown): string | undefined => textIn(value)?.match(/^(?!https?:).{1,64}$/)?.[0];
  const offer: Offer = {
    title: firstOf(members, PART_NAMES.title.slice(0, -1), textIn),
    brand: firstOf(members, PART_NAMES.brand, textIn),
    sku: firstOf(members, PART_NAMES.sku, code),
    gtin: firstOf(members, PART_NAMES.gtin, (value) => textIn(value)?.match(/^\d{8,14}$/)?.[0]),
    mpn: firstOf(members, PART_NAMES.mpn, code),
    id: firstOf(members, ['id', 'variantid', 'variationid'], code),
    ...pricesIn(members),
    availability:
      firstOf(members, ['soldout', 'issoldout', 'outofstock', 'isoutofstock'], (value) => NEGATED[String(value)]) ??
      firstOf(members, PART_NAMES.availability, availabilityIn),
    url: firstOf(members, PART_NAMES.url, addressIn),
    image: firstOf(members, PART_NAMES.image, addressIn),
  };
  return Object.fromEntries(Object.entries(offer).filter(([, value]) => value !== undefined));
}

/** GraphQL wraps a list in `edges` and `node`, or in `nodes`. */
function variantsIn(members: Members): DataObject[] {
  const lists = VARIANT_NAMES.flatMap((name) => listOf(members.get(name))).filter(isObject);
  const items = lists.flatMap((list) => listOf(list.edges ?? list.nodes ?? list)).filter(isObject);
  return items.map((item) => (isObject(item.node) ? item.node : item));
}

/** What an object says of itself, and its offers or variants, each completed by what is said above it. */
export function readOffers(object: DataObject, above: Offer = {}, depth: number = 0): { own: Offer; offers: Offer[] } {
  const members = membersOf(object);
  const own = ownOffer(members);
  const whole = { ...above, ...own, ...(own.price && { oldPrice: own.oldPrice }) };
  const variants = depth < MAX_NESTING ? variantsIn(members) : [];
  return {
    own,
    offers: variants.length ? variants.flatMap((each) => readOffers(each, whole, depth + 1).offers) : [whole],
  };
}
