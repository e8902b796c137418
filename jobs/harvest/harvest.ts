import { createRequire } from 'node:module';
import { digestOf } from '../../src/changes/digest.js';
import { inspect } from '../../src/engine/trust/inspect.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import type { Warning } from '../../src/lifecycle/run.js';
import { pageMemory } from '../../src/store/page-memory.js';
import type { SiteJob } from '../../src/store/queues.js';
import { retireOldRun } from '../../src/store/runs.js';
import { readStatus } from '../../src/store/site-status.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { JobContext } from '../context.js';
import { crawlSite } from './crawl-site.js';
import { awaitNextSlot } from '../reconcile.js';
import type { Site } from '../site.js';
import { concludeRun } from './conclude.js';
import { awaitsDetailRules, harvestDetails } from './harvest-details.js';
import { dropHeld, holdRun, replayHeldRuns } from '../publish/held-runs.js';
import { openIntake, type Finished, type Gathered } from './intake.js';
import { prepareWrapper } from '../wrappers/prepare-wrapper.js';
import { publishStaged } from '../publish/publish.js';
import { isPublishable, runOf, verdictOf } from './verdict.js';
import { tryTurn, type Turn } from '../turn.js';

type Crawl = Awaited<ReturnType<typeof crawlSite>>;

const BUSY_RETRY_MS = 500;
/** Another release may read the same page with the same wrapper differently. */
const { version: RELEASE } = createRequire(import.meta.url)('rewrap/package.json') as { version: string };

async function crawl(
  context: JobContext,
  turn: Turn,
  wrapper: Wrapper,
): Promise<{ crawled: Crawl; gathered: Finished }> {
  const { site, state, lease } = turn;
  const last = state.lastRun?.verdict.status;
  const intake = await openIntake(turn, wrapper, state.held.length > 0 ? 'all' : 'suspect');
  const crawled = await crawlSite(site.config, {
    network: context.network,
    signal: AbortSignal.any([lease.signal, context.stop]),
    memory: pageMemory(context.redis, site),
    // After anything but a healthy run every page is read again: a repair or a new normal needs them.
    reuse:
      last === 'healthy'
        ? digestOf([RELEASE, state.current, wrapper.fields, wrapper.key, wrapper.settings])
        : undefined,
    read(page, parse) {
      const { records, summary } = inspect(wrapper, page, parse);
      return { records: records.map(({ data, problems }) => ({ data, problems })), summary };
    },
    onPage: intake.add,
  });
  return { crawled, gathered: intake.finish(crawled.complete && crawled.emptied.length === 0) };
}

function warningsOf({ failures, deadLinks }: Crawl, { unread }: Gathered, emptied: string[]): Warning[] {
  return [
    ...failures.map(({ code, message }) => ({ code: code === 'page-cap' ? code : 'page-unavailable', message })),
    ...unread.map((url) => ({
      code: 'page-unavailable',
      message: `${url} was a robot check, a login wall or an error page.`,
    })),
    ...emptied.map((url) => ({
      code: 'page-emptied',
      message: `${url} had records, and now is empty or repeats an earlier page. Nothing is removed before the next run.`,
    })),
    ...deadLinks
      .slice(0, 1)
      .map((url) => ({ code: 'dead-links', message: `Dead links: ${deadLinks.length}, such as ${url}` })),
  ].slice(0, 5);
}

async function harvestSite(context: JobContext, turn: Turn): Promise<void> {
  const { site, state } = turn;
  const wrapper = await prepareWrapper(turn);
  if (!wrapper || (await awaitsDetailRules(turn))) return;
  await replayHeldRuns(turn, wrapper);

  const began = new Date();
  const id = String(++state.runs);
  await turn.commit([retireOldRun(site, state.runs, context.config().retention.siteRuns)]);
  const { crawled, gathered } = await crawl(context, turn, wrapper);
  // Pages that list nothing prove a site empty only if the others were fetched too.
  const verdict: Verdict =
    crawled.pages > 0 ? await verdictOf(turn, wrapper, gathered) : { status: 'empty', reasons: [] };
  if (verdict.status === 'empty' && (crawled.pages === 0 || crawled.failures.length > 0)) {
    Object.assign(verdict, { status: 'unavailable', reasons: crawled.failures.slice(0, 5) });
  }
  // A page must be empty twice before its records count as gone. The loss of all records gets its second look anyway.
  const emptied = verdict.status === 'empty' ? [] : crawled.emptied;
  const complete = crawled.complete && emptied.length === 0;
  const run = runOf(turn, { id, at: began.toISOString(), durationMs: 0, verdict, complete }, gathered);

  const publishes = isPublishable(verdict, site);
  if (publishes) {
    run.warnings.push(...warningsOf(crawled, gathered, emptied));
    await harvestDetails(context, turn);
    // A held run is older than this one, and so can never be published after this one's first entry.
    if (state.held.length > 0) await turn.commit(await dropHeld(turn, state.held, 'superseded'));
    await publishStaged(turn, run, gathered.shown);
    state.keyless = gathered.keyless || undefined;
  }
  const writes =
    publishes || verdict.status === 'unavailable' ? [] : await holdRun(turn, run, gathered.keepPages, complete);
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
