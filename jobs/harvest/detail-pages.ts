import { crawl, type CrawlContext, type Visit } from '../../src/crawl/crawler.js';
import { resolveLink } from '../../src/crawl/links.js';
import { conditionsOf } from '../../src/crawl/page-memory.js';
import { forDetailPages, type CrawlSettings } from '../../src/crawl/settings.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import type { DetailStore, DetailValues, StoredDetail } from '../../src/store/details.js';

export interface WantedDetail {
  link: string;
  /** Of the record's list values. */
  digest: string;
  stored?: StoredDetail;
}

export interface DetailBudget {
  refreshMs: number;
  maxPages: number;
  /** Names the detail wrapper and its settings. What another one read is due again. */
  tag: string;
}

export interface ReadDetail<Reading> {
  link: string;
  page: Page;
  reading: Reading;
}

export interface DetailCrawl<Reading> extends CrawlContext {
  save(details: Map<string, StoredDetail>): Promise<void>;
  due: WantedDetail[];
  tag: string;
  read(page: Page): Reading;
  /**
   * Judges a batch. It gives each page's values, or undefined for a page that failed. If the wrapper is broken it gives
   * undefined for the whole: the batch counts as failed and the crawl ends. Calls do not overlap.
   */
  accept(batch: ReadDetail<Reading>[]): Promise<(DetailValues | undefined)[] | undefined>;
}

/** Enough pages for a verdict, and all that a restart can lose. */
const BATCH_PAGES = 25;
/** A link that one run does not show may be on a page that the run missed. */
const KEPT_UNWANTED_MS = 30 * 24 * 3_600_000;

/** Lower is more urgent. Pages that failed come last, so that dead links cannot use up the budget. */
function urgency({ digest, stored }: WantedDetail, { refreshMs, tag }: DetailBudget, now: number): number | undefined {
  if (!stored) return 0;
  if (stored.digest !== digest) return 1;
  if (stored.tag !== tag) return 2;
  if (stored.failed) return 4;
  return now - stored.triedAt >= refreshMs ? 3 : undefined;
}

/** The detail pages to fetch in this run. What the budget leaves out is still due in the next. */
export async function dueDetails(
  store: DetailStore,
  wanted: AsyncIterable<WantedDetail[]> | Iterable<WantedDetail[]>,
  budget: DetailBudget,
): Promise<WantedDetail[]> {
  const now = Date.now();
  const links = new Set<string>();
  let due: (WantedDetail & { rank: number })[] = [];
  const mostUrgent = (): typeof due =>
    due
      .sort((a, b) => a.rank - b.rank || (a.stored?.triedAt ?? 0) - (b.stored?.triedAt ?? 0))
      .slice(0, budget.maxPages);

  for await (const batch of wanted) {
    const fresh = batch.filter(({ link }) => !links.has(link) && links.add(link));
    const stored = await store.get(fresh.map(({ link }) => link));
    fresh.forEach((each, at) => {
      const detail = { ...each, stored: stored[at] };
      const rank = urgency(detail, budget, now);
      if (rank !== undefined) due.push({ ...detail, rank });
    });
    if (due.length > 2 * budget.maxPages) due = mostUrgent();
  }
  if ((await store.count()) > links.size * 1.25) {
    await store.drop((link, { triedAt }) => !links.has(link) && now - triedAt > budget.refreshMs + KEPT_UNWANTED_MS);
  }
  return mostUrgent();
}

/** Fetches detail pages and stores what `accept` makes of them, a batch at a time. */
export async function crawlDetails<Reading>(
  site: CrawlSettings,
  options: DetailCrawl<Reading>,
): Promise<{ fetched: number; failed: number }> {
  const { save, tag } = options;
  type Task = WantedDetail & { url: string };
  const counts = { fetched: 0, failed: 0 };
  const batch: (Task & ReadDetail<Reading>)[] = [];
  let judging = Promise.resolve();
  let isBroken = false;
  // Shops send visitors there from the page of a product that is gone, and those pages show other products' values.
  const fronts = new Set(site.start.flatMap((url) => [resolveLink('', url), resolveLink('/', url)]));

  /** Without `values`, the page failed. */
  function outcome(
    task: WantedDetail,
    values?: DetailValues,
    conditions?: StoredDetail['conditions'],
  ): [string, StoredDetail] {
    counts[values ? 'fetched' : 'failed']++;
    const last = values ?? task.stored?.values;
    return [task.link, { values: last, failed: !values, triedAt: Date.now(), digest: task.digest, tag, conditions }];
  }
  const settle = (...args: Parameters<typeof outcome>): Promise<void> => save(new Map([outcome(...args)]));

  function judgeBatch(): Promise<void> {
    const pages = batch.splice(0);
    return (judging = judging.then(async () => {
      if (pages.length === 0 || isBroken) return;
      const values = await options.accept(pages);
      isBroken = !values;
      const conditions = ({ headers = {} }: Page): StoredDetail['conditions'] =>
        site.render ? {} : conditionsOf(headers);
      await save(new Map(pages.map((each, at) => outcome(each, values?.[at], conditions(each.page)))));
    }));
  }

  async function visit(task: Task, tools: Visit<Task>): Promise<void> {
    const { stored, url } = task;
    const headers = stored?.tag === tag && !stored.failed ? stored.conditions : undefined;
    const answer = await tools.request({ url, headers });
    if (answer.url !== url && fronts.has(answer.url)) return settle(task);
    if (answer.status === 304) return settle(task, stored?.values, headers);
    const { page } = await tools.open(answer);
    try {
      batch.push({ ...task, page, reading: options.read(page) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return settle(task);
    }
    if (batch.length >= BATCH_PAGES) await judgeBatch();
    if (isBroken) tools.stop();
  }

  const tasks = options.due.map((each) => ({ ...each, url: resolveLink(each.link, site.start[0]) ?? each.link }));
  await crawl<Task>(forDetailPages(site), options, {
    first: tasks,
    visit,
    failed: (task) => settle(task),
  });
  await judgeBatch();
  return counts;
}
