import type { CrawlContext } from '../../src/crawl/crawler.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Write } from '../../src/store/lease.js';
import type { SiteJob } from '../../src/store/queues.js';
import { readStatus } from '../../src/store/site-status.js';
import type { JobContext } from '../context.js';
import { awaitNextSlot } from '../reconcile.js';
import { detailOf, type Site } from '../site.js';
import { tryTurn, type Turn } from '../turn.js';
import { prepareWrapper } from '../wrappers/prepare-wrapper.js';
import { settleDoubts } from './doubts.js';
import { replayHeldRuns } from './held-runs.js';
import { readDetails } from './read/details.js';
import { harvestFile } from './read/file.js';
import { readRecords } from './read/records.js';
import { concludeRun, isPublishable, numberRun, runOf } from './run.js';

const BUSY_RETRY_MS = 500;

/**
 * One run of one wrapper, whether its pages are lists, product pages or the detail pages of the `list` whose run is
 * under way: fetch and read, judge, settle doubts, publish or hold, and draw the consequences.
 */
async function runWrapper(context: JobContext, turn: Turn, wrapper: Wrapper, list?: Turn): Promise<void> {
  const began = new Date();
  const signal = AbortSignal.any([context.stop, turn.lease.signal, (list ?? turn).lease.signal]);
  const fetching: CrawlContext = { network: context.network, signal };
  const read = await (list ? readDetails(turn, wrapper, fetching, list) : readRecords(turn, wrapper, fetching));
  if (!read) return;
  const run = runOf(turn, await numberRun(turn), began.toISOString(), read);

  let writes: Write[] = [];
  wrapper = read.wrapper;
  if (isPublishable(run.verdict, turn.site)) {
    run.warnings.push(...read.warnings);
    wrapper = await settleDoubts(turn, wrapper, run, read.gathered, { fetching, pastOf: read.pastOf });
    if (!list) await runDetailWrapper(context, turn);
    writes = await read.publish(run, wrapper);
  } else if (run.verdict.status !== 'unavailable') writes = await read.hold(run);
  run.durationMs = Date.now() - began.getTime();
  await concludeRun(turn, wrapper, run, read.gathered, writes);
}

async function runDetailWrapper(context: JobContext, list: Turn): Promise<void> {
  const detail = detailOf(list.site);
  if (!detail) return;
  await tryTurn(context, detail, 'harvesting', async (turn) => {
    const wrapper = await prepareWrapper(turn);
    // It is the site that publishes these fields, and so the site that must know why they change.
    for (const { cause, fields = Object.keys(detail.fields) } of turn.state.amendments.splice(0)) {
      list.state.amendments.push({ cause, fields, runs: 0 });
    }
    await list.commit();
    await turn.commit();
    if (wrapper) await runWrapper(context, turn, wrapper, list);
  });
}

/** A site's first records wait for its detail examples to be learned, so that they are published whole. */
async function awaitsDetailRules({ context, site, state }: Turn): Promise<boolean> {
  const detail = detailOf(site);
  if (!detail?.examples || state.lastPublished) return false;
  const status = await readStatus(context.redis, detail);
  if (status.state.current !== undefined || status.problem) return false;
  await context.queues.add('learn', detail.name);
  return true;
}

async function harvestSite(context: JobContext, turn: Turn): Promise<void> {
  const { file } = turn.site.config;
  if (file) return harvestFile(turn, file);
  const wrapper = await prepareWrapper(turn);
  if (wrapper && !(await awaitsDetailRules(turn))) await runWrapper(context, turn, await replayHeldRuns(turn, wrapper));
}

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
