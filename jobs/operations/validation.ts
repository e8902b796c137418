import type { z } from 'zod';
import { name as nameSchema } from '../../src/config/building-blocks.js';
import type { Problem } from '../../src/config/consistency.js';
import { InputError } from '../../src/engine/page/input-error.js';

export function refuseProblems([problem]: Problem[]): void {
  if (!problem) return;
  const field = problem.path.join('.');
  throw new InputError('bad-request', field ? `${field}: ${problem.message}` : problem.message, field || undefined);
}

export function parsed<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const { data, error } = schema.safeParse(input);
  refuseProblems(error?.issues ?? []);
  return data!;
}

export function checkName(name: string, field: string): void {
  refuseProblems(nameSchema.safeParse(name).error?.issues.map(({ message }) => ({ path: [field], message })) ?? []);
}
