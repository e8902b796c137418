import { schedule } from 'node-cron';
import { isFormatClaimed } from '../src/store/format.js';
import { claimInspection, readActivity } from '../src/store/lease.js';
import { topicRegister } from '../src/store/registry.js';
import { readStatus } from '../src/store/site-status.js';
import { trimStreams } from '../src/store/trim-streams.js';
import type { Context } from './context.js';
import { reconcile, reconcileSchedules } from './reconcile.js';
import { findLiveSite, type Site } from './site.js';

/** A harvest may wait this long for a free worker before anyone is told. */
const OVERDUE_AFTER_MS = 5 * 60_000;

async function watchSite({ redis, alerts }: Context, site: Site, now: number): Promise<void> {
  const { dueAt, paused } = await readStatus(redis, site);
  if (paused || dueAt === undefined || now - dueAt < OVERDUE_AFTER_MS) return;
  if ((await readActivity(redis, site)) === 'harvesting') return;
  const due = new Date(dueAt).toISOString();
  const action = 'No daemon was running, all workers are busy, or the job fails: see the log. One run will catch up.';
  const summary = `${site.name} is overdue: its harvest of ${due} has not happened`;
  await alerts.raise({ site: site.name, kind: 'overdue', summary, details: { due, action } });
}

/** A job that was under way when its site was removed may have raised an alert that nothing else would end. */
async function resolveOrphans({ redis, alerts }: Context): Promise<void> {
  for (const name of new Set((await alerts.firing()).map(({ site }) => site))) {
    if (!(await findLiveSite(redis, name))) await alerts.resolve(name, undefined, `${name} was removed`);
  }
}

async function trim({ redis, config, log }: Context): Promise<void> {
  for (const topic of (await topicRegister.readAll(redis)).keys()) {
    for (const lagging of await trimStreams(redis, topic, config().retention)) {
      log.warn(
        lagging,
        'A consumer group lags so far that trimming will pass it. Raise `retention`, or ask for a snapshot',
      );
    }
  }
}

/** Every step can be done by several daemons at once. None goes through a queue, so it notices when those are stuck. */
export async function keepHouse(context: Context, now: number): Promise<void> {
  // First, because it is the one step that a full Redis allows, and it makes room.
  await trim(context);
  // A Redis without persistence comes back empty from a restart.
  if (!(await isFormatClaimed(context.redis))) await reconcile(context);
  // Going through all sites in every daemon would cost Redis the sites times the daemons.
  if (!(await claimInspection(context.redis, now))) return;
  for (const site of await reconcileSchedules(context)) await watchSite(context, site, now);
  await resolveOrphans(context);
}

export function startHousekeeping(context: Context): { stop(): Promise<void> } {
  const { log } = context;
  const debug = (message: string | Error): void => log.debug(String(message));
  const task = schedule(
    '* * * * *',
    () => keepHouse(context, Date.now()).catch((err: unknown) => log.error({ err }, 'Housekeeping failed')),
    { noOverlap: true, logger: { info: debug, warn: debug, error: debug, debug } },
  );
  return { stop: async () => task.destroy() };
}
