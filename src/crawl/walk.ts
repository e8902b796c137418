import type { Page } from '../engine/page/page.js';
import { crawl, type CrawlContext, type Visit } from './crawler.js';
import { FetchError } from './fetch-error.js';
import { firstPage, mappedPages, type Target } from './frontier.js';
import { findSearch } from './search.js';
import { limitOf, type CrawlSettings } from './settings.js';
import { readSitemap } from './sitemap.js';

export interface WalkPlan {
  /** Visited before the site's own sources. */
  first?: Target[];
  maxPages: number;
  /** Returns the pages that this one leads to, and the page itself if it was opened. */
  visit(target: Target, tools: Visit<Target>): Promise<{ found: Target[]; page?: Page }>;
  failed(target: Target, error: FetchError): void | Promise<void>;
}

export interface Walked {
  /** The ids of the pages that were asked for. */
  ids: Set<string>;
  /** There were more pages than `maxPages`. */
  capped: boolean;
}

/** Whether the start page must be opened in any case: for its search form, or the encoding that a keyword is sent in. */
export const needsSearchForm = ({ search, charset, searchFor = [] }: CrawlSettings): boolean =>
  searchFor.some((keyword) => !search || (!charset && /[^ -~]/.test(keyword)));

/** Visits each list page of a site once: start pages, searches, sitemaps, and whatever the visits find. */
export async function walkSite(site: CrawlSettings, context: CrawlContext, plan: WalkPlan): Promise<Walked> {
  const walked: Walked = { ids: new Set(), capped: false };
  const starts = site.start.map((url) => firstPage({ url }, 'start'));
  const sitemaps = (urls: string[] = []): Target[] => urls.map((url) => firstPage({ url }, 'sitemap'));

  function admit({ id }: Target): boolean {
    if (walked.ids.has(id)) return false;
    if (walked.ids.size >= plan.maxPages) walked.capped = true;
    else walked.ids.add(id);
    return walked.ids.has(id);
  }

  function searches(pages: Page[]): Target[] {
    const search = findSearch(site, pages);
    return search ? (site.searchFor ?? []).map((keyword) => firstPage(search(keyword), 'search', Infinity)) : [];
  }

  async function explore(target: Target, tools: Visit<Target>): Promise<Target[]> {
    if (target.via === 'sitemap') {
      const sitemap = readSitemap(await tools.request(target), limitOf(site, 'maxPageBytes'));
      return [...sitemaps(sitemap.sitemaps), ...mappedPages(site, sitemap.pages)];
    }
    const { found, page } = await plan.visit(target, tools);
    if (target.id !== starts[0].id || !page || !needsSearchForm(site)) return found;
    const results = searches([page]);
    if (results.length === 0) {
      const message = `${page.url} has no search form for searchFor. Give the search's address under search.`;
      await plan.failed(target, new FetchError('no-search-form', message, page.url));
    }
    return [...found, ...results];
  }

  await crawl<Target>(site, context, {
    first: [
      ...(plan.first ?? []),
      ...starts,
      ...(needsSearchForm(site) ? [] : searches([])),
      ...sitemaps(site.sitemaps),
    ].filter(admit),
    visit: async (target, tools) => (await explore(target, tools)).filter(admit).forEach(tools.add),
    failed: plan.failed,
  });
  return walked;
}
