import { watchMatches, type WatchMatch } from '../../src/alerts/watch.js';
import type { Rates } from '../../src/answers/offer.js';
import { rolesOf } from '../../src/answers/roles.js';
import type { Change } from '../../src/changes/change.js';
import type { Topic } from '../../src/config/topic-schema.js';
import type { RedisClient } from '../../src/store/connect.js';
import { readRuns } from '../../src/store/runs.js';
import { findSite, partsOf, type Site } from '../site.js';
import { undercutFinder } from './undercuts.js';

/** Gives the matches of a topic's watch rules in one change. */
export type Watcher = (change: Change) => Promise<WatchMatch[]>;

/** Nothing once the site's history of runs no longer begins with its first. */
async function firstPublishedRun(redis: RedisClient, site: Site): Promise<string | undefined> {
  const runs = await readRuns(redis, site);
  const isWhole = Number(runs.at(-1)?.id ?? 1) === 1;
  const next = String(Number(runs[0]?.id ?? 0) + 1);
  // While it is being published, the first run is not in the history yet.
  return isWhole
    ? (runs.findLast(({ outcome }) => outcome === 'published' || outcome === 'released')?.id ?? next)
    : undefined;
}

/** It reads what it needs of each site once, so make one for each batch of changes. */
export function watcher(redis: RedisClient, name: string, topic: Topic, rates: Rates): Watcher {
  const roles = rolesOf(topic);
  const findUndercuts = undercutFinder(redis, name, topic, rates);
  const sites = new Map<string, { currency?: string; firstRuns: (string | undefined)[] }>();
  return async (change) => {
    if (!sites.has(change.site)) {
      const site = await findSite(redis, change.site);
      const shops = site ? await partsOf(redis, site) : [];
      const firstRuns = await Promise.all(shops.map((shop) => firstPublishedRun(redis, shop)));
      sites.set(change.site, { currency: site?.config.currency, firstRuns });
    }
    const { currency, firstRuns } = sites.get(change.site)!;
    const circumstances = { roles: { ...roles, currency }, rates, isFirstHarvest: firstRuns.includes(change.run) };
    return [...watchMatches(topic, change, circumstances), ...(await findUndercuts(change))];
  };
}
