import type { Region } from '../columns/kinds.js';
import { recordsAround } from '../columns/records.js';
import type { Assignment } from '../match/assign.js';
import type { Example } from '../match/examples/example.js';
import { groundOf } from '../match/examples/field.js';
import { matchFields } from '../match/examples/match-examples.js';
import type { Layout, Rules } from '../wrapper/wrapper.js';
import { induceLayout } from './induce-layout.js';

/** Induces rules for exactly the records of an assignment, with no search for further repeats of them. */
export function induceExactly(
  { fields, settings: { classes } }: Omit<Rules, 'layouts'>,
  lead: string,
  { records, territories }: Assignment,
  examples: Example[],
  regions: Region[],
): Layout | undefined {
  const list = recordsAround(
    regions,
    records.map(({ tree, anchor }) => ({ tree, node: anchor })),
  );
  const ground = groundOf(territories, (territory) => examples[territories.indexOf(territory)], false, classes);
  return induceLayout(
    { list, sample: territories, lead, fields: matchFields(ground, fields, lead).fields },
    fields,
    classes,
  );
}
