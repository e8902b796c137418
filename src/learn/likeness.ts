import type { Place, Tree } from '../page/tree.js';
import { candidatesAt, type Candidate } from './candidate-conditions.js';
import { countBoth, hasBit, indicesOf, type Pool } from './pool.js';
import { groupBy, overlap, sum } from './statistics.js';

export interface Trait {
  candidate: Candidate;
  weight: number;
}

/**
 * What marks an example out in its pool. A condition weighs more when the other examples share it, when few other
 * nodes do, and when it is of a sturdy kind. Twenty classes on one element count for less than twenty conditions.
 */
export function traitsOf(pool: Pool, example: number, examples: number[], repeated: boolean = false): Trait[] {
  const traits = pool.candidatesOf(example).map((candidate) => {
    const bits = pool.covered(candidate);
    const others = examples.filter((index) => index !== example);
    const agreement = others.length ? others.filter((index) => hasBit(bits, index)).length / others.length : 1;
    const count = Math.max(countBoth(bits, bits), pool.areas.length);
    // Of a node that repeats in its area, a condition that holds once an area tells only which of the repeats it is.
    const rarity =
      repeated && count === pool.areas.length ? 0 : Math.min(3, Math.log((pool.members.length + 1) / count));
    return { candidate, weight: ((0.02 + agreement ** 3) * (0.05 + Math.max(0, rarity))) / candidate.cost };
  });
  for (const kin of groupBy(traits, ({ candidate }) => `${candidate.test} ${candidate.up}`).values()) {
    const weights = kin.map(({ weight }) => weight);
    const damping = Math.sqrt(Math.max(...weights) / sum(weights));
    for (const trait of kin) trait.weight *= damping;
  }
  return traits;
}

/** For each member of the pool, the share of the traits' weight that it has. */
export function likenessTo(pool: Pool, traits: Trait[]): Float64Array {
  const total = sum(traits.map(({ weight }) => weight));
  const likeness = new Float64Array(pool.members.length).fill(total ? 0 : 1);
  for (const { candidate, weight } of total ? traits : []) {
    for (const index of indicesOf(pool.covered(candidate))) likeness[index] += weight / total;
  }
  return likeness;
}

/** Each member's likeness to the example that it is most like. */
export function likenessToNearest(pool: Pool, traitLists: Trait[][]): Float64Array {
  return traitLists
    .map((traits) => likenessTo(pool, traits))
    .reduce((nearest, other) => nearest.map((likeness, index) => Math.max(likeness, other[index])));
}

const MAX_RIVALS = 8;

/**
 * For each member, the least share that it has of what tells an example from one of the nodes known to be something
 * else. It is low for the members of a neighbouring column, however alike the two look.
 */
export function distinctness(
  pool: Pool,
  traitLists: Trait[][],
  rivals: number[],
  likeness: Float64Array,
): Float64Array {
  const closest = rivals.toSorted((one, other) => likeness[other] - likeness[one]).slice(0, MAX_RIVALS);
  return closest
    .map((rival) =>
      traitLists.map((traits) => traits.filter(({ candidate }) => !hasBit(pool.covered(candidate), rival))),
    )
    .map((differences) => likenessToNearest(pool, differences))
    .reduce(
      (least, other) => least.map((part, index) => Math.min(part, other[index])),
      new Float64Array(likeness.length).fill(1),
    );
}

const keySets = (_: Tree): Map<number, Set<string>> => new Map();

function keysAt(place: Place): Set<string> {
  const known = place.tree.memo(keySets);
  if (!known.has(place.node)) known.set(place.node, new Set(candidatesAt(place).map(({ key }) => key)));
  return known.get(place.node) as Set<string>;
}

/** How alike two nodes are, for when there is no pool yet to weigh their conditions by. */
export const roughLikeness = (one: Place, other: Place): number => overlap(keysAt(one), keysAt(other));
