import { CronExpressionParser } from 'cron-parser';
import { isDeepStrictEqual } from 'node:util';
import { subject } from '../src/alerts/alert.js';
import { someOf } from '../src/alerts/wording.js';
import { PRODUCTS } from '../src/config/built-in-topic.js';
import { completeApiSite } from '../src/config/schema.js';
import { claimFormat } from '../src/store/format.js';
import { countLoad, siteRegister, topicRegister, type Register, type SiteEntry } from '../src/store/registry.js';
import { readStatus, setDueAt } from '../src/store/site-status.js';
import { announceUpdate } from '../src/store/dashboard.js';
import type { Context } from './context.js';
import { takeBack } from './failures.js';
import { withShops } from './shops.js';
import { detailOf, liveSites, type Site } from './site.js';
import { keepingFound } from './wrappers/found-settings.js';

/** Stores the entries that differ from the stored ones, and returns their names. */
async function saveChanged<Entry>(
  { redis }: Context,
  register: Register<Entry>,
  stored: Map<string, Entry>,
  wanted: Map<string, Entry>,
): Promise<string[]> {
  const changed = [...wanted].filter(
    ([name, entry]) => !isDeepStrictEqual(stored.get(name), JSON.parse(JSON.stringify(entry))),
  );
  await Promise.all(changed.map(([name, entry]) => register.save(redis, name, entry)));
  return changed.map(([name]) => name);
}

/** Has the overdue watchdog wait for the site's next slot. The scheduler names it, so the two agree at a clock change. */
export async function awaitNextSlot({ redis, queues, alerts }: Context, site: Site): Promise<void> {
  const next = await queues.nextSlot(site.name);
  if (next !== undefined) await setDueAt(redis, site, next);
  await alerts.resolve(site.name, ['overdue']);
}

/** The queue would draw each `H` anew for every slot. Here it is drawn once, from the site's name. */
function patternOf({ name, config: { schedule } }: Site): string {
  return /\bH\b/.test(schedule) ? CronExpressionParser.parse(schedule, { hashSeed: name }).stringify(true) : schedule;
}

export async function scheduleSite(context: Context, site: Site): Promise<void> {
  if (site.config.urls) return;
  await context.queues.schedule(site.name, { pattern: patternOf(site), tz: site.config.timezone });
  await awaitNextSlot(context, site);
}

export async function unscheduleSite({ queues, alerts }: Context, name: string): Promise<void> {
  await queues.unschedule(name);
  for (const each of [name, `${name}.detail`]) await alerts.resolve(each, undefined, `${name} was removed`);
}

/** Gives each site its schedule. One that is right is left alone: writing it again would drop its overdue harvest. */
export async function reconcileSchedules(context: Context): Promise<Site[]> {
  // In this order, a site that is added in between is not taken for a removed one.
  const schedules = await context.queues.schedules();
  const sites = await liveSites(context.redis);
  for (const site of sites) {
    const { pattern, tz } = schedules.get(site.name) ?? {};
    if (pattern !== patternOf(site) || tz !== site.config.timezone) await scheduleSite(context, site);
    schedules.delete(site.name);
  }
  for (const name of schedules.keys()) await unscheduleSite(context, name);
  return sites;
}

/** Has a new or changed site looked at now: harvested if it never was, and otherwise relearned if it needs to be. */
export async function attendTo(context: Context, site: Site, isChanged: boolean): Promise<void> {
  const { redis, queues } = context;
  if (site.config.urls) return reconcileShops(context);
  if (isChanged) await takeBack(context, site);
  const { state, paused } = await readStatus(redis, site);
  if (paused) return;
  if (!state.lastRun || (site.partOf && isChanged)) await queues.add('harvest', site.name);
  if (!state.lastRun || !isChanged) return;
  for (const { name } of [site, detailOf(site) ?? []].flat())
    await Promise.all([queues.add('learn', name), queues.add('adapt', name)]);
}

/** Stores the sites with their shops, and gives each its schedule and its first look. */
async function saveSites(
  context: Context,
  stored: Map<string, SiteEntry>,
  wanted: Map<string, SiteEntry>,
  changedTopics: string[],
): Promise<void> {
  const changed = new Set(await saveChanged(context, siteRegister, stored, withShops(wanted)));
  const live = await reconcileSchedules(context);
  await Promise.all(
    live.map((site) => attendTo(context, site, changed.has(site.name) || changedTopics.includes(site.topic))),
  );
  // A site that had list pages before it was given `urls` still has their records.
  for (const name of changed) if (wanted.get(name)?.settings.urls) await context.queues.add('harvest', name);
}

/** Makes the shops agree with their sites, after one of those was changed through the API. */
export async function reconcileShops(context: Context): Promise<void> {
  const stored = await siteRegister.readAll(context.redis);
  await saveSites(context, stored, stored, []);
}

/** Of the sites that a file has stopped. It may be the wrong file. */
async function announceStopped({ alerts, log }: Context, names: string[], occasion: number): Promise<void> {
  if (names.length === 0) return;
  const summary = `Stopped, since the configuration that was loaded lacks them: ${someOf(names)}`;
  const action = 'Their records stay, and they go on when they are put back.';
  log.warn(summary);
  await alerts.announce({ site: subject('file'), kind: 'stopped', summary, details: { action } }, occasion);
}

/** Makes Redis agree with the configuration file. A site that the file no longer has is stopped, and keeps its data. */
export async function reconcile(context: Context): Promise<void> {
  const { redis } = context;
  const config = context.config();
  await claimFormat(redis);
  for (const warning of config.warnings) context.log.warn(warning);
  const [storedSites, storedTopics] = await Promise.all([siteRegister.readAll(redis), topicRegister.readAll(redis)]);

  const sites = new Map<string, SiteEntry>();
  for (const [name, entry] of storedSites) {
    if (entry.given) sites.set(name, { ...entry, settings: completeApiSite(config, entry.given) });
    else sites.set(name, entry.partOf ? entry : { ...entry, removed: true });
  }
  for (const [name, settings] of Object.entries(config.sites))
    sites.set(name, keepingFound({ source: 'file', settings }, storedSites.get(name)));

  const inUse = new Set(
    [...sites.values()].flatMap(({ removed, partOf, settings }) => (removed || partOf ? [] : settings.topic)),
  );
  const topics = new Map(storedTopics);
  for (const [name, entry] of storedTopics) {
    // A topic that has left the file passes to the API if sites from the API still use it.
    if (entry.source === 'file')
      topics.set(name, inUse.has(name) ? { ...entry, source: 'api' } : { ...entry, removed: true });
  }
  for (const [name, settings] of Object.entries(config.topics)) {
    if (settings !== PRODUCTS) topics.set(name, { source: 'file', settings });
    // The built-in topic gives way to one of its name that was made or changed through the API.
    else if (storedTopics.get(name)?.source !== 'api' || topics.get(name)!.removed)
      topics.set(name, { source: 'api', settings });
  }

  const changedTopics = await saveChanged(context, topicRegister, storedTopics, topics);
  await saveSites(context, storedSites, sites, changedTopics);
  const stopped = [...storedSites].filter(([name, { removed }]) => !removed && sites.get(name)!.removed);
  await announceStopped(
    context,
    stopped.map(([name]) => name),
    await countLoad(redis),
  );
  await announceUpdate(redis);
}
