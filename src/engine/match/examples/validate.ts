import { InputError } from '../../page/input-error.js';
import { isGroup, type Fields, type RecordText } from '../../values/fields.js';
import { formatOfLocale } from '../../values/format.js';
import { checkOverrides } from '../../wrapper/overrides.js';
import type { Settings } from '../../wrapper/settings.js';
import { POSITIONS } from './example.js';

const TYPES = ['text', 'price', 'number', 'date', 'url', 'choice'];

export function checkFields(fields: Fields, path: string = ''): void {
  if (typeof fields !== 'object' || !fields || !Object.keys(fields).length) {
    throw new InputError(
      'bad-fields',
      `Name at least one field${path && ` in ${path}`}, such as { title: { type: 'text' } }.`,
    );
  }
  for (const [name, field] of Object.entries(fields)) {
    if (name in Object.prototype)
      throw new InputError('bad-fields', `"${name}" cannot name a field. Choose another name.`, name);
    if (field && typeof field === 'object' && isGroup(field)) checkFields(field.fields, `${path}${name}.`);
    else if (!TYPES.includes(field?.type)) {
      throw new InputError(
        'bad-fields',
        `The field ${path}${name} needs a type, one of: ${TYPES.join(', ')}.`,
        path + name,
      );
    }
  }
}

export function checkedKey(fields: Fields, key: string[] = Object.keys(fields).slice(0, 1)): string[] {
  const unknown = [key].flat().find((name) => !Object.hasOwn(fields, name));
  if (unknown === undefined) return [key].flat();
  throw new InputError(
    'bad-key',
    `The key "${unknown}" is not a field. The fields are: ${Object.keys(fields).join(', ')}.`,
    unknown,
  );
}

/** Only the settings among some options, checked. */
export function checkedSettings(
  fields: Fields,
  { locale, currency, classes, overrides, choices, ignore, limits }: Settings,
): Settings {
  formatOfLocale(locale, currency);
  checkOverrides(fields, overrides);
  const stated = Object.entries({ locale, currency, classes, overrides, choices, ignore, limits }).filter(
    ([, value]) => value !== undefined,
  );
  return structuredClone(Object.fromEntries(stated));
}

/** An example with every value as text and the empty ones left out. */
export function checkedExample(fields: Fields, example: RecordText): RecordText {
  if (typeof example !== 'object' || !example)
    throw new InputError('bad-example', 'An example must be an object of field values.');
  const record: RecordText = {};
  const { [POSITIONS]: positions, ...byField } = example;
  for (const [name, given] of Object.entries(byField)) {
    if (!Object.hasOwn(fields, name)) {
      throw new InputError(
        'bad-example',
        `An example has "${name}", which is not a field. The fields are: ${Object.keys(fields).join(', ')}.`,
        name,
      );
    }
    const field = fields[name];
    const values = [given ?? []].flat().filter((value) => String(value ?? '').trim());
    if (values.length > 1 && !field.many) {
      throw new InputError(
        'bad-example',
        `An example has several values of ${name}. Declare the field with many: true.`,
        name,
      );
    }
    if (!values.length) continue;
    record[name] = isGroup(field)
      ? values.map((member) => checkedExample(field.fields, member as RecordText))
      : values.map((value) => String(value).trim());
  }
  return positions && Object.keys(record).length ? { ...record, [POSITIONS]: positions } : record;
}
