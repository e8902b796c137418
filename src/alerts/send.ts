import { redactor } from '../config/redact.js';
import type { Channel } from '../config/alert-schema.js';
import type { Config } from '../config/schema.js';
import { sendToAlertmanager } from './channels/alertmanager.js';
import { sendEmail } from './channels/email.js';
import { sendSlack } from './channels/slack.js';
import { sendWebhook } from './channels/webhook.js';
import { DeliveryError, type Message } from './alert.js';

function sendBy(channel: Channel, message: Message): Promise<void> {
  switch (channel.type) {
    case 'webhook':
      return sendWebhook(channel, message);
    case 'slack':
      return sendSlack(channel, message);
    case 'email':
      return sendEmail(channel, message);
    case 'alertmanager':
      return sendToAlertmanager(channel, message);
  }
}

/** One attempt. Throws a DeliveryError that is safe to log. */
export async function send(config: Config, name: string, message: Message): Promise<void> {
  try {
    await sendBy({ allowPrivateNetwork: config.allowPrivateNetwork, ...config.channels[name] }, message);
  } catch (error) {
    const { message: reason, code, advice } = error as DeliveryError & { code?: string };
    throw new DeliveryError(redactor(config.secrets)(reason || String(code)), advice);
  }
}
