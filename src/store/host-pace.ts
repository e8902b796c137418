import type { Pace } from '../crawl/pace.js';
import type { RedisClient } from './connect.js';

// A host is closed while its key lives, so only Redis's clock counts. PTTL gives 0 in the key's last millisecond.
const CLAIM = `
local wait = redis.call('PTTL', KEYS[1])
if wait >= 0 then return wait + 1 end
if ARGV[1] ~= '0' then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end
return 0`;

const HOLD = `
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;

const paceKey = (host: string): string => `rewrap:pace:${host}`;

/** One pace a host, for all sites and all daemons. */
export function redisPace(redis: RedisClient): Pace {
  return {
    claim: async (host, gapMs) => (await redis.eval(CLAIM, 1, paceKey(host), gapMs)) as number,
    hold: async (host, durationMs) => void (await redis.eval(HOLD, 1, paceKey(host), durationMs)),
  };
}
