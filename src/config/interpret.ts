import type { z } from 'zod';
import type { Path, Problem } from './consistency.js';
import { configJsonSchema } from './file-schema.js';
import { Spelled } from './source.js';

type Schema = z.core.JSONSchema.JSONSchema;

export interface Interpreted {
  data: unknown;
  problems: Problem[];
  /** The environment variables that were read as text. */
  secrets: Record<string, string>;
}

const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g;
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Spelled);

let root: Schema | undefined;

/**
 * Fills in environment variables, and reads each value as the type that its key wants: `1984` is text in a title, and
 * `${DELAY}` is a number in `delayMs`. This comes after parsing, so no variable can change the file's structure.
 */
export function interpret(written: unknown, environment: NodeJS.ProcessEnv): Interpreted {
  const problems: Problem[] = [];
  const secrets: Record<string, string> = {};

  function expand(text: string, path: Path, used: Record<string, string>): string {
    return text.replace(VARIABLE, (whole, escape: string, name: string, fallback?: string) => {
      if (escape) return whole.slice(1);
      const value = environment[name];
      if (value) return (used[name] = value);
      if (fallback === undefined) problems.push({ path, message: `the environment variable ${name} is not set` });
      return fallback ?? '';
    });
  }

  function read(value: unknown, wanted: Schema[], path: Path): unknown {
    const forms = wanted.flatMap(alternatives);
    if (Array.isArray(value)) {
      const items = forms.flatMap((form) => form.items ?? []) as Schema[];
      return value.map((item, at) => read(item, items, [...path, at]));
    }
    if (isMapping(value)) {
      const of = (key: string): Schema[] =>
        forms.flatMap((form) => (form.properties?.[key] ?? form.additionalProperties) || []) as Schema[];
      // A key with nothing after it is a key left out.
      const entries = Object.entries(value).map(([key, inner]) => [key, read(inner, of(key), [...path, key])]);
      return Object.fromEntries(entries.filter(([, inner]) => inner !== null));
    }
    if (typeof value !== 'string') return asWanted(value ?? null, forms);
    const used: Record<string, string> = {};
    const expanded = expand(value, path, used);
    // `${NAME:-}` leaves its key out when the variable is not set.
    const result = asWanted(value && !expanded ? null : expanded, forms);
    if (typeof result === 'string') Object.assign(secrets, used);
    return result;
  }

  root ??= configJsonSchema();
  return { data: read(written, [root], []), problems, secrets };
}

function alternatives(schema: Schema): Schema[] {
  if (schema.$ref) return alternatives((root!.definitions as Record<string, Schema>)[schema.$ref.split('/').at(-1)!]);
  return (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap(alternatives) ?? [schema];
}

function asWanted(scalar: unknown, forms: Schema[]): unknown {
  if (scalar === null) return scalar;
  const types = new Set(forms.flatMap(({ type }) => type).map((type) => (type === 'integer' ? 'number' : type)));
  const { value, spelling } = scalar instanceof Spelled ? scalar : new Spelled(scalar, String(scalar));
  if (types.has('boolean') && BOOLEANS.has(spelling.toLowerCase())) return BOOLEANS.get(spelling.toLowerCase());
  if (types.has('number')) return /^-?\d[\d_]*(\.\d+)?$/.test(spelling) ? Number(spelling.replaceAll('_', '')) : value;
  return types.has('string') ? spelling : value;
}
