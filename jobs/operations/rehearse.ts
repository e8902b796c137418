import { pino } from 'pino';
import { openNetwork } from '../../src/crawl/network.js';
import { alertStore } from '../../src/store/alerts.js';
import { searchHistories } from '../../src/store/history.js';
import { redisPace } from '../../src/store/host-pace.js';
import { copySite } from '../../src/store/site-copy.js';
import { readStatus } from '../../src/store/site-status.js';
import type { Context, JobContext } from '../context.js';
import { harvest } from '../harvest/harvest.js';
import { requireSite } from '../site.js';
import type { Decision, Operations } from './operations.js';
import type { Rehearsal } from './views.js';

function carryOut(operations: Operations, site: string, decision: Decision): Promise<unknown> {
  if ('approve' in decision) return operations.approve(site, decision.approve);
  if ('release' in decision) return operations.release(site, decision.release);
  if ('rollback' in decision) return operations.rollback(site, decision.rollback);
  return operations.fix(site, decision.fix, { preview: false });
}

/**
 * Takes a decision on a copy of the site, and runs the harvest that it leads to. A preview is thus made by the very
 * code that publishes, over every held run and every page.
 */
export async function rehearse(
  context: Context,
  operationsOf: (context: Context) => Operations,
  { name, decision, stop }: { name: string; decision: Decision; stop: AbortSignal },
): Promise<Rehearsal> {
  const named = await requireSite(context.redis, name);
  const site = named.list ?? named;
  const { redis, drop } = await copySite(context.redis, site);
  // The shop is the real one, and so is its pace.
  const network = openNetwork(redisPace(context.redis));
  const queued = new Set<string>();
  const config = context.config();
  const copy: JobContext = {
    ...{ ...context, redis, network, stop },
    // Changes are read back from the histories, which a site in shadow has too.
    config: () => ({ ...config, retention: { ...config.retention, recordHistory: Infinity } }),
    log: pino({ enabled: false }),
    alerts: alertStore(redis, { maxEntries: config.retention.alerts, redact: context.redact }),
    queues: { ...context.queues, add: async (kind) => void queued.add(kind), addLater: async () => {} },
  };
  try {
    const { state } = await readStatus(redis, site);
    const isNew = (run: string): boolean => Number(run) > state.runs || state.held.some(({ id }) => id === run);
    const operations = operationsOf(copy);
    await carryOut(operations, name, decision);
    if (queued.has('harvest')) await harvest(copy, site, { site: site.name });
    return {
      changes: await searchHistories(redis, site, (history) => history.filter(({ run }) => isNew(run))),
      runs: (await operations.runs(site.name)).filter(({ id }) => isNew(id)),
      records: (await operations.site(site.name)).records,
    };
  } finally {
    await Promise.all([drop(), network.close()]);
  }
}
