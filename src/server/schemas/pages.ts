import { z } from 'zod';
import type { ApiSite } from '../../config/site-schema.js';
import { recordData, recordText } from './records.js';
import { evidence } from './versions.js';

const pageRecord = z
  .object({
    data: recordData,
    text: recordText,
    problems: z.array(z.object({ field: z.string(), text: z.string(), message: z.string() })),
    places: z
      .array(z.object({ field: z.string(), text: z.string(), offset: z.number() }))
      .describe("Where each value stands: `offset` is the `data-rewrap-at` of an element of the page's view."),
  })
  .meta({ id: 'PageRecord' });

export const shownPage = z
  .object({
    id: z.string(),
    url: z.string(),
    otherHosts: z.array(z.string()).describe('The further hosts that it takes styles or images from.'),
    records: z.array(pageRecord),
  })
  .meta({ id: 'Page', description: 'A page that this daemon holds open, until an hour after its last use.' });

export const preview = z
  .object({
    records: z.array(pageRecord),
    notes: z.array(z.object({ code: z.string(), field: z.string().optional(), message: z.string() })),
    evidence: z.array(evidence).describe('For and against an adapted proposal.'),
  })
  .meta({ id: 'Preview' });

export const look = z
  .object({
    kind: z.enum(['list', 'product', 'home', 'nothing']).describe('What the address led to.'),
    name: z.string().describe('A name for the site.'),
    settings: z.custom<Partial<ApiSite>>().meta({ type: 'object' }).describe('What to add the site with.'),
    page: shownPage.describe('With the records that were found on it.'),
    trusted: z.boolean().describe('It would publish with no one looking.'),
    hasMore: z.boolean().describe('There are more records than its first pages show.'),
    watchedBy: z.string().optional().describe('A site of the topic that has these pages already.'),
    remarks: z.array(z.string()),
  })
  .meta({ id: 'Look' });

export type Look = z.infer<typeof look>;
export type PageRecord = z.infer<typeof pageRecord>;
export type ShownPage = z.infer<typeof shownPage>;
export type Preview = z.infer<typeof preview>;
