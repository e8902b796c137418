import type { Page } from '../page/page.js';
import { parsePage } from '../page/parse.js';
import type { RecordText } from '../values/fields.js';
import type { FoundRecord } from './apply.js';
import { readTree } from './extract.js';
import type { Rules } from './wrapper.js';

export interface LocatedValue {
  field: string;
  text: string;
  /** Where the start tag of the element that holds the value begins in the page's HTML. */
  offset: number;
}

export interface LocatedRecord {
  text: RecordText;
  values: LocatedValue[];
}

function locateValues({ territory: { tree }, values, groups }: FoundRecord, prefix: string): LocatedValue[] {
  const offsetOf = (node: number): number => tree.offset[tree.isText(node) ? tree.parent[node] : node];
  return [
    ...Object.entries(values).flatMap(([name, hits]) =>
      hits.map(({ node, text }) => ({ field: prefix + name, text, offset: offsetOf(node) })),
    ),
    ...Object.entries(groups).flatMap(([name, members]) =>
      members.flatMap((member) => locateValues(member, `${prefix}${name}.`)),
    ),
  ];
}

/** The records of a page with the place of each value, for highlighting. */
export function locate(wrapper: Rules, page: Page): LocatedRecord[] {
  const { found, records } = readTree(wrapper, parsePage(page, wrapper.settings.limits));
  return found.map((record, index) => ({ text: records[index].text, values: locateValues(record, '') }));
}
