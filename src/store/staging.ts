import type { Sighting } from '../changes/change.js';
import type { RedisClient } from './connect.js';
import { siteKey, stagingKeys, type SiteId } from './keys.js';
import { LeaseLost, NUMBERED, type Lease, type Write } from './lease.js';

export interface Staged {
  /** The key that the record's own values give it. */
  group: string;
  /** Of its content: a record that is sighted twice is staged once. */
  digest: string;
  sighting: Sighting;
}

/** Records a batch. It keeps every script and reply to a few milliseconds of Redis's time. */
export const BATCH_SIZE = 200;
/** Room for several hundred records under one key. Matching them takes time by the square of their number. */
const MAX_GROUP_BYTES = 128 * 1024;

// A group is a line for each sighting. Sending a batch twice changes nothing.
// It is a numbered write because the records of a batch that Redis forgot would otherwise be published as removed.
const STAGE = `${NUMBERED}
local refused = 0
for at = 4, #ARGV, 3 do
  local group, digest = ARGV[at], ARGV[at + 1]
  local line = digest .. ' ' .. ARGV[at + 2]
  if redis.call('HSETNX', KEYS[2], group, line) == 1 then
    redis.call('RPUSH', KEYS[3], group)
  else
    local lines = redis.call('HGET', KEYS[2], group)
    if not string.find(lines, digest, 1, true) then
      if #lines > tonumber(ARGV[3]) then refused = refused + 1
      else redis.call('HSET', KEYS[2], group, lines .. '\\n' .. line) end
    end
  end
end
return refused`;

/** Keeps a page's records until the run's verdict. Returns how many found their key too crowded to be kept. */
export async function stage(redis: RedisClient, site: SiteId, lease: Lease, records: Staged[]): Promise<number> {
  const keys = [siteKey(site, 'status'), stagingKeys(site).records, stagingKeys(site).order];
  let refused = 0;
  for (let start = 0; start < records.length; start += BATCH_SIZE) {
    const args = records
      .slice(start, start + BATCH_SIZE)
      .flatMap(({ group, digest, sighting }) => [group, digest, JSON.stringify(sighting)]);
    refused += (await lease.numbered((number) =>
      redis.eval(STAGE, keys.length, ...keys, lease.token, number, MAX_GROUP_BYTES, ...args),
    )) as number;
  }
  return refused;
}

/** The staged records, or those of the groups in `only`, in batches and in the order in which they were first seen. */
export async function* readStaged(
  redis: RedisClient,
  site: SiteId,
  only?: string[],
): AsyncGenerator<Map<string, Sighting[]>> {
  for (let start = 0; ; start += BATCH_SIZE) {
    const end = start + BATCH_SIZE;
    const groups = only?.slice(start, end) ?? (await redis.lrange(stagingKeys(site).order, start, end - 1));
    if (groups.length === 0) return;
    const values = await redis.hmget(stagingKeys(site).records, ...groups);
    if (values.includes(null)) throw new LeaseLost(site.name);
    const sightingOf = (line: string): Sighting => JSON.parse(line.slice(line.indexOf(' ') + 1)) as Sighting;
    yield new Map(groups.map((group, at) => [group, values[at]!.split('\n').map(sightingOf)]));
  }
}

export async function withoutStaged(redis: RedisClient, site: SiteId, groups: string[]): Promise<string[]> {
  if (groups.length === 0) return [];
  const values = await redis.hmget(stagingKeys(site).records, ...groups);
  return groups.filter((_, at) => values[at] === null);
}

export const clearStaging = (site: SiteId): Write[] => Object.values(stagingKeys(site)).map((key) => ['UNLINK', key]);
