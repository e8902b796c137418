import { digestOf } from '../../src/changes/digest.js';
import type { Site as SiteConfig } from '../../src/config/site-schema.js';
import type { RedisClient } from '../../src/store/connect.js';
import { siteRegister, type SiteEntry } from '../../src/store/registry.js';
import type { FoundSettings } from './sight.js';

const whereOf = ({ start, follow, sitemaps, searchFor }: SiteConfig): string =>
  digestOf([start, follow, sitemaps, searchFor]);

/** A site's settings, with what Rewrap has found out where they leave it open. A home page gives way to its listings. */
export function settingsOf({ settings, found }: SiteEntry): SiteConfig {
  if (!found) return settings;
  const { start, follow, sitemaps, pagination, ...anywhere } = found.settings;
  if (found.where === whereOf(settings)) return { ...found.settings, ...settings, start: start ?? settings.start };
  // How a list goes on holds for further lists beside it, but says nothing of one in its place.
  const isStillListed = !start && settings.start.includes(found.page);
  return { ...anywhere, ...(pagination && isStillListed && { pagination }), ...settings };
}

/** What was found out lasts as long as the wrapper that rests on it: until the site is purged, or changes its topic. */
export const keepingFound = (entry: SiteEntry, earlier: SiteEntry | undefined): SiteEntry =>
  earlier?.settings.topic === entry.settings.topic ? { ...entry, found: earlier.found } : entry;

export async function saveFound(redis: RedisClient, name: string, settings: FoundSettings): Promise<void> {
  const entry = Object.keys(settings).length > 0 && (await siteRegister.read(redis, name));
  if (!entry) return;
  const where = whereOf(entry.settings);
  const earlier = entry.found?.where === where ? entry.found.settings : {};
  const [page] = entry.settings.start;
  await siteRegister.save(redis, name, { ...entry, found: { where, page, settings: { ...earlier, ...settings } } });
}
