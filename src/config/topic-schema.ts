import { z } from 'zod';
import type { Field, Fields } from '../engine/values/fields.js';
import { compareSchema, watchRuleSchema } from './answer-schema.js';
import { count, list, regularExpression, section, text } from './building-blocks.js';

const fieldType = z.enum(['text', 'price', 'number', 'date', 'url', 'choice']);

export const fieldName = z
  .string()
  .regex(
    /^\p{L}[\p{L}\p{N}_ -]{0,63}$/u,
    'a field name starts with a letter and has letters, digits, spaces, "-" and "_"',
  );

const valueField = section({
  type: fieldType,
  many: z.boolean().optional().describe('A record can have several values.'),
  required: z.boolean().optional().describe('Every record has it. A run in which it breaks is held whole.'),
  minLength: z.int().nonnegative().optional(),
  maxLength: count.optional(),
  pattern: regularExpression.optional().describe("The value's text holds a match of this."),
  min: z.number().optional().describe('The least number, or the least amount of a price.'),
  max: z.number().optional().describe('The greatest number, or the greatest amount of a price.'),
  values: z.array(text).min(1).optional().describe('The values that a choice can take.'),
});

const groupField = section({ fields: z.lazy(() => fieldsSchema), many: z.boolean().optional() });

const field: z.ZodType<Field> = z.union([fieldType.transform((type) => ({ type })), valueField, groupField]);

export const fieldsSchema: z.ZodType<Fields> = z
  .record(fieldName, field)
  .refine((fields) => Object.keys(fields).length > 0, 'must name at least one field');

export const topicSchema = section({
  fields: fieldsSchema.describe('The fields of a record, each with its type.'),
  key: list(fieldName).describe('The fields that identify a record. Default: the first field.').optional(),
  keywords: list(text).describe("Words for a site's search when a wrapper is repaired or adapted.").optional(),
  classes: z.record(text, z.array(text)).optional().describe("The topic's own word classes, such as brands or units."),
  ignore: list(fieldName).describe('Fields whose change alone is not published.').optional(),
  watch: z.array(watchRuleSchema).optional().describe('Changes to send a digest of, through the alert channels.'),
  compare: compareSchema.optional().describe('Which field is which in a comparison, where their names do not tell.'),
}).transform((topic) => ({ ...topic, key: topic.key ?? Object.keys(topic.fields).slice(0, 1) }));

export type Topic = z.output<typeof topicSchema>;
export type WatchRule = z.output<typeof watchRuleSchema>;
