import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  method: string;
  /** With the query. */
  path: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
  at: number;
  status?: number;
}

/** Text is a page with status 200, a number is a bare status, and undefined is a 404. `handled` has used `response`. */
export type Answer =
  | string
  | number
  | { status?: number; headers?: Record<string, string | string[]>; body?: string | Buffer }
  | { handled: true }
  | undefined;

export type Handler = (request: Received, response: ServerResponse) => Answer | Promise<Answer>;

/** An HTTP server on loopback that records what it is asked. A table is looked up by path and query. */
export async function serve(routes: Handler | Record<string, Answer | Handler>) {
  const requests: Received[] = [];

  async function answer(message: IncomingMessage, response: ServerResponse) {
    const { method = 'GET', url: path = '/', headers } = message;
    const at = Date.now();
    const body = method === 'GET' ? '' : await text(message);
    const request: Received = { method, path, url: new URL(path, origin), headers, body, at };
    requests.push(request);
    const route = typeof routes === 'function' ? routes : routes[path];
    const given = (typeof route === 'function' ? await route(request, response) : route) ?? 404;
    const reply = typeof given === 'string' ? { body: given } : typeof given === 'number' ? { status: given } : given;
    if ('handled' in reply) return;
    request.status = reply.status ?? 200;
    response
      .writeHead(request.status, { 'content-type': 'text/html; charset=utf-8', ...reply.headers })
      .end(reply.body);
  }

  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    requests,
    server,
    /** The paths asked for so far, without robots.txt. */
    paths: () => requests.map(({ path }) => path).filter((path) => path !== '/robots.txt'),
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof serve>>;
