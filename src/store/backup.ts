import { newestEntry } from './alert-channels.js';
import { ALERT_STREAM, alertKey } from './alerts.js';
import { toItem, writeBackupFile, type Line } from './backup-file.js';
import type { RedisClient } from './connect.js';
import { DASHBOARD_PREFIX, FORMAT_KEY, INSPECTION_KEY, QUEUE_PREFIX, recordsStream, runsStream } from './keys.js';
import { LOGIN_PREFIX } from './crawl-memory.js';
import { fieldsOf } from './encoding.js';
import { isEntryAfter } from './entries.js';
import { scanKeys } from './site-keys.js';

/** Keys that are read in one step, with the newest entry that the streams of their topic had at that moment. */
interface Unit {
  keys: Set<string>;
  streams: string[];
  tips: string[];
}

const SITE_KEY = /^rewrap:\{([^}]+)\}:site:([^:.]+)/;
const TOPIC_STREAM = /^rewrap:\{[^}]+\}:(records|runs)$/;
/** Work under way, which a daemon takes up again by itself. */
const TRANSIENT = [
  QUEUE_PREFIX,
  DASHBOARD_PREFIX,
  FORMAT_KEY,
  INSPECTION_KEY,
  'rewrap:pace:',
  LOGIN_PREFIX,
  alertKey('watch:'),
];
const TRANSIENT_OF_SITE = /:site:[^:]+:(lease|offers|staged(:.*)?)$/;
/** Even, since hashes and sorted sets are pairs. */
const ITEMS_A_LINE = 1000;
const MOST_SCANS = 5;

// The first ARGV[1] keys are streams, of which only the newest id is wanted.
const READ_UNIT = `
local reads = { hash = { 'HGETALL' }, set = { 'SMEMBERS' }, list = { 'LRANGE', 0, -1 }, string = { 'MGET' },
  zset = { 'ZRANGE', 0, -1, 'WITHSCORES' }, stream = { 'XRANGE', '-', '+' } }
local tips, values = {}, {}
for at, key in ipairs(KEYS) do
  if at <= tonumber(ARGV[1]) then
    local newest = redis.call('XREVRANGE', key, '+', '-', 'COUNT', 1)[1]
    tips[at] = newest and newest[1] or '0-0'
  else
    local holds = redis.call('TYPE', key).ok
    local read = reads[holds]
    table.insert(values, { holds, redis.call('PTTL', key), read and redis.call(read[1], key, unpack(read, 2)) or {} })
  end
end
return { tips, values }`;

type Entry = [id: Buffer, fields: Buffer[]];
type UnitReply = [tips: Buffer[], values: [holds: Buffer, ttlMs: number, contents: Buffer[] | Entry[]][]];

