import type { FastifyInstance } from 'fastify';
import { Registry } from 'prom-client';
import type { Operations } from '../../../jobs/operations/operations.js';
import { InputError } from '../../engine/page/input-error.js';
import { createMetrics } from '../metrics.js';
import { refusedJob, requireReady } from '../readiness.js';

export function probeRoutes(app: FastifyInstance, operations: Operations): void {
  const metrics = createMetrics(operations);

  app.get('/healthz', { config: { open: true } }, () => ({ status: 'alive' }));

  app.get('/readyz', { config: { open: true } }, async () => {
    await requireReady(operations);
    // It needs no token, and so names no site.
    if (await refusedJob(operations))
      throw new InputError('not-ready', 'Redis refuses jobs, as when it is nearly full. See `rewrap status`.');
    return { status: 'ready' };
  });

  app.get('/metrics', async (_request, reply) => reply.type(Registry.PROMETHEUS_CONTENT_TYPE).send(await metrics()));
}
