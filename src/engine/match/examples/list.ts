import { kindsAbove, outermostKind, type Kind, type Region } from '../../columns/kinds.js';
import { divisionsOf, LOCAL_LEVELS, lookAlikesOf, partsOf } from '../../columns/lists.js';
import { isHidden } from '../../page/cues.js';
import { best, groupBy, share, uniqueBy } from '../../page/statistics.js';
import { nodeText } from '../../page/text.js';
import type { Place } from '../../page/tree.js';
import type { Anchored } from './lead.js';

/** A list that holds the examples, and the examples at its anchors. */
export interface Holding {
  anchors: Place[];
  examples: Anchored[];
}

const MAX_LEVELS = 8;

const isAt = (one: Place, other: Place): boolean => one.tree === other.tree && one.node === other.node;
const holdsAll = (anchors: Place[], examples: Place[]): boolean =>
  examples.every((example) => anchors.some((anchor) => isAt(anchor, example)));

function inPageOrder(regions: Region[], places: Place[]): Place[] {
  const byPage = groupBy(places, ({ tree }) => tree);
  return [...new Set(regions.map(({ tree }) => tree))].flatMap((tree) =>
    uniqueBy(byPage.get(tree) ?? [], ({ node }) => node).sort((one, other) => one.node - other.node),
  );
}

/** The anchors that stand inside the examples' own records, and so are none: between a lead and its other fields. */
function intruders(anchors: Place[], examples: Anchored[]): Place[] {
  const inside = examples.map(({ tree, node, neighbours }) => {
    const [first, last] = [Math.min(node, ...neighbours), Math.max(node, ...neighbours)];
    return anchors.filter(
      (other) => other.tree === tree && other.node !== node && tree.end[other.node] > first && other.node <= last,
    );
  });
  // A heading over several records has those before an example in between, but none before the first.
  return share(inside, ({ length }) => length) > 0.7
    ? inside.flat().filter((other) => !examples.some((example) => isAt(example, other)))
    : [];
}

/** Narrows nodes that look like the examples' to those that anchor records as theirs do. */
function narrow(regions: Region[], group: Place[], examples: Anchored[]): Place[] {
  const showsText = examples.every(({ tree, node }) => nodeText(tree, node));
  const parts = partsOf(
    group.filter(({ tree, node }) => !showsText || nodeText(tree, node)),
    examples,
  );
  let anchors = inPageOrder(
    regions,
    parts.filter((part) => examples.some((example) => holdsAll(part, [example]))).flat(),
  );
  const others = intruders(anchors, examples);
  if (others.length) {
    const clean = divisionsOf(anchors).filter(
      (part) => holdsAll(part, examples) && !others.some((other) => part.includes(other)),
    );
    // A division that leaves the examples alone has only told them from the other records.
    anchors =
      best(
        clean.filter(({ length }) => length > examples.length),
        ({ length }) => length,
      ) ?? anchors;
  }
  const isUnseen = ({ tree, node }: Place): boolean => isHidden(tree, node);
  return examples.some(isUnseen) || share(anchors, isUnseen) > 0.5
    ? anchors
    : anchors.filter((anchor) => !isUnseen(anchor));
}

/** Look-alikes between a list's first and last record, each alone in its part of the list. A carousel has several. */
function strays(regions: Region[], { anchors, examples }: Holding): Place[] {
  const byPage = groupBy(anchors, ({ tree }) => tree);
  const among = lookAlikesOf(regions, examples, LOCAL_LEVELS).flatMap((place) => {
    const own = byPage.get(place.tree) ?? [];
    const list = own.length > 1 ? place.tree.commonAncestor(own[0].node, own[own.length - 1].node) : -1;
    return list >= 0 && place.tree.holds(list, place.node)
      ? [{ ...place, item: place.tree.childToward(list, place.node) }]
      : [];
  });
  return [...groupBy(among, ({ tree }) => tree).values()].flatMap((onPage) =>
    [...groupBy(onPage, ({ item }) => item).values()].filter(({ length }) => length === 1).flat(),
  );
}

/**
 * The lists that hold the examples, the closest fit first. Each later one has further records, whose lead has other
 * markup or stands elsewhere.
 */
export function listsHolding(regions: Region[], examples: Anchored[]): Holding[] {
  const outermost = outermostKind(regions);
  const paths = examples.map((example) => kindsAbove(outermost, example));
  const holdings: Holding[] = [];
  const add = (group: Place[], at: Anchored[]): void => {
    const anchors = narrow(regions, inPageOrder(regions, group), at);
    if (anchors.length > (holdings.at(-1)?.anchors.length ?? 0)) holdings.push({ anchors, examples: at });
  };
  for (let up = 0; up < MAX_LEVELS && paths.every((path) => path[up]); up++) {
    const at = examples.map((example) => ({ ...example, node: example.tree.ancestor(example.node, up) }));
    if (
      at.some((one) =>
        at.some((other) => other !== one && one.tree === other.tree && one.tree.holds(one.node, other.node)),
      )
    )
      break;
    const kinds = new Set<Kind>(paths.map((path) => path[up]));
    add(
      [...kinds].flatMap(({ members }) => members),
      at,
    );
    // Unclosed tags put each record deeper than the last, and then no two are of one kind.
    if (!up && kinds.size > 1) add(lookAlikesOf(regions, at, LOCAL_LEVELS), at);
    if (!up) add([...holdings[0].anchors, ...strays(regions, holdings[0])], at);
  }
  return holdings;
}
