import { signatureOf } from '../page/marks.js';
import { positionOf } from '../page/siblings.js';
import { groupBy, mean, spread, tallyOf, uniqueBy } from '../page/statistics.js';
import { nodeText } from '../page/text.js';
import { shapeLikeness, shapeOf } from '../page/text-shape.js';
import { NONE, type Place, type Tree } from '../page/tree.js';
import { buildLikeness, MIN_REPEATS, outermostKind, type Kind, type Region } from './kinds.js';

/*
 * A list is given by its anchors: one node in each record, in page order. Nodes of one kind are such anchors, unless
 * markup that says nothing puts several things into one kind, as it does with the cells of a table's row.
 */

/** With more like siblings than this, their positions count records and do not name parts. */
const MAX_PARTS = 14;
const COMPARED_PAIRS = 12;
/** By so much, parts of a record are more like those of the next record than like each other. */
const MIN_CONTRAST = 0.08;
/** Elements that are there to divide a list. */
const SECTIONS = ['tr', 'ul', 'ol', 'li', 'dl'];

const above = ({ tree, node }: Place, up: number): Place => ({ tree, node: tree.ancestor(node, up) });
const positionAt = (place: Place, up: number): number => positionOf(place.tree, above(place, up).node);

function likeness(one: Place, other: Place, up: number): number {
  const [mine, theirs] = [one, other].map(({ tree, node }) => shapeOf(nodeText(tree, node)));
  return buildLikeness(above(one, up), above(other, up)) * shapeLikeness(mine, theirs);
}

/** Anchors in runs whose ancestors, so many levels up, are one node. */
function sharing(anchors: Place[], up: number): Place[][] {
  const runs: Place[][] = [];
  let last: Place | undefined;
  for (const anchor of anchors) {
    const ancestor = above(anchor, up);
    if (last?.tree === ancestor.tree && last.node === ancestor.node) runs[runs.length - 1].push(anchor);
    else runs.push([anchor]);
    last = ancestor;
  }
  return runs;
}

/** Whether the siblings at one level are different things, such as a row's cells, and not repeats of one thing. */
function areParts(anchors: Place[], up: number): boolean {
  const families = sharing(anchors, up + 1).map((family) => sharing(family, up).map(([first]) => first));
  const crowded = families.filter((family) => family.length > 1);
  const most = Math.max(0, ...spread(crowded, 200).map(({ length }) => length));
  if (!most || most > MAX_PARTS) return false;
  const across = spread(
    crowded.flatMap((family) => family.slice(1).map((one, index) => [one, family[index]])),
    COMPARED_PAIRS,
  );
  const pages = new Set(anchors.map(({ tree }) => tree)).size;
  if (families.length > pages && crowded.length > 1) {
    if (Math.max(...tallyOf(crowded.map(({ length }) => length)).values()) < crowded.length / 2) return false;
    const byPosition = [...groupBy(crowded.flat(), (anchor) => positionAt(anchor, up)).values()];
    const along = byPosition.flatMap((same) => same.slice(1).map((one, index) => [one, same[index]]));
    const [likeAlong, likeAcross] = [spread(along, COMPARED_PAIRS), across].map((pairs) =>
      mean(pairs.map(([one, other]) => likeness(one, other, up))),
    );
    return likeAlong - likeAcross > MIN_CONTRAST;
  }
  const { tree, node } = above(crowded[0][0], up);
  const isNamed = signatureOf(tree, node).includes('.') || SECTIONS.includes(tree.tag[node].name);
  return most < MIN_REPEATS && !isNamed && anchors.length > families.flat().length;
}

/** Whether each known anchor has a table's row to itself, so that a like node in another cell anchors no record. */
function fillTheirRows(anchors: Place[], known: Place[], up: number): boolean {
  const isAlone = (place: Place): boolean => {
    const { tree, node: row } = above(place, up + 1);
    const inRow = anchors.filter((other) => other.tree === tree && tree.holds(row, other.node));
    return tree.tag[Math.max(0, row)].name === 'tr' && inRow.length === 1;
  };
  return known.length > 1 && known.every(isAlone) && sharing(anchors, up + 1).some(({ length }) => length > 1);
}

