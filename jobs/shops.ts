import { shopOf, typedAddresses } from '../src/config/addresses.js';
import type { Site } from '../src/config/site-schema.js';
import type { RecordText } from '../src/engine/values/fields.js';
import type { SiteEntry } from '../src/store/registry.js';
import { keepingFound } from './wrappers/found-settings.js';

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
function shopsOf(name: string, { urls = [], examples = [], login, ...site }: Site): Map<string, Site> {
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

/**
 * The register with an entry for each shop of each site that has `urls`. A shop that has left its list stays, with no
 * pages, until a harvest has removed its records.
 */
export function withShops(entries: Map<string, SiteEntry>): Map<string, SiteEntry> {
  const all = new Map(entries);
  for (const [name, entry] of entries) {
    if (entry.partOf === undefined || entry.removed) continue;
    const whole = entries.get(entry.partOf);
    const isWanted = whole && !whole.removed && whole.settings.topic === entry.settings.topic;
    all.set(name, isWanted ? { ...entry, settings: { ...entry.settings, start: [] } } : { ...entry, removed: true });
  }
  for (const [partOf, { source, settings: whole, removed }] of entries) {
    if (!whole.urls || removed) continue;
    for (const [name, settings] of shopsOf(partOf, whole))
      all.set(name, keepingFound({ source, settings, partOf }, entries.get(name)));
  }
  return all;
}
