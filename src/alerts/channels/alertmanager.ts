import type { ChannelOf } from '../../config/alert-schema.js';
import type { Message, Notification } from '../alert.js';
import { particulars } from '../wording.js';
import { post } from './webhook.js';

/** An alert ends by itself after this long without a refresh. That is how a one-off notice ends, too. */
const LIFETIME_MS = 15 * 60_000;
const SEVERITIES: Record<Notification['kind'], string> = {
  broken: 'critical',
  overdue: 'critical',
  failing: 'critical',
  halted: 'critical',
  storage: 'critical',
  configuration: 'warning',
  lagging: 'warning',
  undelivered: 'warning',
  unavailable: 'warning',
  empty: 'warning',
  drifting: 'warning',
  doubt: 'warning',
  review: 'warning',
  repaired: 'info',
  adapted: 'info',
  stopped: 'info',
  watch: 'info',
  test: 'info',
};

function postable(alert: Notification, sentAt: string): object {
  const { site, kind, state, at, summary, details } = alert;
  const severity = SEVERITIES[kind];
  // With equal labels Alertmanager would take a second notice for the first, and stay silent.
  const occasion = severity === 'info' ? { occasion: alert.id } : {};
  const labels = { alertname: `Rewrap${kind[0].toUpperCase()}${kind.slice(1)}`, site, kind, severity, ...occasion };
  const annotations = { summary, description: particulars({ ...alert, reminder: false }).join('\n') };
  if (state === 'resolved') return { labels, annotations, startsAt: details.since, endsAt: at };
  return { labels, annotations, startsAt: at, endsAt: new Date(Date.parse(sentAt) + LIFETIME_MS).toISOString() };
}

export async function sendToAlertmanager(channel: ChannelOf<'alertmanager'>, message: Message): Promise<void> {
  const url = new URL(channel.url);
  url.pathname = url.pathname.replace(/(\/api\/v2\/alerts)?\/?$/, '/api/v2/alerts');
  // A notice that had to be retried for long must not have ended before it arrives.
  const now = new Date().toISOString();
  await post({ ...channel, url: url.href }, JSON.stringify(message.alerts.map((alert) => postable(alert, now))));
}
