import type { LoginMemory, RememberedLogin } from '../crawl/login/memory.js';
import type { Pace } from '../crawl/pace.js';
import type { PageMemory, RememberedPage } from '../crawl/page-memory.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import { dropFields } from './site-keys.js';
import { pack, unpack } from './encoding.js';

// A host is closed while its key lives, so only Redis's clock counts. PTTL gives 0 in the key's last millisecond.
const CLAIM = `
local wait = redis.call('PTTL', KEYS[1])
if wait >= 0 then return { wait + 1, redis.call('GET', KEYS[1]) } end
if ARGV[1] ~= '0' then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end
return { 0 }`;

const HOLD = `
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 'held', 'PX', ARGV[1]) end`;

const paceKey = (host: string): string => `rewrap:pace:${host}`;

/** One pace a host, for all sites and all daemons. */
export function redisPace(redis: RedisClient): Pace {
  return {
    async claim(host, gapMs) {
      const [waitMs, cause] = (await redis.eval(CLAIM, 1, paceKey(host), gapMs)) as [number, string?];
      return { waitMs, isHeld: cause === 'held' };
    },
    hold: async (host, durationMs) => void (await redis.eval(HOLD, 1, paceKey(host), durationMs)),
  };
}

export const LOGIN_PREFIX = 'rewrap:login:';
/** No site is tied to an entry, so one that is out of use goes by itself. */
const KEPT_MS = 90 * 24 * 3_600_000;

/** The sessions at sites that are signed in to, for all daemons. */
export function redisLogins(redis: RedisClient): LoginMemory {
  return {
    async get(id) {
      const json = await redis.get(LOGIN_PREFIX + id);
      return json ? (JSON.parse(json) as RememberedLogin) : undefined;
    },
    set: async (id, login) => void (await redis.set(LOGIN_PREFIX + id, JSON.stringify(login), 'PX', KEPT_MS)),
  };
}

/**
 * Has no fence. It holds what pages answered, which is as true when the run that saw it is dropped, and a reading is
 * reused only for the very bytes and wrapper that it was made from.
 */
export function pageMemory(redis: RedisClient, site: SiteId): PageMemory {
  const key = siteKey(site, 'list-pages');
  return {
    async get(url) {
      const packed = await redis.hgetBuffer(key, url);
      return packed ? unpack<RememberedPage>(packed) : undefined;
    },
    set: async (url, page) => void (await redis.hset(key, url, await pack(page))),
    async trim(urls, slack) {
      if ((await redis.hlen(key)) > urls.size + slack) await dropFields(redis, key, (url) => !urls.has(url));
    },
  };
}
