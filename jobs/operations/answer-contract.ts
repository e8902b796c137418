import type { Told } from '../../src/answers/differences.js';
import type { Offer, Product } from '../../src/answers/offer.js';
import type { OfferId } from '../../src/answers/products.js';
import type { Suggestion } from '../../src/answers/suggestions.js';
import type { Change } from '../../src/changes/change.js';
import type { Price } from '../../src/engine/values/fields.js';
import type { Paged, Paging } from './operations.js';

/* The part of `Operations` that answers what changed, and who is cheapest. */

export interface ChangeFilter {
  /** When the change was published: a duration ago, a date or a time. */
  since?: string;
  until?: string;
  site?: string;
  run?: string;
  field?: string;
  op?: 'added' | 'changed' | 'removed';
}

export type ToldChange = Change & Told & { id: string };

export interface Reach {
  /** The stream has been trimmed, and lacks some of the time asked for. It holds all changes from this time on. */
  trimmedBefore?: string;
}

export interface ChangeOperations {
  /** Newest first. A page of a filter that few changes fit may be short, and still have a `next`. */
  changes(topic: string, query: Paging & ChangeFilter): Promise<Paged<ToldChange> & Reach>;
  /** Oldest first. */
  allChanges(topic: string, filter: ChangeFilter): Promise<{ items: AsyncIterable<ToldChange> } & Reach>;
  /** The same as CSV, for a spreadsheet of this locale if one is given. */
  exportChanges(
    topic: string,
    filter: ChangeFilter,
    spreadsheet?: string,
  ): Promise<{ text: AsyncIterable<string> } & Reach>;
}

export interface ProductFilter {
  /** Words of a title, or an identifier. */
  search?: string;
  /** Only the products that this site offers. */
  site?: string;
}

export interface ProductPage extends Paged<Product> {
  sites: string[];
}

export interface PriceHistory {
  site: string;
  key: string;
  /** Oldest first. One without a price begins a time in which the offer had none, or was gone. */
  prices: { at: string; price?: Price }[];
}

export interface SuggestedLink {
  offers: Offer[];
  reason: Suggestion['reason'];
}

export interface CompareOperations {
  /** The products that two sites or more offer, by title. */
  compare(topic: string, query: Paging & ProductFilter): Promise<ProductPage>;
  /** All of them, a batch at a time. */
  allProducts(topic: string, filter: ProductFilter): Promise<AsyncIterable<Product[]>>;
  /** The same as CSV, for a spreadsheet of this locale if one is given. */
  exportProducts(topic: string, filter: ProductFilter, spreadsheet?: string): Promise<AsyncIterable<string>>;
  /** The product of one offer. Its past prices are in the currency that its offers are compared in, where they can be. */
  product(topic: string, offer: OfferId): Promise<Product & { history: PriceHistory[] }>;
  suggestedLinks(topic: string, paging: Paging): Promise<Paged<SuggestedLink>>;
  /** Says whether two offers are one product. If they are not but are matched, the first is taken out of the product. */
  link(topic: string, offers: [OfferId, OfferId], same: boolean): Promise<void>;
}
