import type { Client } from './client.js';
import { recordsStream, runsStream } from './keys.js';

/** A consumer group whose unread entries are about to be trimmed, or have been. */
export interface LaggingGroup {
  stream: string;
  group: string;
  /** Entries that it has not read or not acknowledged. Unknown once trimming has passed it. */
  behind?: number;
}

const WARN_AT_SHARE = 0.8;
const MAX_RUN_ENTRIES = 100_000;

function fieldsOf(flat: unknown[]): Record<string, unknown> {
  return Object.fromEntries(flat.flatMap((name, at) => (at % 2 ? [] : [[name, flat[at + 1]]])));
}

async function trim(redis: Client, stream: string, maxLength: number): Promise<LaggingGroup[]> {
  if ((await redis.xlen(stream)) < maxLength * WARN_AT_SHARE) return [];
  const lagging = ((await redis.xinfo('GROUPS', stream)) as unknown[][]).map(fieldsOf).flatMap((group) => {
    const behind = group.lag === null ? undefined : Number(group.lag) + Number(group.pending);
    return (behind ?? Infinity) < maxLength * WARN_AT_SHARE ? [] : [{ stream, group: String(group.name), behind }];
  });
  // With `~` Redis drops a bounded number of entries a call, and so never blocks for long.
  while ((await redis.xtrim(stream, 'MAXLEN', '~', maxLength)) > 0);
  return lagging;
}

/** Trims a topic's streams, and names the groups that this endangers. */
export async function trimStreams(redis: Client, topic: string, maxLength: number): Promise<LaggingGroup[]> {
  return [
    ...(await trim(redis, recordsStream(topic), maxLength)),
    ...(await trim(redis, runsStream(topic), Math.min(maxLength, MAX_RUN_ENTRIES))),
  ];
}
