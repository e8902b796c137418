import type { Logger } from 'pino';
import { redactor } from '../src/config/redact.js';
import type { Config } from '../src/config/schema.js';
import { openNetwork, type Network } from '../src/crawl/network.js';
import { alertStore, type AlertStore } from '../src/store/alerts.js';
import type { RedisClient } from '../src/store/connect.js';
import { redisLogins, redisPace } from '../src/store/crawl-memory.js';
import { openQueues, type Queues } from '../src/store/queues.js';
import { openEnginePool, type EnginePool } from './engine-pool.js';

/** What both a daemon and a command work with. */
export interface Context {
  redis: RedisClient;
  /** The configuration as it was last loaded. */
  config(): Config;
  /** Masks the values that the configuration read from the environment. */
  redact(text: string): string;
  log: Logger;
  alerts: AlertStore;
  queues: Queues;
  engine: EnginePool;
  close(): Promise<void>;
}

/** What a job has besides: only a daemon fetches pages. */
export interface JobContext extends Context {
  network: Network;
  /** Aborted when the daemon will wait no longer for its jobs. */
  stop: AbortSignal;
}

/** Keeps one pace a host, and one session an account, with all daemons. */
export const openSharedNetwork = (redis: RedisClient): Network => openNetwork(redisPace(redis), redisLogins(redis));

export function openContext(redis: RedisClient, config: () => Config, log: Logger, stop?: AbortSignal): Context {
  const redact = (text: string): string => redactor(config().secrets)(text);
  const alerts = alertStore(redis, { maxEntries: config().retention.alerts, redact });
  const [queues, engine] = [openQueues(redis), openEnginePool(stop)];
  const close = async (): Promise<void> => void (await Promise.all([queues.close(), engine.close()]));
  return { redis, config, redact, log, alerts, queues, engine, close };
}
