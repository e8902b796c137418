import { isHidden } from '../page/cues.js';
import { marksOf } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import { nodeText } from '../page/text.js';
import { nearestShape, shapeOf } from '../page/text-shape.js';
import { NONE, type Place, type Tree } from '../page/tree.js';
import { rangesOf, territoriesOf, type Territory } from '../wrapper/scopes.js';
import { outermost } from '../wrapper/voting.js';
import type { Anchored } from '../match/examples/lead.js';
import type { Region } from '../match/examples/example.js';
import { distinctness, likenessToNearest, traitsOf, type Trait } from './likeness.js';
import { Pool } from './pool.js';
import { groupBy, quantile, share, spread } from '../page/statistics.js';
import { twinsOf, type Twins } from './twins.js';

/** A node that may anchor a record that nobody labelled. */
export interface Repeat {
  /** Its index in the pool. */
  member: number;
  likeness: number;
  given?: Anchored;
}

export interface Repeats {
  pool: Pool;
  repeats: Repeat[];
}

const MAX_MODELS = 6;
const MAX_TWINS = 40;
const MAX_ANCHOR_NODES = 150;
const MIN_LIKENESS = 0.42;
const SURE_LIKENESS = 0.8;
const MIN_DISTINCTNESS = 0.35;
/** Outside the list that holds the examples, a node must be this much like them, and its surroundings like theirs. */
const MIN_OUTSIDE = { likeness: 0.6, surroundings: 0.75 };
const MAX_RISE = 14;
const MIN_LONG_LIST = 8;
const DEFAULT_SPAN = 12;

/** The lowest element on each page that holds all its examples, if it has more than one. */
function listsOf(anchors: Place[]): Map<Tree, number> {
  const lists = new Map<Tree, number>();
  for (const [tree, onPage] of groupBy(anchors, (anchor) => anchor.tree)) {
    if (onPage.length > 1)
      lists.set(
        tree,
        onPage.reduce((common, { node }) => tree.commonAncestor(common, node), onPage[0].node),
      );
  }
  return lists;
}

/** The pool's members that share a record with an example, and so cannot anchor one themselves. */
function rivalsOf(pool: Pool, anchors: Anchored[], twins: Twins[], likeness: Float64Array): number[] {
  const given = new Set(anchors.map((anchor) => pool.indexOf(anchor)));
  const others = [...likeness].filter((_, index) => !given.has(index)).sort((one, other) => other - one);
  const peerLike = 0.9 * (others[Math.min(others.length - 1, anchors.length + 2)] ?? 1);
  return spread(anchors, MAX_MODELS).flatMap(({ tree, node, neighbours }, index) =>
    [
      ...neighbours.map((neighbour) => [
        tree.rangeOf(tree.commonAncestor(node, neighbour)),
        { from: Math.min(node, neighbour), to: Math.max(node, neighbour) + 1 },
      ]),
      twins[index]?.nodes.length ? [tree.rangeOf(twins[index].item)] : [],
    ].flatMap((ranges) => {
      for (const { from, to } of ranges) {
        const inside: number[] = [];
        for (let at = from; at < to; at++) if (at !== node) inside.push(pool.indexOf({ tree, node: at }) ?? NONE);
        const members = inside.filter((index) => index !== NONE);
        const isPeer = (index: number): boolean =>
          given.has(index) ||
          twins.some(({ nodes }, at) => anchors[at].tree === tree && nodes.includes(pool.members[index].node)) ||
          (likeness[index] >= peerLike && nodeText(tree, pool.members[index].node) !== nodeText(tree, node));
        if (!members.some(isPeer)) return members;
      }
      return [];
    }),
  );
}

/** Finds the nodes that repeat the examples' anchors: alike in markup, in content and in their surroundings. */
export function findRepeats(regions: Region[], anchors: Anchored[], classes?: Classes): Repeats {
  const tags = [...new Set(anchors.map(({ tree, node }) => tree.tag[node].name))];
  const pool = new Pool(
    regions.map(({ tree, range }) => ({ tree, ranges: [range], top: range.from })),
    tags,
    classes,
  );
  const given = new Map(anchors.map((anchor) => [pool.indexOf(anchor) as number, anchor]));
  const models = spread([...given.keys()], MAX_MODELS);
  const twins = anchors.length > MAX_MODELS ? [] : anchors.map(twinsOf);
  const twinMembers = twins.map(({ nodes }, index) =>
    nodes.map((node) => pool.indexOf({ tree: anchors[index].tree, node }) as number),
  );
  const lists = listsOf([...new Set([...given.keys(), ...twinMembers.flat()])].map((member) => pool.members[member]));
  const split = models.map((model, index) => {
    const { tree, node } = pool.members[model];
    const list = lists.get(tree) ?? tree.ancestor(node, Math.min(4, tree.depth(node)));
    const levels = tree.depth(node) - tree.depth(list);
    const above = new Set(surroundingKeys(tree, list));
    const isOuter = ({ candidate }: Trait): boolean =>
      candidate.up >= levels || above.has(candidate.key) || candidate.test === 'depth';
    const traits = traitsOf(pool, model, models, spread(twinMembers[index] ?? [], MAX_TWINS));
    const placeless = ({ candidate }: Trait): boolean => ['is', 'within', 'depth', 'holds'].includes(candidate.test);
    return {
      inner: traits.filter((trait) => !isOuter(trait)),
      outer: traits.filter((trait) => isOuter(trait) && placeless(trait)),
    };
  });
  const innerTraits = split.map(({ inner }) => inner);
  const inner = likenessToNearest(pool, innerTraits);
  const outer = likenessToNearest(
    pool,
    split.map((traits) => traits.outer),
  );
  const rivals = rivalsOf(pool, anchors, twins, inner);
  const distinct = distinctness(pool, innerTraits, rivals, inner);
  const shapes = spread(anchors, 20).map(({ tree, node }) => shapeOf(nodeText(tree, node)));
  const sure = new Set(
    twins.flatMap((each, index) => each.sure.map((node) => pool.indexOf({ tree: anchors[index].tree, node }))),
  );
  const textless = anchors.some(({ tree, node }) => !nodeText(tree, node));
  const repeats = pool.members.flatMap(({ tree, node }, member): Repeat[] => {
    if (given.has(member)) return [{ member, likeness: 1, given: given.get(member) }];
    if (sure.has(member) && nodeText(tree, node)) return [{ member, likeness: Math.max(inner[member], SURE_LIKENESS) }];
    if (inner[member] < MIN_LIKENESS || distinct[member] < MIN_DISTINCTNESS || tree.end[node] - node > MAX_ANCHOR_NODES)
      return [];
    const text = nodeText(tree, node);
    if (!text && !textless) return [];
    const likeness = 0.8 * inner[member] + 0.2 * nearestShape(shapeOf(text), shapes);
    if (lists.has(tree) && tree.holds(lists.get(tree) as number, node)) return [{ member, likeness }];
    const fits = likeness >= MIN_OUTSIDE.likeness && outer[member] >= MIN_OUTSIDE.surroundings;
    return fits ? [{ member, likeness: likeness * outer[member] }] : [];
  });
  return { pool, repeats: withoutInserts(pool, repeats, lists) };
}

