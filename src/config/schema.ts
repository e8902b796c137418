import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { channelSchema, routeSchema } from './alert-schema.js';
import { ratesSchema } from './answer-schema.js';
import { count, list, name, section, text } from './building-blocks.js';
import { defaultsFor, pageLimits, siteSchema, withoutSecrets, type ApiSite, type Site } from './site-schema.js';
import { topicSchema } from './topic-schema.js';

const redisUrl = z
  .string()
  .refine(
    (url) => /^rediss?:\/\/[^/]+(\/\d*)?$/.test(url) && URL.canParse(url),
    'must be a URL such as redis://:password@host:6379/0, or rediss:// for TLS, with special characters percent-encoded',
  );

const redisServer = section({
  url: redisUrl.describe('The server, or any one node of a cluster.'),
  password: text.optional().describe('In place of a password in the URL.'),
  cluster: z.boolean().optional().describe('The server is a node of a Redis Cluster.'),
  tls: section({ ca: text.optional(), cert: text.optional(), key: text.optional(), servername: text.optional() })
    .optional()
    .describe('Paths of PEM files: a private authority, and a client certificate with its key.'),
});

const LISTEN = /^(?:\[([\da-fA-F:.]+)\]|([\w.-]+)):(\d{1,5})$/;

const retention = section({
  recordEntries: count.default(1_000_000).describe("Entries in a topic's record stream."),
  runEntries: count.default(10_000).describe("Entries in a topic's runs stream."),
  alerts: count.default(10_000).describe('Entries in the alert stream.'),
  siteRuns: count.default(100).describe("Runs in a site's history."),
  recordHistory: count.default(50).describe("Changes in a record's history."),
  versions: count.default(20).describe('Wrapper versions of a site.'),
  heldRuns: count.default(10).describe('Held runs of a site.'),
});

export const configSchema = section({
  redis: z
    .union([redisUrl.transform((url): z.output<typeof redisServer> => ({ url })), redisServer])
    .optional()
    .describe('Left out: a private Redis in the data folder.'),
  dataDir: text.default('.rewrap').describe('The folder of the private Redis, relative to this file.'),
  listen: z
    .string()
    .refine((address) => Number(LISTEN.exec(address)?.[3]) <= 65535, 'must be HOST:PORT, such as 127.0.0.1:7373')
    .default('127.0.0.1:7373')
    .describe('The address of the dashboard, the API and the metrics.'),
  token: z.string().min(16, 'must have 16 characters or more').optional().describe('Needed to listen beyond loopback.'),
  allowPrivateNetwork: z.boolean().default(false).describe('Allow private, loopback and link-local addresses.'),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  concurrency: count.default(50).describe('Sites that one daemon harvests at a time.'),
  limits: section({
    ...pageLimits,
    maxRequestBytes: count.default(1024 * 1024).describe('The body of an API request.'),
  }).prefault({}),
  retention: retention.prefault({}),
  include: list(text).optional().describe('Further files with topics and sites, such as sites/*.yaml.'),
  defaults: section(siteSchema.omit({ urls: true, file: true }).partial().shape)
    .prefault({})
    .describe('Settings for every site that does not state its own.'),
  topics: z.record(name, topicSchema).default({}),
  sites: z.record(name, siteSchema).default({}),
  rates: ratesSchema.optional().describe('What one unit of each currency is worth, for comparing prices across them.'),
  channels: z.record(name, channelSchema).default({}),
  routes: z.array(routeSchema).optional().describe('Left out: everything goes to every channel.'),
});

export interface Config extends z.output<typeof configSchema> {
  /** The environment variables that the file reads, by name. */
  secrets: Record<string, string>;
  /** What was skipped, each with its place. */
  warnings: string[];
}

export type RedisServer = z.output<typeof redisServer>;
export type Retention = z.output<typeof retention>;

export function listenAddress(listen: string): { host: string; port: number } {
  const [, ipv6, host, port] = LISTEN.exec(listen)!;
  return { host: ipv6 ?? host, port: Number(port) };
}

export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '').toLowerCase();
  return bare === 'localhost' || (ipaddr.isValid(bare) && ipaddr.process(bare).range() === 'loopback');
}

/** A site from the API takes the file's defaults, but never its credentials: they would go to any address it names. */
export function completeApiSite(config: Config, site: ApiSite): Site {
  return siteSchema.parse({ ...defaultsFor(site, withoutSecrets(config.defaults)), ...site });
}
