import { setTimeout as sleep } from 'node:timers/promises';
import type { Activity, SiteState } from '../src/lifecycle/state.js';
import { InputError } from '../src/engine/page/input-error.js';
import { migrateFormat } from '../src/store/format.js';
import { takeLease, type Lease, type Write } from '../src/store/lease.js';
import { readStatus, saveState } from '../src/store/site-status.js';
import { announceUpdate } from '../src/store/dashboard.js';
import type { Context } from './context.js';
import type { Site } from './site.js';
import { syncAlerts } from './notify/sync-alerts.js';

/** One worker's time alone with a site. */
export interface Turn {
  context: Context;
  site: Site;
  lease: Lease;
  /** Changed in place, and stored by `commit`. */
  state: SiteState;
  /** Stores the state together with `writes`, atomically. */
  commit(writes?: Write[]): Promise<void>;
}

/** Longer than a dead daemon keeps a lease. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 200;

/** A crash between the two steps repeats a notice, and the alert store takes it once. */
async function sendNotices({ context, state, commit }: Turn): Promise<void> {
  if (state.outbox.length === 0) return;
  for (const { occasion, ...notice } of state.outbox.splice(0)) await context.alerts.announce(notice, occasion);
  await commit();
}

/** Does `work` if the site is free or only being harvested. Otherwise tells what is being done to it. */
export async function tryTurn<Result>(
  context: Context,
  site: Site,
  activity: Activity,
  work: (turn: Turn) => Promise<Result>,
): Promise<{ result: Result } | { busy: Activity }> {
  const { redis } = context;
  const lease = await takeLease(redis, site, activity);
  if ('busy' in lease) return lease;
  try {
    const { state } = await readStatus(redis, site);
    const commit = (writes: Write[] = []): Promise<void> => lease.write([...writes, saveState(site, state)]);
    const turn = { context, site, lease, state, commit };
    await announceUpdate(redis, site.name);
    const result = await work(turn);
    await sendNotices(turn);
    await syncAlerts(context, site);
    return { result };
  } finally {
    await lease.release();
    await announceUpdate(redis, site.name);
  }
}

export async function withTurn<Result>(
  context: Context,
  site: Site,
  activity: Activity,
  work: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  // A command may be the first of this release to change a site.
  await migrateFormat(context.redis);
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
    const attempt = await tryTurn(context, site, activity, work);
    if ('result' in attempt) return attempt.result;
    if (Date.now() > deadline) throw new InputError('conflict', `${site.name} is busy ${attempt.busy}. Try again.`);
  }
}
