import { crawl, type CrawlContext, type Visit } from '../../../src/crawl/crawler.js';
import { parseOnce, resolveLink } from '../../../src/crawl/links.js';
import { conditionsOf } from '../../../src/crawl/page-memory.js';
import { forDetailPages, type CrawlSettings } from '../../../src/crawl/settings.js';
import { InputError } from '../../../src/engine/page/input-error.js';
import type { Page } from '../../../src/engine/page/page.js';
import { fold } from '../../../src/engine/page/text.js';
import type { Tree } from '../../../src/engine/page/tree.js';
import type { DetailStore, DetailValues, StoredDetail } from '../../../src/store/details.js';
import { frontsOf, hasMoved, headingOf, isPageOf } from './own-pages.js';

export interface WantedDetail {
  link: string;
  /** Of the record's list values. */
  digest: string;
  /** What its list calls it. */
  name?: string;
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
  /** The name of each record, by its link. */
  names?: Map<string, string | undefined>;
  read(page: Page, parse: () => Tree): Reading;
  /**
   * Judges a batch. It gives each page's values, or undefined for a page that failed. If the wrapper is broken it gives
   * undefined for the whole: the batch counts as failed and the crawl ends. Calls do not overlap.
   */
  accept(batch: ReadDetail<Reading>[]): Promise<(DetailValues | undefined)[] | undefined>;
}

/** Enough pages for a verdict, and all that a restart can lose. */
const BATCH_PAGES = 25;
/** Fewer redirects than this are no new way of the whole site. */
const FEW_PAGES = 8;
/** A link that one run does not show may be on a page that the run missed. */
const KEPT_UNWANTED_MS = 30 * 24 * 3_600_000;

/** Lower is more urgent. Pages that failed or are in doubt come last, so that dead links cannot use up the budget. */
function urgency({ digest, stored }: WantedDetail, { refreshMs, tag }: DetailBudget, now: number): number | undefined {
  if (!stored) return 0;
  if (stored.digest !== digest) return 1;
  if (stored.tag !== tag) return 2;
  if (stored.failed || stored.values?.isInDoubt) return 4;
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

type Task = WantedDetail & { url: string };
type Visited = Task & { page: Page; heading?: string };

/** A page that was headed by just its record's name now has that of another record, or a longer one at a new address. */
function isHeadedByAnother({ name = '', heading, page, stored }: Visited, listed: Set<string>): boolean {
  const own = fold(name);
  if (heading === undefined || heading === own || stored?.heading !== own) return false;
  return listed.has(heading) || (page.url !== stored.landed && heading.includes(own));
}

/**
 * The pages that may be other products': by their headings, or because a redirect newly leads to them and they do not
 * bear their records' names. On a site where that is the way of most links, each to a page of its own, it tells nothing.
 */
function straysAmong<Fetched extends Visited>(fetched: Fetched[], site: CrawlSettings, listed: Set<string>): Fetched[] {
  const isLedAway = ({ url, page, name, stored }: Visited): boolean =>
    page.url !== stored?.landed && hasMoved(url, page.url) && !isPageOf(name, page, site);
  const strays = fetched.filter((each) => isLedAway(each) || isHeadedByAnother(each, listed));
  const targets = new Set(strays.map(({ page }) => page.url));
  const isUsual = strays.length * 2 > fetched.length && targets.size === strays.length;
  return isUsual ? strays.filter(({ stored }) => stored?.landed && strays.length < FEW_PAGES) : strays;
}

/** Fetches detail pages and stores what `accept` makes of them, a batch at a time. */
export async function crawlDetails<Reading>(
  site: CrawlSettings,
  options: DetailCrawl<Reading>,
): Promise<{ fetched: number; failed: number }> {
  const { save, tag } = options;
  const counts = { fetched: 0, failed: 0 };
  const batch: (Visited & ReadDetail<Reading>)[] = [];
  let judging = Promise.resolve();
  let isBroken = false;
  const fronts = frontsOf(site);
  const listed = new Set([...(options.names?.values() ?? [])].map((name) => fold(name ?? '')));

  /** Without `values`, the page failed. */
  function outcome(
    { link, digest, stored }: WantedDetail,
    values?: DetailValues,
    found: Pick<StoredDetail, 'conditions' | 'landed' | 'heading'> = {},
  ): [string, StoredDetail] {
    counts[values ? 'fetched' : 'failed']++;
    const { landed, heading } = (values ? found : stored) ?? {};
    const tried = { triedAt: Date.now(), digest, tag, conditions: found.conditions };
    return [link, { values: values ?? stored?.values, failed: !values, ...tried, landed, heading }];
  }
  const settle = (...args: Parameters<typeof outcome>): Promise<void> => save(new Map([outcome(...args)]));

  function judgeBatch(): Promise<void> {
    const fetched = batch.splice(0);
    return (judging = judging.then(async () => {
      const strays = straysAmong(fetched, site, listed);
      const pages = fetched.filter((each) => !strays.includes(each));
      if (strays.length > 0) await save(new Map(strays.map((each) => outcome(each))));
      if (pages.length === 0 || isBroken) return;
      const values = await options.accept(pages);
      isBroken = !values;
      const noted = ({ page: { headers = {}, url }, heading }: Visited): Parameters<typeof outcome>[2] => ({
        conditions: site.render ? {} : conditionsOf(headers),
        landed: url,
        heading,
      });
      await save(new Map(pages.map((each, at) => outcome(each, values?.[at], noted(each)))));
    }));
  }

  async function visit(task: Task, tools: Visit<Task>): Promise<void> {
    const { stored, url } = task;
    const headers = stored?.tag === tag && !stored.failed && !stored.values?.isInDoubt ? stored.conditions : undefined;
    const answer = await tools.request({ url, headers });
    const isNewTarget = answer.url !== url && answer.url !== stored?.landed;
    const isAnothers = options.names?.has(answer.url) && options.names.get(answer.url) !== task.name;
    if (isNewTarget && (fronts.has(answer.url) || isAnothers)) return settle(task);
    // Validators belong to one address. After a new redirect they may match another page's by chance.
    if (answer.status === 304) return settle(task, isNewTarget ? undefined : stored?.values, stored);
    const { page } = await tools.open(answer);
    try {
      const parse = parseOnce(page, site);
      batch.push({ ...task, page, reading: options.read(page, parse), heading: headingOf(parse()) });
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
