import type { Retention } from '../config/schema.js';
import type { RedisClient } from './connect.js';
import { fieldsOf } from './encoding.js';
import { recordsStream, runsStream } from './keys.js';

/** A consumer group whose entries are about to be trimmed before it has dealt with them, or have been. */
export interface LaggingGroup {
  stream: string;
  group: string;
  hasLost: boolean;
}

const WARN_AT_SHARE = 0.8;
const SNAPSHOT_KEPT_S = 24 * 3600;

/** The groups that have lost record entries since the topic's last snapshot. Catching up does not bring those back. */
const passedKey = (topic: string): string => `rewrap:{${topic}}:passed`;
const snapshotSizeKey = (topic: string): string => `rewrap:{${topic}}:snapshot-size`;

// With `~` Redis drops a bounded number of entries a call, and so never blocks for long. As the first write, XTRIM
// also lets the script run in a full Redis.
const TRIM_RECORDS = `
local function first(from, to)
  local entry = redis.call('XRANGE', KEYS[1], from, to, 'COUNT', 1)[1]
  return entry and entry[1]
end
local needs = {}
for _, info in ipairs(redis.call('XINFO', 'GROUPS', KEYS[1])) do
  local group = {}
  for at = 1, #info, 2 do group[info[at]] = info[at + 1] end
  local pending = redis.call('XPENDING', KEYS[1], group.name)[2]
  needs[group.name] = pending and first(pending, pending) or first('(' .. group['last-delivered-id'], '+')
end
local trimmed = redis.call('XTRIM', KEYS[1], 'MAXLEN', '~', ARGV[1])
for group, id in pairs(needs) do
  if not first(id, id) then redis.call('SADD', KEYS[2], group) end
end
return trimmed`;

async function laggingGroups(
  redis: RedisClient,
  stream: string,
  maxLength: number,
  passed: string[],
): Promise<LaggingGroup[]> {
  const threshold = maxLength * WARN_AT_SHARE;
  const length = await redis.xlen(stream);
  if (length === 0) return [];
  const lagging: LaggingGroup[] = [];
  for (const info of ((await redis.xinfo('GROUPS', stream)) as unknown[][]).map(fieldsOf)) {
    const group = String(info.name);
    // Redis 6 reports no lag, nor does Redis 7 for every group. One that is before the oldest entry has them all to read.
    const unread =
      info.lag ??
      ((await redis.xrange(stream, '-', String(info['last-delivered-id']), 'COUNT', 1)).length ? 0 : length);
    const hasLost = passed.includes(group);
    if (hasLost || Number(unread) + Number(info.pending) >= threshold) lagging.push({ stream, group, hasLost });
  }
  return lagging;
}

/** Trims a topic's streams, and names the groups that this endangers or has passed. */
export async function trimStreams(redis: RedisClient, topic: string, retention: Retention): Promise<LaggingGroup[]> {
  const [records, runs] = [recordsStream(topic), runsStream(topic)];
  const maxRecords = Math.max(retention.recordEntries, 2 * Number(await redis.get(snapshotSizeKey(topic))));
  if ((await redis.xlen(records)) > maxRecords)
    while (await redis.eval(TRIM_RECORDS, 2, records, passedKey(topic), maxRecords));
  while (await redis.xtrim(runs, 'MAXLEN', '~', retention.runEntries));
  return [
    ...(await laggingGroups(redis, records, maxRecords, await redis.smembers(passedKey(topic)))),
    ...(await laggingGroups(redis, runs, retention.runEntries, [])),
  ];
}

/** For a day the record stream keeps twice the size of a snapshot, whatever the retention. */
export async function makeRoomForSnapshot(redis: RedisClient, topic: string, records: number): Promise<void> {
  const key = snapshotSizeKey(topic);
  await redis.set(key, Math.max(records, Number(await redis.get(key))), 'EX', SNAPSHOT_KEPT_S);
}

/** A snapshot of the whole topic gives every group what it had lost. */
export async function forgetPassedGroups(redis: RedisClient, topic: string): Promise<void> {
  await redis.del(passedKey(topic));
}
