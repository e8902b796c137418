import { z } from 'zod';
import type { RecordData } from '../../engine/values/fields.js';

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
