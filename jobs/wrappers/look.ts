import { feedOf, type FeedProduct } from '../../src/crawl/feeds.js';
import { FetchError } from '../../src/crawl/fetch-error.js';
import { isHomePage } from '../../src/crawl/menu.js';
import { runsScripts } from '../../src/crawl/scripted.js';
import type { CrawlSettings } from '../../src/crawl/settings.js';
import { extract } from '../../src/engine/extract.js';
import type { Page } from '../../src/engine/page/page.js';
import { isJson, looksLikeJson } from '../../src/engine/page/json-reply.js';
import { collapse, fold } from '../../src/engine/page/text.js';
import { finding, propose, type Proposal } from '../../src/engine/trust/proposal.js';
import type { Price } from '../../src/engine/values/fields.js';
import { productPartsOf } from '../../src/engine/values/product-topic.js';
import { fetchPages } from './crawl-sample.js';
import { findListings } from './find-listings.js';
import { findRest } from './find-rest.js';
import { kindOf, mayBeHub, sightOf, type LookContext, type Sight } from './sight.js';

/** So many products must have the same price in the feed, and none another. */
const WITNESSED_PRICES = 3;
const MAX_QUOTED_REPLY = 200;

const worthOf = ({ proposal }: Sight): number => Number(proposal.wrapper !== null) + Number(proposal.trusted);

/** A site that says where its listings are is taken at its word. */
const leavesListingsOpen = (site: CrawlSettings): boolean =>
  site.start.length === 1 && !site.follow && !site.sitemaps && !site.searchFor && site.pagination === undefined;

async function withListings(site: CrawlSettings, context: LookContext, sight: Sight): Promise<Sight> {
  const isHub = isHomePage(sight.pages[0].url) || mayBeHub(sight.proposal);
  const listings =
    isHub && leavesListingsOpen(site) && (await findListings({ ...site, ...sight.found }, context, sight));
  return listings
    ? { ...listings, found: { ...sight.found, ...listings.found }, remarks: [...sight.remarks, ...listings.remarks] }
    : sight;
}

/** What a browser shows, if that is more. */
export async function withScripts(site: CrawlSettings, context: LookContext, plain: Sight): Promise<Sight> {
  const [page] = plain.pages;
  if (plain.proposal.trusted || site.render !== undefined || !runsScripts(page)) return plain;
  try {
    const remarks = [...plain.remarks, `${page.url} needs JavaScript, so it is loaded in a browser.`];
    const first = await sightOf(site, context, { ...plain.found, render: true }, remarks);
    const rendered = plain.found.start ? first : await withListings(site, context, first);
    return worthOf(rendered) > worthOf(plain) ? rendered : plain;
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    return plain.proposal.wrapper
      ? plain
      : { ...plain, remarks: [...plain.remarks, `${page.url} may need JavaScript. ${error.message}`] };
  }
}

/** A feed that agrees settles any doubt about the price. One that does not may leave out tax, or be in another currency. */
function witnessed(proposal: Proposal, pages: Page[], feed: FeedProduct[]): Proposal {
  const wrapper = proposal.wrapper!;
  const { title = '', price = '' } = productPartsOf(wrapper.fields);
  const stated = new Map(feed.map((product) => [fold(product.title), product.prices]));
  const agreements = pages
    .flatMap((page) => extract(wrapper, page))
    .flatMap(({ data }) => {
      const amount = (data[price] as Price | undefined)?.amount ?? data[price];
      return (
        (amount === undefined ? undefined : stated.get(fold(String(data[title])))?.includes(amount as number)) ?? []
      );
    });
  if (agreements.length < WITNESSED_PRICES || agreements.includes(false)) return proposal;
  const message = `The shop's own feed has the same price for all ${agreements.length} products that it shares with these pages.`;
  const others = proposal.evidence.filter(({ supports, field }) => supports || field !== price);
  return propose(wrapper, [...others, finding('feed-agrees', true, message, price)]);
}

/** Asks the platform's feed when the pages leave something open: as a witness of their prices, or else in their place. */
async function withFeed(site: CrawlSettings, context: LookContext, sight: Sight): Promise<Sight> {
  const feed = sight.proposal.trusted && !sight.unreadRest ? undefined : feedOf(sight.pages[0]);
  const [page] = feed ? (await fetchPages({ ...site, render: false }, context, [{ url: feed.url }])).pages : [];
  const products = page ? feed!.read(page) : [];
  if (products.length === 0) return sight;
  if (sight.proposal.wrapper && !sight.unreadRest)
    return { ...sight, proposal: witnessed(sight.proposal, sight.pages, products) };
  if (!feed!.isSource || !leavesListingsOpen(site)) return sight;
  const remark = `${sight.pages[0].url} does not show all its products, so they are read from the shop's own feed, ${feed!.url}.`;
  const fed = await sightOf(site, context, { start: [feed!.url] }, [remark]);
  return fed.proposal.wrapper ? fed : sight;
}

/** An API that gives no products has mostly said why. */
function aboutReply({ url, html }: Page): string[] {
  if (!looksLikeJson(html)) return [];
  if (!isJson(html)) return [`${url} begins as JSON, but is malformed or breaks off.`];
  return html.length <= MAX_QUOTED_REPLY ? [`${url} answered ${collapse(html)}.`] : [];
}

/**
 * Finds out how a shop's products can be read from its address: where they are listed, whether that takes a browser, and
 * how a list goes on. `pages` are its first pages as they come. A setting that the site states is left as it is.
 */
export async function look(site: CrawlSettings, context: LookContext, pages: Page[]): Promise<Sight> {
  const first = { found: {}, pages, proposal: await context.discover(pages), remarks: [] };
  const shown = await withScripts(site, context, await withListings(site, context, first));
  const kind = kindOf(shown.proposal);
  if (kind === 'nothing') shown.remarks.push(...aboutReply(pages[0]));
  // What comes next after a product's page is another product.
  if (kind === 'product' && site.pagination === undefined)
    return { ...shown, found: { ...shown.found, pagination: 'none' } };
  return withFeed(site, context, kind === 'list' ? await findRest(site, context, shown) : shown);
}
