import { Readable } from 'node:stream';
import { z } from 'zod';
import { redactor } from '../../config/redact.js';
import type { Api, Services } from '../api.js';
import { textReply } from '../openapi.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { change, locale, storedRecord } from '../schemas/records.js';
import { siteParams } from '../schemas/sites.js';

const tags = ['records'];
const EXPORT_TYPES = { jsonl: 'application/x-ndjson; charset=utf-8', csv: 'text/csv; charset=utf-8' };

const recordQuery = pagingQuery
  .extend({
    search: z.string().optional().describe('Each word is sought in every value, whatever its case and accents.'),
    show: z.enum(['present', 'stale', 'removed']).optional().describe('Default: the present records.'),
    field: z.string().optional().describe('The field that `min`, `max` and `is` are about.'),
    min: z.coerce.number().optional(),
    max: z.coerce.number().optional(),
    is: z.string().optional(),
    sort: z.string().optional().describe('A field, or `_at` for the last change.'),
    order: z.enum(['asc', 'desc']).optional(),
    locale: locale.optional().describe('In which prices are sought and texts are ordered. Default: en.'),
  })
  .refine(({ field, min, max, is }) => field !== undefined || (min ?? max ?? is) === undefined, {
    path: ['field'],
    error: 'must name the field that min, max or is are about',
  });

const exportQuery = z.strictObject({
  format: z.enum(['jsonl', 'csv']).default('jsonl'),
  site: z.string().optional(),
  seen: z.stringbool().optional().describe('Adds the column `_seen` to CSV: when the record was last seen.'),
  spreadsheet: locale.optional().describe('Writes the CSV as Excel opens it in this locale.'),
});

export function recordRoutes(api: Api, { operations, config }: Services): void {
  api.get(
    '/sites/:site/records',
    {
      schema: {
        tags,
        summary: "List a site's records",
        params: siteParams,
        querystring: recordQuery,
        response: { 200: pagedOf(storedRecord) },
      },
    },
    ({ params, query }) => operations.records(params.site, query),
  );

  api.get(
    '/sites/:site/records/:key/history',
    {
      schema: {
        tags,
        summary: "List a record's changes, the oldest first",
        params: siteParams.extend({ key: z.string() }),
        querystring: pagingQuery,
        response: { 200: pagedOf(change) },
      },
    },
    async ({ params, query }) => pageOf(await operations.history(params.site, params.key), query),
  );

  api.get(
    '/topics/:topic/export',
    {
      schema: {
        tags,
        summary: 'Download the present records as JSON lines, or as CSV that is safe in a spreadsheet',
        params: z.object({ topic: z.string() }),
        querystring: exportQuery,
        response: { 200: textReply('A line for each record.', 'application/x-ndjson', 'text/csv') },
      },
    },
    async ({ params, query }, reply) => {
      const chunks = await operations.export(params.topic, query);
      const file = `${(query.site ?? params.topic).replace(/[^\w.-]/g, '_')}.${query.format}`;
      return reply
        .type(EXPORT_TYPES[query.format])
        .header('content-disposition', `attachment; filename="${file}"`)
        .send(Readable.from(chunks).map(redactor(config().secrets)));
    },
  );
}
