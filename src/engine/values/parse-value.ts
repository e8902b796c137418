import { InputError } from '../page/input-error.js';
import { readChoice } from './choice.js';
import { readDate } from './date.js';
import type { Parsed, Value, ValueField } from './fields.js';
import type { ValueFormat } from './locale.js';
import { readNumber } from './number.js';
import { readPrice } from './price.js';
import { readUrl } from './url.js';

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
function brokenConstraint(field: ValueField, text: string, value: Value): string | undefined {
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

function readTyped(field: ValueField, text: string, format: ValueFormat, choices?: Record<string, string>): Parsed {
  switch (field.type) {
    case 'text':
      return { value: text };
    case 'price':
      return readPrice(text, format);
    case 'number':
      return readNumber(text, format);
    case 'date':
      return readDate(text, format);
    case 'url':
      return readUrl(text);
    case 'choice':
      return readChoice(text, field.values, choices);
  }
}

/** Types one value and holds it to its field's constraints. What cannot be read for certain is a problem. */
export function parseValue(
  field: ValueField,
  text: string,
  format: ValueFormat,
  choices?: Record<string, string>,
): Parsed {
  const parsed = readTyped(field, text, format, choices);
  const problem = 'value' in parsed && brokenConstraint(field, text, parsed.value);
  return problem ? { problem } : parsed;
}

/** What a typed value means, so that another spelling of it is found. A price goes by its amount. */
export function meaningsOf(field: ValueField, text: string): string[] {
  const formats = [{ decimal: '.', dayFirst: false } as const, { decimal: ',', dayFirst: true } as const];
  return formats.flatMap((format) => {
    const parsed = parseValue({ type: field.type }, text, format);
    if (!('value' in parsed)) return [];
    return typeof parsed.value === 'object' ? `${parsed.value.amount} ${parsed.value.max}` : String(parsed.value);
  });
}

/** Whether a text could be a value of a field, under some locale. */
export function fitsField(field: ValueField, text: string): boolean {
  const parsed = field.type === 'choice' ? { value: text } : parseValue(field, text, {});
  return 'value' in parsed || Boolean(parsed.ambiguous);
}
