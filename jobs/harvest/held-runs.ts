import { InputError } from '../../src/engine/page/input-error.js';
import { rebase } from '../../src/engine/trust/check/tally.js';
import type { Outcome, Run } from '../../src/lifecycle/run.js';
import type { HeldRun } from '../../src/lifecycle/state.js';
import { dropHeldPages, holdStagedPages, readHeldPages } from '../../src/store/pages.js';
import type { Write } from '../../src/store/lease.js';
import { forgetListings, readRun, saveRun } from '../../src/store/runs.js';
import { saveLearned } from '../../src/store/versions.js';
import { answerDoubt, type Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Turn } from '../turn.js';
import { settleDoubts } from './doubts.js';
import { readPage } from './read/gather.js';
import { openIntake, type GatheredLists, type KeepPages } from './read/intake.js';
import { checkListings } from '../publish/listings.js';
import { isPublishable, recordRun, runOf, verdictOf } from './run.js';
import { publishStaged, type Witnesses } from '../publish/publish.js';

const MAX_HELD_BYTES = 128 * 1024 * 1024;

/** Takes runs off the held list unpublished. The caller commits the writes. */
export async function dropHeld({ context, site, state }: Turn, runs: HeldRun[], outcome: Outcome): Promise<Write[]> {
  const writes = runs.map(({ id }) => dropHeldPages(site, id));
  for (const { id } of runs) {
    const run = await readRun(context.redis, site, id);
    if (run) writes.push(saveRun(site, { ...run, outcome }));
    if (state.lastRun?.id === id) state.lastRun.outcome = outcome;
  }
  state.held = state.held.filter((held) => !runs.includes(held));
  return writes;
}

/** Puts a run on the held list, with its pages. The caller commits the writes. */
export async function holdRun(turn: Turn, run: Run, keepPages: KeepPages, fetchedAll: boolean): Promise<Write[]> {
  const { context, site, state } = turn;
  const { count, bytes, digest } = await keepPages();
  if (count === 0) return [];
  run.outcome = 'held';
  // A broken wrapper can end a listing early, by reading the same records from every page.
  const mayBeCutShort = run.verdict.status === 'broken' && run.pages < (state.lastPublished?.pages ?? 0);
  const complete = fetchedAll && count === run.pages && !mayBeCutShort;
  const repeated = state.held.slice(-1).filter(({ pagesDigest }) => pagesDigest === digest);
  state.held.push({ id: run.id, at: run.at, wrapper: run.wrapper, complete, pagesDigest: digest, bytes });

  const kept = state.held.filter((held) => !repeated.includes(held)).slice(-context.config().retention.heldRuns);
  while (kept.reduce((sum, held) => sum + held.bytes, 0) > MAX_HELD_BYTES && kept.length > 1) kept.shift();
  const excess = state.held.filter((held) => !kept.includes(held));
  return [holdStagedPages(site, run.id), ...(await dropHeld(turn, excess, 'superseded'))];
}

async function reread(turn: Turn, wrapper: Wrapper, held: HeldRun): Promise<{ run: Run; gathered: GatheredLists }> {
  const { context, site } = turn;
  const intake = await openIntake(turn, wrapper, 'none');
  for await (const kept of readHeldPages(context.redis, site, held.id)) {
    await intake.add({ ...kept, url: kept.page.url, reading: readPage(wrapper, kept.page) });
  }
  const gathered = intake.finish(held.complete);
  const first = await readRun(context.redis, site, held.id);
  const verdict = await verdictOf(turn, wrapper, gathered);
  const complete = held.complete && gathered.isAllRead;
  const run = runOf(turn, held.id, held.at, { gathered, verdict, complete, pages: gathered.pages });
  run.durationMs = first?.durationMs ?? 0;
  if (first && first.wrapper !== run.wrapper) {
    run.firstReading = { wrapper: first.wrapper, verdict: first.verdict, records: first.records, fill: first.fill };
  }
  return { run, gathered };
}

/** Publishing a run ends the wait of all older ones, which must never follow it. They go before its first entry. */
async function publishHeld(turn: Turn, held: HeldRun, run: Run, witnesses: Witnesses): Promise<Write> {
  const { state } = turn;
  await turn.commit(await dropHeld(turn, state.held.slice(0, state.held.indexOf(held)), 'superseded'));
  await publishStaged(turn, run, witnesses);
  state.held.shift();
  return dropHeldPages(turn.site, held.id);
}

/**
 * Reads the held runs with a wrapper that has not tried them yet, oldest first, and publishes those that now pass.
 * Returns the wrapper with the answers that they gave.
 */
export async function replayHeldRuns(turn: Turn, wrapper: Wrapper): Promise<Wrapper> {
  const { site, state } = turn;
  for (const held of state.held.filter((each) => each.wrapper !== state.current)) {
    const { run, gathered } = await reread(turn, wrapper, held);
    if (isPublishable(run.verdict, site)) {
      // Its pages are of the past: they may spare a record, and the next harvest looks into that.
      const { unaccounted, uncounted } = await checkListings(turn, gathered.listings);
      wrapper = await settleDoubts(turn, wrapper, run, gathered);
      const witnesses = { shown: gathered.shown, unaccounted, uncounted, answers: wrapper.profile.answers };
      await recordRun(turn, run, [await publishHeld(turn, held, run, witnesses)]);
    } else {
      held.wrapper = state.current!;
      await turn.commit();
    }
  }
  return wrapper;
}

/** Publishes a held run on a person's word, whatever its verdict, and takes what it shows as the new normal. */
export async function releaseHeldRun(turn: Turn, wrapper: Wrapper, held: HeldRun): Promise<Run> {
  const { site, state } = turn;
  let { run, gathered } = await reread(turn, wrapper, held);
  // A new currency is what the person was told of. Any other doubt is still a question of its own.
  const accepted = gathered.doubted.map(({ sample }) => sample[0].doubt).filter(({ cause }) => cause === 'currency');
  for (const doubt of accepted) wrapper = answerDoubt(wrapper, doubt, doubt.read!);
  if (accepted.length > 0) ({ run, gathered } = await reread(turn, wrapper, held));
  if (run.verdict.status === 'broken' && run.records === 0) {
    throw new InputError(
      'conflict',
      `Version ${run.wrapper} reads no record from run ${run.id}, whose pages seem to hold some. Repair the site, or discard the run.`,
    );
  }
  run.verdict = { ...run.verdict, stale: undefined };
  // The person's word is the second look that the loss of most records needs.
  if (run.complete) state.massLoss = true;
  wrapper = await settleDoubts(turn, wrapper, run, gathered);
  const witnesses = { shown: gathered.shown, answers: wrapper.profile.answers };
  const writes = [await publishHeld(turn, held, run, witnesses), forgetListings(site)];
  state.removalDoubts = undefined;
  if (run.records > 0) writes.push(saveLearned(site, run.wrapper, rebase(wrapper, gathered.tally)));
  if (state.probation) state.probation.failed = 0;
  run.outcome = 'released';
  await recordRun(turn, run, writes);
  return run;
}
