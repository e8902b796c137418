import { z } from 'zod';
import { change } from './records.js';

const figure = z.union([z.number(), z.string()]).optional();

const reason = z.object({
  code: z.string(),
  field: z.string().optional(),
  message: z.string(),
  expected: figure,
  found: figure,
  samples: z.array(z.string()).optional(),
});

/** What one version made of a run's pages. */
const reading = z.object({
  wrapper: z.number().describe('The version that read its pages.'),
  verdict: z
    .object({
      status: z.enum(['healthy', 'drifting', 'broken', 'unavailable', 'empty']),
      reasons: z.array(reason),
      stale: z.array(z.string()).optional(),
    })
    .meta({ id: 'Verdict' }),
  records: z.number(),
  fill: z.record(z.string(), z.number()).describe('For each field, the share of records that have it.'),
});

export const run = reading
  .extend({
    id: z.string(),
    at: z.string(),
    durationMs: z.number(),
    outcome: z.enum(['published', 'shadow', 'skipped', 'held', 'released', 'discarded', 'superseded']),
    complete: z.boolean(),
    pages: z.number(),
    stated: z.number().optional().describe('How many records its listings say that they have.'),
    added: z.number(),
    changed: z.number(),
    removed: z.number(),
    firstReading: reading.optional().describe('Of a held run that a later version has read again.'),
    warnings: z.array(z.object({ code: z.string(), message: z.string() })),
  })
  .meta({ id: 'Run' });

export const consequences = z
  .object({
    added: z.number(),
    changed: z.number(),
    removed: z.number(),
    changes: z.array(change).describe('At most 200 of each kind.'),
    runs: z.array(run).describe('The held runs and the run that would follow, as they would end. Newest first.'),
    records: z.number().describe('How many the site would then have.'),
    lacks: z.array(z.string()).describe('The fields that it would have no rule for.'),
    problem: z.string().optional().describe('Why it could not be learned.'),
  })
  .meta({ id: 'Consequences' });

export type Consequences = z.infer<typeof consequences>;
export type Run = z.infer<typeof run>;
