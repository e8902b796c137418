import { Piscina } from 'piscina';
import { InputError } from '../src/page/input-error.js';
import type { Reply, Tasks } from './engine-thread.js';

/** The engine's slow functions, on threads of their own: on the main one they would stall every harvest and lock. */
export interface EnginePool {
  run<Task extends keyof Tasks>(task: Task, ...args: Parameters<Tasks[Task]>): Promise<ReturnType<Tasks[Task]>>;
  close(): Promise<void>;
}

const TIME_LIMIT_MS = 10 * 60_000;

export function openEnginePool(stop?: AbortSignal): EnginePool {
  const pool = new Piscina({
    filename: new URL('./engine-thread.js', import.meta.url).href,
    minThreads: 0,
    // One each for learning, repair and adapting still leaves one for a harvest's verdict.
    maxThreads: 4,
    idleTimeout: 30_000,
  });
  return {
    async run(task, ...args) {
      stop?.throwIfAborted();
      const abort = new AbortController();
      const end = (): void => abort.abort();
      const timer = setTimeout(end, TIME_LIMIT_MS);
      stop?.addEventListener('abort', end);
      try {
        const reply: Reply = await pool.run({ task, args }, { signal: abort.signal });
        if ('refusal' in reply) throw new InputError(reply.refusal.code, reply.refusal.message, reply.refusal.field);
        return reply.value as never;
      } catch (error) {
        if (!abort.signal.aborted || stop?.aborted) throw error;
        throw new InputError('too-slow', `The pages were given up after ${TIME_LIMIT_MS / 60_000} minutes of work.`);
      } finally {
        clearTimeout(timer);
        stop?.removeEventListener('abort', end);
      }
    },
    close: () => pool.destroy(),
  };
}
