import { z } from 'zod';
import type { Api, Services } from '../api.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { PassThrough } from 'node:stream';
import { textReply } from '../openapi.js';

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

const GATHER_MS = 500;
const KEEP_ALIVE_MS = 20_000;

/** Server-sent events. Changes are gathered, so a busy daemon sends two small events a second at most. */
export function eventRoutes(api: Api, { operations }: Services): void {
  const summary = 'Server-sent `change` events, each with the sites that changed: { "sites": [NAME] }';
  const response = { 200: textReply('A stream that does not end.', 'text/event-stream') };

  api.get('/events', { schema: { tags: ['daemon'], summary, response }, exposeHeadRoute: false }, (_request, reply) => {
    const stream = new PassThrough();
    let changed: Set<string> | undefined;
    const unsubscribe = operations.subscribe(({ site }) => {
      changed ??= new Set();
      if (site) changed.add(site);
    });
    const gathering = setInterval(() => {
      if (!changed || stream.writableNeedDrain) return;
      stream.write(`event: change\ndata: ${JSON.stringify({ sites: [...changed] })}\n\n`);
      changed = undefined;
    }, GATHER_MS);
    const keepingAlive = setInterval(() => stream.writableNeedDrain || stream.write(':\n\n'), KEEP_ALIVE_MS);
    stream.on('close', () => {
      unsubscribe();
      clearInterval(gathering);
      clearInterval(keepingAlive);
    });
    stream.write('retry: 2000\n\n');
    return reply.type('text/event-stream').header('x-accel-buffering', 'no').send(stream);
  });
}
