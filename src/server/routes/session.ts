import type { FastifyRequest } from 'fastify';
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { InputError } from '../../engine/page/input-error.js';
import { sameSecret, SESSION_COOKIE, sessionCookieOf, sessionDigest } from '../access.js';
import { noContent, type Api, type Services } from '../api.js';
import { requireReady } from '../readiness.js';

const tags = ['daemon'];

/** The daemon speaks plain HTTP, so only the browser or a proxy can tell of TLS. A false word locks out its sender alone. */
function cookieFor({ headers }: FastifyRequest, value: string): string {
  const isOverTls = [headers.origin, headers['x-forwarded-proto']].some((said) => /^https\b/i.test(String(said)));
  return `${SESSION_COOKIE}=${value}; Path=/; HttpOnly; SameSite=Strict${isOverTls ? '; Secure' : ''}`;
}

export function sessionRoutes(api: Api, { operations }: Services, token: string | undefined): void {
  api.post(
    '/session',
    {
      config: { open: true },
      schema: {
        tags,
        summary: 'Trade the token for a cookie that lasts until the browser closes, and 30 days at most',
        body: z.strictObject({ token: z.string() }),
        response: { 204: noContent },
      },
    },
    async (request, reply) => {
      if (token) {
        if (!sameSecret(request.body.token, token)) {
          throw new InputError('unauthorized', 'That is not the token.', 'token');
        }
        await requireReady(operations);
        const cookie = randomUUID();
        await operations.sessions.open(sessionDigest(cookie, token));
        reply.header('set-cookie', cookieFor(request, cookie));
      }
      return reply.code(204).send();
    },
  );

  api.get(
    '/session',
    {
      schema: {
        tags,
        summary: 'Tell whether this daemon asks for a token',
        response: { 200: z.object({ guarded: z.boolean() }) },
      },
    },
    () => ({ guarded: token !== undefined }),
  );

  api.delete(
    '/session',
    { schema: { tags, summary: 'Sign out: the cookie opens nothing any more', response: { 204: noContent } } },
    async (request, reply) => {
      const cookie = sessionCookieOf(request);
      if (token && cookie) await operations.sessions.end(sessionDigest(cookie, token));
      return reply
        .header('set-cookie', `${cookieFor(request, '')}; Max-Age=0`)
        .code(204)
        .send();
    },
  );
}
