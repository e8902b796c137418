import { load } from 'cheerio/slim';
import { InputError } from '../page/input-error.js';
import { collapse, resolveUrl } from '../page/text.js';
import { isGroup, type Fields, type ValueField } from '../values/fields.js';
import type { FoundRecord } from './apply.js';
import { rangesOf, type Scope, type Territory } from './scopes.js';
import type { Override } from './settings.js';
import type { Layout, Rules } from './wrapper.js';

function readOverride(
  { css, attr, pattern }: Override,
  field: ValueField,
  territory: Territory,
  scopes: Scope[],
): string[] {
  const { tree } = territory;
  const ranges = scopes.flatMap((scope) => rangesOf(territory, scope));
  const texts = ranges.map((range) => {
    const $ = load(tree.source(range));
    const elements = css ? $(css) : $.root().children().first();
    return elements.toArray().map((element) => collapse((attr ? $(element).attr(attr) : $(element).text()) ?? ''));
  });
  const keep = pattern ? new RegExp(pattern, 'u') : undefined;
  const values = (texts.find((found) => found.length) ?? [])
    .map((text) => (keep ? keep.exec(text) : [text]))
    .map((match) => (match?.[1] ?? match?.[0] ?? '').trim())
    .filter(Boolean)
    .map((text) => (field.type === 'url' ? resolveUrl(tree, text) : text));
  return field.many ? values : values.slice(0, 1);
}

/** Puts the values of hand-written selectors in the place of those that learned rules found. */
export function applyOverrides({ fields, settings }: Rules, layout: Layout, records: FoundRecord[]): void {
  for (const [name, override] of Object.entries(settings.overrides ?? {})) {
    const field = fields[name];
    if (!field || isGroup(field)) continue;
    const used = Object.values(layout.records.fields).map(({ scope }) => scope);
    const scopes = [...new Set<Scope>(['inside', ...used.filter((scope) => scope !== 'heading')])];
    for (const { territory, values } of records) {
      const texts = readOverride(override, field, territory, scopes);
      if (texts.length) values[name] = texts.map((text) => ({ node: territory.anchor, text, share: 1 }));
      else delete values[name];
    }
  }
}

export function checkOverrides(fields: Fields, overrides: Record<string, Override> = {}): void {
  for (const [name, { css, pattern }] of Object.entries(overrides)) {
    if (!Object.hasOwn(fields, name) || isGroup(fields[name])) {
      const known = Object.keys(fields).join(', ');
      throw new InputError(
        'bad-override',
        `The override "${name}" names no value field. The fields are: ${known}.`,
        name,
      );
    }
    try {
      if (css) load('<p></p>')(css);
      if (pattern) new RegExp(pattern, 'u');
    } catch (error) {
      throw new InputError(
        'bad-override',
        `The override of "${name}" cannot be used: ${(error as Error).message}`,
        name,
      );
    }
  }
}
