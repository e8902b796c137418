import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { RedisServer } from '../config/schema.js';
import { joinEmbeddedRedis } from './embedded.js';
import { checkFormat } from './format.js';
import { UPDATES_CHANNEL } from './keys.js';
import { explainRedisError, inPlainWords, RedisError } from './redis-error.js';

export type RedisClient = Redis | Cluster;

export interface RedisConnection {
  /** BullMQ's queues and workers can share it. A blocking read needs a `duplicate()`, and may block for 15 s at most. */
  client: RedisClient;
  /** Where Redis is, without credentials. */
  address: string;
  /** Call it last: it stops the private Redis unless another process is using it. */
  close(): Promise<void>;
}

interface Log {
  info(message: string): void;
  warn(message: string): void;
}

export interface OpenOptions {
  /** A daemon's commands wait for as long as Redis is away. Anyone else's fail after a few seconds. */
  daemon?: boolean;
  log?: Log;
}

/** What CLIENT LIST calls a daemon's connections. */
export const DAEMON_CLIENT = 'rewrap-daemon';

const CONNECT_TIMEOUT_MS = 5000;
/** A connection that owes an answer for this long is dead, and is replaced. BullMQ blocks for ten seconds at most. */
const SILENCE_TIMEOUT_MS = 20_000;
/** A cluster takes `cluster-node-timeout`, 15 s by default, to replace a primary. Each try counts as a redirection. */
const FAILOVER_RETRY_MS = 500;
const FAILOVER_TRIES = 120;
const PROBE_KEY = 'rewrap:probe';
const OLDEST_REDIS = '6.2';
const reconnectDelayMs = (attempt: number): number => Math.min(attempt * 100, 2000);

/** Connects to the configured Redis or to the private one, which is started if need be. Throws a RedisError. */
export async function openRedis(
  { redis: server, dataDir }: { redis?: RedisServer; dataDir: string },
  { daemon = false, log }: OpenOptions = {},
): Promise<RedisConnection> {
  const embedded = server ? undefined : await joinEmbeddedRedis(dataDir, (message) => log?.warn(message));
  const address = server ? new URL(server.url).host : dataDir;
  const options: RedisOptions = {
    lazyConnect: true,
    connectionName: daemon ? DAEMON_CLIENT : undefined,
    connectTimeout: CONNECT_TIMEOUT_MS,
    socketTimeout: SILENCE_TIMEOUT_MS,
    keepAlive: 10_000,
    maxRetriesPerRequest: daemon ? null : 8,
    // After a failover the old primary answers READONLY; its name then leads to the new one.
    reconnectOnError: (error) => error.message.startsWith('READONLY'),
  };
  const client = server
    ? serverClient(server, options, daemon)
    : new Redis({ ...options, path: embedded?.socket, retryStrategy: reconnectDelayMs });

  async function close(): Promise<void> {
    client.removeAllListeners('reconnecting').disconnect();
    await embedded?.leave();
  }

  try {
    await firstConnection(client, address);
    await checkServers(client, address, daemon ? log : undefined);
    // A user may have the keys and lack the channel. That is to be found out now, and not at the end of each job.
    if (daemon) await client.publish(UPDATES_CHANNEL, '');
  } catch (error) {
    await close();
    throw inPlainWords(error);
  }
  if (log) reportOutages(client, address, log);
  return { client, address, close };
}

/** Like `openRedis`, but refuses data that this release cannot read, before even a queue has written beside it. */
export async function openStore(...args: Parameters<typeof openRedis>): Promise<RedisConnection> {
  const connection = await openRedis(...args);
  try {
    await checkFormat(connection.client);
    return connection;
  } catch (error) {
    await connection.close();
    throw inPlainWords(error);
  }
}

/** Throws a RedisError unless Redis is connected and takes writes. One that is full still answers PING. */
export async function checkReady(client: RedisClient): Promise<void> {
  // A command would wait for the connection to come back.
  if (client.status !== 'ready') throw new RedisError('The connection to Redis is down.');
  // XX with a key that never exists: a write to Redis, which stores nothing.
  await client.set(PROBE_KEY, '', 'XX').catch((error: Error) => {
    throw new RedisError(explainRedisError(error) ?? error.message);
  });
}

/** The servers that hold the data: the one Redis, or each primary of a cluster. */
export function primaries(client: RedisClient): Redis[] {
  return client instanceof Cluster ? client.nodes('master') : [client];
}

