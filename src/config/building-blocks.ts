import { closest } from 'fastest-levenshtein';
import { z } from 'zod';

/** An object with no keys but its own. A stray key is answered with the nearest known one. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `unknown key "${key}". ${suggest(key, Object.keys(shape))}`).join('\n')
        : undefined,
  });
}

export function suggest(given: string, known: readonly string[]): string {
  if (known.length === 0) return 'None is defined.';
  const lowerCase = known.map((candidate) => candidate.toLowerCase());
  return `Did you mean "${known[lowerCase.indexOf(closest(given.toLowerCase(), lowerCase))]}"?`;
}

export function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

/** Names end up in Redis keys, job ids, URLs and metric labels, so they hold nothing that those would have to escape. */
export const name = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w-]{0,63}$/,
    'a name has up to 64 letters, digits, "-" and "_", and starts with a letter or digit',
  );

export const text = z.string().min(1, 'must not be empty');
export const count = z.int().positive();
export const currency = z.string().regex(/^[A-Z]{3}$/, 'must be an ISO 4217 code, such as EUR');

export const httpUrl = z
  .string()
  .refine(
    (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
    'must be a URL that starts with http:// or https://',
  );

export const regularExpression = z
  .string()
  .refine((source) => succeeds(() => new RegExp(source)), 'must be a regular expression');

/**
 * A list, of which a lone item may be written without the brackets. Describe it before making it optional, or the
 * OpenAPI document loses the lone item.
 */
export function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  const items = z.array(item).min(1, 'must not be empty');
  return z.union([items, item.transform((only) => [only])]);
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;
const DURATION_HELP = 'must be a duration with its unit, such as 30s, 5m, 12h or 7d';

export const duration = z.string({ error: DURATION_HELP }).regex(DURATION, DURATION_HELP);

/** The length of a text that `duration` has accepted. */
export function durationMs(written: string): number {
  const [, amount, unit] = DURATION.exec(written)!;
  return Math.round(Number(amount) * UNIT_MS[unit]);
}