/** Every key of Rewrap's, in batches. */
export async function* scanOwnKeys(redis: RedisClient): AsyncGenerator<string[]> {
  for await (const keys of scanKeys(redis, '*rewrap:*')) yield keys.filter((key) => /^\{?rewrap:/.test(key));
}

/**
 * Copies a Redis that daemons may be writing to. Each site is read in one step, and its stream entries are kept up to
 * that step and no further, so after a restore its state and the streams agree. Returns the number of sites.
 */
export async function backUp(redis: RedisClient, file: string): Promise<number> {
  const units = new Map<string, Unit>();
  /** For the entries of a site that has no keys: one that was purged, or that began during the backup. */
  const firstTips = new Map<string, string>();

  async function* lines(): AsyncGenerator<Line> {
    // A key that is made between a scan and its unit's reading is found by the next scan.
    for (let scans = 0; scans < MOST_SCANS; scans++) {
      const grown = await scanUnits(redis, units, firstTips);
      if (grown.size === 0) break;
      for (const unit of grown) yield* readUnit(redis, unit);
    }
    for (const [stream, firstTip] of firstTips) {
      const topic = stream.slice(stream.indexOf('{') + 1, stream.indexOf('}'));
      yield* readStream(redis, stream, (site) => {
        const unit = units.get(`${topic} ${site}`);
        return unit ? unit.tips[unit.streams.indexOf(stream)] : firstTip;
      });
    }
    for (const stream of [...firstTips.keys(), ALERT_STREAM]) yield* readGroups(redis, stream);
  }

  await writeBackupFile(file, lines());
  return [...units.values()].filter(({ streams }) => streams.length > 0).length;
}

async function scanUnits(
  redis: RedisClient,
  units: Map<string, Unit>,
  firstTips: Map<string, string>,
): Promise<Set<Unit>> {
  const grown = new Set<Unit>();
  for await (const keys of scanOwnKeys(redis)) {
    for (const key of keys) {
      if (TRANSIENT.some((prefix) => key.startsWith(prefix)) || TRANSIENT_OF_SITE.test(key)) continue;
      if (TOPIC_STREAM.test(key)) {
        if (!firstTips.has(key)) firstTips.set(key, await newestEntry(redis, key));
        continue;
      }
      const [, topic, site] = SITE_KEY.exec(key) ?? [];
      const name = site ? `${topic} ${site}` : (/\{(.+?)\}/.exec(key)?.[1] ?? key);
      const unit = units.get(name) ?? {
        keys: new Set(),
        streams: site ? [recordsStream(topic), runsStream(topic)] : [],
        tips: [],
      };
      if (!unit.keys.has(key)) grown.add(unit);
      unit.keys.add(key);
      units.set(name, unit);
    }
  }
  return grown;
}

async function* readUnit(redis: RedisClient, unit: Unit): AsyncGenerator<Line> {
  const keys = [...unit.keys];
  const all = [...unit.streams, ...keys];
  const [tips, values] = (await redis.callBuffer('eval', [
    READ_UNIT,
    all.length,
    ...all,
    unit.streams.length,
  ])) as UnitReply;
  unit.tips = tips.map(String);
  for (const [index, [type, ttlMs, contents]] of values.entries()) {
    const [key, holds] = [keys[index], String(type) as Extract<Line, { type: 'key' }>['holds'] | 'stream'];
    yield { type: 'key', key, holds: holds === 'stream' ? 'none' : holds, ...(ttlMs > 0 && { ttlMs }) };
    for (let at = 0; at < contents.length; at += ITEMS_A_LINE) {
      const part = contents.slice(at, at + ITEMS_A_LINE);
      yield holds === 'stream'
        ? {
            type: 'entries',
            stream: key,
            entries: (part as Entry[]).map(([id, fields]) => [String(id), fields.map(String)]),
          }
        : { type: 'items', items: (part as Buffer[]).map(toItem) };
    }
  }
}

async function* readStream(redis: RedisClient, stream: string, tipOf: (site: string) => string): AsyncGenerator<Line> {
  const last = await newestEntry(redis, stream);
  for (let after = '0-0'; after !== last;) {
    const entries = await redis.xrange(stream, `(${after}`, last, 'COUNT', ITEMS_A_LINE);
    yield {
      type: 'entries',
      stream,
      entries: entries.filter(([id, fields]) => !isEntryAfter(id, tipOf(fieldsOf(fields).site))),
    };
    after = entries.at(-1)?.[0] ?? last;
  }
}

/** A group resumes before its oldest unacknowledged entry, so that none is lost. */
async function* readGroups(redis: RedisClient, stream: string): AsyncGenerator<Line> {
  if (!(await redis.exists(stream))) return;
  for (const facts of (await redis.xinfo('GROUPS', stream)) as string[][]) {
    const { name, 'last-delivered-id': delivered } = fieldsOf(facts);
    const [, oldestPending] = (await redis.xpending(stream, name)) as [number, string | null];
    const before = oldestPending && (await redis.xrevrange(stream, `(${oldestPending}`, '-', 'COUNT', 1));
    const after = before ? (before[0]?.[0] ?? '0-0') : delivered;
    yield { type: 'group', stream, name, after };
  }
}
