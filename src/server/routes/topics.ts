import { z } from 'zod';
import { name } from '../../config/building-blocks.js';
import { topicSchema } from '../../config/topic-schema.js';
import { noContent, type Api, type Services } from '../api.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { topic } from '../schemas/sites.js';

const tags = ['topics'];
const params = z.object({ topic: name });

export function topicRoutes(api: Api, { operations }: Services): void {
  api.get(
    '/topics',
    { schema: { tags, summary: 'List topics', querystring: pagingQuery, response: { 200: pagedOf(topic) } } },
    async ({ query }) => pageOf(await operations.topics(), query),
  );

  api.put(
    '/topics/:topic',
    { schema: { tags, summary: 'Add or replace a topic', params, body: topicSchema, response: { 204: noContent } } },
    async (request, reply) => {
      await operations.saveTopic(request.params.topic, request.body);
      return reply.code(204).send();
    },
  );

  api.patch(
    '/topics/:topic',
    {
      schema: {
        tags,
        summary: 'Add fields to a topic, or replace its watch rules',
        params,
        body: topicSchema.in.pick({ fields: true, watch: true }).partial(),
        response: { 204: noContent },
      },
    },
    async (request, reply) => {
      await operations.changeTopic(request.params.topic, request.body);
      return reply.code(204).send();
    },
  );

  api.delete(
    '/topics/:topic',
    { schema: { tags, summary: 'Remove a topic that has no sites', params, response: { 204: noContent } } },
    async (request, reply) => {
      await operations.removeTopic(request.params.topic);
      return reply.code(204).send();
    },
  );
}
