import { Queue } from 'bullmq';
import type { Ledger } from '../alerts/ledger.js';
import type { Message } from '../alerts/alert.js';
import type { Digest } from '../alerts/watch.js';
import { alertKey } from './alerts.js';
import type { RedisClient } from './connect.js';
import { QUEUE_PREFIX } from './keys.js';

export interface ChannelState {
  /** The last entries read from the alert stream and from the digest stream. */
  lastAlert: string;
  lastDigest: string;
  ledger: Ledger;
}

export interface WatchState {
  /** The last entries read from the topic's runs stream and from its record stream. */
  lastRun: string;
  lastRecord: string;
  /** Digests of runs that are still being published, each with its first record entry. */
  open: (Digest & { firstEntry: string })[];
}

/** A state as it was read. Any daemon may move it on, and of those that try at once, one succeeds. */
export interface Reading<State, Output> {
  state: State | undefined;
  /** Stores the next state with what it gave rise to, both or neither. False if another daemon came first. */
  replace(next: State, output: Output[]): Promise<boolean>;
}

export const DIGEST_STREAM = alertKey('digests');
export const NOTIFY_QUEUE = 'notify';
const MOST_DIGESTS = 2000;
const MOST_WAITING_MESSAGES = 1000;
/** What belongs to a channel or topic that no daemon knows any longer goes away by itself. */
const UNUSED_SECONDS = 7 * 24 * 3600;

const outboxKey = (channel: string): string => alertKey(`outbox:${channel}`);
const watchKey = (topic: string): string => alertKey(`watch:${topic}`);

const replacing = (append: string): string => `
if (redis.call('HGET', KEYS[1], 'revision') or '0') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'revision', ARGV[1] + 1, 'state', ARGV[2])
for at = 3, #ARGV do ${append} end
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ${UNUSED_SECONDS}) end
return 1`;

const REPLACE_CHANNEL = replacing(`
  redis.call('RPUSH', KEYS[2], ARGV[at])
  redis.call('LTRIM', KEYS[2], -${MOST_WAITING_MESSAGES}, -1)`);

const REPLACE_WATCH = replacing(`
  redis.call('XADD', KEYS[2], 'MAXLEN', '~', ${MOST_DIGESTS}, '*', unpack(cjson.decode(ARGV[at])))`);

async function read<State, Output>(
  redis: RedisClient,
  script: string,
  key: string,
  outputKey: string,
): Promise<Reading<State, Output>> {
  const [revision, json] = await redis.hmget(key, 'revision', 'state');
  return {
    state: json ? (JSON.parse(json) as State) : undefined,
    async replace(next, output) {
      const values = [next, ...output].map((value) => JSON.stringify(value));
      return (await redis.eval(script, 2, key, outputKey, revision ?? '0', ...values)) === 1;
    },
  };
}

export function readChannel(redis: RedisClient, channel: string): Promise<Reading<ChannelState, Message>> {
  return read(redis, REPLACE_CHANNEL, alertKey(`channel:${channel}`), outboxKey(channel));
}

/** Its output is entries for the digest stream, each as a flat list of fields and values. */
export function readWatch(redis: RedisClient, topic: string): Promise<Reading<WatchState, string[]>> {
  return read(redis, REPLACE_WATCH, watchKey(topic), DIGEST_STREAM);
}

export async function forgetWatch(redis: RedisClient, topic: string): Promise<void> {
  await redis.del(watchKey(topic));
}

export async function newestEntry(redis: RedisClient, stream: string): Promise<string> {
  return (await redis.xrevrange(stream, '+', '-', 'COUNT', 1))[0]?.[0] ?? '0-0';
}

const REPLACE_FIRST = `if redis.call('LINDEX', KEYS[1], 0) == ARGV[1] then redis.call('LSET', KEYS[1], 0, ARGV[2]) end`;

export interface WaitingMessage {
  message: Message;
  replace(next: Message): Promise<unknown>;
  remove(): Promise<unknown>;
}

/** The message that has waited longest. It stays in the outbox until `remove`. */
export async function nextMessage(redis: RedisClient, channel: string): Promise<WaitingMessage | undefined> {
  const key = outboxKey(channel);
  const json = await redis.lindex(key, 0);
  if (!json) return undefined;
  return {
    message: JSON.parse(json) as Message,
    replace: (next) => redis.eval(REPLACE_FIRST, 1, key, json, JSON.stringify(next)),
    remove: () => redis.lrem(key, 1, json),
  };
}

export async function hasMessages(redis: RedisClient, channel: string): Promise<boolean> {
  return (await redis.exists(outboxKey(channel))) === 1;
}

export function openNotifyQueue(redis: RedisClient): Queue<{ channel: string }> {
  const options = { connection: redis, prefix: QUEUE_PREFIX, streams: { events: { maxLen: 100 } } };
  // The shared connection reports its own outages.
  return new Queue<{ channel: string }>(NOTIFY_QUEUE, options).on('error', () => {});
}
