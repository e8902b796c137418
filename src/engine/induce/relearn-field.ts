import type { Region } from '../columns/kinds.js';
import { sampleOf } from '../columns/records.js';
import type { Example } from '../match/examples/example.js';
import { groundOf } from '../match/examples/field.js';
import { matchFields } from '../match/examples/match-examples.js';
import { withEmbeddedJson } from '../page/embedded-json.js';
import type { Tree } from '../page/tree.js';
import type { Fields } from '../values/fields.js';
import { compileTerritories } from '../wrapper/anchors.js';
import type { Territory } from '../wrapper/scopes.js';
import type { Layout, RecordRules, Rules } from '../wrapper/wrapper.js';
import { induceFields, layoutOf } from './induce-layout.js';

export type Schema = Pick<Rules, 'fields' | 'settings'>;

/** The records that a layout's anchor finds, whatever has become of its fields. */
export function territoriesIn({ settings }: Pick<Rules, 'settings'>, layout: Layout, trees: Tree[]): Territory[] {
  const find = compileTerritories(layout.records, settings.classes);
  return trees.flatMap((tree) =>
    find(tree, { from: 0, to: layout.embeddedJson ? withEmbeddedJson(tree).size : tree.markupSize }),
  );
}

/** The pages, or for a group the records, that hold some records. */
export const regionsOf = (territories: Territory[]): Region[] =>
  territories
    .filter(
      ({ tree, region }, at) => tree !== territories[at - 1]?.tree || region.from !== territories[at - 1].region.from,
    )
    .map(({ tree, region }) => ({ tree, range: region }));

export function withFieldsAnew(
  { fields, settings: { classes } }: Schema,
  records: RecordRules,
  names: string[],
  territories: Territory[],
  exampleAt: (territory: Territory) => Example | undefined,
): RecordRules {
  const list = { regions: regionsOf(territories), records: territories, reach: records.anchor };
  const ground = groundOf(sampleOf(list, exampleAt), exampleAt, !records.anchor, classes);
  const wanted: Fields = Object.fromEntries(names.map((name) => [name, fields[name]]));
  const kept = Object.entries(records.fields).filter(([name]) => !names.includes(name) && Object.hasOwn(fields, name));
  const match = { list, sample: ground.sample, fields: matchFields(ground, wanted, records.lead).fields };
  return { ...records, fields: { ...Object.fromEntries(kept), ...induceFields(match, wanted, classes) } };
}

/** Learns some fields anew in the records that a layout finds. Its other fields keep their rules. */
export function relearnFields(
  rules: Schema,
  layout: Layout,
  names: string[],
  territories: Territory[],
  exampleAt: (territory: Territory) => Example | undefined,
): Layout {
  const records = withFieldsAnew(rules, layout.records, names, territories, exampleAt);
  return layoutOf(records, rules.fields, regionsOf(territories), rules.settings.classes);
}
