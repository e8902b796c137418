import type { FastifyError, FastifyReply, FastifyRequest, FastifySchemaCompiler } from 'fastify';
import { redactor } from '../config/redact.js';
import { InputError } from '../engine/page/input-error.js';
import type { z } from 'zod';
import { inPlainWords, toProblems } from '../config/issues.js';
import { apiSiteSchema, siteSchema } from '../config/site-schema.js';

interface Failure {
  status: number;
  code: string;
  message: string;
  field?: string;
}

const STATUS_OF_CODE: Record<string, number> = {
  'example-not-found': 400,
  unauthorized: 401,
  'foreign-host': 403,
  'foreign-origin': 403,
  'read-only': 409,
  'site-exists': 409,
  'site-removed': 409,
  'topic-exists': 409,
  conflict: 409,
  'not-ready': 503,
};

const BODY_FAILURES: Record<string, Omit<Failure, 'status'>> = {
  FST_ERR_CTP_BODY_TOO_LARGE: {
    code: 'request-too-large',
    message: 'The request is larger than limits.maxRequestBytes, by default 1 MB.',
  },
  FST_ERR_CTP_INVALID_MEDIA_TYPE: { code: 'not-json', message: 'Send the body as application/json.' },
  FST_ERR_CTP_INVALID_JSON_BODY: { code: 'not-json', message: 'The body is not valid JSON.' },
  FST_ERR_CTP_EMPTY_JSON_BODY: { code: 'not-json', message: 'The body is empty. Send {} or no Content-Type.' },
};

const UNFORESEEN: Failure = {
  status: 500,
  code: 'internal',
  message: "Rewrap could not answer. The daemon's log has the cause.",
};

function describe(error: FastifyError | InputError): Failure | undefined {
  if (error instanceof InputError) {
    const status = STATUS_OF_CODE[error.code] ?? (error.code.endsWith('not-found') ? 404 : 400);
    return { status, code: error.code, message: error.message, field: error.field };
  }
  const status = error.statusCode ?? 500;
  if (status >= 500) return undefined;
  return { status, ...(BODY_FAILURES[error.code] ?? { code: 'bad-request', message: error.message }) };
}

/** Every failure leaves as `{ error: { code, message, field? } }`. An unforeseen one is logged, and not shown. */
export const failureHandler =
  (secrets: () => Record<string, string>) =>
  (error: FastifyError, request: FastifyRequest, reply: FastifyReply): void => {
    const failure = describe(error);
    if (!failure) request.log.error({ err: error, route: request.routeOptions.url }, 'A request failed');
    const { status, ...body } = failure ?? UNFORESEEN;
    // A message may quote a site's address. A validator's quotes only the request, where masking would confirm a guess.
    if (!error.validationContext && error instanceof InputError) body.message = redactor(secrets())(body.message);
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    reply.code(status).type('application/json').removeHeader('content-disposition').send({ error: body });
  };

export function refuseUnknownRoute({ method }: FastifyRequest): never {
  throw new InputError('route-not-found', `Nothing answers this ${method}. See /api/v1/openapi.json.`);
}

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
