import { shopsOf } from '../src/config/shops.js';
import type { SiteEntry } from '../src/store/registry.js';
import { keepingFound } from './wrappers/found-settings.js';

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
