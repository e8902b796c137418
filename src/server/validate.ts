import type { FastifySchemaCompiler } from 'fastify';
import type { z } from 'zod';
import { inPlainWords, toProblems } from '../config/issues.js';
import { apiSiteSchema, siteSchema } from '../config/site-schema.js';
import { InputError } from '../engine/page/input-error.js';

const isForTheFileOnly = (key: string): boolean =>
  Object.hasOwn(siteSchema.shape, key) && !Object.hasOwn(apiSiteSchema.shape, key);

/** Checks one part of a request against its route's schema, and names the first field that is wrong. */
export const compileValidator: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart = 'request' }) =>
  (input) => {
    // A body whose keys are all optional may be left out.
    const result = schema.safeParse(input ?? {}, { error: inPlainWords });
    if (result.success) return { value: result.data };
    const [{ path, message }] = toProblems(result.error.issues);
    const field = path.join('.') || httpPart;
    const reason = isForTheFileOnly(field) ? 'only the configuration file can set this' : message;
    return { error: new InputError('bad-request', `${field}: ${reason}`, field) };
  };
