import type { Redis } from 'ioredis';
import type { Page } from '../engine/page/page.js';
import type { Proposal } from '../engine/trust/proposal.js';
import type { RedisClient } from './connect.js';
import { DASHBOARD_PREFIX, UPDATES_CHANNEL } from './keys.js';
import { pack, unpack } from './encoding.js';

const SESSION_LIFETIME_S = 30 * 24 * 60 * 60;

/** The browsers that are signed in, by the digest of their cookie. Every daemon on this Redis knows them. */
export interface Sessions {
  open(digest: string): Promise<void>;
  isOpen(digest: string): Promise<boolean>;
  end(digest: string): Promise<void>;
}

export function sessionStore(redis: RedisClient): Sessions {
  const keyOf = (digest: string): string => `${DASHBOARD_PREFIX}session:${digest}`;
  return {
    open: async (digest) => void (await redis.set(keyOf(digest), '', 'EX', SESSION_LIFETIME_S)),
    isOpen: async (digest) => (await redis.exists(keyOf(digest))) === 1,
    end: async (digest) => void (await redis.del(keyOf(digest))),
  };
}

const MAX_PAGES = 30;
const PAGES_LIFETIME_S = 7 * 24 * 60 * 60;
const [PAGES_KEY, ORDER_KEY] = ['pages', 'order'].map((name) => `${DASHBOARD_PREFIX}{lessons}:${name}`);

const KEEP = `
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('LREM', KEYS[2], 0, ARGV[1])
if redis.call('LPUSH', KEYS[2], ARGV[1]) > ${MAX_PAGES} then redis.call('HDEL', KEYS[1], redis.call('RPOP', KEYS[2])) end
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ${PAGES_LIFETIME_S}) end`;

/** A page, and the wrapper that was found for it if it was looked at for products. */
export interface LessonPage {
  page: Page;
  found?: Proposal;
}

/** The pages that were last opened for teaching. What was clicked holds only for those very pages. */
export interface LessonPages {
  keep(id: string, lesson: LessonPage): Promise<void>;
  read(id: string): Promise<LessonPage | undefined>;
}

export function lessonPageStore(redis: RedisClient): LessonPages {
  return {
    keep: async (id, lesson) => void (await redis.eval(KEEP, 2, PAGES_KEY, ORDER_KEY, id, await pack(lesson))),
    async read(id) {
      const packed = await redis.hgetBuffer(PAGES_KEY, id);
      return packed ? unpack<LessonPage>(packed) : undefined;
    },
  };
}

/** Tells open dashboards to look again. Nothing depends on its arrival. */
export async function announceUpdate(redis: RedisClient, site?: string): Promise<void> {
  await redis.publish(UPDATES_CHANNEL, site ?? '');
}

/** Listens on a connection of its own, until the returned function is called. */
export function followUpdates(redis: RedisClient, listener: (event: { site?: string }) => void): () => void {
  const subscriber = (redis as Redis).duplicate();
  // The main connection reports an outage, and this one subscribes again by itself once it is over.
  subscriber.on('error', () => {});
  subscriber.on('message', (_channel: string, site: string) => listener(site ? { site } : {}));
  subscriber.subscribe(UPDATES_CHANNEL).catch(() => {});
  return () => subscriber.disconnect();
}
