import type { FastifyBaseLogger, FastifyInstance, RawServerDefault } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import type { Config } from '../config/schema.js';
import type { Operations } from '../../jobs/operations/operations.js';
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
