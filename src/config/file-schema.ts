import { z } from 'zod';
import { name, section, text } from './building-blocks.js';
import { configSchema } from './schema.js';
import { siteSchema } from './site-schema.js';
import { topicSchema } from './topic-schema.js';

const examples = z
  .union([text, siteSchema.shape.examples.unwrap()])
  .optional()
  .describe('Records as a page shows them, or the path of a CSV, JSON or YAML file. Left out: discovered, or adapted.');

const urls = z
  .union([text, z.array(z.string().nullable())])
  .optional()
  .describe('Product pages of any number of shops, or the path of a CSV or text file that lists them.');

/** In a file, and only there, examples and addresses may be the path of another file. */
const writtenSite = section({
  ...siteSchema.shape,
  examples,
  urls,
  detail: section({ ...siteSchema.shape.detail.unwrap().shape, examples }).optional(),
});

export type WrittenSite = z.output<typeof writtenSite>;

/** The configuration once its files are joined and its defaults are in every site. */
export const joinedSchema = section({ ...configSchema.shape, sites: z.record(name, writtenSite).default({}) });

/** What an editor can check of one file, in which a site may leave anything to `defaults`. */
export function configJsonSchema(): z.core.JSONSchema.JSONSchema {
  const sites = z.record(name, writtenSite.partial()).optional();
  const topics = z.record(name, topicSchema.in.partial()).optional();
  const schema = section({ ...configSchema.shape, topics, sites }).meta({ title: 'Rewrap configuration' });
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
}
