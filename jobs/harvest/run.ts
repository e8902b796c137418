import { judge } from '../../src/engine/check.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { needsSample } from '../../src/engine/trust/check/judge.js';
import { advance, fillRates, rebase } from '../../src/engine/trust/check/tally.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import { noChanges, type Run, type Warning } from '../../src/lifecycle/run.js';
import { weighRun, withdrawCurrent, type Consequence } from '../../src/lifecycle/standing.js';
import type { Write } from '../../src/store/lease.js';
import { dropPages, readPages, savePages } from '../../src/store/pages.js';
import { closeReview, rememberRefusal } from '../../src/store/proposals.js';
import { parseGroup, scanStep } from '../../src/store/records.js';
import { announceRun, retireOldRun, saveRun } from '../../src/store/runs.js';
import { readStatus } from '../../src/store/site-status.js';
import { saveLearned } from '../../src/store/versions.js';
import { syncAlerts } from '../notify/sync-alerts.js';
import { keyFields, type Site } from '../site.js';
import type { Turn } from '../turn.js';
import { wakeWaitingSites } from '../wrappers/install-version.js';
import type { PastOf } from './doubts.js';
import type { Gathered } from './read/gather.js';

/** A run's pages, fetched, read and judged. */
interface Judged extends Pick<Run, 'verdict' | 'complete' | 'pages' | 'stated'> {
  gathered: Gathered;
}

/** All in which one kind of page differs from another once it is read. The caller commits the writes. */
export interface ReadRun extends Judged {
  /** With the answers that it gained on the way. */
  wrapper: Wrapper;
  /** Of pages that could not be had. */
  warnings: Warning[];
  /** Left out where records are known by their key. */
  pastOf?: PastOf;
  publish(run: Run, wrapper: Wrapper): Promise<Write[]>;
  hold(run: Run): Promise<Write[]>;
}

const SAVED_PAGES = 3;
/** How soon a version that failed on probation gets the second run that decides its fate. */
const SECOND_LOOK_MS = 60_000;

/** `crowded` counts the records that could not be kept, because too many others have their key. */
export async function verdictOf(
  { context, site }: Turn,
  wrapper: Wrapper,
  gathered: Gathered & { crowded?: number },
): Promise<Verdict> {
  const { sample, crowded } = gathered;
  // Where other pages gave records, an unavailable one makes the run incomplete, and the rest is judged without it.
  const { records, states } = gathered.tally;
  const tally = records > 0 ? { ...gathered.tally, states: { ...states, unavailable: 0 } } : gathered.tally;
  if (crowded) {
    const message = `Hundreds of different records have one and the same ${keyFields(site).join(' and ')}, so it cannot serve as their key.`;
    return { status: 'broken', reasons: [{ code: 'crowded-key', field: keyFields(site)[0], message }] };
  }
  if (!needsSample(wrapper, tally)) return judge(wrapper, tally, sample);
  // A run in which no page had changed brought no HTML. The saved pages are those same pages.
  const pages = sample.length > 0 ? sample : await readPages(context.redis, site, 'healthy');
  return context.engine.run('judge', wrapper, tally, pages);
}

export function isPublishable({ status, stale }: Verdict, site: Site): boolean {
  if (status === 'empty') return site.config.allowEmpty;
  return status === 'healthy' || status === 'drifting' || (status === 'broken' && stale !== undefined);
}

/** The number is stored at once, so that no other run can publish under it after a crash. */
export async function numberRun({ context, site, state, commit }: Turn): Promise<string> {
  await commit([retireOldRun(site, ++state.runs, context.config().retention.siteRuns)]);
  return String(state.runs);
}

/** A run that has published nothing yet. */
export function runOf({ state }: Turn, id: string, at: string, judged: Judged): Run {
  const { gathered, verdict, complete, pages, stated } = judged;
  const { tally, warnings } = gathered;
  const read = { verdict, complete, pages, stated, records: tally.records, fill: fillRates(tally) };
  return {
    id,
    at,
    durationMs: 0,
    wrapper: state.current!,
    outcome: 'skipped',
    ...read,
    ...noChanges(),
    warnings: [...warnings],
  };
}

/** Ends a run: its entry in the runs stream, its place in the history, the site's state and `writes`, in one step. */
export async function recordRun(turn: Turn, run: Run, writes: Write[]): Promise<void> {
  const { context, site, state } = turn;
  if (Number(run.id) >= Number(state.lastRun?.id ?? 0)) state.lastRun = run;
  const isInHistory = Number(run.id) > state.runs - context.config().retention.siteRuns;
  await turn.commit([
    ...(site.shadow ? [] : await announceRun(context.redis, site, run)),
    ...(isInHistory ? [saveRun(site, run)] : []),
    ...writes,
  ]);
  const { id, verdict, outcome, complete, pages, records, added, changed, removed, durationMs, warnings } = run;
  const figures = { outcome, complete, pages, records, added, changed, removed, durationMs };
  const log = context.log.child({ site: site.name, run: id });
  const reasons = verdict.reasons.map(({ message }) => message);
  if (verdict.status === 'healthy') log.info({ verdict: verdict.status, ...figures }, 'Run finished');
  else log.warn({ verdict: verdict.status, ...figures, reasons }, 'Run finished');
  for (const { code, message } of warnings) log.warn({ code }, message);
}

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
