import { CronExpressionParser } from 'cron-parser';
import { z } from 'zod';
import type { RecordText } from '../engine/values/fields.js';
import {
  count,
  currency,
  duration,
  httpUrl,
  list,
  name,
  regularExpression,
  section,
  succeeds,
  text,
} from './building-blocks.js';
import { BUILT_IN_TOPIC } from './built-in-topic.js';
import { fieldName } from './topic-schema.js';

// The parser also takes an empty text and fewer fields, and reads them as "every minute" or worse.
const schedule = z
  .string()
  .refine(
    (cron) =>
      [5, 6].includes(cron.trim().split(/\s+/).length) && succeeds(() => CronExpressionParser.parse(cron).next()),
    'must be a cron expression of five fields, or six with seconds first, such as "0 * * * *"',
  );

const timezone = z
  .string()
  .refine(
    (timeZone) => succeeds(() => new Intl.DateTimeFormat('en', { timeZone })),
    'must be an IANA name, such as Europe/Paris',
  );

const locale = z
  .string()
  .refine((tag) => succeeds(() => new Intl.Locale(tag)), 'must be a language tag, such as de-DE or en-US');

/** A record as the page shows it. Its `page`, if it has one, is the address of that page. */
export const exampleSchema: z.ZodType<RecordText> = z.lazy(() =>
  z.record(z.string(), z.union([z.string(), z.array(z.string()), exampleSchema, z.array(exampleSchema)])),
);

const examples = z.array(exampleSchema).min(1, 'must hold a record; leave it out to have the records found');

export const pageLimits = {
  maxPageBytes: count.optional().describe('The size of a page after decompression. Default: 20 MB.'),
  maxNesting: count.optional().describe('How deep elements may nest. Default: 1000.'),
  maxRedirects: z.int().nonnegative().optional().describe('Default: 10.'),
  requestTimeoutMs: count.optional().describe('From sending a request to the last byte of its answer. Default: 30000.'),
  maxPages: count.optional().describe('List pages a run. A run that reaches it is incomplete. Default: 1000.'),
  maxPageRecords: count.optional().describe('Records on one page. Default: 50000.'),
  maxUrls: count.optional().describe('Addresses in `urls`. Default: 10000.'),
};

const follow = section({
  include: list(text).describe("Patterns over a link's path and query, in which * stands for any text."),
  exclude: list(text).optional(),
  depth: count.optional().describe('How many links away from a start page.'),
});

const render = section({
  waitFor: text.optional().describe('A selector that the page must show before it is read.'),
  loadMore: text.optional().describe('The selector of a button to press until it is gone.'),
  scroll: z.boolean().optional().describe('Scroll down until nothing more arrives.'),
  maxSteps: count.optional().describe('The most presses and scrolls on one page.'),
});

const detail = section({
  link: fieldName.describe("The url field that leads to a record's own page."),
  fields: list(fieldName).describe("The topic's fields that are read from that page."),
  examples: examples.optional(),
  refresh: duration.default('7d').describe('How long until an unchanged record is fetched again.'),
  maxPages: count.default(500).describe('Detail pages a run.'),
});

const login = section({
  url: httpUrl.describe('The page that shows the form.'),
  form: z
    .record(text, z.string())
    .refine((inputs) => Object.keys(inputs).length > 0, 'must name the inputs to fill in, such as email and password')
    .describe("What to type, by the inputs' names. The form's other inputs are sent as they are."),
});

const override = section({ css: text.optional(), attr: text.optional(), pattern: regularExpression.optional() });

/** One part of a record's key: a field, or what a pattern's first group (or else its match) keeps of a field. */
const keyPart = z.union([fieldName, section({ field: fieldName, pattern: regularExpression })]);

const repair = z.enum(['auto', 'review', 'off']).describe('Whether a trusted repair publishes by itself.');

