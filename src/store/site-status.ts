import type { ReviewHeading } from '../lifecycle/version.js';
import { initialState, type SiteState } from '../lifecycle/state.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';

/** Why a site's examples could not be learned from, or it could not be adapted. */
export interface Problem {
  kind: 'broken' | 'unavailable';
  message: string;
}

/** All that an overview needs of a site, in one read. */
export interface SiteStatus {
  state: SiteState;
  paused: boolean;
  problem?: Problem;
  review?: ReviewHeading;
  records: number;
  shadowRecords: number;
  /** The first slot of its schedule after its last harvest: the overdue watchdog counts from here. */
  dueAt?: number;
}

export async function readStatus(redis: RedisClient, site: SiteId): Promise<SiteStatus> {
  const stored: Partial<Record<string, string>> = await redis.hgetall(siteKey(site, 'status'));
  return {
    state: stored.state ? (JSON.parse(stored.state) as SiteState) : initialState(),
    paused: stored.paused !== undefined,
    problem: stored.problem ? (JSON.parse(stored.problem) as Problem) : undefined,
    review: stored.review ? (JSON.parse(stored.review) as ReviewHeading) : undefined,
    records: Number(stored.records ?? 0),
    shadowRecords: Number(stored['shadow:records'] ?? 0),
    dueAt: stored.dueAt ? Number(stored.dueAt) : undefined,
  };
}

export const saveState = (site: SiteId, state: SiteState): Write => [
  'HSET',
  siteKey(site, 'status'),
  'state',
  JSON.stringify(state),
];

export const clearProblem = (site: SiteId): Write => ['HDEL', siteKey(site, 'status'), 'problem'];

export async function setProblem(redis: RedisClient, site: SiteId, problem: Problem | undefined): Promise<void> {
  const key = siteKey(site, 'status');
  await (problem === undefined ? redis.hdel(key, 'problem') : redis.hset(key, 'problem', JSON.stringify(problem)));
}

export async function setPaused(redis: RedisClient, site: SiteId, paused: boolean): Promise<void> {
  const key = siteKey(site, 'status');
  await (paused ? redis.hset(key, 'paused', 1) : redis.hdel(key, 'paused'));
}

export async function setDueAt(redis: RedisClient, site: SiteId, time: number): Promise<void> {
  await redis.hset(siteKey(site, 'status'), 'dueAt', time);
}
