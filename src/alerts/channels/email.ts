import { isIP } from 'node:net';
import { createTransport } from 'nodemailer';
import type { ChannelOf } from '../../config/alert-schema.js';
import { resolvePublic } from '../../crawl/address-guard.js';
import { DeliveryError, type Message } from '../alert.js';
import { clip, word } from '../wording.js';
import { DELIVERY_TIMEOUT_MS } from './webhook.js';

export async function sendEmail(channel: ChannelOf<'email'>, message: Message): Promise<void> {
  const url = new URL(channel.url);
  const name = url.hostname.replace(/^\[|\]$/g, '');
  const secure = url.protocol === 'smtps:';
  const auth = url.username
    ? { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) }
    : undefined;
  const transport = createTransport({
    host: channel.allowPrivateNetwork ? name : await resolvePublic(name),
    port: Number(url.port || (secure ? 465 : 587)),
    secure,
    tls: isIP(name) ? {} : { servername: name },
    auth,
    // A password crosses the internet only after STARTTLS.
    requireTLS: Boolean(auth) && !channel.allowPrivateNetwork,
    connectionTimeout: DELIVERY_TIMEOUT_MS,
    greetingTimeout: DELIVERY_TIMEOUT_MS,
    socketTimeout: DELIVERY_TIMEOUT_MS,
  });
  const { title, paragraphs } = word(message);
  try {
    await transport.sendMail({
      from: channel.from,
      to: channel.to,
      subject: `[Rewrap] ${clip(title, 150)}`,
      text: `${paragraphs.join('\n\n')}\n`,
      messageId: `<${message.id}@rewrap.invalid>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
    });
  } catch (error) {
    const { message: reason, command, responseCode = 0 } = error as Error & { command?: string; responseCode?: number };
    throw new DeliveryError(`${name}: ${reason}`, { hopeless: command === 'DATA' && responseCode >= 500 });
  }
}
