import { openThreadPool, type ThreadPool } from '../../threads/thread-pool.js';
import type { Tasks } from './tasks.js';

export type PageWorker = ThreadPool<Tasks>;

/** A thread apart from the daemon's own, so that a click never waits behind a repair. It lives only while in use. */
export const createPageWorker = (): PageWorker =>
  openThreadPool(new URL('./tasks.js', import.meta.url), { maxThreads: 1, idleMs: 5 * 60_000, timeLimitMs: 45_000 });
