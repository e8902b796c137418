import { matchOf, type WatchMatch } from '../../src/alerts/watch.js';
import { rankOffers, termsOf, type Offer, type Rates, type Terms } from '../../src/answers/offer.js';
import type { Matched } from '../../src/answers/products.js';
import { rolesOf } from '../../src/answers/roles.js';
import { changedFields, type Change } from '../../src/changes/change.js';
import type { Topic } from '../../src/config/topic-schema.js';
import type { RedisClient } from '../../src/store/connect.js';
import { readHistory } from '../../src/store/changes.js';
import { publishedName } from '../site.js';
import type { Shop } from './market.js';
import { openMarket, type OpenMarket } from './offers.js';

/**
 * Gives the function that finds the undercutting that a change began, whichever side it is a change of: a rival's
 * cut, arrival or restock, or a rise at the named site. It must still hold now, and not have held just before.
 */
export function undercutFinder(
  redis: RedisClient,
  name: string,
  topic: Topic,
  rates: Rates,
): (change: Change) => Promise<WatchMatch[]> {
  const named = new Set(topic.watch?.flatMap(({ undercuts }) => undercuts ?? []));
  const roles = rolesOf(topic);
  let opening: Promise<OpenMarket> | undefined;

  /** The named site's price counts even while it is sold out. */
  function undercuts(rival: Terms | undefined, own: Terms | undefined): boolean {
    if (!rival || !own?.price) return false;
    const [by, of] = [rival, { ...own, availability: 'in' }].map((terms, at) => ({
      ...terms,
      site: `${at}`,
      key: '',
      seenAt: '',
    }));
    const { offers, cheapest } = rankOffers('', [by, of], rates);
    return cheapest === by.site && !offers[1].lowest;
  }

  /** Nothing if the offer came later: its own arrival then tells of the undercutting. */
  async function termsAt(time: string, { site, roles: ofShop }: Shop, key: string): Promise<Terms | undefined> {
    const history = await readHistory(redis, site, key);
    const { data, url = '' } =
      history.findLast(({ at }) => at <= time) ?? (history[0]?.op === 'changed' ? history[0] : {});
    return data && termsOf({ data, url }, ofShop);
  }

  return async (change) => {
    const { cause, op, data, before = {} } = change;
    if (named.size === 0 || cause !== 'site' || op === 'snapshot' || !data) return [];
    if (!changedFields(before, data).some((field) => field === roles.price || field === roles.availability)) return [];
    const market = await (opening ??= openMarket(redis, name, topic, rates));
    const shops = [...market.shops.values()].filter(({ site }) => publishedName(site) === change.site);
    const changed = shops.map(({ site }) => market.find({ site: site.name, key: change.key })).find(Boolean);
    if (!changed) return [];

    const isNamed = ({ site }: Matched): boolean =>
      named.has(site) || named.has(publishedName(market.shops.get(site)!.site));
    const others = changed.product.filter(
      (other) => other.site !== changed.site && (isNamed(changed) || isNamed(other)),
    );
    if (others.length === 0) return [];
    const now = await market.readOffers([changed, ...others]);
    const earlier = termsOf({ data: before, url: '' }, market.shops.get(changed.site)!.roles);
    const matches: WatchMatch[] = [];
    for (const other of others) {
      for (const [rival, own] of [
        [changed, other],
        [other, changed],
      ]) {
        const [by, of] = [now.get(rival), now.get(own)];
        if (!isNamed(own) || !undercuts(by, of)) continue;
        const then = await termsAt(change.at, market.shops.get(other.site)!, other.key);
        if (!then || (rival === changed ? undercuts(earlier, then) : undercuts(then, earlier))) continue;
        const told = ({ site, price }: Offer): NonNullable<WatchMatch['undercut']>['by'] => ({ site, price: price! });
        matches.push({
          ...matchOf(topic, roles, change, roles.price),
          url: by!.url,
          undercut: { by: told(by!), of: told(of!) },
        });
      }
    }
    return matches;
  };
}
