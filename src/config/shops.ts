import type { RecordText } from '../engine/values/fields.js';
import { typedAddresses } from './addresses.js';
import type { Site } from './site-schema.js';

/** An address's host, as it can stand in a site's name. */
export const shopOf = (url: string): string => new URL(url).host.replace(/^www\./, '').replace(/[^\w.-]/g, '_');

/** The shop that an example names by its `page` or its own address, if it names one. */
function shopOfExample({ page, url, link }: RecordText): string | undefined {
  const address = [page, url, link].find((value) => typeof value === 'string' && URL.canParse(value));
  return address ? shopOf(address as string) : undefined;
}

/** A password goes to the shop that has the form, which may be on a subdomain of it, and to no other. */
const isWithin = (one: string, other: string): boolean => `.${one}`.endsWith(`.${other}`);

/**
 * Splits a site with `urls` into one for each shop, by the name `SITE.HOST`. Each has its product pages as `start`, and
 * from there on is harvested, checked and repaired like any site.
 */
export function shopsOf(name: string, { urls = [], examples = [], login, ...site }: Site): Map<string, Site> {
  const pages = new Map<string, string[]>();
  for (const url of typedAddresses(urls).urls) {
    const shop = shopOf(url);
    if (!pages.get(shop)?.push(url)) pages.set(shop, [url]);
  }
  return new Map(
    [...pages].map(([shop, start]) => {
      const own = examples.filter((example) => (shopOfExample(example) ?? shop) === shop);
      const signsIn = login && (isWithin(shop, shopOf(login.url)) || isWithin(shopOf(login.url), shop));
      const settings = { ...site, start, pagination: 'none', ...(own.length > 0 && { examples: own }) };
      return [`${name}.${shop}`, { ...settings, ...(signsIn && { login }) }];
    }),
  );
}
