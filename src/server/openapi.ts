import type { FastifyDynamicSwaggerOptions } from '@fastify/swagger';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { exampleSchema } from '../config/site-schema.js';
import { fieldsSchema } from '../config/topic-schema.js';

// A schema that refers to itself needs a name in the document.
z.globalRegistry.add(fieldsSchema, { id: 'Fields' });
z.globalRegistry.add(exampleSchema, { id: 'Example' });

const failure = z
  .object({ error: z.object({ code: z.string(), message: z.string(), field: z.string().optional() }) })
  .meta({ id: 'Failure', description: 'What went wrong. `field` names the part of the request at fault.' });

const namesIn = (part: unknown): string[] =>
  [...JSON.stringify(part).matchAll(/"#\/components\/schemas\/(\w+)"/g)].map(([, name]) => name);

/** Each named schema comes in an input and an output form, and most are used in only one. */
const withUsedSchemas: FastifyDynamicSwaggerOptions['transformObject'] = (given) => {
  const document = jsonSchemaTransformObject(given);
  const { components } = document as { components: { schemas: Record<string, object> } };
  const { schemas } = components;
  const used = new Set(namesIn(document.paths));
  for (const name of used) for (const inner of namesIn(schemas[name])) used.add(inner);
  components.schemas = Object.fromEntries([...used].sort().map((name) => [name, schemas[name]]));
  return document;
};

/** From the method and the path, so that it lasts as long as the route: `GET /sites/:site/runs` is `getSiteRuns`. */
function operationIdOf(method: string, url: string): string {
  const path = url.replace('/api/v1', '').replace(/(?<!:\w*)s\/:\w+/g, '');
  return method.toLowerCase() + path.replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** Describes a reply that is text of one of these media types, and not JSON. */
export const textReply = (description: string, ...types: string[]): object => ({
  description,
  content: Object.fromEntries(types.map((type) => [type, { schema: z.string() }])),
});

/** How the OpenAPI document is made from the routes' schemas. */
export const openApiOptions = (needsToken: boolean): FastifyDynamicSwaggerOptions => ({
  openapi: {
    openapi: '3.1.0',
    info: { title: 'Rewrap', version: '1' },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    security: needsToken ? [{ token: [] }] : [],
  },
  transform({ schema = {}, ...route }) {
    const response = { ...(schema.response as object), default: failure };
    const operationId = operationIdOf(String(route.route.method), route.url);
    return jsonSchemaTransform({ ...route, schema: { ...schema, operationId, response } });
  },
  transformObject: withUsedSchemas,
});
