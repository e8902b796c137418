import { z } from 'zod';
import { CONDITION_KINDS, NOTICE_KINDS } from '../alerts/alert.js';
import { duration, httpUrl, list, name, section, text } from './building-blocks.js';

const allowPrivateNetwork = z.boolean().optional().describe("Default: the file's own allowPrivateNetwork.");
const headers = z.record(text, z.string()).optional();
const address = z.string().regex(/^[^\r\n]*[^\s@]@[^\s@][^\r\n]*$/, 'must be an e-mail address');

const signingSecret = z
  .string()
  .regex(
    /^(whsec_)?(?=.{32})([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
    'must be 24 or more random bytes in base64; `openssl rand -base64 32` makes such a secret',
  );

const smtpUrl = z
  .string()
  .refine(
    (url) => /^smtps?:\/\/./.test(url) && URL.canParse(url),
    'must be a URL such as smtp://user:password@host:587',
  );

export const channelSchema = z.discriminatedUnion('type', [
  section({ type: z.literal('webhook'), url: httpUrl, secret: signingSecret, headers, allowPrivateNetwork }),
  section({ type: z.literal('slack'), url: httpUrl.describe('An incoming webhook.'), allowPrivateNetwork }),
  section({
    type: z.literal('email'),
    url: smtpUrl,
    from: address,
    to: list(address),
    tls: section({ ca: text.optional(), servername: text.optional() })
      .optional()
      .describe("The path of a PEM file with the relay's certificate or its authority, and the name that it bears."),
    ehlo: z
      .hostname()
      .optional()
      .describe("The name to greet the relay with. Default: this machine's full name, or else the domain of `from`."),
    allowPrivateNetwork,
  }),
  section({
    type: z.literal('alertmanager'),
    url: httpUrl.describe('Its base address.'),
    headers,
    allowPrivateNetwork,
  }),
]);

export const routeSchema = section({
  channels: list(name),
  sites: list(text).optional().describe('Site names, in which * stands for any text. Default: all.'),
  kinds: list(z.enum([...CONDITION_KINDS, ...NOTICE_KINDS, 'watch']))
    .optional()
    .describe('Default: all.'),
  wait: duration.default('2m').describe('An alert that resolves within this time is never sent.'),
  groupWait: duration.default('30s').describe('How long a message waits for others to join it.'),
  remind: z
    .union([duration, z.literal(false)])
    .default('12h')
    .describe('How often an alert that still fires is sent again.'),
  recovery: z.boolean().default(true).describe('Send a message when an alert resolves.'),
});

export type Channel = z.output<typeof channelSchema>;
export type ChannelOf<Type extends Channel['type']> = Extract<Channel, { type: Type }>;
export type Route = z.output<typeof routeSchema>;
