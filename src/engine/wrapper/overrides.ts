import { load } from 'cheerio/slim';
import { InputError } from '../page/input-error.js';
import { signatureOf } from '../page/marks.js';
import { groupBy } from '../page/statistics.js';
import { collapse, resolveUrl } from '../page/text.js';
import type { Range, Tree } from '../page/tree.js';
import { isGroup, type Fields, type ValueField } from '../values/fields.js';
import type { FoundRecord } from './apply.js';
import { rangesOf, territoriesOf, type Scope, type Territory } from './scopes.js';
import type { Override } from './settings.js';
import { outermost } from './voting.js';
import type { RecordRules } from './wrapper.js';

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
export function applyOverrides(
  overrides: Record<string, Override>,
  fields: Fields,
  rules: RecordRules,
  records: FoundRecord[],
): void {
  for (const [name, override] of Object.entries(overrides)) {
    const field = fields[name];
    if (!field || isGroup(field)) continue;
    const used = Object.values(rules.fields).map(({ scope }) => scope);
    const scopes = [...new Set<Scope>(['inside', ...used.filter((scope) => scope !== 'heading')])];
    for (const { territory, values } of records) {
      const texts = readOverride(override, field, territory, scopes);
      if (texts.length) values[name] = texts.map((text) => ({ node: territory.anchor, text, share: 1 }));
      else delete values[name];
    }
  }
}

/** How much deeper in its record a selector's element may lie than the learned anchor did. */
const EXTRA_RISE = 2;

/**
 * The records around the matches of a selector, for when the learned rules knew them by a first field that is gone.
 * Sought in the whole page, a selector also matches outside the list, so only the commonest kind of element counts.
 */
export function territoriesAround(css: string, { anchor }: RecordRules, tree: Tree, region: Range): Territory[] {
  if (!anchor) return [];
  const $ = load(tree.page.html, { xml: { xmlMode: false, withStartIndices: true } });
  const offsets = new Set(
    $(css)
      .toArray()
      .map(({ startIndex }) => startIndex),
  );
  const matches: { node: number }[] = [];
  for (let node = Math.max(1, region.from); node < Math.min(region.to, tree.markupSize); node++) {
    if (!tree.isText(node) && offsets.has(tree.offset[node])) matches.push({ node });
  }
  const anchors = outermost(tree, matches).map(({ node }) => node);
  const territories = territoriesOf(tree, region, anchors, anchor.rise + EXTRA_RISE, anchor.span);
  const kinds = groupBy(territories, ({ element }) => signatureOf(tree, element.from));
  return [...kinds.values()].sort((one, other) => other.length - one.length)[0] ?? [];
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
