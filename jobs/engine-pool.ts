import { openThreadPool, type ThreadPool } from '../src/threads/thread-pool.js';
import type { Tasks } from './engine-thread.js';

/** The engine's slow functions, on threads of their own: on the main one they would stall every harvest and lock. */
export type EnginePool = ThreadPool<Tasks>;

export function openEnginePool(stop?: AbortSignal): EnginePool {
  const options = { maxThreads: 4, idleMs: 30_000, timeLimitMs: 10 * 60_000, stop };
  return openThreadPool<Tasks>(new URL('./engine-thread.js', import.meta.url), options);
}
