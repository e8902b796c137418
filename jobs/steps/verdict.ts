import { judge, needsSample } from '../../src/check/judge.js';
import { fillRates } from '../../src/check/tally.js';
import type { Verdict } from '../../src/check/verdict.js';
import { noChanges, type Run } from '../../src/lifecycle/run.js';
import { readPages } from '../../src/store/saved-pages.js';
import type { Wrapper } from '../../src/wrapper/wrapper.js';
import { keyFields, type Site } from '../site.js';
import type { Turn } from '../turn.js';
import type { Gathered } from './intake.js';

export async function verdictOf({ context, site }: Turn, wrapper: Wrapper, gathered: Gathered): Promise<Verdict> {
  const { tally, sample, crowded } = gathered;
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
  { tally, pages, unread, crowded, warnings }: Gathered,
): Run {
  return {
    ...known,
    ...noChanges(),
    wrapper: state.current!,
    outcome: 'held',
    complete: known.complete && unread.length === 0 && crowded === 0,
    pages,
    records: tally.records,
    fill: fillRates(tally),
    warnings: [...warnings],
  };
}
