import { groupBy, quantile, spread, uniqueBy } from '../page/statistics.js';
import type { Place } from '../page/tree.js';
import { rangesOf, territoriesOf, wholeRegion, type Territory } from '../wrapper/scopes.js';
import { outermost } from '../wrapper/voting.js';
import type { Region } from './kinds.js';

/** The records of one list, on all pages. */
export interface List {
  regions: Region[];
  records: Territory[];
  /** How far a record reaches around its anchor. Left out: each region is one record, as a product's own page is. */
  reach?: { rise: number; span: number };
}

/** An anchor with nodes that are known to belong to its record. */
export interface Spanning extends Place {
  neighbours: number[];
}

const MAX_RISE = 14;
const MIN_LONG_LIST = 8;
const DEFAULT_SPAN = 12;
const MAX_MEASURED = 200;

export const listOfOne = (regions: Region[]): List => ({
  regions,
  records: regions.map(({ tree, range }) => wholeRegion(tree, range)),
});

/** Groups pages by their repeated pattern: finds how far each record reaches around its anchor. */
export function recordsAround(regions: Region[], anchors: Place[], known: Spanning[] = []): List {
  const byPage = groupBy(anchors, ({ tree }) => tree);
  const byRegion = regions.map(({ tree, range }) => {
    const inside = (byPage.get(tree) ?? []).filter(({ node }) => node >= range.from && node < range.to);
    return outermost(tree, inside).map(({ node }) => node);
  });
  const lay = (rise: number, span: number): Territory[] =>
    regions.flatMap(({ tree, range }, index) => territoriesOf(tree, range, byRegion[index], rise, span));
  const widest = lay(MAX_RISE, 0);
  const levels = ({ tree, anchor }: Territory, node: number): number => tree.depth(anchor) - tree.depth(node);
  const crowded = widest.filter((record) => record.anchors.length > 1);
  const needed = known.flatMap(({ tree, node, neighbours }) => {
    const record = widest.find((each) => each.tree === tree && each.anchor === node);
    const inside = neighbours.filter((neighbour) => record && tree.holds(record.element.from, neighbour));
    return record ? inside.map((neighbour) => levels(record, tree.commonAncestor(node, neighbour))) : [];
  });
  const reached = crowded.map((record) => levels(record, record.element.from));
  const depths = new Set(widest.map(({ tree, anchor }) => tree.depth(anchor)));
  // Where all anchors lie equally deep, one that rises further than most is alone in its row or its section.
  const rise =
    depths.size === 1 && crowded.length >= MIN_LONG_LIST
      ? Math.max(quantile(reached, 0.25), quantile(needed, 0.5))
      : Math.max(quantile(reached, 0.75), ...needed);
  const gaps = spread(lay(rise, MAX_MEASURED), MAX_MEASURED).flatMap((record) => {
    const { tree, element, free } = record;
    if (free.to >= tree.end[Math.max(0, tree.parent[element.from])]) return [];
    const [{ to }] = rangesOf(record, 'after');
    let count = 0;
    for (let at = element.to; at < to; at = tree.end[at]) count++;
    return [count];
  });
  const span = gaps.length ? Math.min(Math.max(...gaps), 2 * quantile(gaps, 0.5) + 4) + 2 : DEFAULT_SPAN;
  return { regions, records: lay(rise, span), reach: { rise, span } };
}

/** Rules learn no more from further records, and the time grows with them. */
const SAMPLE = { spread: 12, builds: 24, sections: 300 };

function markupOf({ tree, element }: Territory): number {
  let hash = 0;
  for (let node = element.from; node < element.to; node++)
    hash = (hash * 31 + tree.tag[node].name.length + (tree.attribute(node, 'class')?.length ?? 0) * 16) | 0;
  return hash;
}

/** The records worth a close look: some from all over the list, one of each build, and those that open a section. */
export function sampleOf({ records }: List, isWanted: (record: Territory) => unknown = () => false): Territory[] {
  if (records.length <= SAMPLE.builds) return records;
  const sections = records.filter(({ free, element }) => element.from - free.from > 1);
  const kept = new Set([
    ...spread(records, SAMPLE.spread),
    ...spread(uniqueBy(spread(records, 10 * MAX_MEASURED), markupOf), SAMPLE.builds),
    ...(sections.length < records.length / 2 ? sections.slice(0, SAMPLE.sections) : []),
  ]);
  return records.filter((record) => kept.has(record) || isWanted(record));
}
