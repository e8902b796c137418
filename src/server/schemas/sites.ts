import { z } from 'zod';
import { name } from '../../config/building-blocks.js';
import { apiSiteSchema, type ApiSite } from '../../config/site-schema.js';
import { fieldsSchema, topicSchema, type WatchRule } from '../../config/topic-schema.js';
import { CONDITIONS } from '../condition.js';
import { pagedOf } from './paging.js';
import { run } from './runs.js';
import { version } from './versions.js';
import type { Fields } from '../../engine/values/fields.js';

export const source = z.enum(['file', 'api']).describe('What the configuration file defines is read-only here.');

/** As they are answered: always in full, where a request may give a bare type. */
export const fields = z.custom<Fields>().meta({
  id: 'TopicFields',
  type: 'object',
  description: 'Each field with its `type`, or a group with its own `fields`.',
});

export const topic = z
  .object({
    name: z.string(),
    source,
    fields,
    key: z.array(z.string()),
    keywords: z.array(z.string()),
    watch: z.array(z.custom<WatchRule>().meta({ type: 'object' })),
    sites: z.number(),
  })
  .meta({ id: 'Topic' });

export type Topic = z.infer<typeof topic>;

const range = z.object({ low: z.number(), high: z.number() });

export const siteParams = z.object({ site: z.string() });

export const siteSummary = z
  .object({
    name: z.string(),
    topic: z.string(),
    source,
    condition: z.enum(CONDITIONS),
    activity: z.enum(['harvesting', 'learning', 'repairing', 'adapting', 'publishing']).optional(),
    problem: z.string().optional().describe('Why it has no wrapper, or its new examples are not in use.'),
    partOf: z.string().optional().describe('Of one shop of a site with `urls`: that site.'),
    start: z.array(z.string()),
    schedule: z.string(),
    timezone: z.string().optional(),
    repair: z.enum(['auto', 'review', 'off']),
    paused: z.boolean(),
    publish: z.boolean().describe('False while it runs in shadow.'),
    records: z.number(),
    version: z.number().optional(),
    probation: z.boolean(),
    heldRuns: z.number(),
    reviewPending: z.boolean(),
    doubts: z.number().describe('The questions that wait for a person.'),
    detail: z
      .string()
      .optional()
      .describe('The name that the wrapper of its detail pages goes by, in place of a site.'),
    lacks: z.array(z.string()).describe("The topic's fields that it has no rule for."),
    lastRun: run.optional(),
    lastPublishedAt: z.string().optional(),
    nextRunAt: z.string().optional(),
  })
  .meta({ id: 'SiteSummary' });

export const siteList = pagedOf(siteSummary).extend({
  matching: z.number().describe('The sites that pass the filters, on all pages.'),
  totals: z
    .object({ sites: z.number(), attention: z.number(), healthy: z.number(), reviews: z.number(), records: z.number() })
    .describe('Over all sites, whatever the filters.'),
});

export const site = siteSummary
  .extend({
    fields,
    detailFields: z.array(z.string()).describe('Those that are read from detail pages.'),
    key: z.array(z.string()),
    held: z.array(z.string()).describe('The runs that can be released or discarded, oldest first.'),
    rules: z.string().optional().describe('The current version in plain words.'),
    healthy: z.object({ fill: z.record(z.string(), range), recordsPerPage: range }).optional(),
    inUse: version.optional().describe('The version that reads its pages.'),
    lastRefusal: z
      .object({ how: z.enum(['rejected', 'rolled-back']), at: z.string() })
      .optional()
      .describe('The last time that a person turned a wrapper down.'),
    firing: z.array(z.object({ kind: z.string(), at: z.string(), summary: z.string() })),
    settings: z
      .custom<Partial<ApiSite>>()
      .meta({ type: 'object' })
      .optional()
      .describe('What the API was told of it, without examples and with nothing of what a login types.'),
  })
  .meta({ id: 'Site' });

const page = z.string().optional().describe('The open page that the examples were taken from.');
const detailPage = z.string().optional().describe('The open page that the examples of `detail` were taken from.');
const newFields = fieldsSchema.optional().describe('Fields that its topic gains first.');

export const siteChanges = apiSiteSchema
  .omit({ topic: true })
  .partial()
  .extend({
    page,
    detailPage,
    newFields,
    unset: z.array(apiSiteSchema.keyof()).optional().describe('Settings that go back to their defaults.'),
  });

export const newSite = apiSiteSchema.extend({
  name,
  newTopic: topicSchema.optional().describe('Makes the topic too.'),
  page,
  detailPage,
  newFields,
  former: z
    .enum(['keep', 'purge'])
    .optional()
    .describe('What becomes of the records of a removed site that had this name and was another shop.'),
  acceptProposal: z.boolean().optional().describe('The proposal last previewed on `page` becomes version 1.'),
});

export type SiteSummary = z.infer<typeof siteSummary>;
export type SiteList = z.infer<typeof siteList>;
export type Site = z.infer<typeof site>;
