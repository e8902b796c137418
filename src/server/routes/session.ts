import { z } from 'zod';
import { InputError } from '../../engine/page/input-error.js';
import { sameSecret, SESSION_COOKIE, sessionOf } from '../access.js';
import { noContent, type Api } from '../api.js';

export function sessionRoutes(api: Api, token: string | undefined): void {
  api.post(
    '/session',
    {
      config: { open: true },
      schema: {
        tags: ['daemon'],
        summary: 'Trade the token for a cookie that lasts until the browser closes',
        body: z.strictObject({ token: z.string() }),
        response: { 204: noContent },
      },
    },
    ({ body, headers }, reply) => {
      if (token) {
        if (!sameSecret(body.token, token)) throw new InputError('unauthorized', 'That is not the token.', 'token');
        const secure = headers.origin?.startsWith('https:') ? '; Secure' : '';
        reply.header('set-cookie', `${SESSION_COOKIE}=${sessionOf(token)}; Path=/; HttpOnly; SameSite=Strict${secure}`);
      }
      return reply.code(204).send();
    },
  );
}
