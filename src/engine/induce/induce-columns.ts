import type { Example, Region } from '../match/examples/example.js';
import { induceVoters } from './induce.js';
import { layoutOf } from './learn-layout.js';
import { groundOf, learnFields } from './learn-records.js';
import { Pool } from './pool.js';
import { groupByRepeats } from './repeats.js';
import type { Layout, Rules } from '../wrapper/wrapper.js';
import type { Assignment } from '../match/assign.js';

const ANCHOR_VOTERS = 3;

/** Induces rules for exactly the records of an assignment, with no search for further repeats of them. */
export function induceExactly(
  { fields, settings: { classes } }: Omit<Rules, 'layouts'>,
  lead: string,
  { records, territories }: Assignment,
  examples: Example[],
  regions: Region[],
): Layout | undefined {
  const anchorLists = regions.map((region) =>
    records.flatMap(({ tree, anchor }) => (tree === region.tree ? [anchor] : [])),
  );
  const pool = new Pool(
    regions.map(({ tree, range }) => ({ tree, ranges: [range], top: range.from })),
    [...new Set(records.map(({ tree, anchor }) => tree.tag[anchor].name))],
    classes,
  );
  const anchors = new Set(records.map(({ tree, anchor }) => pool.indexOf({ tree, node: anchor })));
  const instances = {
    pool,
    positive: pool.where((_, index) => anchors.has(index)),
    negative: pool.where((_, index) => !anchors.has(index)),
  };
  const { rise, span } = groupByRepeats(regions, anchorLists);
  const anchor = { voters: induceVoters(instances, ANCHOR_VOTERS), rise, span };
  const taught = new Map(territories.map((territory, index) => [territory, examples[index]]));
  const learned = learnFields(
    groundOf(records, (territory) => taught.get(territory), false, classes),
    fields,
    lead,
  ).fields;
  if (!anchor.voters.length || !learned[lead]) return undefined;
  return layoutOf({ anchor, lead, fields: learned }, { fields, regions, classes });
}