/**
 * Divides nodes of one kind by their positions, at each level where siblings are parts and not repeats. Siblings that
 * hold two of the `known` anchors are repeats.
 */
export function partsOf(anchors: Place[], known: Place[] = [], up: number = 0): Place[][] {
  if (anchors.length < 2 || anchors.some((anchor) => above(anchor, up).node <= 0)) return [anchors];
  const areRepeats =
    new Set(known.map((anchor) => positionAt(anchor, up))).size > 1 ||
    !(fillTheirRows(anchors, known, up) || areParts(anchors, up));
  const parts = areRepeats ? [anchors] : [...groupBy(anchors, (anchor) => positionAt(anchor, up)).values()];
  return parts.flatMap((part) => partsOf(part, known, up + 1));
}

const DIVIDED_LEVELS = 5;

/** What else may tell nodes of one kind apart: their place, their exact markup, or what stands before or in them. */
const DIVIDERS: ((tree: Tree, node: number) => string | number)[] = [
  (tree, node) => positionOf(tree, node),
  (tree, node) => tree.attribute(node, 'class') ?? tree.attributeNames(node).join(),
  (tree, node) => (tree.previousSibling(node) === NONE ? '' : signatureOf(tree, tree.previousSibling(node))),
  (tree, node) =>
    spread(tree.children(node), MAX_PARTS)
      .map((child) => signatureOf(tree, child))
      .join(),
];

/** The ways in which some anchors fall into a few groups. */
export function divisionsOf(anchors: Place[]): Place[][] {
  return Array.from({ length: DIVIDED_LEVELS }).flatMap((_, up) =>
    DIVIDERS.flatMap((divider) => {
      const parts = groupBy(anchors, ({ tree, node }) => divider(tree, Math.max(0, tree.ancestor(node, up))));
      return parts.size > 1 && parts.size <= MAX_PARTS ? [...parts.values()] : [];
    }),
  );
}

/** A node's own markup and that of its nearest ancestors, which stays the same however deep its record has slid. */
export const localPath = ({ tree, node }: Place, levels: number): string =>
  Array.from({ length: levels }, (_, up) => signatureOf(tree, Math.max(0, tree.ancestor(node, up)))).join('<');

/** The nodes anywhere in some regions that have the local path of one of the models. */
export function lookAlikesOf(regions: Region[], models: Place[], levels: number): Place[] {
  const tags = new Set(models.map(({ tree, node }) => tree.tag[node].name));
  const paths = new Set(models.map((model) => localPath(model, levels)));
  return regions.flatMap(({ tree, range }) => {
    const found: Place[] = [];
    for (let node = range.from; node < range.to; node++)
      if (tags.has(tree.tag[node].name) && paths.has(localPath({ tree, node }, levels))) found.push({ tree, node });
    return found;
  });
}

export const LOCAL_LEVELS = 3;

const fingerprint = (anchors: Place[]): string =>
  `${anchors.length} ${anchors.reduce((hash, { node }) => (hash * 31 + node) | 0, 0)}`;

/** Every list of some pages, each as its anchors. A list comes once for each node that its records have. */
export function listsOf(regions: Region[]): Place[][] {
  const kinds: Kind[] = outermostKind(regions).kindsInside();
  for (let index = 0; index < kinds.length; index++) kinds.push(...kinds[index].kindsInside());
  const everywhere = regions.flatMap(({ tree, range }) =>
    Array.from({ length: range.to - range.from - 1 }, (_, index) => ({ tree, node: range.from + index + 1 })),
  );
  const repeats = (anchors: Place[]): boolean => anchors.length > new Set(anchors.map(({ tree }) => tree)).size;
  const groups = [
    ...kinds.map(({ members }) => members),
    ...groupBy(everywhere, (place) => localPath(place, LOCAL_LEVELS)).values(),
  ];
  const lists = uniqueBy(groups.filter(repeats), fingerprint);
  return uniqueBy([...lists, ...lists.flatMap((list) => partsOf(list)).filter(repeats)], fingerprint);
}