function serverClient(server: RedisServer, shared: RedisOptions, isPatient: boolean): RedisClient {
  const url = new URL(server.url);
  const db = Number(url.pathname.slice(1));
  const usesTls = url.protocol === 'rediss:' || server.tls;
  const nodeAt = (host: string, port: string): { host: string; port: number; tls?: ConnectionOptions } => ({
    host,
    port: Number(port || 6379),
    tls: usesTls ? tlsOptions(host, server.tls) : undefined,
  });
  const node = nodeAt(url.hostname.replace(/^\[|\]$/g, ''), url.port);
  const options: RedisOptions = {
    ...shared,
    ...node,
    username: decodeURIComponent(url.username) || undefined,
    password: server.password ?? (decodeURIComponent(url.password) || undefined),
  };
  if (!server.cluster) return new Redis({ ...options, db, retryStrategy: reconnectDelayMs });
  if (db > 0) throw new RedisError(`A Redis Cluster has only database 0. Take /${db} off its URL.`);
  return new Cluster([node], {
    lazyConnect: true,
    redisOptions: options,
    clusterRetryStrategy: reconnectDelayMs,
    slotsRefreshTimeout: CONNECT_TIMEOUT_MS,
    ...(isPatient && { maxRedirections: FAILOVER_TRIES }),
    retryDelayOnFailover: FAILOVER_RETRY_MS,
    retryDelayOnClusterDown: FAILOVER_RETRY_MS,
    // Left to itself the client connects to the address of a name, for which no certificate is valid.
    dnsLookup: (host, found) => found(null, host),
    // The one place where a node that the cluster names can be given options of its own: here its name for TLS.
    natMap: (address) => nodeAt(address.replace(/:\d+$/, ''), address.replace(/.*:/, '')),
  });
}

/** Node sends no server name (SNI) unless it is given one, and an IP address may not be one. */
function tlsOptions(host: string, { ca, cert, key, servername }: RedisServer['tls'] = {}): ConnectionOptions {
  const read = (path?: string): Buffer | undefined => (path === undefined ? undefined : readFileSync(path));
  return { ca: read(ca), cert: read(cert), key: read(key), servername: servername ?? (isIP(host) ? undefined : host) };
}

async function firstConnection(client: RedisClient, address: string): Promise<void> {
  // connect() rejects with "Connection is closed"; the cause comes before that, as an event.
  let cause: NodeJS.ErrnoException | undefined;
  const remember = (error: Error & { lastNodeError?: Error }): void => void (cause ??= error.lastNodeError ?? error);
  client.on('error', remember).on('node error', remember);
  try {
    await client.connect();
    // When the server refuses its database number, the client only emits an error, and goes on in database 0.
    if (client instanceof Redis && client.options.db) await client.select(client.options.db);
  } catch (error) {
    cause ??= error as Error;
    const advice =
      explainRedisError(cause) ??
      (/certificate/i.test(cause.message)
        ? `${cause.message}. Name its authority in \`redis.tls.ca\`, or the name it bears in \`redis.tls.servername\`.`
        : `${cause.code ?? cause.message.replace(/\.$/, '')}. Is it running, and does it use TLS (rediss://) or not (redis://)?`);
    throw new RedisError(`Cannot connect to Redis at ${address}: ${advice}`);
  }
}

async function checkServers(client: RedisClient, address: string, log?: Log): Promise<void> {
  for (const server of primaries(client)) {
    const info = await server.info();
    const fact = (name: string): string | undefined => new RegExp(`^${name}:(.*?)\\r?$`, 'm').exec(info)?.[1];
    const refusal = (reason: string): RedisError => new RedisError(`Redis at ${address} ${reason}`);
    const [version = OLDEST_REDIS, policy = 'noeviction'] = [fact('redis_version'), fact('maxmemory_policy')];
    if (version.localeCompare(OLDEST_REDIS, 'en', { numeric: true }) < 0) {
      throw refusal(`is version ${version}. Rewrap needs ${OLDEST_REDIS} or later.`);
    }
    if (fact('cluster_enabled') === '1' && !client.isCluster) {
      throw refusal('is a node of a cluster. Set `redis: { url: ..., cluster: true }`.');
    }
    if (log && policy !== 'noeviction') {
      const advice = `has maxmemory-policy ${policy}: when full it would drop Rewrap's state. Set it to noeviction.`;
      if (fact('maxmemory') !== '0') throw refusal(advice);
      log.warn(`Redis at ${address} ${advice}`);
    }
    if (fact('aof_enabled') === '0') {
      log?.warn(`Redis at ${address} has appendonly off: if it restarts, recent changes may be published again.`);
    }
  }
}

/** One line when Redis goes and one when it is back, however many attempts lie between. */
function reportOutages(client: RedisClient, address: string, log: Log): void {
  let away = false;
  client.on('reconnecting', () => {
    if (!away) log.warn(`Lost the connection to Redis at ${address}. Work waits until it is back.`);
    away = true;
  });
  client.on('ready', () => {
    if (away) log.info(`Redis at ${address} is back.`);
    away = false;
  });
}
