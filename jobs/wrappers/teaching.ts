import type { CrawlContext } from '../../src/crawl/crawler.js';
import { resolveLink } from '../../src/crawl/links.js';
import { forDetailPages } from '../../src/crawl/settings.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import { readPages } from '../../src/store/pages.js';
import { readStatus } from '../../src/store/site-status.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { JobContext } from '../context.js';
import { fetchPages } from './crawl-sample.js';
import { firstPages, furtherPages } from './first-version.js';
import { openPages } from './sight.js';
import { readSiteWrapper, type Site } from '../site.js';
import { recordsOn } from './install-version.js';

const DETAIL_PAGES = 8;

export function fetchDetailPages(
  fetching: CrawlContext,
  { config }: Site,
  links: string[],
): ReturnType<typeof fetchPages> {
  const requests = [...new Set(links.flatMap((link) => resolveLink(link, config.start[0]) ?? []))].map((url) => ({
    url,
  }));
  return fetchPages(forDetailPages(config), fetching, requests);
}

/** The pages in `also`, and those of the first records on the site's saved lists. */
async function sampleDetailPages(context: JobContext, site: Site, list: Site, also: string[]): Promise<Page[]> {
  const { redis, network, stop } = context;
  const wrapper = await readSiteWrapper(redis, list, (await readStatus(redis, list)).state.current);
  const records = wrapper ? recordsOn(await readPages(redis, list, 'healthy', 'examples'), wrapper) : [];
  const links = records.map((data) => data[list.config.detail!.link]).filter((link) => typeof link === 'string');
  const { pages, errors } = await fetchDetailPages({ network, signal: stop }, site, [
    ...also,
    ...links.slice(0, DETAIL_PAGES),
  ]);
  if (pages.length > 0) return pages;
  throw (
    errors[0] ?? new InputError('no-links', `No record of ${list.name} has a ${list.config.detail!.link} to follow.`)
  );
}

/** Fresh pages of a site to learn from or adapt to, with those in `also`. */
export async function teachingPages(context: JobContext, site: Site, also: string[] = []): Promise<Page[]> {
  if (!site.list) return firstPages(context, site, also);
  return openPages(await sampleDetailPages(context, site, site.list, also), site.config);
}

/** `known`, and after them pages of the same layout with other records, which tell the layout from the data. */
export async function withAuxiliaryPages(
  context: JobContext,
  site: Site,
  known: Page[],
  wrappers: Wrapper[],
): Promise<Page[]> {
  if (site.list || site.partOf) {
    const others = known.length < DETAIL_PAGES ? await teachingPages(context, site) : [];
    return [...known, ...others.filter(({ url }) => !known.some((page) => page.url === url))];
  }
  return [...known, ...(await furtherPages(context, site, known, wrappers))];
}
