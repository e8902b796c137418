import { z } from 'zod';
import { succeeds } from '../../config/building-blocks.js';
import type { RecordData, RecordText } from '../../engine/values/fields.js';

export const price = z
  .object({ amount: z.number(), currency: z.string().optional(), max: z.number().optional() })
  .strict();
const value = z.union([z.string(), z.number(), price]);

export const recordData: z.ZodType<RecordData, RecordData> = z
  .record(
    z.string(),
    z.lazy(() => z.union([value, z.array(value), recordData, z.array(recordData)])),
  )
  .meta({ id: 'RecordData', description: 'A typed record. A missing field is left out.' });

export const recordText: z.ZodType<RecordText, RecordText> = z
  .record(
    z.string(),
    z.lazy(() => z.union([z.string(), z.array(z.string()), recordText, z.array(recordText)])),
  )
  .meta({ id: 'RecordText', description: 'A record as the page shows it.' });

export const storedRecord = z
  .object({
    key: z.string(),
    data: recordData,
    url: z.string(),
    at: z.string().describe('When the fetch that last changed the record was made.'),
    run: z.string(),
    wrapper: z.number(),
    stale: z.array(z.string()).optional().describe('Fields that could not be read, and hold their last values.'),
    conflict: z.array(z.string()).optional().describe('Fields that another listing shows with other values.'),
  })
  .meta({ id: 'Record' });

export const change = storedRecord
  .extend({
    op: z.enum(['added', 'changed', 'removed', 'snapshot']),
    cause: z.enum(['site', 'correction', 'schema']),
    data: recordData.optional(),
    before: recordData.optional(),
  })
  .meta({ id: 'Change' });

export const pair = z
  .object({ before: recordData.optional(), after: recordData.optional(), changed: z.array(z.string()) })
  .meta({ id: 'Pair', description: 'One record as it stands, and as another wrapper reads it.' });

export const locale = z
  .string()
  .refine((tag) => succeeds(() => new Intl.Locale(tag)), 'must be a language tag, such as de-DE or en-US');

export type Change = z.infer<typeof change>;
export type Pair = z.infer<typeof pair>;
