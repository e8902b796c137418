import { refuseUnlessUsable, typedAddresses } from '../../src/config/addresses.js';
import { BUILT_IN_TOPIC, PRODUCTS } from '../../src/config/built-in-topic.js';
import { siteProblems } from '../../src/config/consistency.js';
import { completeApiSite } from '../../src/config/schema.js';
import { apiSiteSchema } from '../../src/config/site-schema.js';
import { crawlProblems } from '../../src/crawl/validate.js';
import type { Topic } from '../../src/config/topic-schema.js';
import type { NewSite, Operations } from './operations.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { writeUnfenced } from '../../src/store/lease.js';
import { purgeSiteKeys } from '../../src/store/site-keys.js';
import { siteRegister, topicRegister, type SiteEntry } from '../../src/store/registry.js';
import { dropLinks } from '../../src/store/offers.js';
import { savePages } from '../../src/store/pages.js';
import { setPaused } from '../../src/store/site-status.js';
import { announceUpdate } from '../../src/store/dashboard.js';
import type { Context } from '../context.js';
import { removeAllRecords } from '../publish/removals.js';
import { attendTo, reconcileShops, scheduleSite, unscheduleSite } from '../reconcile.js';
import { findShops, findSite, requireSite, siteNotFound, type Site } from '../site.js';
import { keepingFound } from '../wrappers/found-settings.js';
import { installVersion } from '../wrappers/install-version.js';
import { withTurn } from '../turn.js';
import { changeTopic, checkedTopic, requireTopic, withFields } from './topics.js';
import { checkName, parsed, refuseProblems } from './validation.js';

function entryOf(context: Context, input: unknown, topic: Topic): SiteEntry {
  const given = parsed(apiSiteSchema, input);
  const settings = completeApiSite(context.config(), given);
  refuseProblems([...siteProblems(settings, { [settings.topic]: topic }), ...crawlProblems(settings)]);
  if (settings.urls) refuseUnlessUsable(typedAddresses(settings.urls), settings.limits?.maxUrls);
  return { source: 'api', settings, given };
}

async function editableEntry({ redis }: Context, name: string): Promise<SiteEntry> {
  const entry = await siteRegister.read(redis, name);
  if (!entry || entry.removed) throw siteNotFound(name);
  if (entry.source === 'api' && entry.partOf) {
    throw new InputError('read-only', `${name} is one shop of "${entry.partOf}". Change that site, or its urls.`);
  }
  if (entry.source === 'api') return entry;
  throw new InputError('read-only', `The site "${name}" comes from the configuration file. Change it there.`);
}

const hostsOf = ({ settings: { start, urls = [] } }: SiteEntry): string[] =>
  [...start, ...urls].flatMap((url) => URL.parse(url)?.host.replace(/^www\./, '') ?? []);

const siteExists = (name: string): InputError =>
  new InputError('site-exists', `There is a site "${name}" already.`, 'name');

/** Another shop gets the records of a removed site only if asked. */
function refuseTakenName(name: string, earlier: SiteEntry, entry: SiteEntry, former: NewSite['former']): void {
  if (!earlier.removed) throw siteExists(name);
  const hosts = new Set(hostsOf(earlier));
  if (former || earlier.settings.topic !== entry.settings.topic || hostsOf(entry).some((host) => hosts.has(host)))
    return;
  const message = `"${name}" was the name of another shop, ${[...hosts][0]}, whose records are still stored. Choose another name, or say whether to keep or to purge them.`;
  throw new InputError('site-removed', message, 'former');
}

/** A removed site that comes back has its records again, but not its pause. */
async function freeName(context: Context, name: string, removed: SiteEntry, former: NewSite['former']): Promise<void> {
  if (former === 'purge') return void (await purgeSite(context, name));
  await setPaused(context.redis, { topic: removed.settings.topic, name }, false);
  await siteRegister.delete(context.redis, name);
}

