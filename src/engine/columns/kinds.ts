import { classesOf, maskNumbers, signatureOf } from '../page/marks.js';
import { groupBy, overlap, share, tallyOf } from '../page/statistics.js';
import type { Place, Range, Tree } from '../page/tree.js';

/*
 * Nodes are of one kind when one line of the site's template wrote them: their parents are of one kind, and they have
 * the same tag and like classes. The kinds are found from the top down, over all pages at once.
 */

/** A stretch of a page that holds records: the whole page, or the record around a group. */
export interface Region {
  tree: Tree;
  range: Range;
}

/** Classes that tell where in its list an item stands. */
const OF_POSITION = /odd|even|first|last|alt(?:ern|row|$)/i;
const MAX_COMPARED_NODES = 80;
/** The share of classes, or else of inner elements, that two nodes of one kind have in common. */
const MIN_SHARED = { classes: 0.3, build: 0.6 };
/** This many like siblings are a list. Two may be a list and its look-alike, such as "recently viewed". */
export const MIN_REPEATS = 3;

const rolesOf = ({ tree, node }: Place): string[] =>
  classesOf(tree, node)
    .filter((name) => !OF_POSITION.test(name))
    .map(maskNumbers);

const builds = (_: Tree): Map<number, Set<string>> => new Map();

/** The elements that a node is built of. */
function buildOf({ tree, node }: Place): Set<string> {
  let build = tree.memo(builds).get(node);
  if (build) return build;
  tree.memo(builds).set(node, (build = new Set()));
  for (let at = node + 1; at < Math.min(tree.end[node], node + MAX_COMPARED_NODES); at++)
    build.add(`${tree.tag[tree.parent[at]].name}>${signatureOf(tree, at)}`);
  return build;
}

/** From 0 to 1: how far two nodes are built of the same elements. */
export function buildLikeness(one: Place, other: Place): number {
  const [mine, theirs] = [buildOf(one), buildOf(other)];
  return mine.size || theirs.size ? overlap(mine, theirs) : 1;
}

/** The share of a node's elements that none of some models has. */
export function foreignPart(place: Place, models: Place[]): number {
  return share([...buildOf(place)], (element) => models.every((model) => !buildOf(model).has(element)));
}

function areAlike(one: Place, other: Place): boolean {
  const [mine, theirs] = [one, other].map((place) => new Set(rolesOf(place)));
  if (!mine.size && !theirs.size) return true;
  if (overlap(mine, theirs) >= MIN_SHARED.classes) return true;
  return buildOf(one).size > 1 && buildLikeness(one, other) >= MIN_SHARED.build;
}

const nameOf = (place: Place): string =>
  `${rolesOf(place).join('.')}#${maskNumbers(place.tree.attribute(place.node, 'id') ?? '')}`;

/** Sorts nodes that have one tag, and parents of one kind, into kinds. */
function sortIntoKinds(families: Place[][]): Place[][] {
  const familyOf = new Map(families.flatMap((siblings) => siblings.map((place) => [place, siblings] as const)));
  const clusters: Place[][][] = [];
  for (const named of [...groupBy(familyOf.keys(), nameOf).values()].sort((a, b) => b.length - a.length)) {
    // Only the commonest kinds are tried, or a page of thousands of odd siblings would take quadratic time.
    const cluster = clusters.slice(0, MAX_COMPARED_NODES).find(([[model]]) => areAlike(model, named[0]));
    if (!cluster?.push(named)) clusters.push([named]);
  }
  return clusters.flatMap((cluster) => {
    const members = new Set(cluster.flat());
    const most = Math.max(...tallyOf([...members].map((place) => familyOf.get(place))).values());
    const standSideBySide = most > 1 && most < MIN_REPEATS;
    return standSideBySide ? cluster : [[...familyOf.keys()].filter((place) => members.has(place))];
  });
}

/** The nodes of one kind, in page order. */
export class Kind {
  private readonly inner = new Map<string, Kind[]>();

  constructor(
    readonly members: Place[],
    private readonly childrenOf = ({ tree, node }: Place, _index: number): number[] => tree.children(node),
  ) {}

  /** The kinds of its members' children that have a tag. */
  kindsTagged(tag: string): Kind[] {
    if (!this.inner.has(tag)) {
      const families = this.members.map((member, index) =>
        this.childrenOf(member, index)
          .filter((node) => member.tree.tag[node].name === tag)
          .map((node) => ({ tree: member.tree, node })),
      );
      this.inner.set(
        tag,
        sortIntoKinds(families).map((members) => new Kind(members)),
      );
    }
    return this.inner.get(tag) as Kind[];
  }

  kindsInside(): Kind[] {
    const tags = this.members.flatMap((member, index) =>
      this.childrenOf(member, index).map((node) => member.tree.tag[node].name),
    );
    return [...new Set(tags)].flatMap((tag) => this.kindsTagged(tag));
  }
}

/** The kind of the regions themselves, in which all other kinds lie. */
export function outermostKind(regions: Region[]): Kind {
  const topNodes = (_: Place, index: number): number[] => {
    const { tree, range } = regions[index];
    const isOneNode = range.from === 0 || tree.end[range.from] === range.to;
    const nodes: number[] = [];
    for (let node = range.from + Number(isOneNode); node < range.to; node = tree.end[node]) nodes.push(node);
    return nodes;
  };
  return new Kind(
    regions.map(({ tree, range }) => ({ tree, node: range.from })),
    topNodes,
  );
}

/** The kinds of a node and of its ancestors, the node's own first. */
export function kindsAbove(outermost: Kind, { tree, node }: Place): Kind[] {
  const kinds: Kind[] = [];
  const holds = (member: Place): boolean => member.tree === tree && tree.holds(member.node, node);
  const path: number[] = [];
  for (let at = node; at > 0; at = tree.parent[at]) path.unshift(at);
  for (const step of path) {
    const isStep = (member: Place): boolean => member.node === step && holds(member);
    const kind = (kinds[0] ?? outermost).kindsTagged(tree.tag[step].name).find(({ members }) => members.some(isStep));
    if (kind) kinds.unshift(kind);
  }
  return kinds;
}
