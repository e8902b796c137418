import { schedule } from 'node-cron';
import { isOfSite, subject, type ConditionKind, type NewAlert } from '../src/alerts/alert.js';
import { isFormatClaimed } from '../src/store/format.js';
import { readActivity } from '../src/store/lease.js';
import { explainRedisError } from '../src/store/redis-error.js';
import { claimInspection, topicRegister } from '../src/store/registry.js';
import { readStatus } from '../src/store/site-status.js';
import { trimStreams, type LaggingGroup } from '../src/store/trim-streams.js';
import type { Context } from './context.js';
import { reconcile, reconcileSchedules } from './reconcile.js';
import { findLiveSite, type Site } from './site.js';

/** A harvest may wait this long for a free worker before anyone is told. */
const OVERDUE_AFTER_MS = 5 * 60_000;
const UNCONFIRMED_MS = 30_000;

async function watchSite({ redis, alerts }: Context, site: Site, now: number): Promise<void> {
  const { dueAt, paused } = await readStatus(redis, site);
  if (paused || dueAt === undefined || now - dueAt < OVERDUE_AFTER_MS) return;
  if ((await readActivity(redis, site)) === 'harvesting') return;
  if ((await alerts.firing(site.name)).some(({ kind }) => kind === 'halted' || kind === 'failing')) return;
  const due = new Date(dueAt).toISOString();
  const action = 'No daemon was running, or all workers are busy. One run will catch up.';
  const summary = `${site.name} is overdue: its harvest of ${due} has not happened`;
  await alerts.raise({ site: site.name, kind: 'overdue', summary, details: { due, action } });
}

/** Ends the alerts that nothing else would: of a removed site or channel, and those that a dead daemon was confirming. */
async function resolveOrphans({ redis, alerts, config }: Context, now: number): Promise<void> {
  const channels = Object.keys(config().channels).map(subject);
  for (const { site, kind, details } of await alerts.firing()) {
    const isRemoved = isOfSite({ site })
      ? !(await findLiveSite(redis, site))
      : kind === 'undelivered' && !channels.includes(site);
    if (isRemoved) await alerts.resolve(site, [kind as ConditionKind], `${site} was removed`);
    else if (now - Date.parse(String(details.confirmedAt)) > UNCONFIRMED_MS)
      await alerts.resolve(site, [kind as ConditionKind]);
  }
}

function lagAlert(topic: string, groups: LaggingGroup[]): NewAlert<ConditionKind> {
  const reasons = groups
    .toSorted((one, other) => Number(other.hasLost) - Number(one.hasLost))
    .map(({ stream, group, hasLost }) => ({
      message: `The consumer group "${group}" of ${stream} ${hasLost ? 'has lost entries to trimming' : 'lags so far that trimming is passing it'}.`,
    }));
  const action = groups.some(({ hasLost }) => hasLost)
    ? `Have it drop its rows and run: rewrap snapshot ${topic}. Or destroy the group, if it is out of use.`
    : 'Let it catch up, or raise `retention`.';
  return { site: subject(topic), kind: 'lagging', summary: reasons[0].message, details: { reasons, groups, action } };
}

export async function trim({ redis, config, alerts }: Context): Promise<void> {
  for (const topic of (await topicRegister.readAll(redis)).keys()) {
    const groups = await trimStreams(redis, topic, config().retention);
    if (groups.length > 0) await alerts.raise(lagAlert(topic, groups));
    else await alerts.resolve(subject(topic), ['lagging']);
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
  await resolveOrphans(context, now);
}

export function startHousekeeping(context: Context): { stop(): Promise<void> } {
  const { log } = context;
  const debug = (message: string | Error): void => log.debug(String(message));
  const task = schedule(
    '* * * * *',
    () =>
      keepHouse(context, Date.now()).catch((err: unknown) =>
        log.error(explainRedisError(err) ? {} : { err }, explainRedisError(err) ?? 'Housekeeping failed'),
      ),
    // In local time, node-cron leaves out the hour that comes twice.
    { timezone: 'UTC', noOverlap: true, logger: { info: debug, warn: debug, error: debug, debug } },
  );
  return { stop: async () => task.destroy() };
}
