import { advance, rebase } from '../../src/engine/observe.js';
import type { Run } from '../../src/lifecycle/run.js';
import { weighRun, withdrawCurrent, type Consequence } from '../../src/lifecycle/standing.js';
import type { Write } from '../../src/store/lease.js';
import { parseGroup, scanStep } from '../../src/store/records.js';
import { closeReview, rememberRefusal } from '../../src/store/proposals.js';
import { dropPages, savePages } from '../../src/store/pages.js';
import { readStatus } from '../../src/store/site-status.js';
import { saveLearned } from '../../src/store/versions.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Turn } from '../turn.js';
import { wakeWaitingSites } from '../wrappers/install-version.js';
import type { Gathered } from './gather.js';
import { recordRun } from './run.js';
import { syncAlerts } from '../notify/sync-alerts.js';

const SAVED_PAGES = 3;
/** How soon a version that failed on probation gets the second run that decides its fate. */
const SECOND_LOOK_MS = 60_000;

async function lessonWrites(turn: Turn, wrapper: Wrapper, { tally }: Gathered, what: Consequence): Promise<Write[]> {
  const { site, state } = turn;
  if (what === 'teach') return [saveLearned(site, state.current!, advance(wrapper, tally))];
  if (what === 'new-normal') return [saveLearned(site, state.current!, rebase(wrapper, tally))];
  if (what !== 'withdraw') return [];
  turn.context.log.warn({ site: site.name, version: state.current }, 'Version withdrawn: it failed its probation');
  withdrawCurrent(state, state.proven);
  return [...(await rememberRefusal(site, { by: 'probation', wrapper })), ...closeReview(site)];
}

async function pageWrites({ context, site }: Turn, run: Run, { sample }: Gathered): Promise<Write[]> {
  const { status } = run.verdict;
  if (status === 'broken' && sample.length > 0) return [await savePages(site, 'broken', sample)];
  if (status !== 'healthy' && status !== 'drifting') return [];
  // The site reads well again, so a repair that still waits for review is for pages that are gone.
  const { review } = await readStatus(context.redis, site);
  return [
    dropPages(site, 'broken'),
    ...(sample.length > 0 ? [await savePages(site, 'healthy', sample.slice(0, SAVED_PAGES))] : []),
    ...(review?.origin === 'repair' ? closeReview(site) : []),
  ];
}

async function samplesOf({ context, site }: Turn, { firstRecords: after }: Gathered): Promise<Run['samples']> {
  const { groups } = await scanStep(context.redis, site, '0');
  const before = [...groups.values()].flatMap(parseGroup).map(({ data }) => data);
  return { before: before.slice(0, Math.max(after.length, 1)), after };
}

/** Ends a fresh run: stores it with `writes`, and draws its consequences for the wrapper that read it. */
export async function concludeRun(
  turn: Turn,
  wrapper: Wrapper,
  run: Run,
  gathered: Gathered,
  writes: Write[],
): Promise<void> {
  const { context, site, state } = turn;
  const { status } = run.verdict;
  const provenBefore = state.proven;
  const consequence = weighRun(state, run.verdict);
  if (status === 'broken') run.samples = await samplesOf(turn, gathered);
  state.totals.runs[status] = (state.totals.runs[status] ?? 0) + 1;
  state.totals.pages += run.pages;
  await recordRun(turn, run, [
    ...writes,
    ...(await pageWrites(turn, run, gathered)),
    ...(await lessonWrites(turn, wrapper, gathered, consequence)),
  ]);

  // A break is announced before its repair can be.
  if (status === 'broken') await syncAlerts(context, site);
  if (consequence === 'repair' && site.config.repair !== 'off') await context.queues.add('repair', site.name);
  if (consequence === 'look-again') await context.queues.addLater('harvest', site.name, SECOND_LOOK_MS);
  if (consequence === 'withdraw') await context.queues.add('harvest', site.name);
  if (state.proven !== provenBefore) await wakeWaitingSites(context, site);
}
