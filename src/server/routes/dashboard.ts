import type { FastifyInstance } from 'fastify';
import { readFile } from 'node:fs/promises';
import { InputError } from '../../engine/page/input-error.js';
import { DASHBOARD_POLICY } from '../policies.js';

const BUNDLE = new URL('../../../web/', import.meta.url);

/** The whole bundle, by name: no part of a request ever becomes a path. */
const FILES = {
  'index.html': 'text/html; charset=utf-8',
  'main.js': 'text/javascript; charset=utf-8',
  'main.css': 'text/css; charset=utf-8',
  'inter.woff2': 'font/woff2',
  'icon.svg': 'image/svg+xml',
};

export function dashboardRoutes(app: FastifyInstance): void {
  for (const [name, type] of Object.entries(FILES)) {
    app.get(name === 'index.html' ? '/' : `/${name}`, { config: { open: true } }, async (_request, reply) => {
      const content = await readFile(new URL(name, BUNDLE)).catch(() => {
        throw new InputError('dashboard-not-found', 'The dashboard has not been built. Run "npm run build".');
      });
      return reply.type(type).header('content-security-policy', DASHBOARD_POLICY).send(content);
    });
  }
}
