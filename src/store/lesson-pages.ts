import type { Page } from '../engine/page/page.js';
import type { Proposal } from '../engine/trust/proposal.js';
import type { RedisClient } from './connect.js';
import { DASHBOARD_PREFIX } from './keys.js';
import { pack, unpack } from './packed.js';

const MAX_PAGES = 30;
const LIFETIME_S = 7 * 24 * 60 * 60;
const [PAGES_KEY, ORDER_KEY] = ['pages', 'order'].map((name) => `${DASHBOARD_PREFIX}{lessons}:${name}`);

const KEEP = `
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('LREM', KEYS[2], 0, ARGV[1])
if redis.call('LPUSH', KEYS[2], ARGV[1]) > ${MAX_PAGES} then redis.call('HDEL', KEYS[1], redis.call('RPOP', KEYS[2])) end
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ${LIFETIME_S}) end`;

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
