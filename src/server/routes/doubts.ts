import { z } from 'zod';
import { noContent, type Api, type Services } from '../api.js';
import { doubt } from '../schemas/doubts.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { siteParams } from '../schemas/sites.js';

const tags = ['reviews'];

export function doubtRoutes(api: Api, { operations }: Services): void {
  api.get(
    '/doubts',
    {
      schema: {
        tags,
        summary: 'List the questions about values and removals that wait for a person',
        querystring: pagingQuery.extend({ site: z.string().optional() }),
        response: { 200: pagedOf(doubt) },
      },
    },
    async ({ query }) => pageOf(await operations.doubts(query.site), query),
  );

  api.post(
    '/doubts/:site/:id',
    {
      schema: {
        tags,
        summary: 'Answer a doubt, and release what waited for it',
        params: siteParams.extend({ id: z.string() }),
        body: z.strictObject({ answer: z.string().describe('That of one of its `choices`.') }),
        response: { 204: noContent },
      },
    },
    async ({ params, body }, reply) => {
      await operations.answerDoubt(params.site, params.id, body.answer);
      return reply.code(204).send();
    },
  );
}