async function createSite(
  context: Context,
  { name, newTopic, newFields, pages = [], wrapper, former, ...input }: NewSite,
): Promise<void> {
  const { redis } = context;
  checkName(name, 'name');
  const storedTopic = await topicRegister.read(redis, input.topic);
  if (newTopic && storedTopic && !storedTopic.removed) {
    throw new InputError('topic-exists', `There is a topic "${input.topic}" already.`, 'topic');
  }
  if (input.topic === BUILT_IN_TOPIC && (!storedTopic || storedTopic.removed)) newTopic ??= PRODUCTS;
  const topic = newTopic
    ? checkedTopic(input.topic, newTopic)
    : withFields((await requireTopic(context, input.topic)).settings, newFields);
  const entry = entryOf(context, input, topic);
  const earlier = await siteRegister.read(redis, name);
  if (earlier) refuseTakenName(name, earlier, entry, former);
  if (newFields && !newTopic) await changeTopic(context, input.topic, { fields: newFields });
  if (earlier) await freeName(context, name, earlier, former);
  const kept = former === 'purge' ? entry : keepingFound(entry, earlier);
  if (!(await siteRegister.create(redis, name, kept))) throw siteExists(name);
  if (newTopic) await topicRegister.save(redis, input.topic, { source: 'api', settings: topic });

  const site = await requireSite(redis, name);
  if (pages.length > 0) await writeUnfenced(redis, [await savePages(site, 'examples', pages)]);
  // A new version queues its own first run.
  const candidate = wrapper && { wrapper, origin: 'adapt' as const, evidence: [], pages, approved: true };
  if (candidate) await withTurn(context, site, 'adapting', (turn) => installVersion(turn, candidate));
  await scheduleSite(context, site);
  if (!candidate || site.config.urls) await attendTo(context, site, true);
  await announceUpdate(redis, name);
}

async function purgeSite(context: Context, name: string): Promise<{ records: number }> {
  const site: Site | undefined = await findSite(context.redis, name);
  if (!site || site.list) throw siteNotFound(name);
  if (!site.removed) {
    throw new InputError(
      'conflict',
      `${name} is in use. Remove it from the configuration and reload, or through the API.`,
    );
  }
  let records = 0;
  const parts = [...(await findShops(context.redis, site)), site];
  for (const part of parts) records += await withTurn(context, part, 'publishing', removeAllRecords);
  await purgeSiteKeys(context.redis, site);
  await dropLinks(
    context.redis,
    site.topic,
    parts.map(({ name }) => name),
  );
  for (const part of parts) {
    await siteRegister.delete(context.redis, part.name);
    await unscheduleSite(context, part.name);
  }
  return { records };
}

export function siteEditing(
  context: Context,
): Pick<Operations, 'createSite' | 'givenSettings' | 'changeSite' | 'removeSite' | 'purgeSite'> {
  const { redis } = context;
  return {
    createSite: (site) => createSite(context, site),
    givenSettings: async (name) => (await editableEntry(context, name)).given!,
    purgeSite: (name) => purgeSite(context, name),

    async changeSite(name, { newFields, ...changes }) {
      const earlier = await editableEntry(context, name);
      const { given, settings: before } = earlier;
      const topic = withFields((await requireTopic(context, before.topic)).settings, newFields);
      const stated = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
      const merged = Object.entries({ ...given, ...stated, topic: before.topic }).filter(([, value]) => value !== null);
      const entry = entryOf(context, Object.fromEntries(merged), topic);
      if (newFields) await changeTopic(context, before.topic, { fields: newFields });
      await siteRegister.save(redis, name, keepingFound(entry, earlier));
      const site = await requireSite(redis, name);
      if (site.config.schedule !== before.schedule || site.config.timezone !== before.timezone) {
        await scheduleSite(context, site);
      }
      await attendTo(context, site, true);
      // The records pass between the site and its shops, and only a harvest of each removes or adds them.
      if (Boolean(site.config.urls) !== Boolean(before.urls)) {
        await reconcileShops(context);
        await context.queues.add('harvest', name);
      }
      await announceUpdate(redis, name);
    },

    async removeSite(name) {
      const entry = await editableEntry(context, name);
      await siteRegister.save(redis, name, { ...entry, removed: true });
      await unscheduleSite(context, name);
      if (entry.settings.urls) await reconcileShops(context);
      await announceUpdate(redis, name);
    },
  };
}
