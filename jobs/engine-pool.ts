import { openThreadPool, type ThreadPool } from '../src/threads/thread-pool.js';
import type { Tasks } from './engine-thread.js';

/** The engine's slow functions, on threads of their own: on the main one they would stall every harvest and lock. */
export type EnginePool = ThreadPool<Tasks>;

export function openEnginePool(stop?: AbortSignal): EnginePool {
  const options = { maxThreads: 2, idleMs: 30_000, timeLimitMs: 10 * 60_000, stop };
  const open = (): EnginePool => openThreadPool<Tasks>(new URL('./engine-thread.js', import.meta.url), options);
  // A harvest's verdict must not wait behind other sites' repairs.
  const [verdicts, lessons] = [open(), open()];
  return {
    run: (task, ...args) => (task === 'judge' ? verdicts : lessons).run(task, ...args),
    close: async () => void (await Promise.all([verdicts.close(), lessons.close()])),
  };
}
