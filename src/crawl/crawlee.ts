import {
  BasicCrawler,
  Configuration,
  EventManager,
  Log,
  LogLevel,
  Request,
  type BasicCrawlerOptions,
  type IRequestList,
} from '@crawlee/basic';

/** The usual event manager measures the machine by spawning `ps`. Concurrency is fixed here, so nothing is measured. */
class QuietEvents extends EventManager {}

export async function runCrawlee(options: BasicCrawlerOptions): Promise<void> {
  const config = new Configuration({ persistStorage: false, purgeOnStart: false, memoryMbytes: 1024 });
  config.useEventManager(new QuietEvents(config));
  const log = new Log({ level: LogLevel.OFF });
  const statisticsOptions = { persistenceOptions: { enable: false } };
  // Every running crawler listens for SIGINT.
  process.setMaxListeners(process.getMaxListeners() + 1);
  try {
    await new BasicCrawler({ ...options, log, statisticsOptions, useSessionPool: false }, config).run();
  } finally {
    process.setMaxListeners(process.getMaxListeners() - 1);
  }
}

/**
 * A request list for Crawlee that can grow while it is crawled. Crawlee's own list is fixed at its start, and each of
 * its queues allocates 16 MB.
 */
export interface GrowingList<Task> extends IRequestList {
  add(task: Task): void;
  taskOf(request: Request): Task;
  /** Gives up what has not begun. */
  clear(): void;
}

export function growingList<Task extends { url: string }>(): GrowingList<Task> {
  // A Set keeps its order and gives up its first item in constant time.
  const waiting = new Set<Task>();
  const retries: Request[] = [];
  const tasks = new WeakMap<Request, Task>();
  const inProgress = new Set<string>();
  let [begun, handled] = [0, 0];

  function begin(): Request | undefined {
    const [task] = waiting;
    if (!task) return undefined;
    waiting.delete(task);
    const request = new Request({ url: task.url, uniqueKey: String(begun++) });
    tasks.set(request, task);
    return request;
  }

  async function fetchNextRequest(): Promise<Request | null> {
    const request = retries.shift() ?? begin();
    if (request) inProgress.add(request.uniqueKey);
    return request ?? null;
  }

  return {
    inProgress,
    fetchNextRequest,
    add: (task) => void waiting.add(task),
    taskOf: (request) => tasks.get(request)!,
    clear: () => waiting.clear(),
    length: () => begun + waiting.size,
    handledCount: () => handled,
    isEmpty: async () => waiting.size + retries.length === 0,
    isFinished: async () => waiting.size + retries.length + inProgress.size === 0,
    persistState: async () => {},
    async reclaimRequest(request) {
      inProgress.delete(request.uniqueKey);
      retries.push(request);
    },
    async markRequestHandled(request) {
      inProgress.delete(request.uniqueKey);
      handled++;
    },
    async *[Symbol.asyncIterator]() {
      for (let request; (request = await fetchNextRequest());) yield request;
    },
  };
}
