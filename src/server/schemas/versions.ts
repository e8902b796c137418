import { z } from 'zod';
import { recordData } from './records.js';

export const evidence = z
  .object({ code: z.string(), field: z.string().optional(), supports: z.boolean(), message: z.string() })
  .meta({ id: 'Evidence' });

export const origin = z.enum(['examples', 'repair', 'adapt', 'extend', 'fix']);

export const version = z
  .object({
    number: z.number(),
    origin,
    at: z.string(),
    status: z.enum(['current', 'probation', 'retired', 'withdrawn']),
    approved: z.boolean().describe('A person looked at it before it was put to use.'),
    beforeFirstRun: z.boolean().optional().describe('Of a repair: no run had read the site well yet.'),
    evidence: z.array(evidence),
    sample: z.array(recordData),
  })
  .meta({ id: 'Version' });

export const correction = z.strictObject({
  field: z.string().min(1),
  value: z
    .union([z.string().min(1), z.array(z.string().min(1)).min(1)], { error: 'Give a text, or a list of texts.' })
    .describe("One record's value, as the page shows it."),
  page: z.string().optional().describe('The open page that the value was clicked on.'),
  at: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('The `data-rewrap-at` of the element that shows it on that page, or one for each value.'),
});

export type Correction = z.infer<typeof correction>;
export type Version = z.infer<typeof version>;
