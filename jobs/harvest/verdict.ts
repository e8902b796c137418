import { needsSample } from '../../src/engine/trust/judge.js';
import { judge } from '../../src/engine/check.js';
import { fillRates } from '../../src/engine/trust/tally.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import { noChanges, type Run } from '../../src/lifecycle/run.js';
import { readPages } from '../../src/store/saved-pages.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { keyFields, type Site } from '../site.js';
import type { Turn } from '../turn.js';
import type { Gathered } from './intake.js';

export async function verdictOf({ context, site }: Turn, wrapper: Wrapper, gathered: Gathered): Promise<Verdict> {
  const { sample, crowded } = gathered;
  // Where other pages gave records, an unavailable one makes the run incomplete, and the rest is judged without it.
  const { records, states } = gathered.tally;
  const tally = records > 0 ? { ...gathered.tally, states: { ...states, unavailable: 0 } } : gathered.tally;
  if (crowded > 0) {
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

/** A run that has been read and judged, and has published nothing yet. `complete` is said of its fetching alone. */
export function runOf(
  { state }: Turn,
  known: Pick<Run, 'id' | 'at' | 'durationMs' | 'verdict' | 'complete'>,
  { tally, pages, unread, crowded, keyless, warnings }: Gathered,
): Run {
  // A record that has lost its key is still on the site.
  const lostKeys = state.lastPublished !== undefined && keyless > (state.keyless ?? 0);
  return {
    ...known,
    ...noChanges(),
    wrapper: state.current!,
    outcome: 'skipped',
    complete: known.complete && unread.length === 0 && crowded === 0 && !lostKeys,
    pages,
    records: tally.records,
    fill: fillRates(tally),
    warnings: [...warnings],
  };
}
