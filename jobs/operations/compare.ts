import { amountIn, type Offer, type Product } from '../../src/answers/offer.js';
import type { Link, Matched, OfferId } from '../../src/answers/products.js';
import { priceIn, rolesOf } from '../../src/answers/roles.js';
import { suggestLinks } from '../../src/answers/suggestions.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { fold } from '../../src/engine/page/text.js';
import { readHistory } from '../../src/store/changes.js';
import { saveLink } from '../../src/store/offers.js';
import { announceUpdate } from '../../src/store/dashboard.js';
import { openMarket, type OpenMarket } from '../answers/offers.js';
import type { Context } from '../context.js';
import type { CompareOperations, PriceHistory, ProductFilter } from './answer-contract.js';
import { productsCsv } from './answers-output.js';
import type { Paged, Paging } from './operations.js';
import { requireTopic } from './topics.js';

const PRODUCTS_A_BATCH = 200;

/** The shop of this name, or the shops of a site with `urls`. */
function shopsNamed({ shops }: OpenMarket, site: string): string[] {
  const names = [...shops].flatMap(([name, shop]) => (name === site || shop.site.partOf === site ? name : []));
  if (names.length > 0) return names;
  const known = [...shops.keys()].join(', ') || 'none';
  throw new InputError('site-not-found', `"${site}" is no site that this topic compares. Those are: ${known}.`, 'site');
}

function requireOffer(market: OpenMarket, id: OfferId): Matched {
  const offer = shopsNamed(market, id.site)
    .map((site) => market.find({ site, key: id.key }))
    .find(Boolean);
  if (!offer) throw new InputError('record-not-found', `${id.site} has no record with the key "${id.key}".`);
  return offer;
}

function productTest(market: OpenMarket, { search = '', site }: ProductFilter): (product: Matched[]) => boolean {
  const shops = site === undefined ? undefined : shopsNamed(market, site);
  const words = search.split(/\s+/).map(fold).filter(Boolean);
  const fits = ({ title, brand, gtin, part }: Matched): boolean => {
    const text = `${fold(title)} ${brand} ${gtin && gtin.padStart(14, '0')} ${part}`;
    return words.every((word) => text.includes(word));
  };
  return (product) =>
    (!shops || product.some((offer) => shops.includes(offer.site))) && (words.length === 0 || product.some(fits));
}

async function readShared(market: OpenMarket, products: Matched[][]): Promise<Product[]> {
  return (await market.readProducts(products)).filter(({ offers }) =>
    offers.some(({ site }) => site !== offers[0].site),
  );
}

async function* inBatches(market: OpenMarket, isWanted: (product: Matched[]) => boolean): AsyncGenerator<Product[]> {
  const batch: Matched[][] = [];
  for await (const product of market.shared()) {
    if (isWanted(product) && batch.push(product) === PRODUCTS_A_BATCH) yield await readShared(market, batch.splice(0));
  }
  if (batch.length > 0) yield await readShared(market, batch);
}

/** Takes no more of a sequence than one page needs. */
async function pageOf<Item>(
  all: AsyncIterable<Item>,
  { cursor = '0', limit }: Paging,
  isWanted: (item: Item) => boolean = () => true,
): Promise<Paged<Item>> {
  if (!/^\d+$/.test(cursor))
    throw new InputError('bad-request', 'The cursor must be the `next` of an earlier page.', 'cursor');
  const items: Item[] = [];
  let passed = 0;
  for await (const item of all) {
    if (!isWanted(item) || passed++ < Number(cursor)) continue;
    if (items.length === limit) return { items, next: String(passed - 1) };
    items.push(item);
  }
  return { items };
}

export function compareOperations(context: Context): CompareOperations {
  const { redis } = context;

  async function open(name: string): Promise<OpenMarket> {
    const { settings: topic } = await requireTopic(context, name);
    if (!rolesOf(topic).price) {
      throw new InputError(
        'no-price',
        `The topic "${name}" has no field with one price, so there is nothing to compare.`,
      );
    }
    return openMarket(redis, name, topic, context.config().rates ?? {});
  }

  async function historyOf({ shops }: OpenMarket, { site, key }: Offer, currency?: string): Promise<PriceHistory> {
    const shop = shops.get(site)!;
    const prices = (await readHistory(redis, shop.site, key)).map(({ at, data }) => {
      const price = data && priceIn(data, shop.roles);
      const amount = price && amountIn(currency, price, context.config().rates ?? {});
      return { at, price: amount === undefined ? price : { amount, currency } };
    });
    return { site, key, prices };
  }

  async function allProducts(topic: string, filter: ProductFilter): Promise<AsyncIterable<Product[]>> {
    const market = await open(topic);
    return inBatches(market, productTest(market, filter));
  }

  return {
    async compare(topic, query) {
      const market = await open(topic);
      const { items, next } = await pageOf(market.shared(), query, productTest(market, query));
      return { sites: [...market.shops.keys()], items: await readShared(market, items), next };
    },

    allProducts,
    exportProducts: async (topic, filter, spreadsheet) => productsCsv(await allProducts(topic, filter), spreadsheet),

    async product(topic, id) {
      const market = await open(topic);
      const [product] = await market.readProducts([requireOffer(market, id).product]);
      const [first] = product.offers;
      const { currency } = first?.converted ?? first?.price ?? {};
      return {
        ...product,
        history: await Promise.all(product.offers.map((offer) => historyOf(market, offer, currency))),
      };
    },

    async suggestedLinks(topic, paging) {
      const market = await open(topic);
      const { items: page, next } = await pageOf(suggestLinks(await market.whole()), paging);
      const offers = await market.readOffers(page.flatMap((suggestion) => suggestion.offers));
      return {
        items: page
          .map(({ offers: pair, reason }) => ({ offers: pair.flatMap((each) => offers.get(each) ?? []), reason }))
          .filter((suggestion) => suggestion.offers.length === 2),
        next,
      };
    },

    async link(topic, ids, same) {
      const market = await open(topic);
      const [one, other] = ids.map((id) => requireOffer(market, id));
      if (one.site === other.site && one.key === other.key)
        throw new InputError('bad-request', 'A link needs two different offers.', 'offers');
      const isTakenOut = !same && one.product.some(({ site, key }) => site === other.site && key === other.key);
      for (const partner of isTakenOut ? one.product.filter((offer) => offer !== one) : [other]) {
        const offers = [one, partner].map(({ site, key, figures }) => ({ site, key, figures })) as Link['offers'];
        await saveLink(redis, topic, { offers, same, at: new Date().toISOString() });
      }
      await announceUpdate(redis);
    },
  };
}
