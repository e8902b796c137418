import { digestOf } from '../../src/changes/digest.js';
import { readPages } from '../../src/store/pages.js';
import { readStatus } from '../../src/store/site-status.js';
import type { JobContext } from '../context.js';
import { readSiteWrapper, type Site } from '../site.js';
import { attempt, isDue } from './attempt.js';
import { settleProposal } from './settle-proposal.js';
import { showOutcome } from '../notify/sync-alerts.js';
import { withAuxiliaryPages } from './teaching.js';

/** Seeks a new wrapper for a broken site. Harvests go on meanwhile, and their runs are held for it. */
export async function repair(context: JobContext, site: Site): Promise<void> {
  const { redis, engine } = context;
  const { state } = await readStatus(redis, site);
  if (site.config.repair === 'off' || state.probation || state.lastRun?.wrapper !== state.current) return;
  const wrapper = await readSiteWrapper(redis, site, state.current);
  const broken = await readPages(redis, site, 'broken');
  if (!wrapper || broken.length === 0) return;

  const input = digestOf([state.current, state.shape, broken.map(({ html }) => html).sort()]);
  if (!(await isDue(context, site, 'repair', input))) return;
  await attempt(context, site, { kind: 'repair', input }, async () => {
    const proposal = await engine.run('repair', wrapper, await withAuxiliaryPages(context, site, broken, [wrapper]));
    return settleProposal(context, site, proposal, { origin: 'repair', from: state.current, pages: broken });
  });
  await showOutcome(context, site);
}
