import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import type { Worker } from 'bullmq';
import { destination, pino, stdTimeFunctions, type DestinationStream, type Logger } from 'pino';
import { redactor } from '../src/config/redact.js';
import type { Config } from '../src/config/schema.js';
import type { Operations } from './operations/operations.js';
import { startServer } from '../src/server/server.js';
import { openStore, type RedisClient } from '../src/store/connect.js';
import { inPlainWords } from '../src/store/redis-error.js';
import { openContext, openSharedNetwork, type JobContext } from './context.js';
import { keepHouse, startHousekeeping, trim } from './housekeeping.js';
import { startNotifier } from './notify/notify.js';
import { startSelfWatch } from './notify/self-watch.js';
import { createOperations } from './operations/create-operations.js';
import { reconcile } from './reconcile.js';
import { startWorkers } from './workers.js';

export interface Daemon {
  /** Of the dashboard and the API. */
  url: string;
  operations: Operations;
  redis: RedisClient;
  log: Logger;
  /** Takes the configuration that `load` gives. If that fails, the old one stays and an alert says why. */
  reload(load: () => Config): Promise<void>;
  /** Takes no more jobs, lets those under way finish or queues them again, and lets go of Redis last. */
  stop(): Promise<void>;
}

/** How long jobs may go on fetching after a stop is asked for, and then how long they get to wind up. */
const DRAIN_MS = 8000;
const WIND_UP_MS = 15_000;
const NEED_RESTART = ['redis', 'dataDir', 'listen', 'token'] as const;
const STDERR = 2;

/** One JSON line an event, with the values that the configuration read from the environment masked. */
function openLog(config: () => Config, stream: DestinationStream = destination({ dest: STDERR, sync: true })): Logger {
  return pino(
    {
      level: config().logLevel,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: (line) => redactor(config().secrets)(line) },
    },
    stream,
  );
}

/** False if the time ran out first. */
function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  return Promise.race([work.then(() => true), sleep(ms, false, { ref: false })]);
}

async function drain({ redis, log }: JobContext, workers: Worker[], stop: AbortController): Promise<void> {
  const closed = Promise.all(workers.map((worker) => worker.close()));
  if (redis.status === 'ready' && (await within(DRAIN_MS, closed))) return;
  stop.abort();
  if (redis.status === 'ready' && (await within(WIND_UP_MS, closed))) return;
  log.warn('Stopping with jobs unfinished. They are taken up again, and nothing is published twice');
}

const isBlank = ({ sites, topics }: Config): boolean => Object.keys({ ...sites, ...topics }).length === 0;

export async function startDaemon(initial: Config, logStream?: DestinationStream): Promise<Daemon> {
  // On a machine with much memory, V8 lets each thread's heap grow to four times what is alive before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  let current = initial;
  const config = (): Config => current;
  const log = openLog(config, logStream);
  const connection = await openStore(initial, { daemon: true, log });
  const { client: redis } = connection;
  const stop = new AbortController();
  // Each queue and worker listens to the one connection, and each job to the one signal.
  setMaxListeners(0, redis, stop.signal);
  const network = openSharedNetwork(redis);
  const context: JobContext = { ...openContext(redis, config, log, stop.signal), network, stop: stop.signal };
  const operations = createOperations(context);

  // Undone last to first. A step that waits for a Redis that is away must not keep the others from their turn.
  const undo: (() => Promise<unknown>)[] = [context.close, network.close];
  async function close(): Promise<void> {
    for (const step of undo.splice(0).reverse()) {
      const failed = (err: unknown): void => log.warn({ err }, 'A part of the daemon did not stop cleanly');
      await within(redis.status === 'ready' ? DRAIN_MS + WIND_UP_MS : 500, step().catch(failed));
    }
    await connection.close();
  }

  try {
    // The address is taken before anything is stored, so that a start that fails changes nothing.
    const server = await startServer({ config, operations, logger: log });
    undo.push(server.close);
    // A lower `retention` must be able to make room in a Redis that is too full to start on.
    await trim(context);
    await reconcile(context);
    const selfWatch = startSelfWatch(context);
    undo.push(selfWatch.close, (await startNotifier(context)).close);
    await keepHouse(context, Date.now());
    const workers = startWorkers(context);
    undo.push(() => drain(context, workers, stop), startHousekeeping(context).stop);
    log.info({ dashboard: server.url, redis: connection.address }, 'Rewrap is running');

    async function take(next: Config): Promise<void> {
      // An editor or a deployment may leave the file empty for a moment. It would take the channels along, too.
      if (isBlank(next) && Object.keys(current.sites).length > 0)
        throw new Error('The file has no sites and no topics. To stop every site, restart the daemon with it.');
      const kept = NEED_RESTART.filter((name) => !isDeepStrictEqual(next[name], initial[name]));
      if (kept.length > 0) log.warn({ settings: kept }, 'These settings take effect only at a restart');
      // A job under way may still use a secret that the new file no longer reads.
      const secrets = { ...current.secrets, ...next.secrets };
      const before = current;
      current = { ...next, listen: initial.listen, token: initial.token, secrets };
      await reconcile(context).catch((error: unknown) => {
        current = { ...before, secrets };
        throw error;
      });
      log.level = next.logLevel;
      for (const worker of workers) if (worker.name === 'harvest') worker.concurrency = next.concurrency;
    }

    let stopped: Promise<void> | undefined;
    return {
      url: server.url,
      operations,
      redis,
      log,
      async reload(load) {
        try {
          await take(load());
          selfWatch.noteReload();
          log.info('Configuration reloaded');
        } catch (error) {
          const { message: reason } = inPlainWords(error) as Error;
          selfWatch.noteReload(reason);
          log.error({ reason }, 'The configuration was not reloaded');
        }
      },
      stop: () => (stopped ??= close()),
    };
  } catch (error) {
    await close();
    throw inPlainWords(error);
  }
}
