import type { FastifySchemaCompiler } from 'fastify';
import type { z } from 'zod';
import { InputError } from '../page/input-error.js';

const sayMissing: z.core.$ZodErrorMap = (issue) => (issue.input === undefined ? 'This is required.' : undefined);

function toInputError(issue: z.core.$ZodIssue, part = 'request'): InputError {
  const unknown = issue.code === 'unrecognized_keys';
  const field = [...issue.path, ...(unknown ? issue.keys.slice(0, 1) : [])].join('.') || part;
  const reason = issue.code === 'invalid_key' ? issue.issues[0].message : issue.message;
  return new InputError('invalid', `${field}: ${unknown ? 'The API has no such setting.' : reason}`, field);
}

/** Checks one part of a request against its route's schema, and names the first field that is wrong. */
export const compileValidator: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart }) =>
  (input) => {
    // A body whose keys are all optional may be left out.
    const result = schema.safeParse(input ?? {}, { error: sayMissing });
    return result.success ? { value: result.data } : { error: toInputError(result.error.issues[0], httpPart) };
  };
