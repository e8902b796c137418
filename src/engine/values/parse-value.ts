import { readChoice } from './choice.js';
import { brokenConstraint } from './constraints.js';
import { readDate } from './date.js';
import type { ValueField } from './fields.js';
import type { ValueFormat } from './locale.js';
import { readNumber } from './number.js';
import type { Parsed } from './parsed.js';
import { readPrice } from './price.js';
import { readUrl } from './url.js';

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
