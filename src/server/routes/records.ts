import { Readable } from 'node:stream';
import { z } from 'zod';
import { redactor } from '../../config/redact.js';
import type { Api, Services } from '../api.js';
import { textReply } from '../openapi.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { change, storedRecord } from '../schemas/records.js';
import { siteParams } from '../schemas/sites.js';

const tags = ['records'];
const EXPORT_TYPES = { jsonl: 'application/x-ndjson; charset=utf-8', csv: 'text/csv; charset=utf-8' };

export function recordRoutes(api: Api, { operations, config }: Services): void {
  api.get(
    '/sites/:site/records',
    {
      schema: {
        tags,
        summary: "List a site's present records",
        params: siteParams,
        querystring: pagingQuery.extend({ search: z.string().optional().describe('Sought in every value.') }),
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
        querystring: z.strictObject({ format: z.enum(['jsonl', 'csv']).default('jsonl'), site: z.string().optional() }),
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
