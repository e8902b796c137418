import type { FastifyInstance } from 'fastify';
import { Registry } from 'prom-client';
import type { Operations } from '../../../jobs/operations/operations.js';
import { createMetrics } from '../metrics.js';
import { requireReady } from '../readiness.js';

export function probeRoutes(app: FastifyInstance, operations: Operations): void {
  const metrics = createMetrics(operations);

  app.get('/healthz', { config: { open: true } }, () => ({ status: 'alive' }));

  app.get('/readyz', { config: { open: true } }, async () => {
    await requireReady(operations);
    return { status: 'ready' };
  });

  app.get('/metrics', async (_request, reply) => reply.type(Registry.PROMETHEUS_CONTENT_TYPE).send(await metrics()));
}
