import type { Run } from '../../src/lifecycle/run.js';
import type { Write } from '../../src/store/lease.js';
import { announceRun, saveRun } from '../../src/store/runs.js';
import type { Turn } from '../turn.js';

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
