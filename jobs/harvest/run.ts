import { judge } from '../../src/engine/check.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { needsSample } from '../../src/engine/trust/judge.js';
import { fillRates } from '../../src/engine/trust/tally.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import { noChanges, type Run } from '../../src/lifecycle/run.js';
import type { Write } from '../../src/store/lease.js';
import { announceRun, saveRun } from '../../src/store/runs.js';
import { readPages } from '../../src/store/pages.js';
import { keyFields, type Site } from '../site.js';
import type { Turn } from '../turn.js';
import type { Gathered } from './gather.js';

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

/** A run that has been read and judged, and has published nothing yet. */
export function runOf(
  { state }: Turn,
  known: Pick<Run, 'id' | 'at' | 'durationMs' | 'verdict' | 'complete' | 'pages'>,
  { tally, warnings }: Gathered,
): Run {
  const read = { records: tally.records, fill: fillRates(tally), warnings: [...warnings] };
  return { ...known, ...noChanges(), wrapper: state.current!, outcome: 'skipped', ...read };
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
