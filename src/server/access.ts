import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Operations } from '../../jobs/operations/operations.js';
import { isLoopback } from '../config/schema.js';
import { InputError } from '../engine/page/input-error.js';
import { requireReady } from './readiness.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route shows nothing of the sites, and needs no token. */
    open?: boolean;
  }
}

export const SESSION_COOKIE = 'rewrap_session';

/**
 * A signed-in browser holds a random cookie in place of the token: frames, images and event streams cannot send a
 * header. Its session is stored under this digest, so Redis holds no cookie, and a new token ends every session.
 */
export const sessionDigest = (cookie: string, token: string): string =>
  createHmac('sha256', token).update(cookie).digest('base64url');

export const sessionCookieOf = ({ headers }: FastifyRequest): string | undefined =>
  new RegExp(`(?:^|;) *${SESSION_COOKIE}=([^;]+)`).exec(headers.cookie ?? '')?.[1];

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
export const sameSecret = (given: string, secret: string): boolean => timingSafeEqual(digest(given), digest(secret));

async function isLetIn(request: FastifyRequest, token: string, operations: Operations): Promise<boolean> {
  const bearer = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (bearer) return sameSecret(bearer, token);
  const cookie = sessionCookieOf(request);
  if (!cookie) return false;
  await requireReady(operations);
  return operations.sessions.isOpen(sessionDigest(cookie, token));
}

/** Sec-Fetch-Site comes first because it stays true behind a proxy that rewrites Host. Programs send neither header. */
function comesFromAnotherOrigin({ headers }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  if (site) return site !== 'same-origin' && site !== 'none';
  return headers.origin !== undefined && URL.parse(headers.origin)?.host !== headers.host;
}

const followsLinkToDashboard = (request: FastifyRequest): boolean =>
  request.method === 'GET' && request.routeOptions.url === '/' && request.headers['sec-fetch-mode'] === 'navigate';

/** Refuses a foreign Host on loopback (DNS rebinding), other origins, and, given a token, whoever lacks it. */
export function guardAccess(
  app: FastifyInstance,
  host: string,
  token: string | undefined,
  operations: Operations,
): void {
  const loopback = isLoopback(host);
  if (!loopback && !token) {
    throw new InputError(
      'token-required',
      `Listening on ${host} lets other machines in, so it needs a token. Set "token", or listen on 127.0.0.1.`,
      'token',
    );
  }
  app.addHook('onRequest', async (request) => {
    if (loopback && !isLoopback(request.hostname)) {
      throw new InputError('foreign-host', 'This daemon answers only to localhost and loopback addresses.');
    }
    if (comesFromAnotherOrigin(request) && !followsLinkToDashboard(request)) {
      throw new InputError('foreign-origin', 'Requests from other origins are refused.');
    }
    if (token && !request.routeOptions.config.open && !(await isLetIn(request, token, operations))) {
      throw new InputError('unauthorized', 'Send the token as "Authorization: Bearer TOKEN".');
    }
  });
}
