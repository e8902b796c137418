import type { Retention } from '../config/schema.js';
import type { RedisClient } from './connect.js';
import { recordsStream, runsStream } from './keys.js';
import { fieldsOf } from './encoding.js';

/** A consumer group whose entries are about to be trimmed before it has dealt with them, or have been. */
export interface LaggingGroup {
  stream: string;
  group: string;
  /** Entries that it has not read or not acknowledged. Left out where Redis cannot tell. */
  behind?: number;
}

const WARN_AT_SHARE = 0.8;

async function laggingGroups(redis: RedisClient, stream: string, threshold: number): Promise<LaggingGroup[]> {
  const lagging: LaggingGroup[] = [];
  for (const info of ((await redis.xinfo('GROUPS', stream)) as unknown[][]).map(fieldsOf)) {
    const group = String(info.name);
    if (typeof info.lag === 'number') {
      const behind = info.lag + Number(info.pending);
      if (behind >= threshold) lagging.push({ stream, group, behind });
      continue;
    }
    // Redis 6 reports no lag, nor does Redis 7 for every group. One that is before the oldest entry is surely behind.
    const read = await redis.xrange(stream, '-', String(info['last-delivered-id']), 'COUNT', 1);
    if (read.length === 0) lagging.push({ stream, group });
  }
  return lagging;
}

async function trim(redis: RedisClient, stream: string, maxLength: number): Promise<LaggingGroup[]> {
  const threshold = maxLength * WARN_AT_SHARE;
  if ((await redis.xlen(stream)) < threshold) return [];
  const lagging = await laggingGroups(redis, stream, threshold);
  // With `~` Redis drops a bounded number of entries a call, and so never blocks for long.
  while ((await redis.xtrim(stream, 'MAXLEN', '~', maxLength)) > 0);
  return lagging;
}

/** Trims a topic's streams, and names the groups that this endangers. */
export async function trimStreams(redis: RedisClient, topic: string, retention: Retention): Promise<LaggingGroup[]> {
  return [
    ...(await trim(redis, recordsStream(topic), retention.recordEntries)),
    ...(await trim(redis, runsStream(topic), retention.runEntries)),
  ];
}
