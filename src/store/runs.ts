import type { UsualListing } from '../changes/listing.js';
import type { Run } from '../lifecycle/run.js';
import type { RedisClient } from './connect.js';
import { publishedName, runsStream, siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';
import { setKey, type RecordSet } from './records.js';

/** Runs are numbered without gaps, so each new number retires exactly one old run. */
export const retireOldRun = (site: SiteId, newest: number, max: number): Write => [
  'HDEL',
  siteKey(site, 'runs'),
  newest - max,
];

export const saveRun = (site: SiteId, run: Run): Write => ['HSET', siteKey(site, 'runs'), run.id, JSON.stringify(run)];

/** The writes that enter a finished run in the runs stream, with the last record entry since the run before. */
export async function announceRun(redis: RedisClient, site: SiteId, run: Run): Promise<Write[]> {
  const status = siteKey(site, 'status');
  const lastEntry = await redis.hget(status, 'lastEntry');
  const { id, at, wrapper, outcome, complete, pages, records, added, changed, removed } = run;
  const entry = {
    ...{ kind: 'run', site: publishedName(site), run: id, at, wrapper, verdict: run.verdict.status, outcome },
    ...{ complete: String(complete), pages, records, added, changed, removed },
    ...(site.partOf && { shop: site.name }),
    ...(lastEntry && { lastEntry }),
  };
  return [
    ['XADD', runsStream(site.topic), '*', ...Object.entries(entry).flat()],
    ['HDEL', status, 'lastEntry'],
  ];
}

export async function readRun(redis: RedisClient, site: SiteId, id: string): Promise<Run | undefined> {
  const json = await redis.hget(siteKey(site, 'runs'), id);
  return json ? (JSON.parse(json) as Run) : undefined;
}

/** Newest first. */
export async function readRuns(redis: RedisClient, site: SiteId): Promise<Run[]> {
  const runs = (await redis.hvals(siteKey(site, 'runs'))).map((json) => JSON.parse(json) as Run);
  return runs.sort((a, b) => Number(b.id) - Number(a.id));
}

/** What is usual for each of a site's listings, by the address of its first page. */
export async function readListings(redis: RedisClient, set: RecordSet): Promise<Map<string, UsualListing>> {
  const stored = await redis.hgetall(setKey(set, 'listings'));
  return new Map(Object.entries(stored).map(([url, json]) => [url, JSON.parse(json) as UsualListing]));
}

export function saveListing(set: RecordSet, url: string, listing: UsualListing | undefined): Write {
  const key = setKey(set, 'listings');
  return listing ? ['HSET', key, url, JSON.stringify(listing)] : ['HDEL', key, url];
}

export const forgetListings = (set: RecordSet): Write => ['UNLINK', setKey(set, 'listings')];
