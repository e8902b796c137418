import type { FastifyBaseLogger, FastifyInstance, FastifySchema, RawServerDefault } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import type { Config } from '../config/schema.js';
import type { Operations } from '../operations/operations.js';
import type { OpenPages } from './pages/open-pages.js';
import type { PageWorker } from './pages/worker.js';

export type Api = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** What the routes work with. */
export interface Services {
  operations: Operations;
  pages: OpenPages;
  worker: PageWorker;
  /** As it stands now: a reload changes it, and no request can. */
  config(): Config;
}

export const noContent = z.undefined().describe('Done.');

const failure = z
  .object({ error: z.object({ code: z.string(), message: z.string(), field: z.string().optional() }) })
  .meta({ id: 'Failure', description: 'What went wrong. `field` names the part of the request at fault.' });

/** A route's schema as the OpenAPI document shows it: with the failure that any route may answer. */
export const withFailure = (schema: FastifySchema = {}): FastifySchema => ({
  ...schema,
  response: { ...(schema.response as object), default: failure },
});
