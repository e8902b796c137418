import { pino } from 'pino';
import type { Config } from '../../src/config/schema.js';
import type { AlertStore } from '../../src/store/alerts.js';
import { searchHistories } from '../../src/store/changes.js';
import type { JobKind, Queues } from '../../src/store/queues.js';
import { readRuns } from '../../src/store/runs.js';
import { copySite } from '../../src/store/site-keys.js';
import { readStatus } from '../../src/store/site-status.js';
import { openSharedNetwork, type Context, type JobContext } from '../context.js';
import { findShops, requireSite, type Site } from '../site.js';
import { work } from '../workers.js';
import type { Decision, Operations } from './operations.js';
import type { Rehearsal } from './views.js';

type Job = [kind: JobKind, site: string];

/** A site that is not saved yet is tried on its first few pages. */
const TRIAL_PAGES = 5;
/** Learning a site and its detail pages takes five. A site that cannot be learned would go on asking. */
const MAX_JOBS = 8;

/** Under the copy's prefix, the alert stream and the keys that its scripts write would be in different cluster slots. */
const NO_ALERTS: AlertStore = {
  raise: async () => false,
  resolve: async () => [],
  announce: async () => false,
  firing: async () => [],
  history: async () => ({ items: [] }),
};

async function harvestedSite({ redis }: Context, name: string): Promise<Site> {
  const site = await requireSite(redis, name);
  return site.list ?? site;
}

function carryOut(operations: Operations, name: string, decision: Decision): Promise<unknown> {
  if ('approve' in decision) return operations.approve(name, decision.approve);
  if ('release' in decision) return operations.release(name, decision.release);
  if ('rollback' in decision) return operations.rollback(name, decision.rollback);
  if ('fix' in decision) return operations.fix(name, decision.fix, { preview: false });
  // Settings that call for no new rules show their effect only at the next scheduled run.
  if ('change' in decision) return operations.changeSite(name, decision.change).then(() => operations.run(name));
  const { detail, urls } = decision.add;
  const few = { urls: urls?.slice(0, TRIAL_PAGES), detail: detail && { ...detail, maxPages: TRIAL_PAGES } };
  return operations.createSite({ ...decision.add, name, ...few });
}

function configOfCopy(config: Config, decision: Decision): Config {
  const { defaults, retention } = config;
  const limits = 'add' in decision ? { ...defaults.limits, maxPages: TRIAL_PAGES } : defaults.limits;
  // Changes are read back from the histories, which a site in shadow has too.
  return { ...config, defaults: { ...defaults, limits }, retention: { ...retention, recordHistory: Infinity } };
}

/** The copy's jobs go to `jobs`. A repair is another decision, and not a consequence of this one. */
function queuesOfCopy(queues: Queues, name: string, jobs: Job[]): Queues {
  const skip = async (): Promise<void> => {};
  async function add(...[kind, site]: Job): Promise<void> {
    const isOwn = site === name || site.startsWith(`${name}.`);
    if (isOwn && kind !== 'repair' && !jobs.some((job) => job[0] === kind && job[1] === site)) jobs.push([kind, site]);
  }
  return { ...queues, add, addLater: skip, schedule: skip, unschedule: skip };
}

/**
 * Takes a decision on a copy of the site, and does the jobs that it leads to. A preview is thus made by the very code
 * that publishes, over every held run and every page.
 */
export async function rehearse(
  context: Context,
  operationsOf: (context: Context) => Operations,
  { name, decision, stop }: { name: string; decision: Decision; stop: AbortSignal },
): Promise<Rehearsal> {
  const id = 'add' in decision ? { name, topic: decision.add.topic } : await harvestedSite(context, name);
  const { redis, drop } = await copySite(context.redis, id);
  // The shop is the real one, and so is its pace.
  const network = openSharedNetwork(context.redis);
  const config = configOfCopy(context.config(), decision);
  const jobs: Job[] = [];
  const copy: JobContext = {
    ...{ ...context, redis, network, stop },
    config: () => config,
    log: pino({ enabled: false }),
    alerts: NO_ALERTS,
    queues: queuesOfCopy(context.queues, id.name, jobs),
  };
  try {
    const [began, { state }] = [new Date().toISOString(), await readStatus(redis, id)];
    const isNew = (run: string, at: string): boolean => at >= began || state.held.some((held) => held.id === run);
    const operations = operationsOf(copy);
    await carryOut(operations, name, decision);
    const site = await requireSite(redis, id.name);
    const parts = [site, ...(await findShops(redis, site))];
    for (let done = 0; done < MAX_JOBS * parts.length && jobs.length > 0; done++) {
      const [kind, part] = jobs.shift()!;
      await work(copy, kind, { site: part });
      stop.throwIfAborted();
    }
    const { records, lacks, problem } = await operations.site(id.name);
    const [changes, runs] = await Promise.all([
      Promise.all(
        parts.map((part) => searchHistories(redis, part, (all) => all.filter(({ run, at }) => isNew(run, at)))),
      ),
      Promise.all(parts.map((part) => readRuns(redis, part))),
    ]);
    return {
      changes: changes.flat(),
      runs: runs.flat().filter(({ id, at }) => isNew(id, at)),
      records,
      lacks,
      problem,
    };
  } finally {
    await Promise.all([drop(), network.close()]);
  }
}
