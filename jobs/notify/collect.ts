import { randomUUID } from 'node:crypto';
import { advanceLedger, nextMessageAt } from '../../src/alerts/ledger.js';
import { routerFor, type Router } from '../../src/alerts/routing.js';
import type { Config } from '../../src/config/schema.js';
import { DIGEST_STREAM, newestEntry, readChannel } from '../../src/store/alert-channels.js';
import { ALERT_STREAM, alertStore, entriesAfter, readAlert } from '../../src/store/alerts.js';
import type { RedisClient } from '../../src/store/connect.js';

interface Round {
  now: number;
  /** Also look for firing alerts that the channel does not know of, as after a change of routes. */
  thorough: boolean;
}

/** Brings a channel's ledger up to date, and puts the messages that are due into its outbox. */
export async function collectMessages(
  redis: RedisClient,
  config: Config,
  channel: string,
  { now, thorough }: Round,
): Promise<void> {
  const { state: stored, replace } = await readChannel(redis, channel);
  const routeOf = routerFor(channel, config);
  // Each daemon tells of that itself, since nothing could wait in Redis.
  const route: Router = (alert) => (alert.kind === 'storage' ? undefined : routeOf(alert));
  const [lastAlert, lastDigest] = await Promise.all([
    newestEntry(redis, ALERT_STREAM),
    newestEntry(redis, DIGEST_STREAM),
  ]);
  // A new channel hears what is firing, but not the past.
  const state = stored ?? { lastAlert, lastDigest, ledger: {} };
  const hasNews = lastAlert !== state.lastAlert || lastDigest !== state.lastDigest;
  if (stored && !thorough && !hasNews && nextMessageAt(state.ledger, route) > now) return;

  // In this order, an alert that resolves meanwhile is not taken for a new one.
  const firing = await alertStore(redis).firing();
  const alerts = await entriesAfter(redis, ALERT_STREAM, state.lastAlert);
  const digests = await entriesAfter(redis, DIGEST_STREAM, state.lastDigest);
  const events = [...alerts, ...digests].map(readAlert);
  const { ledger, messages } = advanceLedger(state.ledger, { firing, events }, route, now);
  await replace(
    { lastAlert: alerts.at(-1)?.id ?? lastAlert, lastDigest: digests.at(-1)?.id ?? lastDigest, ledger },
    messages.map((contents) => ({ id: `msg_${randomUUID()}`, at: new Date(now).toISOString(), alerts: contents })),
  );
}
