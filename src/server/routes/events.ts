import { PassThrough } from 'node:stream';
import type { Api, Services } from '../api.js';
import { textReply } from '../openapi.js';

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
