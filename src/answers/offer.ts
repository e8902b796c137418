import type { Price, RecordData } from '../engine/values/fields.js';
import { availabilityIn, linkIn, priceIn, textIn, type Roles } from './roles.js';

/** What one unit of each currency is worth in the one whose rate is 1. */
export type Rates = Partial<Record<string, number>>;

/** What a record offers. */
export interface Terms {
  title: string;
  price?: Price;
  /** `in`, `out`, or the record's own word if it is neither. */
  availability?: string;
  url: string;
}

export interface Offer extends Terms {
  site: string;
  /** Of one shop of a site with `urls`: that site. */
  partOf?: string;
  key: string;
  seenAt: string;
  /** The site's last run did not confirm its price and availability, or was long ago. */
  stale?: boolean;
  /** The price in the currency of the user's rates, if the product's offers are in several. */
  converted?: Price;
  /** No offer that can be bought costs less. */
  lowest?: boolean;
}

export interface Product {
  title: string;
  /** The cheapest first, and those that cannot be bought last. */
  offers: Offer[];
  /** The site with the lowest offer that is not out of stock. */
  cheapest: string | null;
  /** Why no site is cheapest: these currencies have no rate. An empty text stands for a price that names none. */
  missingRates?: string[];
}

export function termsOf({ data, url }: { data: RecordData; url: string }, roles: Roles): Terms {
  return {
    title: textIn(data, roles.title),
    price: priceIn(data, roles),
    availability: availabilityIn(data, roles),
    url: linkIn(data, roles) ?? url,
  };
}

/** A price of 0 stands where a shop has none to give. */
const canBeBought = ({ price, availability }: Terms): boolean => (price?.amount ?? 0) > 0 && availability !== 'out';

/** The amount in another currency. Nothing, unless it is the same one or the user has given both rates. */
export function amountIn(wanted: string | undefined, { amount, currency }: Price, rates: Rates): number | undefined {
  if (currency === wanted) return amount;
  const [from, to] = [rates[currency ?? ''], rates[wanted ?? '']];
  // To a hundredth, so that two prices that look equal are equal.
  return from && to ? Math.round(((amount * from) / to) * 100) / 100 : undefined;
}

const baseCurrency = (rates: Rates): string | undefined => Object.keys(rates).find((code) => rates[code] === 1);

/** Ranks a product's offers. While one that can be bought cannot be compared, none is the cheapest. */
export function rankOffers(title: string, given: Offer[], rates: Rates): Product {
  const currenciesOf = (offers: Offer[]): string[] => [
    ...new Set(offers.flatMap(({ price }) => (price ? (price.currency ?? '') : []))),
  ];
  const currency = currenciesOf(given).length > 1 ? baseCurrency(rates) : undefined;
  const offers = given.map((offer): Offer => {
    const amount = currency && offer.price && amountIn(currency, offer.price, rates);
    return typeof amount === 'number' && offer.price!.currency !== currency
      ? { ...offer, converted: { amount, currency } }
      : { ...offer };
  });

  const rivals = offers.filter(canBeBought);
  const inUse = currenciesOf(rivals);
  const missingRates = inUse.length > 1 ? inUse.filter((code) => !rates[code]) : [];
  const rest = offers.filter((offer) => !canBeBought(offer));
  if (missingRates.length > 0) return { title, offers: [...rivals, ...rest], cheapest: null, missingRates };

  const cost = ({ price, converted }: Offer): number => ((inUse.length > 1 && converted) || price!).amount;
  rivals.sort((a, b) => cost(a) - cost(b) || Number(a.stale ?? false) - Number(b.stale ?? false));
  for (const offer of rivals) if (cost(offer) === cost(rivals[0])) offer.lowest = true;
  return { title, offers: [...rivals, ...rest], cheapest: rivals[0]?.site ?? null };
}
