import type { LoginMemory, RememberedLogin } from '../crawl/login/memory.js';
import type { RedisClient } from './connect.js';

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
