import type { JobsOptions } from 'bullmq';
import { setTimeout as sleep } from 'node:timers/promises';
import { subject, type DeliveryError } from '../../src/alerts/alert.js';
import { send } from '../../src/alerts/send.js';
import {
  forgetWatch,
  hasMessages,
  nextMessage,
  NOTIFY_QUEUE,
  openNotifyQueue,
} from '../../src/store/alert-channels.js';
import { QUEUE_PREFIX } from '../../src/store/keys.js';
import { PacedWorker } from '../../src/store/queues.js';
import { explainRedisError } from '../../src/store/redis-error.js';
import { topicRegister } from '../../src/store/registry.js';
import type { Context } from '../context.js';
import { collectMessages } from './collect.js';
import { digestRuns } from './digest.js';

type NotifyContext = Pick<Context, 'redis' | 'config' | 'redact' | 'log' | 'alerts'>;

const ROUND_MS = 500;
const THOROUGH_EVERY_MS = 60_000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
const GIVE_UP_AFTER_MS = 72 * 3_600_000;
/** One full mailbox must not keep later messages from the other recipients for long. */
const GIVE_UP_ON_SOME_AFTER_MS = 15 * 60_000;
const UNDELIVERED_AFTER_MS = 60_000;
const CHANNELS_AT_ONCE = 8;

/** A message's age ends its attempts, not their number. If a job is lost, the next round adds another. */
const JOB_OPTIONS: JobsOptions = {
  attempts: 10_000,
  backoff: { type: 'custom' },
  removeOnComplete: true,
  removeOnFail: true,
};

function retryDelayMs(attempts: number, _type?: string, error?: Error): number {
  const backOff = FIRST_RETRY_MS * 2 ** (attempts - 1);
  const asked = (error as Partial<DeliveryError> | undefined)?.advice?.retryAfterMs ?? 0;
  return Math.round(
    Math.max(Math.min(backOff, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2), Math.min(asked, 3_600_000)),
  );
}

/** Empties a channel's outbox in order, so that no recovery overtakes its alert. */
async function notify(
  { redis, config, log, alerts }: NotifyContext,
  channel: string,
  stop: AbortSignal,
): Promise<void> {
  const site = subject(channel);
  while (!stop.aborted && Object.hasOwn(config().channels, channel)) {
    const waiting = await nextMessage(redis, channel);
    if (!waiting) return;
    const { message } = waiting;
    const failure = await send(config(), channel, message).catch((error: DeliveryError) => error);
    if (!failure) {
      log.info({ channel, alerts: message.alerts.length }, 'Message sent');
      await waiting.remove();
      if (!message.recipients)
        await alerts.resolve(site, ['undelivered'], `The channel "${channel}" takes messages again`);
      continue;
    }
    const { hopeless, recipients = message.recipients } = failure.advice;
    const ageMs = Date.now() - Date.parse(message.at);
    const isGivenUp =
      (hopeless && !failure.advice.recipients?.length) ||
      ageMs > (recipients ? GIVE_UP_ON_SOME_AFTER_MS : GIVE_UP_AFTER_MS);
    const outcome = isGivenUp ? 'A message was given up' : 'A message was not delivered, and will be tried again';
    const summaries = message.alerts.slice(0, 10).map(({ summary }) => summary);
    log[isGivenUp ? 'error' : 'warn']({ channel, summaries }, `${outcome}: ${failure.message}`);
    if (hopeless || ageMs > UNDELIVERED_AFTER_MS) {
      const details = { reasons: summaries.map((text) => ({ message: text })), action: `${outcome}.` };
      const summary = `The channel "${channel}" did not take a message: ${failure.message}`;
      await alerts.raise({ site, kind: 'undelivered', summary, details });
    }
    if (!isGivenUp) {
      await waiting.replace({ ...message, recipients });
      throw failure;
    }
    await waiting.remove();
  }
}

/** Every daemon runs one. It resolves once it knows its place in the streams, so start it before the workers. */
export async function startNotifier(context: NotifyContext): Promise<{ close(): Promise<void> }> {
  const { redis, redact, log } = context;
  const stop = new AbortController();
  const queue = openNotifyQueue(redis);
  let lastThorough: { at: number; config?: object } = { at: 0 };
  let lastComplaint = '';

  async function round(): Promise<void> {
    const [config, now] = [context.config(), Date.now()];
    const channels = Object.keys(config.channels);
    const thorough = config !== lastThorough.config || now - lastThorough.at >= THOROUGH_EVERY_MS;
    if (channels.length === 0 && !thorough) return;
    for (const [name, { settings }] of await topicRegister.readAll(redis)) {
      if (channels.length > 0 && settings.watch?.length) await digestRuns(redis, name, settings, redact, config.rates);
      else if (thorough) await forgetWatch(redis, name);
    }
    for (const channel of channels) {
      await collectMessages(redis, config, channel, { now: Date.now(), thorough });
      if (await hasMessages(redis, channel)) {
        await queue.add(NOTIFY_QUEUE, { channel }, { ...JOB_OPTIONS, deduplication: { id: channel } });
      }
    }
    if (thorough) lastThorough = { at: now, config };
    lastComplaint = '';
  }

  function complain(error: Error): void {
    const complaint = explainRedisError(error) ?? error.message;
    if (complaint !== lastComplaint) log.error(`Alerts wait: ${complaint}`);
    lastComplaint = complaint;
  }

  async function keepGoing(): Promise<void> {
    while (await sleep(ROUND_MS, true, { signal: stop.signal }).catch(() => false)) await round().catch(complain);
  }

  await round().catch(complain);
  const rounds = keepGoing();
  const worker = new PacedWorker<{ channel: string }>(
    NOTIFY_QUEUE,
    ({ data }) => notify(context, data.channel, stop.signal),
    {
      connection: redis,
      prefix: QUEUE_PREFIX,
      concurrency: CHANNELS_AT_ONCE,
      stalledInterval: 10_000,
      runRetryDelay: 2000,
      settings: { backoffStrategy: retryDelayMs },
    },
  ).on('error', (err) => log.debug({ job: NOTIFY_QUEUE, err }, 'Queue error'));

  return {
    async close() {
      stop.abort();
      await Promise.all([rounds, worker.close()]);
      await queue.close();
    },
  };
}
