import { findOccurrences } from './columns/occurrences.js';
import { layoutOf } from './induce/induce-layout.js';
import { regionsOf, territoriesIn, withFieldsAnew, type Schema } from './induce/relearn-field.js';
import { POSITIONS } from './match/examples/example.js';
import { notFound } from './match/examples/place-examples.js';
import { InputError } from './page/input-error.js';
import type { Page } from './page/page.js';
import { parsePage } from './page/parse.js';
import { agreementWith } from './page/path.js';
import { best } from './page/statistics.js';
import type { Wrapper } from './profile/wrapper.js';
import { withNewRules } from './trust/new-wrapper.js';
import { isGroup, type Fields, type ValueField } from './values/fields.js';
import { compileTerritories } from './wrapper/anchors.js';
import { rangesOf, SCOPES, type Territory } from './wrapper/scopes.js';
import type { GroupRules, RecordRules } from './wrapper/wrapper.js';

/* Correcting one field of a wrapper from one right value. */

function territoryShowing(
  territories: Territory[],
  field: ValueField,
  values: string[],
  path = '',
): Territory | undefined {
  for (const scope of SCOPES) {
    const placesOf = (territory: Territory, value: string): number[] =>
      rangesOf(territory, scope).flatMap((range) =>
        findOccurrences(territory.tree, range, field, value).map(({ first }) => first),
      );
    const showing = territories.filter((territory) => values.every((value) => placesOf(territory, value).length));
    const found = best(showing, (territory) =>
      Math.max(...placesOf(territory, values[0]).map((node) => agreementWith(path, territory.tree, node))),
    );
    if (found) return found;
  }
  return undefined;
}

/** The rules with the field at `path` learned from one value of it, if one of the records shows that. */
function withValueAnew(
  { fields, settings }: Schema,
  records: RecordRules,
  [name, ...inner]: string[],
  territories: Territory[],
  given: { values: string[]; at?: string | string[] },
): RecordRules | undefined {
  const field = fields[name];
  if (isGroup(field)) {
    const group = records.fields[name] as GroupRules | undefined;
    if (!group) return undefined;
    const find = compileTerritories(group.records, settings.classes);
    const items = territories.flatMap((each) => rangesOf(each, group.scope).flatMap((range) => find(each.tree, range)));
    const anew = withValueAnew({ fields: field.fields, settings }, group.records, inner, items, given);
    return anew && { ...records, fields: { ...records.fields, [name]: { ...group, records: anew } } };
  }
  const { values, at } = given;
  const chosen = territoryShowing(territories, field, values, [at ?? []].flat()[0]);
  if (!chosen) return undefined;
  const text = { [name]: values, ...(at && { [POSITIONS]: { [name]: at } }) };
  const example = { region: { tree: chosen.tree, range: chosen.region }, text, partial: true };
  const anew = withFieldsAnew({ fields, settings }, records, [name], territories, (territory) =>
    territory === chosen ? example : undefined,
  );
  return anew.fields[name] && anew;
}

const valuePaths = (fields: Fields): [path: string[], field: ValueField][] =>
  Object.entries(fields).flatMap(([name, field]): [string[], ValueField][] =>
    isGroup(field) ? valuePaths(field.fields).map(([inner, leaf]) => [[name, ...inner], leaf]) : [[[name], field]],
  );

/**
 * Learns one field anew from one value of it, and the path of its element if that is known. A field of a group is named
 * as in `offers.seller`.
 */
export function relearnField(
  wrapper: Wrapper,
  name: string,
  value: string | string[],
  pages: Page[],
  at?: string | string[],
): Wrapper {
  const known = new Map(valuePaths(wrapper.fields).map((entry) => [entry[0].join('.'), entry]));
  const [path, field] = known.get(name) ?? [];
  if (!path || !field) {
    const message = `"${name}" is not a value field. The fields are: ${[...known.keys()].join(', ')}.`;
    throw new InputError('bad-field', message, name);
  }
  if (!pages.length) throw new InputError('no-pages', 'There is no page to find the value on. Give at least one.');
  const values = [value].flat();
  const trees = pages.map((page) => parsePage(page, wrapper.settings.limits));
  const layouts = wrapper.layouts.map((layout) => {
    const territories = territoriesIn(wrapper, layout, trees);
    const records = withValueAnew(wrapper, layout.records, path, territories, { values, at });
    return records ? layoutOf(records, wrapper.fields, regionsOf(territories), wrapper.settings.classes) : layout;
  });
  if (layouts.every((layout, index) => layout === wrapper.layouts[index])) {
    const shown = trees.some((tree) => findOccurrences(tree, { from: 0, to: tree.size }, field, values[0]).length);
    if (!shown) throw notFound(trees[0], { name, field, value: values[0] });
    throw new InputError(
      'example-not-found',
      `"${values[0]}" is on the page, but in none of the records that the wrapper finds. Give whole examples instead.`,
      name,
    );
  }
  return withNewRules(wrapper, layouts, [path[0]], trees);
}
