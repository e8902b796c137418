import { z } from 'zod';
import { noContent, type Api, type Services } from '../api.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { run } from '../schemas/runs.js';
import { siteParams } from '../schemas/sites.js';

const tags = ['runs'];
const runParams = siteParams.extend({ run: z.string() });

export function runRoutes(api: Api, { operations }: Services): void {
  api.get(
    '/sites/:site/runs',
    {
      schema: {
        tags,
        summary: 'List runs, the newest first',
        params: siteParams,
        querystring: pagingQuery,
        response: { 200: pagedOf(run) },
      },
    },
    async ({ params, query }) => pageOf(await operations.runs(params.site), query),
  );

  api.post(
    '/sites/:site/runs/:run/release',
    { schema: { tags, summary: 'Publish a held run without its check', params: runParams, response: { 200: run } } },
    ({ params }) => operations.release(params.site, params.run),
  );

  api.post(
    '/sites/:site/runs/:run/discard',
    { schema: { tags, summary: 'Drop a held run', params: runParams, response: { 204: noContent } } },
    async ({ params }, reply) => {
      await operations.discard(params.site, params.run);
      return reply.code(204).send();
    },
  );
}
