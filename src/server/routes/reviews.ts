import { z } from 'zod';
import type { ReviewView } from '../../../jobs/operations/views.js';
import { noContent, type Api, type Services } from '../api.js';
import type { OpenPages } from '../pages/open-pages.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { review, reviewSummary, doubt, type Review } from '../schemas/reviews.js';
import { siteParams } from '../schemas/sites.js';
import { correction, version } from '../schemas/versions.js';

const tags = ['reviews'];
const params = siteParams;
const id = z.string().optional().describe('The proposal that was seen. The answer is refused if it has changed since.');
const answer = z.strictObject({ id });

async function withPages({ current, proposed, oldPage, ...view }: ReviewView, pages: OpenPages): Promise<Review> {
  const newPage = view.pages.find((page) => page.url === oldPage?.url) ?? view.pages.at(0);
  return {
    ...view,
    oldPage: oldPage && (await pages.show(oldPage, current)),
    newPage: newPage && (await pages.show(newPage, proposed)),
  };
}

export function reviewRoutes(api: Api, { operations, pages }: Services): void {
  api.get(
    '/reviews',
    {
      schema: {
        tags,
        summary: 'List the proposals that wait for a person',
        querystring: pagingQuery,
        response: { 200: pagedOf(reviewSummary) },
      },
    },
    async ({ query }) => pageOf(await operations.reviews(), query),
  );

  api.get(
    '/reviews/:site',
    { schema: { tags, summary: 'Show a proposal with its pages and records', params, response: { 200: review } } },
    async (request) => withPages(await operations.review(request.params.site), pages),
  );

  api.post(
    '/reviews/:site/approve',
    {
      schema: { tags, summary: 'Make the proposal the next version', params, body: answer, response: { 200: version } },
    },
    (request) => operations.approve(request.params.site, request.body.id),
  );

  api.post(
    '/reviews/:site/reject',
    { schema: { tags, summary: 'Turn the proposal down', params, body: answer, response: { 204: noContent } } },
    async (request, reply) => {
      await operations.reject(request.params.site, request.body.id);
      return reply.code(204).send();
    },
  );

  api.post(
    '/reviews/:site/correct',
    {
      schema: {
        tags,
        summary: 'Relearn one field of the proposal, which goes on waiting',
        params,
        body: correction.extend({ id }),
        response: { 200: review },
      },
    },
    async ({ params: { site }, body: { id: seen, ...given } }) =>
      withPages(await operations.correct(site, await pages.placeCorrection(given), seen), pages),
  );

  api.post(
    '/reviews/:site/undo',
    {
      schema: {
        tags,
        summary: 'Take back the correction of one field',
        params,
        body: z.strictObject({ field: z.string(), id }),
        response: { 200: review },
      },
    },
    async ({ params: { site }, body }) => withPages(await operations.undoCorrection(site, body.field, body.id), pages),
  );
}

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
