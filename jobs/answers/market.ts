import { createRequire } from 'node:module';
import { openCatalog, type Catalog } from '../../src/answers/catalog.js';
import { clearAmbiguous, identityOf, type Identity } from '../../src/answers/identity.js';
import { indexOffers, type OfferIndex } from '../../src/answers/offer-index.js';
import { rolesOf, type Roles } from '../../src/answers/roles.js';
import { digestOf } from '../../src/changes/digest.js';
import type { Topic } from '../../src/config/topic-schema.js';
import type { RedisClient } from '../../src/store/connect.js';
import { hasOfferIndex, readLinks, readOfferIndex, readRevision, saveOfferIndex } from '../../src/store/offers.js';
import { parseGroup, scanGroups } from '../../src/store/records.js';
import { topicRegister } from '../../src/store/registry.js';
import { readStatus } from '../../src/store/site-status.js';
import { liveSites, type Site } from '../site.js';

/** A site that publishes, as a comparison needs it. */
export interface Shop {
  site: Site;
  roles: Roles;
  records: number;
  lastRunAt?: string;
  /** Changes whenever the identities of its offers may. */
  source: string;
}

/** The shops of a topic, and which of their offers are one product. */
export interface Market extends Catalog {
  shops: Map<string, Shop>;
}

/** Another release may read a title differently. */
const { version: RELEASE } = createRequire(import.meta.url)('rewrap/package.json') as { version: string };
/** A harvest works in bounded memory. The index of a larger site waits until a comparison asks for it. */
const MAX_PREPARED_RECORDS = 50_000;

async function readShop(redis: RedisClient, site: Site, roles: Roles): Promise<Shop> {
  const [{ state, records }, revision] = await Promise.all([readStatus(redis, site), readRevision(redis, site)]);
  const source = digestOf([RELEASE, roles, revision, state.shape?.keyGeneration ?? 0]);
  return { site, roles: { ...roles, currency: site.config.currency }, records, lastRunAt: state.lastRun?.at, source };
}

async function deriveIndex(redis: RedisClient, { site, roles, source }: Shop): Promise<OfferIndex> {
  const identities: Identity[] = [];
  for await (const groups of scanGroups(redis, site)) {
    for (const [group, json] of groups) {
      for (const record of parseGroup(json)) identities.push(identityOf(site.name, group, record, roles));
    }
  }
  clearAmbiguous(identities);
  const index = indexOffers(site.name, identities);
  await saveOfferIndex(redis, site, source, index);
  return index;
}

/** Does, after a harvest, the share of a comparison's work that depends on this site alone. */
export async function prepareComparison(redis: RedisClient, site: Site): Promise<void> {
  const topic = await topicRegister.read(redis, site.topic);
  const roles = topic && rolesOf(topic.settings);
  if (!roles?.price || site.shadow) return;
  const shop = await readShop(redis, site, roles);
  if (shop.records === 0 || shop.records > MAX_PREPARED_RECORDS) return;
  if (!(await hasOfferIndex(redis, site, shop.source))) await deriveIndex(redis, shop);
}

export async function readMarket(redis: RedisClient, name: string, topic: Topic): Promise<Market> {
  const roles = rolesOf(topic);
  const sites = (await liveSites(redis, name)).filter(({ shadow }) => !shadow);
  const shops = await Promise.all(sites.map((site) => readShop(redis, site, roles)));
  const indexes = await Promise.all(shops.map(({ site, source }) => readOfferIndex(redis, site, source)));
  // One at a time, since each holds a site's identities in memory.
  for (const [at, shop] of shops.entries()) indexes[at] ??= await deriveIndex(redis, shop);
  const catalog = openCatalog(indexes as OfferIndex[], await readLinks(redis, name));
  return { ...catalog, shops: new Map(shops.map((shop) => [shop.site.name, shop])) };
}
