import { Webhook } from 'standardwebhooks';
import { request } from 'undici';
import type { ChannelOf } from '../../config/alert-schema.js';
import { guardedAgent } from '../../crawl/address-guard.js';
import { retryAfterMs } from '../../crawl/manners.js';
import { DeliveryError, type Message } from '../alert.js';
import { word } from '../wording.js';

export const DELIVERY_TIMEOUT_MS = 15_000;
const QUOTED_BYTES = 200;
/** These fault the body. Any other refusal may end with a new configuration or a mended receiver. */
const HOPELESS_STATUSES = [400, 413, 422];

interface Receiver {
  url: string;
  headers?: Record<string, string>;
  allowPrivateNetwork?: boolean;
}

/** Posts JSON. It follows no redirect, and its errors leave out the URL, which is often the credential itself. */
export async function post(receiver: Receiver, json: string, ownHeaders: Record<string, string> = {}): Promise<void> {
  const url = new URL(receiver.url);
  const headers = new Headers({ 'user-agent': 'Rewrap', ...receiver.headers });
  for (const [name, value] of Object.entries({ 'content-type': 'application/json', ...ownHeaders }))
    headers.set(name, value);
  if (url.username) {
    const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    headers.set('authorization', `Basic ${Buffer.from(credentials).toString('base64')}`);
  }
  const answer = await request(url, {
    method: 'POST',
    headers: Object.fromEntries(headers),
    body: json,
    dispatcher: guardedAgent(receiver.allowPrivateNetwork),
    signal: AbortSignal.timeout(DELIVERY_TIMEOUT_MS),
  });
  if (answer.statusCode < 300) return void (await answer.body.dump());

  let opening = '';
  for await (const chunk of answer.body) {
    opening = String((chunk as Buffer).subarray(0, QUOTED_BYTES))
      .replace(/\s+/g, ' ')
      .trim();
    break;
  }
  throw new DeliveryError(`${url.host} answered ${answer.statusCode}${opening && `: ${opening}`}`, {
    hopeless: HOPELESS_STATUSES.includes(answer.statusCode),
    retryAfterMs: retryAfterMs(String(answer.headers['retry-after'] ?? ''), Date.now()),
  });
}

/** Standard Webhooks. Each attempt is signed anew, since receivers refuse an old timestamp. */
export async function sendWebhook(channel: ChannelOf<'webhook'>, message: Message): Promise<void> {
  const { title, paragraphs } = word(message);
  const data = { title, text: paragraphs.join('\n\n'), alerts: message.alerts };
  const body = JSON.stringify({ type: 'rewrap.alerts', timestamp: message.at, data });
  const now = new Date();
  await post(channel, body, {
    'webhook-id': message.id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(channel.secret).sign(message.id, now, body),
  });
}
