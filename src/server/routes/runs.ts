import { z } from 'zod';
import { InputError } from '../../engine/page/input-error.js';
import { noContent, type Api, type Services } from '../api.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { change } from '../schemas/records.js';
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

  api.get(
    '/sites/:site/runs/:run',
    { schema: { tags, summary: 'Show a run', params: runParams, response: { 200: run } } },
    async ({ params }) => {
      const found = (await operations.runs(params.site)).find(({ id }) => id === params.run);
      if (found) return found;
      throw new InputError('run-not-found', `${params.site} has no run ${params.run}, or no longer keeps it.`);
    },
  );

  api.get(
    '/sites/:site/runs/:run/changes',
    {
      schema: {
        tags,
        summary: "List the changes that a run published, as far as the records' histories reach back",
        params: runParams,
        querystring: pagingQuery.extend({ op: z.enum(['added', 'changed', 'removed']).optional() }),
        response: { 200: pagedOf(change) },
      },
    },
    async ({ params, query }) => {
      const changes = await operations.changesOfRun(params.site, params.run);
      return pageOf(
        changes.filter(({ op }) => op === (query.op ?? op)),
        query,
      );
    },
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
