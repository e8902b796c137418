import { randomUUID } from 'node:crypto';
import type { RedisClient } from './connect.js';
import { publishedName, recordsStream, runsStream, type SiteId } from './keys.js';
import { parseGroup, scanGroups, setKey, type RecordSet } from './records.js';
import { entryOfChange } from './entries.js';

// A snapshot takes no lease, so harvests go on. A batch is written only if its records are still as they were read:
// an old state must never follow a newer change in the stream.
const REPLAY = `
local count, entries = tonumber(ARGV[1]), 2 + 2 * tonumber(ARGV[1])
for at = 2, 2 * count, 2 do
  if redis.call('HGET', KEYS[1], ARGV[at]) ~= ARGV[at + 1] then return false end
end
local last = ''
while entries <= #ARGV do
  local length = tonumber(ARGV[entries])
  last = redis.call('XADD', KEYS[2], '*', unpack(ARGV, entries + 1, entries + length))
  entries = entries + 1 + length
end
return last`;

/** Replays a site's present records into the stream, shop by shop if it has several, and closes them with an entry of the runs stream. */
export async function writeSnapshot(redis: RedisClient, ...parts: SiteId[]): Promise<number> {
  const [{ topic }, site] = [parts[0], publishedName(parts[0])];
  const run = `snapshot-${randomUUID()}`;
  const at = new Date().toISOString();
  let [total, lastEntry] = [0, ''];

  async function replay(set: RecordSet, groups: [string, string][]): Promise<void> {
    const keys = [setKey(set, 'records'), recordsStream(topic)];
    const entries = groups
      .flatMap(([, json]) => parseGroup(json))
      .map((record) => entryOfChange({ ...record, op: 'snapshot', cause: 'site', site, run }));
    const args = [groups.length, ...groups.flat(), ...entries.flatMap((entry) => [entry.length, ...entry])];
    const last = (await redis.call('EVAL', [REPLAY, keys.length, ...keys, ...args])) as string | null;
    if (last === null) {
      const values = await redis.hmget(keys[0], ...groups.map(([group]) => group));
      return replay(
        set,
        groups.flatMap(([group], index) => (values[index] ? [[group, values[index]]] : [])),
      );
    }
    total += entries.length;
    lastEntry = last || lastEntry;
  }

  for (const set of parts.map((part) => ({ ...part, shadow: false }))) {
    for await (const batch of scanGroups(redis, set)) await replay(set, [...batch]);
  }
  const closing = { kind: 'snapshot', site, run, at, records: total, ...(lastEntry && { lastEntry }) };
  await redis.xadd(runsStream(topic), '*', ...Object.entries(closing).flat());
  return total;
}
