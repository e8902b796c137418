import { createRequire } from 'node:module';
import { digestOf } from '../../../src/changes/digest.js';
import type { CrawlContext } from '../../../src/crawl/crawler.js';
import { WRAPPER_FORMAT, type Wrapper } from '../../../src/engine/profile/wrapper.js';
import type { Verdict } from '../../../src/engine/trust/verdict.js';
import type { Run, Warning } from '../../../src/lifecycle/run.js';
import { pageMemory } from '../../../src/store/crawl-memory.js';
import type { Write } from '../../../src/store/lease.js';
import { checkListings, statedTotal } from '../../publish/listings.js';
import { publishStaged } from '../../publish/publish.js';
import type { Turn } from '../../turn.js';
import { crawlSite, type CrawlOptions, type CrawlReport } from '../fetch/lists.js';
import { goneByOwnPage } from '../fetch/own-pages.js';
import { crawlProducts } from '../fetch/products.js';
import { dropHeld, holdRun } from '../held-runs.js';
import { verdictOf, type ReadRun } from '../run.js';
import { readPage, type Reading } from './gather.js';
import { openIntake, type GatheredLists, type Intake } from './intake.js';

const MAX_REPORTED = 5;
/** Another release may read the same page with the same wrapper differently. */
const { version: RELEASE } = createRequire(import.meta.url)('rewrap/package.json') as { version: string };

function crawl(
  { context, site, state }: Turn,
  wrapper: Wrapper,
  fetching: CrawlContext,
  intake: Intake,
): Promise<CrawlReport> {
  const { fields, key, settings, profile } = wrapper;
  // After anything but a healthy run every page is read again: a repair, a new normal or a doubt needs them.
  // A first run has nothing to reuse, and leaves its readings to the second.
  const mayReuse = (state.lastRun?.verdict.status ?? 'healthy') === 'healthy' && !state.valueDoubts?.length;
  const options: CrawlOptions<Reading> = {
    ...fetching,
    memory: pageMemory(context.redis, site),
    reuse: mayReuse
      ? digestOf([RELEASE, WRAPPER_FORMAT, state.current, fields, key, settings, profile.answers])
      : undefined,
    read: (page, parse) => readPage(wrapper, page, parse),
    onPage: intake.add,
    onDeadLink: intake.addDeadLink,
  };
  return site.partOf ? crawlProducts(site, context.engine, options) : crawlSite(site.config, options);
}

async function judged(turn: Turn, wrapper: Wrapper, crawled: CrawlReport, gathered: GatheredLists): Promise<Verdict> {
  const unavailable: Verdict = { status: 'unavailable', reasons: crawled.failures.slice(0, MAX_REPORTED) };
  // A shop may have lost all the products that it was asked for.
  if (crawled.pages === 0) return crawled.unsure?.size === 0 ? { status: 'healthy', reasons: [] } : unavailable;
  const verdict = await verdictOf(turn, wrapper, gathered);
  // Pages that list nothing prove a site empty only if the others were fetched too.
  return verdict.status === 'empty' && crawled.failures.length > 0 ? unavailable : verdict;
}

function warningsOf({ failures, deadLinks }: CrawlReport, { unread }: GatheredLists, emptied: string[]): Warning[] {
  return [
    ...failures.map(({ code, message }) => ({ code: code === 'page-cap' ? code : 'page-unavailable', message })),
    ...unread.map((message) => ({ code: 'page-unavailable', message })),
    ...emptied.map((url) => ({
      code: 'page-emptied',
      message: `${url} had records, and now is empty or repeats an earlier page. Nothing is removed before the next run.`,
    })),
    ...deadLinks
      .slice(0, 1)
      .map((url) => ({ code: 'dead-links', message: `Dead links: ${deadLinks.length}, such as ${url}` })),
  ].slice(0, MAX_REPORTED);
}

/** Reads the pages that tell which records a site has, its lists or its product pages, and stages those records. */
export async function readRecords(turn: Turn, wrapper: Wrapper, fetching: CrawlContext): Promise<ReadRun> {
  const { site, state } = turn;
  const intake = await openIntake(turn, wrapper, state.held.length > 0 ? 'all' : 'suspect');
  const crawled = await crawl(turn, wrapper, fetching, intake);
  const gathered = intake.finish(crawled.complete && crawled.emptied.length === 0);
  const verdict = await judged(turn, wrapper, crawled, gathered);
  // A page must be empty twice before its records count as gone. The loss of all records gets its second look anyway.
  const emptied = verdict.status === 'empty' ? [] : crawled.emptied;
  const fetchedAll = crawled.complete && emptied.length === 0;

  async function publish(run: Run, { profile }: Wrapper): Promise<Write[]> {
    // A held run is older than this one, and so can never be published after this one's first entry.
    if (state.held.length > 0) await turn.commit(await dropHeld(turn, state.held, 'superseded'));
    const { unsure } = crawled;
    const { conclude, countNewcomers, ...listed } = await checkListings(turn, gathered.listings);
    const wasComplete = run.complete;
    // A site that has only just begun to fail is not asked for more.
    const looksAgain = run.complete || state.lastRun?.complete === false;
    const kept = await publishStaged(turn, run, {
      answers: profile.answers,
      shown: gathered.shown,
      // A page whose record lacks its key still shows that record.
      isGone: unsure && (({ url }) => !unsure.has(url) && !gathered.keyless),
      ...listed,
      goneByOwnPage: looksAgain
        ? (records) => goneByOwnPage(site, fetching, gathered.firstRecords, records)
        : undefined,
    });
    state.keyless = gathered.keyless || undefined;
    return wasComplete ? conclude(run, kept) : countNewcomers(run);
  }

  return {
    wrapper,
    gathered,
    verdict,
    pages: gathered.pages,
    stated: statedTotal(gathered.listings),
    complete: fetchedAll && gathered.isAllRead,
    warnings: warningsOf(crawled, gathered, emptied),
    publish,
    hold: (run) => holdRun(turn, run, gathered.keepPages, fetchedAll),
  };
}
