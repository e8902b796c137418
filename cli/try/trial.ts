import { crawlSite } from '../../jobs/harvest/fetch/lists.js';
import { detailOf, type Site } from '../../jobs/site.js';
import { fetchDetailPages } from '../../jobs/wrappers/teaching.js';
import { check } from '../../src/engine/check.js';
import { inspect } from '../../src/engine/trust/check/inspect.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import type { CrawlContext } from '../../src/crawl/crawler.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Extracted } from '../../src/engine/wrapper/extract.js';
import { extract } from '../../src/engine/extract.js';
import type { Taught, Teacher } from './wrappers.js';

/** What a wrapper made of a sample of a site's list pages, or of its detail pages. */
export interface Trial extends Taught {
  site: Site;
  verdict: Verdict;
  pages: number;
  /** The sample is all there is. */
  isWhole: boolean;
  records: (Extracted & { url: string })[];
  failures: string[];
}

/** What `try` says of a site. */
export interface Outcome {
  isFine: boolean;
  text: string;
  records?: Trial['records'];
}

export interface TrialContext extends CrawlContext {
  teach: Teacher;
  maxPages: number;
  onPage(): void;
}

const DETAIL_PAGES = 5;

export async function tryLists(given: Site, context: TrialContext): Promise<Trial> {
  const taught = await context.teach(given);
  const site = { ...given, config: { ...given.config, ...taught.found }, key: taught.found.key ?? given.key };
  const records = new Map<string, Trial['records'][number]>();
  const lists: Page[] = [];
  const hubs: Page[] = [];
  const sample = { ...site.config, limits: { ...site.config.limits, maxPages: context.maxPages } };
  const report = await crawlSite(sample, {
    network: context.network,
    signal: context.signal,
    read: (page, parse) => inspect(taught.wrapper, page, parse),
    onPage({ reading, url, page, mayBeHub }) {
      context.onPage();
      const { state } = reading.summary;
      (mayBeHub && (state === 'missed' || state === 'empty') ? hubs : lists).push(page!);
      const keys = reading.records.map(({ data }) => JSON.stringify(data));
      reading.records.forEach((record, at) => records.set(keys[at], { ...record, url }));
      return state === 'records' || state === 'empty' ? keys : undefined;
    },
  });
  const failures = report.failures.filter(({ code }) => code !== 'page-cap').map(({ message }) => message);
  const verdict: Verdict =
    report.pages > 0
      ? check(taught.wrapper, records.size > 0 ? lists : [...lists, ...hubs])
      : { status: 'unavailable', reasons: [] };
  return {
    ...taught,
    site,
    verdict,
    pages: report.pages,
    isWhole: report.complete,
    records: [...records.values()],
    failures,
  };
}

/** Reads the detail pages of a few records from all over the sample. Each result's `url` is the link that led to it. */
export async function tryDetails(lists: Trial, context: TrialContext): Promise<Trial | undefined> {
  const site = detailOf(lists.site);
  const links = [
    ...new Set(lists.records.flatMap(({ data }) => (data[site?.config.detail?.link ?? ''] as string) ?? [])),
  ];
  if (!site || links.length === 0) return undefined;
  const stride = Math.ceil(links.length / DETAIL_PAGES);
  const fetched = new Map<string, Page>();
  const failures: string[] = [];
  for (const url of links.filter((_, at) => at % stride === 0)) {
    const { pages, errors } = await fetchDetailPages(context, site, [url]);
    if (pages[0]) fetched.set(url, pages[0]);
    failures.push(...errors.map(({ message }) => message));
    context.onPage();
  }
  const pages = [...fetched.values()];
  const taught = await context.teach(site, pages);
  const records = [...fetched].flatMap(([url, page]) =>
    extract(taught.wrapper, page)
      .slice(0, 1)
      .map((record) => ({ ...record, url })),
  );
  const verdict: Verdict = pages.length > 0 ? check(taught.wrapper, pages) : { status: 'unavailable', reasons: [] };
  return { ...taught, site, verdict, pages: pages.length, isWhole: stride === 1, records, failures };
}

/** The listed records, with the values of those detail pages that were read. */
export function withDetails({ site, records }: Trial, details?: Trial): Trial['records'] {
  const byLink = new Map<unknown, Extracted>(details?.records.map((record) => [record.url, record]));
  return records.map((record) => {
    const own = byLink.get(record.data[site.config.detail?.link ?? '']);
    return { ...record, data: { ...record.data, ...own?.data }, text: { ...record.text, ...own?.text } };
  });
}
