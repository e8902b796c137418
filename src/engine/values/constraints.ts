import { InputError } from '../page/input-error.js';
import type { Value, ValueField } from './fields.js';

const patterns = new WeakMap<ValueField, RegExp>();

function patternOf(field: ValueField, source: string): RegExp {
  let pattern = patterns.get(field);
  if (pattern) return pattern;
  try {
    // The unicode flag is needed for \p{...}, but rejects escapes that people write by habit, such as \-.
    pattern = new RegExp(source, /\\p\{/i.test(source) ? 'u' : '');
  } catch (error) {
    throw new InputError('bad-pattern', `A field's pattern cannot be used: ${(error as Error).message}.`);
  }
  patterns.set(field, pattern);
  return pattern;
}

/** The first thing that the topic states of a field and that this value goes against. */
export function brokenConstraint(field: ValueField, text: string, value: Value): string | undefined {
  const { minLength, maxLength, pattern, min, max } = field;
  if (minLength !== undefined && [...text].length < minLength) return `is shorter than ${minLength} characters`;
  if (maxLength !== undefined && [...text].length > maxLength) return `is longer than ${maxLength} characters`;
  if (pattern !== undefined && !patternOf(field, pattern).test(text)) return `does not match the pattern ${pattern}`;
  if (typeof value === 'string') return undefined;
  const low = typeof value === 'number' ? value : value.amount;
  const high = typeof value === 'number' ? value : (value.max ?? low);
  if (min !== undefined && low < min) return `is below the minimum of ${min}`;
  if (max !== undefined && high > max) return `is above the maximum of ${max}`;
  return undefined;
}
