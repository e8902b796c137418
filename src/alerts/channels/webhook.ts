import { Webhook } from 'standardwebhooks';
import type { ChannelOf } from '../../config/alert-schema.js';
import type { Message } from '../message.js';
import { word } from '../wording.js';
import { post } from './post.js';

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
