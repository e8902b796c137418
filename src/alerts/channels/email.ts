import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { domainToASCII } from 'node:url';
import { createTransport } from 'nodemailer';
import type { ChannelOf } from '../../config/alert-schema.js';
import { resolvePublic } from '../../crawl/address-guard.js';
import { DeliveryError, type Message } from '../alert.js';
import { clip, word } from '../wording.js';
import { DELIVERY_TIMEOUT_MS } from './webhook.js';

type SmtpError = Error & { command?: string; responseCode?: number; recipient?: string };

/** For a machine without a full name Nodemailer would say [127.0.0.1], which strict relays refuse. */
function greetingName({ ehlo, from }: ChannelOf<'email'>): string {
  return ehlo ?? (hostname().includes('.') ? hostname() : domainToASCII(from.replace(/.*@|>.*/g, '').trim()));
}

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
    name: greetingName(channel),
    tls: {
      servername: channel.tls?.servername ?? (isIP(name) ? undefined : name),
      ca: channel.tls?.ca && readFileSync(channel.tls.ca),
    },
    auth,
    // A password crosses the internet only after STARTTLS.
    requireTLS: Boolean(auth) && !channel.allowPrivateNetwork,
    connectionTimeout: DELIVERY_TIMEOUT_MS,
    greetingTimeout: DELIVERY_TIMEOUT_MS,
    socketTimeout: DELIVERY_TIMEOUT_MS,
  });
  const { title, paragraphs } = word(message);
  const { rejectedErrors: refusals = [] } = await transport
    .sendMail({
      from: channel.from,
      to: channel.to,
      envelope: message.recipients && { from: channel.from, to: message.recipients },
      subject: `[Rewrap] ${clip(title, 150)}`,
      text: `${paragraphs.join('\n\n')}\n`,
      messageId: `<${message.id}@rewrap.invalid>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
    })
    .catch(({ message: reason, command, responseCode = 0 }: SmtpError) => {
      const advice = /certificate/i.test(reason) ? '. Give the channel `tls.ca`, or the right `tls.servername`.' : '';
      const hopeless = command === 'DATA' && responseCode >= 500;
      throw new DeliveryError(`${name}: ${reason}${advice}`, { hopeless });
    });
  // Nodemailer counts a message as sent if any one recipient is accepted.
  if (refusals.length === 0) return;
  const recipients = refusals.flatMap(({ recipient, responseCode = 0 }) => (responseCode < 500 ? recipient! : []));
  const reasons = refusals.map(({ recipient, response }) => `${recipient} (${response})`);
  throw new DeliveryError(`${name} refused ${reasons.join(', ')}`, {
    hopeless: recipients.length < refusals.length,
    recipients,
  });
}
