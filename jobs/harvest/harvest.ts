import { createRequire } from 'node:module';
import { digestOf } from '../../src/changes/digest.js';
import type { CrawlContext } from '../../src/crawl/crawler.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import type { Run, Warning } from '../../src/lifecycle/run.js';
import type { Write } from '../../src/store/lease.js';
import { pageMemory } from '../../src/store/crawl-memory.js';
import type { SiteJob } from '../../src/store/queues.js';
import { retireOldRun } from '../../src/store/runs.js';
import { readStatus } from '../../src/store/site-status.js';
import { WRAPPER_FORMAT, type Wrapper } from '../../src/engine/profile/wrapper.js';
import type { JobContext } from '../context.js';
import { crawlProducts } from './fetch/products.js';
import { crawlSite, type CrawlOptions, type CrawlReport } from './fetch/lists.js';
import { awaitNextSlot } from '../reconcile.js';
import type { Site } from '../site.js';
import { concludeRun, isPublishable, runOf, verdictOf } from './run.js';
import { awaitsDetailRules, harvestDetails } from './read/details.js';
import { harvestFile } from './read/file.js';
import { dropHeld, holdRun, replayHeldRuns } from './held-runs.js';
import { settleDoubts } from './doubts.js';
import { readPage, type Reading } from './read/gather.js';
import { openIntake, type GatheredLists } from './read/intake.js';
import { checkListings, statedTotal } from '../publish/listings.js';
import { goneByOwnPage } from './fetch/own-pages.js';
import { prepareWrapper } from '../wrappers/prepare-wrapper.js';
import { publishStaged } from '../publish/publish.js';
import { tryTurn, type Turn } from '../turn.js';

const BUSY_RETRY_MS = 500;
/** Another release may read the same page with the same wrapper differently. */
const { version: RELEASE } = createRequire(import.meta.url)('rewrap/package.json') as { version: string };

const crawlContext = ({ network, stop }: JobContext, { lease }: Turn): CrawlContext => ({
  network,
  signal: AbortSignal.any([lease.signal, stop]),
});

async function crawl(
  context: JobContext,
  turn: Turn,
  wrapper: Wrapper,
): Promise<{ crawled: CrawlReport; gathered: GatheredLists }> {
  const { site, state } = turn;
  const { fields, key, settings, profile } = wrapper;
  const intake = await openIntake(turn, wrapper, state.held.length > 0 ? 'all' : 'suspect');
  // After anything but a healthy run every page is read again: a repair, a new normal or a doubt needs them.
  const mayReuse = state.lastRun?.verdict.status === 'healthy' && !state.valueDoubts?.length;
  const options: CrawlOptions<Reading> = {
    ...crawlContext(context, turn),
    memory: pageMemory(context.redis, site),
    reuse: mayReuse
      ? digestOf([RELEASE, WRAPPER_FORMAT, state.current, fields, key, settings, profile.answers])
      : undefined,
    read: (page, parse) => readPage(wrapper, page, parse),
    onPage: intake.add,
    onDeadLink: intake.addDeadLink,
  };
  const crawled = await (site.partOf ? crawlProducts(site, context.engine, options) : crawlSite(site.config, options));
  return { crawled, gathered: intake.finish(crawled.complete && crawled.emptied.length === 0) };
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
  ].slice(0, 5);
}

/** Publishes the changes for which there is a witness. The caller commits the writes. */
async function publishWitnessed(
  context: JobContext,
  turn: Turn,
  wrapper: Wrapper,
  run: Run,
  gathered: GatheredLists,
  { unsure }: CrawlReport,
): Promise<Write[]> {
  const { site, state } = turn;
  const listings = run.complete ? await checkListings(turn, gathered.listings) : undefined;
  // A site that has only just begun to fail is not asked for more.
  const looksAgain = run.complete || state.lastRun?.complete === false;
  const kept = await publishStaged(turn, run, {
    answers: wrapper.profile.answers,
    shown: gathered.shown,
    // A page whose record lacks its key still shows that record.
    isGone: unsure && (({ url }) => !unsure.has(url) && !gathered.keyless),
    unaccounted: listings?.unaccounted,
    goneByOwnPage: looksAgain
      ? (records) => goneByOwnPage(site, crawlContext(context, turn), gathered.firstRecords, records)
      : undefined,
  });
  state.keyless = gathered.keyless || undefined;
  return listings?.conclude(run, kept) ?? [];
}

async function harvestSite(context: JobContext, turn: Turn): Promise<void> {
  const { site, state } = turn;
  if (site.config.file) return harvestFile(turn, site.config.file);
  let wrapper = await prepareWrapper(turn);
  if (!wrapper || (await awaitsDetailRules(turn))) return;
  wrapper = await replayHeldRuns(turn, wrapper);

  const began = new Date();
  const id = String(++state.runs);
  await turn.commit([retireOldRun(site, state.runs, context.config().retention.siteRuns)]);
  const { crawled, gathered } = await crawl(context, turn, wrapper);
  // Pages that list nothing prove a site empty only if the others were fetched too.
  const verdict: Verdict =
    crawled.pages > 0
      ? await verdictOf(turn, wrapper, gathered)
      : { status: crawled.unsure?.size === 0 ? 'healthy' : 'empty', reasons: [] };
  if (verdict.status === 'empty' && (crawled.pages === 0 || crawled.failures.length > 0)) {
    Object.assign(verdict, { status: 'unavailable', reasons: crawled.failures.slice(0, 5) });
  }
  // A page must be empty twice before its records count as gone. The loss of all records gets its second look anyway.
  const emptied = verdict.status === 'empty' ? [] : crawled.emptied;
  const fetchedAll = crawled.complete && emptied.length === 0;
  const known = { id, at: began.toISOString(), durationMs: 0, verdict, pages: gathered.pages };
  const run = runOf(turn, { ...known, complete: fetchedAll && gathered.isAllRead }, gathered);
  run.stated = statedTotal(gathered.listings);

  let writes: Write[] = [];
  if (isPublishable(verdict, site)) {
    run.warnings.push(...warningsOf(crawled, gathered, emptied));
    wrapper = await settleDoubts(turn, wrapper, run, gathered, crawlContext(context, turn));
    await harvestDetails(context, turn);
    // A held run is older than this one, and so can never be published after this one's first entry.
    if (state.held.length > 0) await turn.commit(await dropHeld(turn, state.held, 'superseded'));
    writes = await publishWitnessed(context, turn, wrapper, run, gathered, crawled);
  } else if (verdict.status !== 'unavailable') writes = await holdRun(turn, run, gathered.keepPages, fetchedAll);
  run.durationMs = Date.now() - began.getTime();
  await concludeRun(turn, wrapper, run, gathered, writes);
}

/** Crawls a site, judges what it read, and publishes or holds it. */
export async function harvest(context: JobContext, site: Site, { scheduled }: SiteJob): Promise<void> {
  const { redis, queues } = context;
  if (scheduled && (await readStatus(redis, site)).paused) return;
  const attempt = await tryTurn(context, site, 'harvesting', (turn) => harvestSite(context, turn));
  if ('busy' in attempt) {
    // A harvest that is still under way stands for this slot too.
    if (!scheduled || attempt.busy !== 'harvesting') await queues.add('harvest', site.name, BUSY_RETRY_MS);
    return;
  }
  await awaitNextSlot(context, site);
}
