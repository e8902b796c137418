import { z } from 'zod';

const figure = z.union([z.number(), z.string()]).optional();

const reason = z.object({
  code: z.string(),
  field: z.string().optional(),
  message: z.string(),
  expected: figure,
  found: figure,
  samples: z.array(z.string()).optional(),
});

export const run = z
  .object({
    id: z.string(),
    at: z.string(),
    durationMs: z.number(),
    wrapper: z.number().describe('The version that read its pages.'),
    verdict: z.object({
      status: z.enum(['healthy', 'drifting', 'broken', 'unavailable', 'empty']),
      reasons: z.array(reason),
      stale: z.array(z.string()).optional(),
    }),
    outcome: z.enum(['published', 'shadow', 'held', 'released', 'discarded', 'superseded']),
    complete: z.boolean(),
    pages: z.number(),
    records: z.number(),
    added: z.number(),
    changed: z.number(),
    removed: z.number(),
    fill: z.record(z.string(), z.number()).describe('For each field, the share of records that have it.'),
    warnings: z.array(z.object({ code: z.string(), message: z.string() })),
  })
  .meta({ id: 'Run' });

export type Run = z.infer<typeof run>;
