import { z } from 'zod';
import { name } from '../../config/building-blocks.js';
import { apiSiteSchema } from '../../config/site-schema.js';
import { topicSchema } from '../../config/topic-schema.js';
import { CONDITIONS } from '../condition.js';
import { pagedOf } from './paging.js';
import { run } from './runs.js';
import { fields, source } from './topics.js';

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
    key: z.array(z.string()),
    held: z.array(z.string()).describe('The runs that can be released or discarded, oldest first.'),
    rules: z.string().optional().describe('The current version in plain words.'),
    healthy: z.object({ fill: z.record(z.string(), range), recordsPerPage: range }).optional(),
  })
  .meta({ id: 'Site' });

export const siteChanges = apiSiteSchema.omit({ topic: true }).partial();

export const newSite = apiSiteSchema.extend({
  name,
  newTopic: topicSchema.optional().describe('Makes the topic too.'),
  page: z.string().optional().describe('The open page that the examples were taken from.'),
  acceptProposal: z.boolean().optional().describe('The proposal last previewed on `page` becomes version 1.'),
});

export type SiteSummary = z.infer<typeof siteSummary>;
export type SiteList = z.infer<typeof siteList>;
export type Site = z.infer<typeof site>;
