import { distance } from 'fastest-levenshtein';
import { classesOf, maskNumbers } from '../page/marks.js';
import { nodeText } from '../page/text.js';
import { shapeLikeness, shapeOf } from '../page/text-shape.js';
import type { Tree } from '../page/tree.js';
import type { Anchored } from '../match/examples/lead.js';
import { best, overlap, spread, sum } from '../page/statistics.js';

/*
 * One example cannot tell what it shares with the other records from what is its own: its row number, its first word,
 * the title before it. Its twins can. They are the nodes that the same path leads to in the other items of its list.
 */

/** Classes that tell where in its list an item stands. */
const OF_PLACE = /odd|even|first|last|alt(?:ern|row|$)/i;
const MIN_SHARED_CLASSES = 0.3;
const MAX_SIBLINGS = 60;
/** This many like siblings are a list. Fewer may be a list and its look-alike, such as "recently viewed". */
const MIN_SECTIONS = 3;
const MIN_RECORD_PARTS = 3;
const MAX_COMPARED_NODES = 100;
const MIN_SHARED_TAGS = 0.55;
const MIN_GRID_LIKENESS = 0.4;

const rolesOf = (tree: Tree, node: number): Set<string> =>
  new Set(
    classesOf(tree, node)
      .filter((name) => !OF_PLACE.test(name))
      .map(maskNumbers),
  );

function sharedRoles(one: Set<string>, other: Set<string>): number {
  return one.size || other.size ? overlap(one, other) : 1;
}

/** The children of `parent` that have the tag of `model`, and enough of its classes. */
function kinOf(tree: Tree, parent: number, model: number, least: number = MIN_SHARED_CLASSES): number[] {
  const roles = rolesOf(tree, model);
  return tree
    .children(parent)
    .filter(
      (child) => tree.tag[child].name === tree.tag[model].name && sharedRoles(roles, rolesOf(tree, child)) >= least,
    );
}

/** Whether markup says that two siblings are parts of one list. */
function isSameSection(tree: Tree, one: number, other: number): boolean {
  const [id, otherId] = [one, other].map((node) => maskNumbers(tree.attribute(node, 'id') ?? ''));
  const roles = rolesOf(tree, one);
  const named = roles.size > 0 || id !== '' || ['tr', 'ul', 'ol'].includes(tree.tag[one].name);
  return named && sharedRoles(roles, rolesOf(tree, other)) === 1 && distance(id, otherId) <= id.length / 5;
}

function tagsIn(tree: Tree, element: number): Set<string> {
  const end = Math.min(tree.end[element], element + MAX_COMPARED_NODES);
  return new Set(tree.tag.slice(element, end).map(({ name }) => name));
}

/** Whether an element is enough to be a record, and not just one cell or line of it. */
function couldBeRecord({ tree, node: anchor, neighbours }: Anchored, element: number): boolean {
  if (!tree.tag[element].block) return false;
  const apart = neighbours.filter((node) => !tree.holds(anchor, node) && !tree.holds(node, anchor));
  const held = apart.filter((node) => tree.holds(element, node)).length;
  if (tree.tag[element].name === 'li' && apart.length - held <= 1) return true;
  if (apart.length) return held >= apart.length / 2;
  let parts = 0;
  for (let node = element; node < tree.end[element] && parts < MIN_RECORD_PARTS; node++) {
    if (tree.tag[node].name === 'img' || (tree.isText(node) && nodeText(tree, node))) parts++;
  }
  return parts === MIN_RECORD_PARTS;
}

export interface Twins {
  nodes: number[];
  /** Nodes that are the only one of the example's kind in their item, as it is in its own. Their order there is free. */
  sure: number[];
  /** The item of the list that holds the example. */
  item: number;
}

/** The twins of an example's anchor on its own page. */
export function twinsOf(anchor: Anchored): Twins {
  const { tree, node, example, neighbours } = anchor;
  const path: number[] = [];
  for (let at = node; at > example.region.range.from; at = tree.parent[at]) path.push(at);
  const kin = path.map((step) => kinOf(tree, tree.parent[step], step));
  const places = path.map((step, level) => kin[level].indexOf(step));
  const tags = path.map((step) => tagsIn(tree, step));
  /** Follows the path down from an element at `level`: into all its kin down to `record`, and by position below. */
  const descend = (from: number, level: number, record: number): number[] => {
    if (level === record && overlap(tags[level], tagsIn(tree, from)) < MIN_SHARED_TAGS) return [];
    if (level === 0) return [from];
    const children = kinOf(tree, from, path[level - 1]);
    const next =
      level > record ? spread(children, MAX_SIBLINGS) : children.slice(places[level - 1], places[level - 1] + 1);
    return next.flatMap((child) => descend(child, level - 1, record));
  };
  const siblingsAt = (level: number): number[] =>
    spread(kin[level], MAX_SIBLINGS).filter((each) => each !== path[level]);

  const shape = shapeOf(nodeText(tree, node));
  const repetition = (level: number): number =>
    sum(
      siblingsAt(level)
        .flatMap((sibling) => descend(sibling, level, level))
        .map((twin) => shapeLikeness(shape, shapeOf(nodeText(tree, twin)))),
    );
  const busiest = best(path.keys(), repetition) ?? 0;
  // The cells of a grid's row hold the same named markup, which the cells of a table's row seldom do.
  const isGrid = (level: number): boolean =>
    level > 0 &&
    rolesOf(tree, node).size > 0 &&
    tree.tag[path[level]].block &&
    repetition(level) > MIN_GRID_LIKENESS * siblingsAt(level).length &&
    !siblingsAt(level).some((sibling) => neighbours.some((neighbour) => tree.holds(sibling, neighbour)));
  const record = path.findIndex((step, level) => level === busiest || couldBeRecord(anchor, step) || isGrid(level));
  const twins: number[] = [];
  for (let level = record; level >= 0 && level < path.length; level++) {
    const sections = siblingsAt(level)
      .map((sibling) => ({ sibling, found: descend(sibling, level, record) }))
      .filter(({ found }) => found.length);
    for (const { sibling, found } of sections) {
      if (level === record || sections.length >= MIN_SECTIONS || isSameSection(tree, path[level], sibling))
        twins.push(...found);
    }
  }
  const item = path[record] ?? node;
  const ofKindIn = (from: number): number[] =>
    path
      .slice(0, record)
      .reduceRight((parents, step) => parents.flatMap((parent) => kinOf(tree, parent, step, 1)), [from]);
  const isWhole =
    record > 0 &&
    neighbours.some((other) => !tree.holds(node, other) && !tree.holds(other, node)) &&
    neighbours.every((other) => tree.holds(item, other));
  const items = isWhole && ofKindIn(item).length === 1 ? kinOf(tree, tree.parent[item], item, 1) : [];
  const sure = items.map(ofKindIn).flatMap((found) => (found.length === 1 ? found : []));
  return { nodes: twins, sure, item };
}
