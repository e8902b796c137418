import type { Identity } from '../../src/answers/identity.js';
import { rankOffers, termsOf, type Offer, type Product, type Rates } from '../../src/answers/offer.js';
import type { Matched } from '../../src/answers/products.js';
import { durationMs } from '../../src/config/building-blocks.js';
import type { Topic } from '../../src/config/topic-schema.js';
import type { RedisClient } from '../../src/store/connect.js';
import { readLastSeen } from '../../src/store/last-seen.js';
import { readGroups } from '../../src/store/records.js';
import { readMarket, type Market, type Shop } from './market.js';

const STALE_AFTER = '7d';

/** A topic's products, and the means to read what they cost now. */
export interface OpenMarket extends Market {
  /** Leaves out a record that has gone, or has become something else, since it was matched. */
  readOffers(wanted: Identity[]): Promise<Map<Identity, Offer>>;
  readProducts(products: Matched[][]): Promise<Product[]>;
}

async function offersAt(
  redis: RedisClient,
  shop: Shop,
  wanted: Identity[],
  oldest: string,
): Promise<[Identity, Offer][]> {
  const { site, roles, lastRunAt = '' } = shop;
  const groups = await readGroups(
    redis,
    site,
    wanted.map(({ group }) => group),
  );
  const found = wanted.flatMap((identity, at) => {
    const record = groups[at].find(({ key }) => key === identity.key);
    return record ? { identity, record } : [];
  });
  const times = await readLastSeen(
    redis,
    site,
    found.map(({ record }) => record),
  );
  return found.flatMap(({ identity, record }, at): [Identity, Offer][] => {
    const [terms, seenAt] = [termsOf(record, roles), times[at]];
    const isUnread = record.stale?.some((field) => field === roles.price || field === roles.availability);
    const stale = isUnread || seenAt < lastRunAt || seenAt < oldest;
    const offer = { site: site.name, partOf: site.partOf, key: record.key, ...terms, seenAt, ...(stale && { stale }) };
    return terms.title === identity.title ? [[identity, offer]] : [];
  });
}

export async function openMarket(redis: RedisClient, name: string, topic: Topic, rates: Rates): Promise<OpenMarket> {
  const market = await readMarket(redis, name, topic);
  const oldest = new Date(Math.max(0, Date.now() - durationMs(topic.compare?.staleAfter ?? STALE_AFTER))).toISOString();

  async function readOffers(wanted: Identity[]): Promise<Map<Identity, Offer>> {
    const bySite = new Map<string, Identity[]>();
    for (const identity of wanted)
      if (!bySite.get(identity.site)?.push(identity)) bySite.set(identity.site, [identity]);
    const found = [...bySite].map(([site, own]) => offersAt(redis, market.shops.get(site)!, own, oldest));
    return new Map((await Promise.all(found)).flat());
  }

  async function readProducts(products: Matched[][]): Promise<Product[]> {
    const offers = await readOffers(products.flat());
    return products.map((product) => {
      const own = product.flatMap((identity) => offers.get(identity) ?? []);
      return rankOffers(product[0].title || product[0].key, own, rates);
    });
  }

  return { ...market, readOffers, readProducts };
}
