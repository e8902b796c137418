import { decodeHTML } from 'entities';
import { z } from 'zod';
import type { Page } from '../engine/page/page.js';
import { jsonOf } from './json-pagination.js';

/** A product as a shop platform's own feed has it, with the price of each variant. */
export interface FeedProduct {
  title: string;
  prices: number[];
}

interface Platform {
  /** What every page of such a shop holds. */
  mark: RegExp;
  feedOf(page: URL): string;
  products: z.ZodType<FeedProduct[]>;
  /** Its amounts are those that a buyer sees, so it can be harvested as it is. */
  isSource: boolean;
}

const amount = z.coerce.number();

/** Such as `/en-ca/collections/tea`. Either may be missing, and the collection `all` is the whole shop. */
const MARKET_AND_COLLECTION = /^(?:\/[a-z]{2}(?:-[a-z]{2})?(?![^/]))?(?:\/collections\/(?!all(?![^/]))[^/]+)?/i;

const SHOPIFY: Platform = {
  mark: /cdn\.shopify\.com|\/cdn\/shop\//,
  feedOf: ({ pathname }) => `${MARKET_AND_COLLECTION.exec(pathname)![0]}/products.json?limit=250`,
  products: z
    .object({ products: z.array(z.object({ title: z.string(), variants: z.array(z.object({ price: amount })) })) })
    .transform(({ products }) =>
      products.map(({ title, variants }) => ({ title, prices: variants.map(({ price }) => price) })),
    ),
  isSource: true,
};

const WOOCOMMERCE: Platform = {
  mark: /woocommerce/,
  feedOf: () => '/wp-json/wc/store/v1/products?per_page=100',
  products: z.array(
    z
      .object({ name: z.string(), prices: z.object({ price: amount, currency_minor_unit: amount }) })
      .transform(({ name, prices }) => ({
        title: decodeHTML(name),
        prices: [prices.price / 10 ** prices.currency_minor_unit],
      })),
  ),
  isSource: false,
};

export interface Feed extends Pick<Platform, 'isSource'> {
  url: string;
  /** Nothing, if the page is no such feed. */
  read(page: Page): FeedProduct[];
}

/** Where the platform that made a page keeps its feed of products, which a shop may have closed. */
export function feedOf({ url, html }: Page): Feed | undefined {
  const platform = [SHOPIFY, WOOCOMMERCE].find(({ mark }) => mark.test(html));
  if (!platform) return undefined;
  const read = (page: Page): FeedProduct[] => platform.products.safeParse(jsonOf(page)).data ?? [];
  return { url: new URL(platform.feedOf(new URL(url)), url).href, isSource: platform.isSource, read };
}
