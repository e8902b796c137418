import { crawl } from '../../src/crawl/crawler.js';
import { findNextPage } from '../../src/crawl/pagination.js';
import { readLinks } from '../../src/crawl/links.js';
import { isHomePage, isNamedListing, mayListProducts, menuLinks, patternsFor } from '../../src/crawl/menu.js';
import { limitOf, type CrawlSettings } from '../../src/crawl/settings.js';
import { readSitemap } from '../../src/crawl/sitemap.js';
import { extract } from '../../src/engine/extract.js';
import type { Page } from '../../src/engine/page/page.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { counted, type Proposal } from '../../src/engine/trust/proposal.js';
import { fetchPages } from './crawl-sample.js';
import { kindOf, mayBeHub, recordsIn, type LookContext, type Sight } from './sight.js';

interface Visited {
  /** As it was linked. */
  url: string;
  page: Page;
  proposal: Proposal;
}

/** Pages that are opened to see what they are. One in a browser takes seconds. */
const MAX_VISITS = 24;
const MAX_RENDERED_VISITS = 6;
const MAX_SITEMAPS = 8;
const TEACHING_PAGES = 6;
/** Links that only sort or filter a listing. */
const VIEWS = { plain: '*?*', byQuery: '*&*' };

const ofKind = (visited: Visited[], kind: 'hub' | 'list' | 'product'): Visited[] =>
  visited.filter(({ proposal }) => (mayBeHub(proposal) ? 'hub' : kindOf(proposal)) === kind);

async function visit(site: CrawlSettings, context: LookContext, urls: string[]): Promise<Visited[]> {
  const visits = urls.map(async (url) => {
    const [page] = (await fetchPages(site, context, [{ url }])).pages;
    return page && !isHomePage(page.url) ? { url, page, proposal: await context.discover([page]) } : [];
  });
  return (await Promise.all(visits)).flat();
}

