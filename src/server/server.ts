import swagger from '@fastify/swagger';
import Fastify, { type FastifyBaseLogger } from 'fastify';
import { createSerializerCompiler } from 'fastify-type-provider-zod';
import type { AddressInfo } from 'node:net';
import { redactor } from '../config/redact.js';
import { listenAddress } from '../config/schema.js';
import { InputError } from '../engine/page/input-error.js';
import { guardAccess } from './access.js';
import type { Api, Services } from './api.js';
import { failureHandler, refuseUnknownRoute, compileValidator } from './errors.js';
import { openApiOptions } from './openapi.js';
import { createOpenPages } from './pages/open-pages.js';
import { createPageWorker } from './pages/worker.js';
import { DEFAULT_HEADERS } from './policies.js';
import { requireReady } from './readiness.js';
import { answerRoutes } from './routes/answers.js';
import { daemonRoutes, eventRoutes } from './routes/daemon.js';
import { dashboardRoutes } from './routes/dashboard.js';
import { doubtRoutes, reviewRoutes } from './routes/reviews.js';
import { pageViewRoutes } from './routes/page-view.js';
import { previewRoutes } from './routes/previews.js';
import { probeRoutes } from './routes/probes.js';
import { recordRoutes } from './routes/records.js';
import { runRoutes } from './routes/runs.js';
import { sessionRoutes } from './routes/session.js';
import { siteRoutes } from './routes/sites.js';
import { teachRoutes } from './routes/teach.js';
import { topicRoutes } from './routes/topics.js';
import { versionRoutes } from './routes/versions.js';

export interface ServerOptions extends Pick<Services, 'operations' | 'config'> {
  logger: FastifyBaseLogger;
}

export interface Server {
  url: string;
  close(): Promise<void>;
}

const ROUTES = [
  siteRoutes,
  runRoutes,
  recordRoutes,
  answerRoutes,
  versionRoutes,
  reviewRoutes,
  doubtRoutes,
  previewRoutes,
  teachRoutes,
  pageViewRoutes,
  topicRoutes,
  daemonRoutes,
  eventRoutes,
];

async function serveApi(api: Api, services: Services, token: string | undefined): Promise<void> {
  api.setValidatorCompiler(compileValidator);
  api.setSerializerCompiler((route) => (data) => {
    const redact = redactor(services.config().secrets);
    const replacer = (_key: string, value: unknown): unknown => (typeof value === 'string' ? redact(value) : value);
    return createSerializerCompiler({ replacer })(route as never)(data);
  });
  await api.register(swagger, openApiOptions(token !== undefined));
  api.addHook('preHandler', async ({ routeOptions }) => {
    if (!routeOptions.config.open) await requireReady(services.operations);
  });
  for (const addRoutes of ROUTES) addRoutes(api, services);
  sessionRoutes(api, services, token);
  api.get('/openapi.json', { schema: { hide: true }, config: { open: true } }, () => api.swagger());
}

/** Serves the dashboard at `/`, the API under `/api/v1`, and the probes. */
export async function startServer({ logger, ...given }: ServerOptions): Promise<Server> {
  const { token, limits } = given.config();
  const listen = listenAddress(given.config().listen);
  const answerFailure = failureHandler(() => given.config().secrets);
  const app = Fastify({
    loggerInstance: logger.child({}, { level: logger.level === 'silent' ? 'silent' : 'warn' }),
    bodyLimit: limits.maxRequestBytes,
    frameworkErrors: answerFailure,
    requestTimeout: 30_000,
    routerOptions: { maxParamLength: 2000 },
    // An event stream never ends by itself.
    forceCloseConnections: true,
  });
  app.removeContentTypeParser('text/plain');
  app.addHook('onRequest', async (_request, reply) => void reply.headers(DEFAULT_HEADERS));
  guardAccess(app, listen.host, token, given.operations);
  app.setErrorHandler(answerFailure);
  app.setNotFoundHandler(refuseUnknownRoute);

  const worker = createPageWorker();
  const services = { ...given, worker, pages: createOpenPages(worker, given.operations.lessonPages) };
  app.addHook('onClose', () => worker.close());
  app.register((api) => serveApi(api.withTypeProvider(), services, token), { prefix: '/api/v1' });
  probeRoutes(app, given.operations);
  dashboardRoutes(app);

  const host = listen.host.includes(':') ? `[${listen.host}]` : listen.host;
  await app.listen(listen).catch(async (error: NodeJS.ErrnoException) => {
    await app.close();
    if (!error.syscall) throw error;
    const cause = error.code === 'EADDRINUSE' ? 'another program does' : error.code;
    throw new InputError(
      'cannot-listen',
      `Cannot listen on ${host}:${listen.port} (${cause}). Change "listen".`,
      'listen',
    );
  });
  return { url: `http://${host}:${(app.server.address() as AddressInfo).port}`, close: () => app.close() };
}
