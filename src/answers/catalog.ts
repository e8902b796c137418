import { setImmediate as yieldTurn } from 'node:timers/promises';
import { IDENTIFIERS, type Identity } from './identity.js';
import { hashOf, identityAt, numberAt, orderOf, sizeOf, type OfferIndex } from './offer-index.js';
import { matchProducts, type Link, type Matched, type OfferId, type Products } from './products.js';

/** A topic's products. Each is matched when it is first asked for. */
export interface Catalog {
  find(id: OfferId): Matched | undefined;
  /** Those that two sites or more offer, by title. */
  shared(): AsyncGenerator<Matched[]>;
  /** Every offer, for a question that needs them all. */
  whole(): Promise<Products>;
}

/** Harvests and requests go on between so many offers. */
const OFFERS_A_TURN = 2000;

/** Offers, by their numbers, that an identifier or a link connects. No product reaches beyond one such group. */
function groupsOf(size: number): {
  connect(one: number, other: number): void;
  firstOf(offer: number): number;
  membersOf(first: number): number[];
} {
  const parent = Int32Array.from({ length: size }, (_, at) => at);
  /** Each group is a ring. */
  const next = parent.slice();
  function firstOf(offer: number): number {
    while (parent[offer] !== offer) offer = parent[offer] = parent[parent[offer]];
    return offer;
  }
  return {
    firstOf,
    connect(one, other) {
      const [a, b] = [firstOf(one), firstOf(other)];
      if (a === b) return;
      parent[Math.max(a, b)] = Math.min(a, b);
      [next[a], next[b]] = [next[b], next[a]];
    },
    membersOf(first) {
      const members = [first];
      for (let offer = next[first]; offer !== first; offer = next[offer]) members.push(offer);
      return members.sort((a, b) => a - b);
    },
  };
}

export function openCatalog(indexes: OfferIndex[], links: Link[]): Catalog {
  // Offers are numbered through all sites.
  let size = 0;
  const sites = indexes.map((index) => ({ index, start: size, end: (size += sizeOf(index)) }));
  const groups = groupsOf(size);
  for (const identifier of IDENTIFIERS) {
    const firstWith = new Map<number, number>();
    for (const { index, start, end } of sites) {
      for (let offer = start; offer < end; offer++) {
        const value = numberAt(index, offer - start, identifier);
        if (value === 0) continue;
        const first = firstWith.get(value);
        if (first === undefined) firstWith.set(value, offer);
        else groups.connect(first, offer);
      }
    }
  }

  const byKey = new Map<string, Map<number, number>>();
  function numberOf({ site, key }: OfferId): number | undefined {
    const { index, start, end } = sites.find((each) => each.index.site === site) ?? {};
    if (index && !byKey.has(site)) {
      const numbers = new Map<number, number>();
      for (let offer = start!; offer < end!; offer++) numbers.set(numberAt(index, offer - start!, 'key'), offer);
      byKey.set(site, numbers);
    }
    return byKey.get(site)?.get(hashOf(key));
  }

  const linksFrom = new Map<number, Link[]>();
  for (const link of links) {
    const [one, other] = link.offers.map(numberOf);
    if (one === undefined || other === undefined) continue;
    if (link.same) groups.connect(one, other);
    linksFrom.set(one, [...(linksFrom.get(one) ?? []), link]);
  }

  const siteAt = new Int32Array(size);
  sites.forEach(({ start, end }, at) => siteAt.fill(at, start, end));
  const identityOf = (offer: number): Identity =>
    identityAt(sites[siteAt[offer]].index, offer - sites[siteAt[offer]].start);
  const match = (members: number[]): Products =>
    matchProducts(
      members.map(identityOf),
      members.flatMap((offer) => linksFrom.get(offer) ?? []),
    );

  /** The first offer of each group that spans sites. Each site's are by title already, so they are only merged. */
  function* firstOffers(): Generator<number> {
    const isFirstOfShared = new Uint8Array(size);
    for (let offer = 0; offer < size; offer++) {
      const first = groups.firstOf(offer);
      if (siteAt[first] !== siteAt[offer]) isFirstOfShared[first] = 1;
    }
    const headFrom = (from: number, end: number): { offer: number; end: number; order: string }[] => {
      const found = isFirstOfShared.subarray(from, end).indexOf(1);
      return found < 0 ? [] : [{ offer: from + found, end, order: orderOf(identityOf(from + found)) }];
    };
    const heads = sites.flatMap(({ start, end }) => headFrom(start, end));
    while (heads.length > 0) {
      const least = heads.reduce((best, head) => (head.order < best.order ? head : best));
      yield least.offer;
      heads.splice(heads.indexOf(least), 1, ...headFrom(least.offer + 1, least.end));
    }
  }

  return {
    find(id) {
      const offer = numberOf(id);
      return offer === undefined ? undefined : match(groups.membersOf(groups.firstOf(offer))).find(id);
    },

    async *shared() {
      let sinceTurn = 0;
      for (const first of firstOffers()) {
        const { offers } = match(groups.membersOf(first));
        for (const product of new Set(offers.map((offer) => offer.product))) {
          if (product.some(({ site }) => site !== product[0].site)) yield product;
        }
        if ((sinceTurn += offers.length) < OFFERS_A_TURN) continue;
        sinceTurn = 0;
        await yieldTurn();
      }
    },

    async whole() {
      const identities: Identity[] = [];
      for (let offer = 0; offer < size; offer++) {
        if (offer % OFFERS_A_TURN === 0) await yieldTurn();
        identities.push(identityOf(offer));
      }
      return matchProducts(identities, links);
    },
  };
}
