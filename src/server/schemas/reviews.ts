import { z } from 'zod';
import { shownPage } from './pages.js';
import { pair } from './records.js';
import { correction, evidence, origin, version } from './versions.js';
import type { RecordData } from '../../engine/values/fields.js';

export const reviewSummary = z
  .object({
    site: z.string(),
    topic: z.string(),
    id: z.string().describe('Changes when the proposal does.'),
    origin,
    beforeFirstRun: version.shape.beforeFirstRun,
    at: z.string(),
    evidence: z.array(evidence),
  })
  .meta({ id: 'ReviewSummary' });

export const review = reviewSummary
  .extend({
    pairs: z.array(pair).describe('The records on its own pages, beside the published ones.'),
    corrections: z
      .array(correction.pick({ field: true, value: true }).strip())
      .describe('Those that can be taken back.'),
    oldPage: shownPage.optional().describe('From the last healthy run, read by the current version.'),
    newPage: shownPage.optional().describe('Read by the proposal.'),
  })
  .meta({ id: 'Review' });

export const fixResult = z.object({
  pairs: z.array(pair),
  page: shownPage.optional().describe('A saved page, read with the new rule.'),
  version: z.number().optional().describe('The new version, if the fix was applied.'),
});

export type ReviewSummary = z.infer<typeof reviewSummary>;
export type Review = z.infer<typeof review>;
export type FixResult = z.infer<typeof fixResult>;

export const doubt = z
  .object({
    site: z.string(),
    topic: z.string(),
    id: z.string().describe('The same for as long as the question is open.'),
    since: z.string(),
    records: z.number().describe('How many wait for the answer.'),
    question: z.string(),
    message: z.string().describe('Why it is asked.'),
    url: z.string().describe('The page of `card`, or the listing.'),
    field: z.string().optional().describe('Absent where the doubt is whether records are gone.'),
    card: z.string().optional().describe('What one of the records says.'),
    last: z.custom<RecordData[string]>().meta({}).optional().describe('The value which that record keeps meanwhile.'),
    choices: z.array(z.object({ answer: z.string(), text: z.string() })),
  })
  .meta({ id: 'Doubt' });

export type Doubt = z.infer<typeof doubt>;