/** Drops hidden records, and carousels set into the list: several repeats, nested otherwise, where an example has one. */
function withoutInserts(pool: Pool, repeats: Repeat[], lists: Map<Tree, number>): Repeat[] {
  const givens = repeats.flatMap(({ given }) => given ?? []);
  const isUnseen = ({ tree, node }: Place): boolean => isHidden(tree, node);
  const depths = new Set(givens.map(({ tree, node }) => tree.depth(node)));
  const items = groupBy(repeats, ({ member }) => {
    const { tree, node, area } = pool.members[member];
    const list = lists.get(tree);
    return list !== undefined && tree.holds(list, node) ? `${area} ${tree.childToward(list, node)}` : member;
  });
  const usual = quantile(
    [...items.values()].filter((item) => item.some(({ given }) => given)).map((item) => item.length),
    0.5,
  );
  const inserted = new Set([...items.values()].filter((item) => usual === 1 && item.length > 2).flat());
  const hiddenToo = givens.some(isUnseen) || share(repeats, ({ member }) => isUnseen(pool.members[member])) > 0.5;
  return repeats.filter((repeat) => {
    const place = pool.members[repeat.member];
    return (
      repeat.given ||
      ((hiddenToo || !isUnseen(place)) && (!inserted.has(repeat) || depths.has(place.tree.depth(place.node))))
    );
  });
}

function surroundingKeys(tree: Tree, list: number): string[] {
  const keys: string[] = [];
  for (let at = list; at > 0; at = tree.parent[at]) keys.push(...marksOf(tree, at).map((mark) => `within 0 ${mark}`));
  return keys;
}

export interface Grouping {
  territories: Territory[];
  rise: number;
  span: number;
}

/** Groups a page by its repeated pattern: finds how far each record reaches around its anchor. */
export function groupByRepeats(regions: Region[], anchorLists: number[][], examples: Anchored[] = []): Grouping {
  const lay = (rise: number, span: number): Territory[] =>
    regions.flatMap(({ tree, range }, index) => {
      const anchors = outermost(
        tree,
        anchorLists[index].map((node) => ({ node })),
      ).map(({ node }) => node);
      return territoriesOf(tree, range, anchors, rise, span);
    });
  const widest = lay(MAX_RISE, 0);
  const levels = ({ tree, anchor }: Territory, node: number): number => tree.depth(anchor) - tree.depth(node);
  const crowded = widest.filter(({ anchors }) => anchors.length > 1);
  const needed = examples.flatMap(({ tree, node, neighbours }) => {
    const territory = widest.find((each) => each.tree === tree && each.anchor === node);
    const inside = neighbours.filter((neighbour) => territory && tree.holds(territory.element.from, neighbour));
    return territory ? inside.map((neighbour) => levels(territory, tree.commonAncestor(node, neighbour))) : [];
  });
  const reached = crowded.map((territory) => levels(territory, territory.element.from));
  const depths = new Set(widest.map(({ tree, anchor }) => tree.depth(anchor)));
  // Where all anchors lie equally deep, one that rises further than most is alone in its row or its section.
  const rise =
    depths.size === 1 && crowded.length >= MIN_LONG_LIST
      ? quantile(reached, 0.25)
      : Math.max(quantile(reached, 0.75), ...needed);
  const gaps = spread(lay(rise, 200), 200).flatMap((territory) => {
    const { tree, element, free } = territory;
    if (free.to >= tree.end[Math.max(0, tree.parent[element.from])]) return [];
    let count = 0;
    for (let at = element.to; at < rangesOf(territory, 'after')[0].to; at = tree.end[at]) count++;
    return [count];
  });
  const span = gaps.length ? Math.min(Math.max(...gaps), 2 * quantile(gaps, 0.5) + 4) + 2 : DEFAULT_SPAN;
  return { territories: lay(rise, span), rise, span };
}