/** Any text in a record that is an address: its product's page, which is no listing. */
function productLinks(visited: Pick<Visited, 'page' | 'proposal'>[]): string[] {
  const records = visited.flatMap(({ page, proposal: { wrapper } }) => (wrapper ? extract(wrapper, page) : []));
  return records
    .flatMap(({ data }) => Object.values(data))
    .filter((value) => typeof value === 'string' && /^https?:\/\//.test(value) && URL.canParse(value)) as string[];
}

/** The pages that the menu leads to, and those that its pages without products lead to in turn. */
async function visitMenu(
  site: CrawlSettings,
  context: LookContext,
  hub: Sight,
  budget: number,
): Promise<{ visited: Visited[]; left: string[] }> {
  const [page] = hub.pages;
  const linksOn = (each: Page): ReturnType<typeof menuLinks> =>
    menuLinks(parsePage(each, site.limits)).filter(
      ({ url }) => isHomePage(page.url) || url.startsWith(page.url.replace(/\/?$/, '/')),
    );
  const links = linksOn(page);
  const [all] = ofKind(
    await visit(site, context, links.flatMap(({ url, isAll }) => (isAll ? url : [])).slice(0, 1)),
    'list',
  );
  if (all) return { visited: [all], left: [] };

  const seen = new Set(kindOf(hub.proposal) === 'list' ? productLinks([{ page, proposal: hub.proposal }]) : []);
  const unseen = (found: typeof links): string[] =>
    found.flatMap(({ url }) => (!seen.has(url) && seen.add(url) ? url : []));
  const first = unseen(links);
  const visited = await visit(site, context, first.splice(0, Math.ceil(budget * 0.75)));
  const second = unseen(ofKind(visited, 'hub').flatMap((each) => linksOn(each.page)));
  visited.push(...(await visit(site, context, second.splice(0, budget - visited.length))));
  return { visited, left: [...first, ...second] };
}

/** The pages that the site's sitemaps name, and the sitemaps that robots.txt gives. */
async function readSitemaps(
  site: CrawlSettings,
  context: LookContext,
  origin: string,
): Promise<{ sitemaps: string[]; urls: string[] }> {
  const plain = { ...site, render: false };
  const [robots] = (await fetchPages(plain, context, [{ url: `${origin}/robots.txt` }])).pages;
  const named = [...(robots?.html ?? '').matchAll(/^\s*sitemap:\s*(https?:\S+)/gim)].map(([, url]) => url);
  const sitemaps = (named.length > 0 ? named : [`${origin}/sitemap.xml`]).slice(0, MAX_SITEMAPS);
  let [urls, left] = [[] as string[], MAX_SITEMAPS];
  await crawl(plain, context, {
    first: sitemaps.map((url) => ({ url })),
    async visit(request, tools) {
      const sitemap = readSitemap(await tools.request(request), limitOf(site, 'maxPageBytes'));
      urls = urls.concat(sitemap.pages.filter(mayListProducts));
      const further = sitemap.sitemaps.sort((a, b) => Number(isNamedListing(b)) - Number(isNamedListing(a)));
      for (const url of further) if (left-- > 0) tools.add({ url });
    },
    failed: () => {},
  });
  return { sitemaps, urls: urls.sort() };
}

async function sightOfAll(
  context: LookContext,
  visited: Visited[],
  found: Sight['found'],
  remarks: string[],
): Promise<Sight> {
  const pages = visited.slice(0, TEACHING_PAGES).map(({ page }) => page);
  return { found, pages, proposal: await context.discover(pages), remarks };
}

/** Where each listing has the menu, that is followed in every run, so that new listings are found and old ones may go. */
function sightOfMenu(site: CrawlSettings, context: LookContext, visited: Visited[], left: string[]): Promise<Sight> {
  const listings = ofKind(visited, 'list');
  const urls = listings.map(({ url }) => url);
  const linked = (pages: Visited[]): string[] =>
    pages.flatMap(({ page }) => menuLinks(parsePage(page, site.limits)).map(({ url }) => url));
  const hubs = ofKind(visited, 'hub').filter((hub) =>
    urls.some((url) => linked([hub]).includes(url) && !linked([listings[0]]).includes(url)),
  );
  const reached = new Set([urls[0], ...linked([listings[0], ...hubs])]);
  const remarks = [`The menu leads to ${counted(urls.length, 'listing')}, such as ${urls[0]}.`];
  const follows = urls.length > 1 && [...urls, ...hubs.map(({ url }) => url)].every((url) => reached.has(url));
  const products = [...productLinks(listings), ...ofKind(visited, 'product').map(({ url }) => url)];
  const include = patternsFor([...urls, ...hubs.map(({ url }) => url)], products);
  if (left.some(isNamedListing) && !(follows && include.some((pattern) => pattern.endsWith('*')))) {
    remarks.push(
      `${counted(left.length, 'further link')} of the menu were not looked at. Add any listing among them to start.`,
    );
  }
  const exclude = [urls.some((url) => url.includes('?')) ? VIEWS.byQuery : VIEWS.plain];
  return sightOfAll(
    context,
    listings,
    follows ? { start: [urls[0]], follow: { include, exclude } } : { start: urls },
    remarks,
  );
}

async function sightOfSitemap(
  site: CrawlSettings,
  context: LookContext,
  origin: string,
  budget: number,
): Promise<Sight | undefined> {
  const { sitemaps, urls } = await readSitemaps(site, context, origin);
  const stride = Math.ceil(urls.length / budget);
  const sample = new Set([
    ...urls.filter(isNamedListing).slice(0, budget / 2),
    ...urls.filter((_, at) => at % stride === 0),
  ]);
  const visited = await visit(site, context, [...sample].slice(0, budget));
  const [listings, products] = [ofKind(visited, 'list'), ofKind(visited, 'product')];
  const wanted = listings.length > 0 ? listings : products;
  if (wanted.length === 0) return undefined;
  const others = visited.filter((each) => !wanted.includes(each)).map(({ url }) => url);
  const include = patternsFor(
    wanted.map(({ url }) => url),
    [...others, ...productLinks(listings)],
  );
  const what = listings.length > 0 ? 'listings' : 'product pages';
  const remarks = [`The sitemap names ${what}, such as ${wanted[0].url}.`];
  if (urls.length > sample.size && !include.some((pattern) => pattern.endsWith('*'))) {
    remarks.push(
      `Their addresses have nothing in common, so only ${wanted.length} of them are known. Widen follow.include.`,
    );
  }
  const found = { start: [wanted[0].url], sitemaps, follow: { include, exclude: [VIEWS.plain], depth: 1 } };
  return sightOfAll(context, wanted, listings.length > 0 ? found : { ...found, pagination: 'none' }, remarks);
}

/** The listings that a home page or a hub leads to, unless its own list is the better one. */
export async function findListings(site: CrawlSettings, context: LookContext, hub: Sight): Promise<Sight | undefined> {
  const [page] = hub.pages;
  const shown = kindOf(hub.proposal) === 'list' ? recordsIn(hub.proposal, [page]).size : 0;
  const isPaged = (each: Page): boolean => findNextPage(readLinks(parsePage(each, site.limits)), 1) !== undefined;
  if (shown > 0 && isPaged(page)) return undefined;
  const budget = site.render ? MAX_RENDERED_VISITS : MAX_VISITS;
  const { visited, left } = await visitMenu(site, context, hub, budget);
  const listings = ofKind(visited, 'list');
  const listed = new Set(listings.flatMap((each) => [...recordsIn(each.proposal, [each.page])]));
  if (listed.size > shown || listings.some((each) => isPaged(each.page)))
    return sightOfMenu(site, context, visited, left);
  if (!isHomePage(page.url) || listings.length > 0) return undefined;
  return sightOfSitemap(site, context, new URL(page.url).origin, budget);
}
