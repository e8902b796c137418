import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { subject, type ConditionKind, type NewAlert, type Notification } from '../../src/alerts/alert.js';
import { advanceLedger, type Ledger } from '../../src/alerts/ledger.js';
import { routerFor } from '../../src/alerts/routing.js';
import { send } from '../../src/alerts/send.js';
import { someOf } from '../../src/alerts/wording.js';
import { checkReady } from '../../src/store/connect.js';
import { readLoads, siteRegister } from '../../src/store/registry.js';
import type { Context } from '../context.js';

type Trouble = NewAlert<ConditionKind>;

const ROUND_MS = 2000;
const SILENCE_MS = 15_000;
const RESEND_MS = 30_000;

const ofRedis = (reason: string): Trouble => ({
  site: subject('redis'),
  kind: 'storage',
  summary: `Nothing can be stored: ${reason}`,
  details: { action: 'No site is harvested meanwhile. Work goes on by itself.' },
});

const ofFile = (summary: string, action: string): Trouble => ({
  site: subject('file'),
  kind: 'configuration',
  summary,
  details: { action },
});

const refusalOf = ({ redis }: Context): Promise<string | void> =>
  checkReady(redis).catch(({ message }: Error) => message);

/** Messages wait in Redis, so that Redis cannot be used is told from this daemon's memory. Gives one round of that. */
function tellingChannels(context: Context): () => Promise<void> {
  const { config, log, redact } = context;
  const channels = new Map<string, { ledger?: Ledger; notBefore?: number }>();
  let latest: Notification | undefined;

  async function tell(channel: string, alert: Notification, now: number): Promise<void> {
    const { ledger: before = {}, notBefore = 0 } = channels.get(channel) ?? {};
    if (now < notBefore) return;
    const news = { firing: alert.state === 'firing' ? [alert] : [], events: [alert] };
    const { ledger, messages } = advanceLedger(before, news, routerFor(channel, config()), now);
    try {
      const at = new Date(now).toISOString();
      for (const alerts of messages) await send(config(), channel, { id: `msg_${randomUUID()}`, at, alerts });
      channels.set(channel, { ledger });
    } catch (error) {
      log.warn({ channel }, `A message was not delivered, and will be tried again: ${(error as Error).message}`);
      channels.set(channel, { ledger: before, notBefore: now + RESEND_MS });
    }
  }

  return async () => {
    const refusal = await Promise.race([
      refusalOf(context),
      sleep(SILENCE_MS, 'Redis does not answer.', { ref: false }),
    ]);
    const now = new Date();
    const at = now.toISOString();
    if (refusal && latest?.state !== 'firing') {
      // The connection logs its own loss.
      if (context.redis.status === 'ready') log.error(refusal);
      latest = { details: {}, ...ofRedis(redact(refusal)), id: `${+now}-0`, state: 'firing', at };
    } else if (!refusal && latest?.state === 'firing') {
      latest = { ...latest, state: 'resolved', at, summary: 'Redis takes writes again', details: { since: latest.at } };
    }
    if (latest) await Promise.all(Object.keys(config().channels).map((channel) => tell(channel, latest!, +now)));
  };
}

/** Gives a look at whether another daemon's file has stopped sites of this one's. It reads them only after a load. */
function watchingSites({ redis, config }: Context): () => Promise<Trouble | undefined> {
  let lastLoad: string | null = null;
  let stopped: string[] = [];
  return async () => {
    const load = await readLoads(redis);
    if (load !== null && load !== lastLoad) {
      const names = Object.keys(config().sites);
      const stored = await siteRegister.readAll(redis);
      [lastLoad, stopped] = [load, names.filter((name) => !stored.has(name) || stored.get(name)!.removed)];
    }
    if (stopped.length === 0) return undefined;
    const action = 'Give every daemon the same file, and send each SIGHUP.';
    return ofFile(`A daemon with another file has stopped sites that this one's names: ${someOf(stopped)}`, action);
  };
}

export interface SelfWatch {
  /** Says why the file was not reloaded, or with no reason that it was. */
  noteReload(reason?: string): void;
  close(): Promise<void>;
}

/**
 * Raises what only this daemon can know. It confirms those alerts at each round, and housekeeping ends the ones that a
 * dead daemon has left.
 */
export function startSelfWatch(context: Context): SelfWatch {
  const { redis, alerts } = context;
  const stop = new AbortController();
  const stoppedSites = watchingSites(context);
  let badFile: Trouble | undefined;
  let raised: Trouble[] = [];

  async function show(troubles: Trouble[]): Promise<void> {
    for (const { details, ...trouble } of troubles)
      await alerts.raise({ ...trouble, details: { ...details, confirmedAt: new Date().toISOString() } });
    for (const { site, kind } of raised)
      if (!troubles.some((each) => each.kind === kind)) await alerts.resolve(site, [kind]);
    raised = troubles;
  }

  async function look(): Promise<void> {
    if (redis.status !== 'ready') return;
    const refusal = await refusalOf(context);
    await show([refusal ? ofRedis(refusal) : [], badFile ?? (await stoppedSites()) ?? []].flat());
  }

  async function repeat(round: () => Promise<void>): Promise<void> {
    while (await sleep(ROUND_MS, true, { signal: stop.signal }).catch(() => false))
      await round().catch((err: unknown) => context.log.debug({ err }, 'The daemon could not store its own alerts'));
  }

  // Apart, since a look waits for as long as Redis is away.
  const rounds = [repeat(tellingChannels(context)), repeat(look)];
  return {
    noteReload(reason) {
      const action = 'The old configuration stays in use. Mend the file, and send SIGHUP.';
      badFile = reason === undefined ? undefined : ofFile(`The configuration was not reloaded: ${reason}`, action);
    },
    async close() {
      stop.abort();
      await Promise.all(rounds);
      await show([]);
    },
  };
}
