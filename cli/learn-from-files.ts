import { existsSync } from 'node:fs';
import { suggest } from '../src/config/building-blocks.js';
import { type Example, readExamples, toExamples } from '../src/config/examples.js';
import { findName, VALUE_SEPARATOR } from '../src/config/examples-record.js';
import { learn } from '../src/engine/learn.js';
import { placeExamples } from '../src/engine/match/examples/place-examples.js';
import { InputError } from '../src/engine/page/input-error.js';
import type { Page } from '../src/engine/page/page.js';
import type { Fields, FieldType, RecordText } from '../src/engine/values/fields.js';
import { inferFields } from '../src/engine/values/infer-fields.js';
import type { Wrapper } from '../src/engine/profile/wrapper.js';
import type { PageOptions } from './page-options.js';
import { isUrl, loadPage, loadPages, type NamedPage, pageNamed } from './pages.js';
import { readSettings } from './settings-file.js';

export interface LearnOptions extends PageOptions {
  examples: string;
  field?: string[];
  key?: string[];
}

const FIELD_FLAG = /^(.+?) *[:=] *(text|price|number|date|url|choice)(\[\])?$/i;
const commaSeparated = (flags: string[] = []): string[] =>
  flags.flatMap((flag) => flag.split(',')).map((part) => part.trim());

function fieldNamed(name: string, fields: Fields, flag: string): string {
  const known = findName(name, Object.keys(fields));
  if (known) return known;
  throw new InputError(
    'unknown-field',
    `${flag}: "${name}" is not a field. ${suggest(name, Object.keys(fields))}`,
    name,
  );
}

function withStatedTypes(fields: Fields, flags: string[]): Fields {
  const stated = flags.map((flag) => {
    const [, name, type, many] = FIELD_FLAG.exec(flag) ?? [];
    if (!name) {
      const types = 'text, price, number, date, url or choice, with [] after it for many values';
      throw new InputError('bad-field', `--field ${flag}: write NAME:TYPE, where TYPE is ${types}.`);
    }
    const known = fieldNamed(name, fields, '--field');
    return [known, { type: type.toLowerCase() as FieldType, ...((many || fields[known].many) && { many: true }) }];
  });
  return { ...fields, ...Object.fromEntries(stated) };
}

function onTheirPages(fields: Fields, examples: Example[], pages: NamedPage[]): (Page & { examples: RecordText[] })[] {
  const recordsOn = (page?: NamedPage): RecordText[] =>
    examples
      .filter((example) => (example.page ? pageNamed(example.page, pages) : undefined) === page)
      .map(({ record }) => record);
  const plain = pages.map(({ name, ...page }) => page);
  return placeExamples(fields, recordsOn(), plain).map((page, index) => ({
    ...page,
    examples: [...page.examples, ...recordsOn(pages[index])],
  }));
}

/** Only the page can tell whether the cell "Good Omens; Mort" is one value or two. */
function mayBeMany(error: unknown, fields: Fields, examples: Example[]): string | undefined {
  if (!(error instanceof InputError) || error.code !== 'example-not-found' || !error.field) return undefined;
  const { field } = error;
  const isSplit = ({ record }: Example): boolean =>
    typeof record[field] === 'string' && VALUE_SEPARATOR.test(record[field]);
  return !fields[field]?.many && examples.some(isSplit) ? field : undefined;
}

export async function learnFromFiles(
  names: string[],
  options: LearnOptions,
): Promise<{ wrapper: Wrapper; pages: Page[] }> {
  const { fields: stated, key: statedKey, ...settings } = await readSettings(options);
  const given = readExamples(options.examples, stated);
  let fields = withStatedTypes(stated ?? inferFields(given.map(({ record }) => record)), commaSeparated(options.field));
  const key = options.key ? commaSeparated(options.key).map((name) => fieldNamed(name, fields, '--key')) : statedKey;

  const pages = await loadPages(names, options, settings.limits);
  for (const { page } of given) {
    if (!page || pageNamed(page, pages)) continue;
    if (isUrl(page) || existsSync(page)) pages.push(await loadPage(page, options, settings.limits));
    else {
      const advice = '"page" is the file or URL that shows an example; give a field of that name another.';
      throw new InputError('bad-examples', `${options.examples}: there is no page "${page}". ${advice}`);
    }
  }

  for (;;) {
    const examples = toExamples(
      given.map(({ page, record }) => (page ? { page, ...record } : record)),
      fields,
      options.examples,
    );
    try {
      return { wrapper: learn({ fields, key, ...settings, pages: onTheirPages(fields, examples, pages) }), pages };
    } catch (error) {
      const field = stated ? undefined : mayBeMany(error, fields, examples);
      if (!field) throw error;
      fields = { ...fields, [field]: { ...fields[field], many: true } };
    }
  }
}
