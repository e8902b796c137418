import { z } from 'zod';
import type { WatchRule } from '../../config/topic-schema.js';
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
