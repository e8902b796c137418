import type { Run } from '../lifecycle/run.js';
import type { Client } from './client.js';
import { runsStream, siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';

const MAX_RUNS = 200;

/** Runs are numbered without gaps, so each new number retires exactly one old run. */
export const retireOldRun = (site: SiteId, newest: number): Write => ['HDEL', siteKey(site, 'runs'), newest - MAX_RUNS];

export const saveRun = (site: SiteId, run: Run): Write => ['HSET', siteKey(site, 'runs'), run.id, JSON.stringify(run)];

export function announceRun(site: SiteId, run: Run, lastEntry: string | undefined): Write {
  const { id, at, wrapper, outcome, complete, pages, records, added, changed, removed } = run;
  const entry = {
    ...{ kind: 'run', site: site.name, run: id, at, wrapper, verdict: run.verdict.status, outcome },
    ...{ complete: String(complete), pages, records, added, changed, removed },
    ...(lastEntry && { lastEntry }),
  };
  return ['XADD', runsStream(site.topic), '*', ...Object.entries(entry).flat()];
}

export async function readRun(redis: Client, site: SiteId, id: string): Promise<Run | undefined> {
  const json = await redis.hget(siteKey(site, 'runs'), id);
  return json ? (JSON.parse(json) as Run) : undefined;
}

/** Newest first. */
export async function readRuns(redis: Client, site: SiteId): Promise<Run[]> {
  const runs = (await redis.hvals(siteKey(site, 'runs'))).map((json) => JSON.parse(json) as Run);
  return runs.sort((a, b) => Number(b.id) - Number(a.id));
}
