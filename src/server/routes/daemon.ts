import { z } from 'zod';
import type { Api, Services } from '../api.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';

const tags = ['daemon'];

const alert = z
  .object({
    site: z.string(),
    kind: z.string(),
    state: z.enum(['firing', 'resolved']),
    at: z.string(),
    summary: z.string(),
    details: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'Alert' });

const queue = z.object({
  name: z.string(),
  waiting: z.number(),
  active: z.number(),
  delayed: z.number(),
  failed: z.number(),
  failures: z.array(z.object({ site: z.string().optional(), at: z.string(), message: z.string() })),
});

const historyQuery = pagingQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,18}-\d{1,18}$/, 'must be the `next` of the page before')
    .optional(),
});

export function daemonRoutes(api: Api, { operations, config }: Services): void {
  const querystring = pagingQuery;

  api.get(
    '/alerts',
    { schema: { tags, summary: 'List the alerts that are firing', querystring, response: { 200: pagedOf(alert) } } },
    async ({ query }) => pageOf(await operations.alerts(), query),
  );

  api.get(
    '/alerts/history',
    {
      schema: {
        tags,
        summary: 'List past alerts, the newest first',
        querystring: historyQuery,
        response: { 200: pagedOf(alert) },
      },
    },
    ({ query }) => operations.alertHistory(query),
  );

  api.get(
    '/channels',
    {
      schema: {
        tags,
        summary: 'List the alert channels',
        querystring,
        response: { 200: pagedOf(z.object({ name: z.string() })) },
      },
    },
    ({ query }) =>
      pageOf(
        Object.keys(config().channels).map((name) => ({ name })),
        query,
      ),
  );

  api.get(
    '/queues',
    { schema: { tags, summary: 'List the job queues', querystring, response: { 200: pagedOf(queue) } } },
    async ({ query }) => pageOf(await operations.queues(), query),
  );
}
