import { CONDITION_KINDS, type Alert, type ConditionKind, type NewAlert, type NoticeKind } from '../alerts/alert.js';
import { redactedJson } from '../config/redact.js';
import type { RedisClient } from './connect.js';
import { fieldsOf } from './encoding.js';

export const ALERT_STREAM = 'rewrap:alerts';
/** The tag puts a key in the stream's cluster slot, so that one script can write both. */
export const alertKey = (name: string): string => `{${ALERT_STREAM}}:${name}`;
const FIRING = alertKey('firing');
/** Longer than any job is retried. */
const NOTICE_MEMORY_SECONDS = 7 * 24 * 3600;
const ENTRIES_AT_ONCE = 2000;

const APPEND = `
local function append(alert)
  return redis.call('XADD', KEYS[1], 'MAXLEN', '~', ARGV[1], '*', 'site', alert.site, 'kind', alert.kind,
    'state', alert.state, 'at', alert.at, 'summary', alert.summary, 'details', alert.details)
end
local alert = cjson.decode(ARGV[2])
`;

// A full Redis runs all of a script whose first write takes no memory. That it is full must be an alert too.
const RAISE = `${APPEND}
redis.call('HDEL', KEYS[2], '')
local field = alert.site .. ' ' .. alert.kind
local firing = redis.call('HGET', KEYS[2], field)
if firing then
  local first = cjson.decode(firing)
  alert.id, alert.at = first.id, first.at
else
  alert.id = append(alert)
end
redis.call('HSET', KEYS[2], field, cjson.encode(alert))
return firing and 0 or 1`;

const RESOLVE = `${APPEND}
local resolved = {}
for at = 3, #ARGV do
  local field = alert.site .. ' ' .. ARGV[at]
  local firing = redis.call('HGET', KEYS[2], field)
  if firing then
    local first = cjson.decode(firing)
    append({ site = alert.site, kind = first.kind, state = 'resolved', at = alert.at,
      summary = alert.summary or (alert.site .. ': the "' .. first.kind .. '" alert is over'),
      details = cjson.encode({ since = first.at }) })
    redis.call('HDEL', KEYS[2], field)
    table.insert(resolved, first.kind)
  end
end
return resolved`;

const ANNOUNCE = `${APPEND}
if redis.call('EXISTS', KEYS[2]) == 1 then return 0 end
append(alert)
redis.call('SET', KEYS[2], 1, 'EX', ARGV[3])
return 1`;

/** Every write can be repeated, by a retried job or by another daemon, and enters the stream once. */
export interface AlertStore {
  /** True if it was not firing yet. Otherwise only its summary and details are brought up to date. */
  raise(alert: NewAlert<ConditionKind>): Promise<boolean>;
  /** Resolves those of `kinds` (default: all) that are firing, and returns them. */
  resolve(site: string, kinds?: readonly ConditionKind[], summary?: string): Promise<ConditionKind[]>;
  /** Publishes a notice once for each `occasion` of its site and kind, such as the number of the new version. */
  announce(notice: NewAlert<NoticeKind>, occasion: string | number): Promise<boolean>;
  /** Newest first. */
  firing(site?: string): Promise<Alert[]>;
  /** The stream, newest first. */
  history(page: { cursor?: string; limit: number }): Promise<{ items: Alert[]; next?: string }>;
}

export interface AlertStoreOptions {
  maxEntries?: number;
  redact?: (text: string) => string;
}

export function alertStore(redis: RedisClient, options: AlertStoreOptions = {}): AlertStore {
  const { maxEntries = 10_000, redact = (text): string => text } = options;
  // Lua's JSON reader refuses half a surrogate pair, which a text cut short can end in.
  const clean = (text: string): string => Buffer.from(redact(text)).toString();

  function write(script: string, key: string, alert: object, ...rest: (string | number)[]): Promise<unknown> {
    const stamped = JSON.stringify({ ...alert, at: new Date().toISOString() });
    return redis.eval(script, 2, ALERT_STREAM, key, maxEntries, stamped, ...rest);
  }

  function firingEntry({ site, kind, summary, details = {} }: NewAlert): object {
    return { site, kind, state: 'firing', summary: clean(summary), details: redactedJson(details, redact) };
  }

  return {
    raise: async (alert) => (await write(RAISE, FIRING, firingEntry(alert))) === 1,
    resolve: async (site, kinds = CONDITION_KINDS, summary) =>
      (await write(RESOLVE, FIRING, { site, summary: summary && clean(summary) }, ...kinds)) as ConditionKind[],
    async announce(notice, occasion) {
      const marker = alertKey(`announced:${notice.site}:${notice.kind}:${occasion}`);
      return (await write(ANNOUNCE, marker, firingEntry(notice), NOTICE_MEMORY_SECONDS)) === 1;
    },
    async firing(site) {
      const stored = await (site === undefined
        ? redis.hvals(FIRING)
        : redis.hmget(FIRING, ...CONDITION_KINDS.map((kind) => `${site} ${kind}`)));
      return stored
        .flatMap((json) => (json ? [readAlert(JSON.parse(json))] : []))
        .sort((one, other) => other.at.localeCompare(one.at));
    },
    async history({ cursor, limit }) {
      const entries = await redis.xrevrange(ALERT_STREAM, cursor ?? '+', '-', 'COUNT', limit + 1);
      return { items: entries.slice(0, limit).map(entryOf).map(readAlert), next: entries[limit]?.[0] };
    },
  };
}

/** A stream's entries after one, oldest first, each as its fields and its `id`. */
export async function entriesAfter(redis: RedisClient, stream: string, id: string): Promise<Record<string, string>[]> {
  return (await redis.xrange(stream, `(${id}`, '+', 'COUNT', ENTRIES_AT_ONCE)).map(entryOf);
}

const entryOf = ([id, flat]: [string, string[]]): Record<string, string> => ({ id, ...fieldsOf(flat) });

export function readAlert({ id, site, kind, state, at, summary, details }: Record<string, string>): Alert {
  return { id, site, kind, state, at, summary, details: JSON.parse(details) } as Alert;
}