/** What anyone who may reach the API can set. Nothing here names a file, reads the environment or widens access. */
export const apiSiteSchema = section({
  topic: name.default(BUILT_IN_TOPIC).describe('Left out: the built-in topic `products`.'),
  start: list(httpUrl).describe('The first list pages.').optional(),
  urls: list(httpUrl).describe('Product pages of any number of shops, in place of `start`.').optional(),
  examples: examples.optional().describe('Records as a page shows them. Left out: discovered, or adapted.'),
  login: login.optional().describe("Sign in through the site's own form."),
  key: list(keyPart).describe("Replaces the topic's key.").optional(),
  ignore: list(fieldName).describe("Fields whose change alone is not published, besides the topic's.").optional(),
  schedule: schedule.optional().describe('Cron: five fields, or six with seconds first.'),
  timezone: timezone.optional().describe('The zone of the schedule.'),
  repair: repair.optional(),
  publish: z.boolean().optional().describe('false runs the site in shadow.'),
  allowEmpty: z.boolean().optional().describe('A listing with no records is normal for this site.'),

  pagination: text
    .optional()
    .describe(
      'auto, none, a selector for the next link, or a URL template with {page} or a {cursor} of the last reply.',
    ),
  follow: follow.optional().describe('Links that lead to further list pages.'),
  sitemaps: list(httpUrl).optional(),
  search: httpUrl.optional().describe("A URL template with {keyword}. Left out: the site's own search form."),
  searchFor: list(text).describe('Keywords whose search results are harvested like any listing.').optional(),
  detail: detail.optional(),
  delayMs: z.int().nonnegative().optional().describe('Between requests to one host, across all daemons.'),
  concurrency: count.max(32).optional().describe('Requests in flight in one run.'),
  render: z.union([z.boolean(), render]).optional().describe('Load pages in Chromium.'),
  charset: text.optional().describe('Overrides what the server and the page declare.'),

  locale: locale.optional().describe('Settles decimal marks and the order of day and month.'),
  currency: currency.optional(),
  choices: z
    .record(text, z.record(z.string(), text))
    .optional()
    .describe("For each choice field, the site's words and their values."),
  overrides: z.record(text, override).optional().describe('Hand-written rules in place of learned ones.'),
});

/** A site as the daemon uses it. Parsing one again changes nothing. */
export const siteSchema = section({
  ...apiSiteSchema.shape,
  start: z
    .union([z.array(httpUrl), list(httpUrl)])
    .default([])
    .describe('The first list pages.'),
  file: text.optional().describe('A CSV file to read at each harvest, in place of `start`.'),
  schedule: schedule.default('0 * * * *').describe('Cron: five fields, or six with seconds first.'),
  timezone: timezone.default('UTC').describe('The zone of the schedule.'),
  repair: repair.default('auto'),
  publish: apiSiteSchema.shape.publish.default(true),
  repairCooldown: duration.default('10m').describe('The least time between two repairs.'),
  maxRepairsPerDay: count.default(5),
  allowEmpty: apiSiteSchema.shape.allowEmpty.default(false),
  allowPrivateNetwork: z.boolean().default(false).describe('Allow private, loopback and link-local addresses.'),
  limits: section(pageLimits).optional(),
  headers: z.record(text, z.string()).optional(),
  cookies: z.record(text, z.string()).optional(),
  auth: section({ username: z.string(), password: z.string() }).optional().describe('HTTP basic authentication.'),
  proxy: httpUrl.optional(),
});

export type Site = z.output<typeof siteSchema>;
export type ApiSite = z.output<typeof apiSiteSchema>;

/** The settings that a site with `urls` has no use for. */
export const LIST_SETTINGS = ['start', 'follow', 'sitemaps', 'searchFor', 'detail'] as const;

export function defaultsFor(site: { urls?: unknown; file?: unknown }, defaults: object): object {
  const applies = (key: string): boolean =>
    !(site.urls || site.file) || !LIST_SETTINGS.some((setting) => setting === key);
  return Object.fromEntries(Object.entries(defaults).filter(([key]) => applies(key)));
}

/** The site without what must not be shown in a log, an alert or the API. */
export function withoutSecrets<Settings extends Partial<Site>>(
  site: Settings,
): Omit<Settings, 'headers' | 'cookies' | 'auth' | 'proxy' | 'login'> {
  const { headers, cookies, auth, proxy, login, ...rest } = site;
  return rest;
}
