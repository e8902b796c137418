import { crawlSite, type CrawlOptions } from '../../jobs/harvest/fetch/lists.js';
import { openNetwork } from '../../src/crawl/network.js';
import type { CrawlSettings } from '../../src/crawl/settings.js';

/** Closes what a test opened, whether it passed or not. */
export function closedAfterEach() {
  const opened: { close(): Promise<unknown> }[] = [];
  afterEach(() => Promise.all(opened.splice(0).map((each) => each.close())));
  return async <Opened extends { close(): Promise<unknown> }>(opening: Opened | Promise<Opened>) => {
    opened.push(await opening);
    return opening;
  };
}

export const LOOPBACK = { allowPrivateNetwork: true, delayMs: 0 };

export const productIds = (html: string) => [...html.matchAll(/href="\/product\/(\d+)"/g)].map(([, id]) => id);

export const listOf = (ids: number[], rest = '') =>
  ids.map((id) => `<a href="/product/${id}">Product</a>`).join('') + rest;

/** Crawls with product links standing in for a wrapper's records. */
export async function crawlIds(site: CrawlSettings, options: Partial<CrawlOptions<string[]>> = {}) {
  const ids = new Set<number>();
  const hubs: string[] = [];
  const network = options.network ?? openNetwork();
  try {
    const report = await crawlSite<string[]>(
      { ...LOOPBACK, ...site },
      {
        network,
        read: ({ html }) => productIds(html),
        onPage({ reading, url, mayBeHub }) {
          for (const id of reading) ids.add(Number(id));
          if (mayBeHub && reading.length === 0) hubs.push(new URL(url).pathname);
          return reading;
        },
        ...options,
      },
    );
    return {
      ...report,
      ids: [...ids].sort((a, b) => a - b),
      hubs: hubs.sort(),
      codes: report.failures.map(({ code }) => code),
    };
  } finally {
    if (!options.network) await network.close();
  }
}

export const upTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
