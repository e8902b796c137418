import { z } from 'zod';
import { shownPage } from './pages.js';
import { pair } from './records.js';
import { correction, evidence, origin, version } from './versions.js';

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
