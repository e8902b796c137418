import { CONDITION_KINDS, type Notification } from './alert.js';
import type { Router, Timing } from './routing.js';

interface Entry {
  alert: Notification;
  /** When the channel was last told that it fires. */
  toldAt?: number;
  resolution?: Notification;
}

/** What one channel has yet to be told, and the alerts that it knows to be firing. Plain JSON. */
export type Ledger = Record<string, Entry>;

export interface News {
  /** The alerts that were firing just before `events` were read, with their latest details. */
  firing: Notification[];
  events: Notification[];
}

/** In a larger burst the further alerts are sent with their summary alone. */
const MOST_WITH_DETAILS = 50;

const isCondition = ({ kind }: Notification): boolean => (CONDITION_KINDS as readonly string[]).includes(kind);

/** One spell of a condition has the same key when it fires and when it resolves. */
function keyOf(alert: Notification): string {
  if (!isCondition(alert)) return `${alert.kind} ${alert.id}`;
  return `${alert.kind} ${alert.site} ${alert.state === 'firing' ? alert.at : String(alert.details.since)}`;
}

/** From when an entry has something to say. */
function readyAt({ alert, toldAt, resolution }: Entry, timing: Timing): number {
  if (resolution) return Date.parse(resolution.at);
  if (toldAt !== undefined) return toldAt + timing.remindMs;
  return Date.parse(alert.at) + (isCondition(alert) ? timing.waitMs : 0);
}

/** When the next message is due, if no news comes first. */
export function nextMessageAt(ledger: Ledger, route: Router): number {
  return Object.values(ledger).reduce((earliest, entry) => {
    const timing = route(entry.alert);
    if (!timing) return earliest;
    // A reminder must not wait so long for company that Alertmanager forgets the alert.
    const groupMs = entry.toldAt === undefined ? timing.groupMs : Math.min(timing.groupMs, timing.remindMs);
    return Math.min(earliest, readyAt(entry, timing) + groupMs);
  }, Infinity);
}

/** Takes in news, and gives the new ledger with the contents of each message that is due at `now`. */
export function advanceLedger(
  before: Ledger,
  news: News,
  route: Router,
  now: number,
): { ledger: Ledger; messages: Notification[][] } {
  const ledger: Ledger = Object.fromEntries(Object.entries(before).filter(([, { alert }]) => route(alert)));
  const messages: Notification[][] = [];

  for (const alert of [...news.firing, ...news.events]) {
    const timing = route(alert);
    if (!timing) continue;
    if (alert.kind === 'watch') messages.push([alert]);
    else if (alert.state === 'firing') ledger[keyOf(alert)] ??= { alert };
    else resolve(ledger, alert, timing);
  }
  if (nextMessageAt(ledger, route) <= now) messages.unshift(takeReady(ledger, news.firing, route, now));
  return { ledger, messages: messages.filter((contents) => contents.length > 0) };
}

function resolve(ledger: Ledger, resolution: Notification, timing: Timing): void {
  const key = keyOf(resolution);
  const entry = ledger[key];
  if (!entry) return;
  const lastedMs = Date.parse(resolution.at) - Date.parse(entry.alert.at);
  const nothingToSay = entry.toldAt === undefined ? lastedMs < timing.waitMs : !timing.recovery;
  if (nothingToSay) delete ledger[key];
  else ledger[key] = { ...entry, resolution };
}

function takeReady(ledger: Ledger, firing: Notification[], route: Router, now: number): Notification[] {
  const latest = new Map(firing.map((alert) => [keyOf(alert), alert]));
  const taken: Notification[] = [];
  for (const [key, entry] of Object.entries(ledger)) {
    const timing = route(entry.alert)!;
    if (readyAt(entry, timing) > now) continue;
    const { toldAt, resolution } = entry;
    if (toldAt !== undefined && !resolution && !latest.has(key)) {
      // It resolved, and the stream was trimmed past that before anyone read it.
      delete ledger[key];
      continue;
    }
    const alert = latest.get(key) ?? entry.alert;
    if (toldAt === undefined) taken.push(alert);
    else if (!resolution) taken.push({ ...alert, reminder: true });
    if (resolution && timing.recovery) taken.push(resolution);

    if (resolution || !isCondition(alert)) delete ledger[key];
    else ledger[key] = { alert: { ...alert, details: {} }, toldAt: now };
  }
  return taken
    .sort((one, other) => one.at.localeCompare(other.at))
    .map((alert, at) => (at < MOST_WITH_DETAILS || alert.state === 'resolved' ? alert : { ...alert, details: {} }));
}
