import type { RedisClient } from './connect.js';
import { DASHBOARD_PREFIX } from './keys.js';

const LIFETIME_S = 30 * 24 * 60 * 60;

/** The browsers that are signed in, by the digest of their cookie. Every daemon on this Redis knows them. */
export interface Sessions {
  open(digest: string): Promise<void>;
  isOpen(digest: string): Promise<boolean>;
  end(digest: string): Promise<void>;
}

export function sessionStore(redis: RedisClient): Sessions {
  const keyOf = (digest: string): string => `${DASHBOARD_PREFIX}session:${digest}`;
  return {
    open: async (digest) => void (await redis.set(keyOf(digest), '', 'EX', LIFETIME_S)),
    isOpen: async (digest) => (await redis.exists(keyOf(digest))) === 1,
    end: async (digest) => void (await redis.del(keyOf(digest))),
  };
}
