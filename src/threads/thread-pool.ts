import { Piscina } from 'piscina';
import { InputError } from '../engine/page/input-error.js';
import type { Reply, TaskTable } from './serve-tasks.js';

export interface ThreadPool<Tasks extends TaskTable> {
  run<Task extends keyof Tasks>(task: Task, ...args: Parameters<Tasks[Task]>): Promise<ReturnType<Tasks[Task]>>;
  close(): Promise<void>;
}

export interface ThreadPoolOptions {
  maxThreads: number;
  /** A thread ends after this long without work. */
  idleMs: number;
  timeLimitMs: number;
  stop?: AbortSignal;
}

/** Runs the tasks of a module that exports `serveTasks(tasks)` off the main thread. */
export function openThreadPool<Tasks extends TaskTable>(
  module: URL,
  { maxThreads, idleMs, timeLimitMs, stop }: ThreadPoolOptions,
): ThreadPool<Tasks> {
  const pool = new Piscina({ filename: module.href, minThreads: 0, maxThreads, idleTimeout: idleMs });
  return {
    async run(task, ...args) {
      stop?.throwIfAborted();
      const abort = new AbortController();
      const end = (): void => abort.abort();
      const timer = setTimeout(end, timeLimitMs);
      stop?.addEventListener('abort', end);
      try {
        const reply: Reply = await pool.run({ task, args }, { signal: abort.signal });
        if ('refusal' in reply) throw new InputError(reply.refusal.code, reply.refusal.message, reply.refusal.field);
        return reply.value as never;
      } catch (error) {
        if (!abort.signal.aborted || stop?.aborted) throw error;
        throw new InputError('too-slow', `The pages were given up after ${timeLimitMs / 1000} s of work.`);
      } finally {
        clearTimeout(timer);
        stop?.removeEventListener('abort', end);
      }
    },
    close: () => pool.destroy(),
  };
}
