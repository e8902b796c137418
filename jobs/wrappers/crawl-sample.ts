import type { PageRequest } from '../../src/crawl/client.js';
import { crawl, type CrawlContext } from '../../src/crawl/crawler.js';
import { FetchError } from '../../src/crawl/fetch-error.js';
import { findOnward, firstPage, followedPages, nextPage } from '../../src/crawl/frontier.js';
import { parseOnce } from '../../src/crawl/links.js';
import { findSearch } from '../../src/crawl/search.js';
import type { CrawlSettings } from '../../src/crawl/settings.js';
import { walkSite } from '../../src/crawl/walk.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import { refuseIfTooLong } from '../../src/engine/page/parse.js';
import { stateOfPage } from '../../src/engine/trust/pages/page-state.js';

export interface SampleOptions extends CrawlContext {
  /** Pages beyond the start pages and `also`. */
  count?: number;
  /** Pages that are wanted in any case, such as those that examples name. They may be relative to the start page. */
  also?: string[];
}

export interface AuxiliaryOptions extends CrawlContext {
  keywords: string[];
  /** The pages at hand. They are searched for a form, and are not returned again. */
  known: Page[];
}

const DEFAULT_SAMPLE = 4;
/** The first pages that links lead to are often hubs. */
const DEFAULT_FOLLOWED_SAMPLE = 12;

function distinct(pages: Page[], known: Page[] = []): Page[] {
  const seen = new Set(known.map(({ html }) => html));
  return pages.filter(({ html }) => !seen.has(html) && seen.add(html));
}

/** A site's first list pages, with no wrapper to guide the crawl. Throws if there are none, or one of `also` fails. */
export async function samplePages(site: CrawlSettings, options: SampleOptions): Promise<Page[]> {
  const { also = [], count = site.follow ? DEFAULT_FOLLOWED_SAMPLE : DEFAULT_SAMPLE } = options;
  const first = also.map((url) => firstPage({ url: new URL(url, site.start[0]).href }, 'start'));
  const pages = new Map<string, Page>();
  const errors = new Map<string, FetchError>();
  const { ids } = await walkSite(site, options, {
    first,
    maxPages: first.length + site.start.length + (site.sitemaps?.length ?? 0) + count,
    async visit(target, tools) {
      const { page } = await tools.open(await tools.request(target));
      const parse = parseOnce(page, site);
      refuseIfTooLong(parse(), site.limits);
      // The page after a listing's last would count against any rules, since they find nothing on it.
      if (target.index > 0 && stateOfPage(parse())?.state === 'empty') return { found: [] };
      pages.set(target.id, page);
      const onward = findOnward(site, target, page, parse);
      const next = nextPage(site, target, onward);
      return { page, found: [...(next ? [next] : []), ...followedPages(site, target, onward)] };
    },
    failed: ({ id }, error) => void errors.set(id, error),
  });
  const [firstError] = errors.values();
  const fatal = pages.size === 0 ? firstError : first.map(({ id }) => errors.get(id)).find(Boolean);
  if (fatal) throw fatal;
  return distinct([...ids].flatMap((id) => pages.get(id) ?? []));
}

/** The pages that could be had, in the order asked, and the errors of the others. */
export async function fetchPages(
  site: CrawlSettings,
  context: CrawlContext,
  requests: PageRequest[],
): Promise<{ pages: Page[]; errors: FetchError[] }> {
  const pages = new Map<PageRequest, Page>();
  const errors: FetchError[] = [];
  await crawl(site, context, {
    first: requests,
    visit: async (request, tools) => void pages.set(request, (await tools.open(await tools.request(request))).page),
    failed: (_, error) => void errors.push(error),
  });
  return { pages: requests.flatMap((request) => pages.get(request) ?? []), errors };
}

/** Pages with the same layout and other records: the results of keyword searches, or else further list pages. */
export async function auxiliaryPages(site: CrawlSettings, options: AuxiliaryOptions): Promise<Page[]> {
  const { keywords, known } = options;
  const search = findSearch(site, known);
  const results = search ? distinct((await fetchPages(site, options, keywords.map(search))).pages, known) : [];
  const hasFurtherPages = site.pagination !== 'none' || site.follow || site.start.length > known.length;
  if (results.length > 0 || !hasFurtherPages || known.length > DEFAULT_SAMPLE) return results;
  try {
    return distinct(await samplePages(site, options), known);
  } catch (error) {
    if (error instanceof FetchError || error instanceof InputError) return [];
    throw error;
  }
}
