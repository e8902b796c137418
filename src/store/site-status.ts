import type { ReviewHeading } from '../lifecycle/review.js';
import { initialState, type SiteState } from '../lifecycle/state.js';
import type { Client } from './client.js';
import { siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';

/** All that an overview needs of a site, in one read. */
export interface SiteStatus {
  state: SiteState;
  paused: boolean;
  /** Why learning or adapting last failed. */
  problem?: string;
  review?: ReviewHeading;
  records: number;
  shadowRecords: number;
  /** When a scheduled harvest last had its turn, or the schedule began: the overdue watchdog counts from here. */
  attendedAt?: number;
  /** The record entries that no entry of the runs stream has accounted for yet. */
  entries?: { first: string; last: string };
}

export async function readStatus(redis: Client, site: SiteId): Promise<SiteStatus> {
  const stored: Partial<Record<string, string>> = await redis.hgetall(siteKey(site, 'status'));
  return {
    state: stored.state ? (JSON.parse(stored.state) as SiteState) : initialState(),
    paused: stored.paused !== undefined,
    problem: stored.problem,
    review: stored.review ? (JSON.parse(stored.review) as ReviewHeading) : undefined,
    records: Number(stored.records ?? 0),
    shadowRecords: Number(stored['shadow:records'] ?? 0),
    attendedAt: stored.attendedAt ? Number(stored.attendedAt) : undefined,
    entries: stored.firstEntry ? { first: stored.firstEntry, last: stored.lastEntry! } : undefined,
  };
}

export const saveState = (site: SiteId, state: SiteState): Write => [
  'HSET',
  siteKey(site, 'status'),
  'state',
  JSON.stringify(state),
];

export const clearEntries = (site: SiteId): Write => ['HDEL', siteKey(site, 'status'), 'firstEntry', 'lastEntry'];

export const clearProblem = (site: SiteId): Write => ['HDEL', siteKey(site, 'status'), 'problem'];

export async function setProblem(redis: Client, site: SiteId, problem: string | undefined): Promise<void> {
  const key = siteKey(site, 'status');
  await (problem === undefined ? redis.hdel(key, 'problem') : redis.hset(key, 'problem', problem));
}

export async function setPaused(redis: Client, site: SiteId, paused: boolean): Promise<void> {
  const key = siteKey(site, 'status');
  await (paused ? redis.hset(key, 'paused', 1) : redis.hdel(key, 'paused'));
}

export async function markAttended(redis: Client, site: SiteId, now: number): Promise<void> {
  await redis.hset(siteKey(site, 'status'), 'attendedAt', now);
}
