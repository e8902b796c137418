import { addressOf, shopOf } from '../../src/config/addresses.js';
import { BUILT_IN_TOPIC, PRODUCTS } from '../../src/config/built-in-topic.js';
import { completeApiSite } from '../../src/config/schema.js';
import { apiSiteSchema, type ApiSite } from '../../src/config/site-schema.js';
import { FetchError } from '../../src/crawl/fetch-error.js';
import { findOnward, firstPage } from '../../src/crawl/frontier.js';
import { parseOnce } from '../../src/crawl/links.js';
import { isHomePage } from '../../src/crawl/menu.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { siteRegister, topicRegister, type SiteEntry } from '../../src/store/registry.js';
import { openSharedNetwork, type Context } from '../context.js';
import { liveSites, siteOf } from '../site.js';
import { firstPages, proposeFirst } from '../wrappers/first-version.js';
import { kindOf, type Sight } from '../wrappers/sight.js';
import { topicSources } from '../wrappers/topic-sources.js';
import { requireTopic } from './topics.js';
import { parsed } from './validation.js';

/** An address as it was typed, and any settings that it needs. */
export type LookInput = Partial<Omit<ApiSite, 'start' | 'urls' | 'examples'>> & { url: string };

/** What an address shows, and how to watch it. */
export interface Look extends Pick<Sight, 'pages' | 'proposal' | 'remarks'> {
  /** From a `home` page, `pages` are those of the listings that it led to. */
  kind: 'list' | 'product' | 'home' | 'nothing';
  /** Those that a new site needs, besides the ones that were given. */
  settings: Partial<ApiSite>;
  /** One that no site has yet. */
  name: string;
  /** There are more products than `pages` show. */
  hasMore: boolean;
  /** A site of the topic that has these pages already. */
  watchedBy?: string;
}

const MAX_NAME_STEM = 60;

/** A shop's address needs no scheme. */
export function requireAddress(typed: string): string {
  const url = addressOf(typed) ?? addressOf(`${typed.trim()}/`);
  if (url) return url;
  throw new InputError('bad-request', `"${typed}" is not the address of a page, such as https://shop.example/.`, 'url');
}

/** `shop.example` gives `shop`, and then `shop-2`. */
export function nameFor(url: string, taken: Set<string>): string {
  const shop = shopOf(url);
  const stem = (
    /^[\d._]+$|^\W/.test(shop) ? 'shop' : shop.replace(/(?:\.com?)?\.[^.]*$/, '').replace(/\W/g, '-')
  ).slice(0, MAX_NAME_STEM);
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (!taken.has(name)) return name;
  }
}

export function watcherOf(entries: Map<string, SiteEntry>, urls: string[], topic: string): string | undefined {
  const watches = ({ settings, removed, partOf }: SiteEntry): boolean =>
    !removed &&
    !partOf &&
    settings.topic === topic &&
    urls.every((url) => (settings.urls ?? settings.start).includes(url));
  return [...entries].find(([, entry]) => watches(entry))?.[0];
}

export async function lookAt(context: Context, input: LookInput, stop = new AbortController().signal): Promise<Look> {
  const { redis, engine } = context;
  const { url: typed, ...given } = input;
  const url = requireAddress(typed);
  const settings = completeApiSite(context.config(), parsed(apiSiteSchema, { ...given, start: [url] }));
  const stored =
    settings.topic === BUILT_IN_TOPIC
      ? await topicRegister.read(redis, settings.topic)
      : await requireTopic(context, settings.topic);
  const topic =
    stored && !stored.removed
      ? stored
      : { source: 'api' as const, settings: context.config().topics[settings.topic] ?? PRODUCTS };
  const entries = await siteRegister.readAll(redis);
  const name = nameFor(url, new Set([...entries.keys(), ...Object.keys(context.config().sites)]));
  const site = siteOf(name, { source: 'api', settings }, topic);
  const sources = await topicSources(redis, await liveSites(redis, site.topic));
  const workshop = { network: openSharedNetwork(redis), stop, engine };
  try {
    const first = await firstPages(workshop, site);
    const { found, pages, proposal, remarks } = await proposeFirst(
      workshop,
      site,
      sources.map(({ wrapper }) => wrapper),
      first,
    );
    const shown = kindOf(proposal);
    const kind = found.start && isHomePage(first[0].url) ? 'home' : shown;
    const where = kind === 'product' ? { urls: [url] } : { start: [url] };
    const last = pages.at(-1)!;
    const goesOn =
      findOnward({ start: [] }, firstPage(last, 'start'), last, parseOnce(last, settings)).next !== undefined;
    const hasMore =
      kind !== 'product' && (goesOn || Boolean(found.follow ?? found.pagination) || typeof found.render === 'object');
    const needed: Look['settings'] = { ...where, ...found };
    const watchedBy = watcherOf(entries, needed.urls ?? needed.start!, settings.topic);
    return { kind, name, settings: needed, pages, proposal, remarks, hasMore, watchedBy };
  } catch (error) {
    throw error instanceof FetchError ? new InputError(error.code, error.message, 'url') : error;
  } finally {
    await workshop.network.close();
  }
}
