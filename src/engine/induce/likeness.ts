import type { Place, Tree } from '../page/tree.js';
import { candidatesAt, type Candidate } from './candidate-conditions.js';
import { addWhere, countBoth, hasBit, type Bits, type Pool } from './pool.js';
import { groupBy, overlap, sum } from '../page/statistics.js';

export interface Trait {
  candidate: Candidate;
  /** The members that have it. */
  bits: Bits;
  weight: number;
}

const STURDY_COST = 1;

function shareHaving(bits: Bits, members: number[]): number {
  let count = 0;
  for (const index of members) if (hasBit(bits, index)) count++;
  return members.length ? count / members.length : 1;
}

/**
 * What marks an example out in its pool. A condition weighs more when the other examples share it, when few other
 * nodes do, and when it is of a sturdy kind. Twenty classes on one element count for less than twenty conditions.
 */
export function traitsOf(pool: Pool, example: number, examples: number[], twins?: number[]): Trait[] {
  const others = examples.filter((index) => index !== example);
  const traits = pool.candidatesOf(example).map((candidate) => {
    const bits = pool.covered(candidate);
    const agreement = Math.min(shareHaving(bits, others), shareHaving(bits, twins ?? []));
    const holders = countBoth(bits, bits);
    const count = Math.max(holders, pool.areas.length);
    // A flimsy condition that few records meet is an accident of the example's.
    const support = candidate.cost > STURDY_COST ? Math.min(1, (3 * holders) / pool.areas.length) : 1;
    // Of a node that repeats in its area, a condition that holds once an area tells only which of the repeats it is.
    const rarity = twins && count === pool.areas.length ? 0 : Math.min(3, Math.log((pool.members.length + 1) / count));
    return {
      candidate,
      bits,
      weight: ((0.02 + agreement ** 3 * support ** 2) * (0.05 + Math.max(0, rarity))) / candidate.cost,
    };
  });
  for (const kin of groupBy(traits, ({ candidate }) => `${candidate.test} ${candidate.up}`).values()) {
    const weights = kin.map(({ weight }) => weight);
    const damping = Math.sqrt(Math.max(...weights) / sum(weights));
    for (const trait of kin) trait.weight *= damping;
  }
  return traits;
}

/** For each member of the pool, the share of the traits' weight that it has. */
function likenessTo(pool: Pool, traits: Trait[]): Float64Array {
  const total = sum(traits.map(({ weight }) => weight));
  const likeness = new Float64Array(pool.members.length).fill(total ? 0 : 1);
  for (const { bits, weight } of total ? traits : []) addWhere(likeness, bits, weight / total);
  return likeness;
}

/** Each member's likeness to the example that it is most like. */
export function likenessToNearest(pool: Pool, traitLists: Trait[][]): Float64Array {
  const [nearest, ...others] = traitLists.map((traits) => likenessTo(pool, traits));
  for (const other of others) {
    for (let index = 0; index < nearest.length; index++) nearest[index] = Math.max(nearest[index], other[index]);
  }
  return nearest;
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
  const least = new Float64Array(likeness.length).fill(1);
  for (const rival of closest) {
    const differences = traitLists.map((traits) => traits.filter(({ bits }) => !hasBit(bits, rival)));
    const parts = likenessToNearest(pool, differences);
    for (let index = 0; index < least.length; index++) least[index] = Math.min(least[index], parts[index]);
  }
  return least;
}

interface Outline {
  keys: Set<string>;
  likeness: WeakMap<Outline, number>;
}

const outlines = (_: Tree): Map<number, Outline> => new Map();

function outlineOf(place: Place): Outline {
  const known = place.tree.memo(outlines);
  if (!known.has(place.node)) {
    known.set(place.node, { keys: new Set(candidatesAt(place).map(({ key }) => key)), likeness: new WeakMap() });
  }
  return known.get(place.node) as Outline;
}

/** How alike two nodes are, for when there is no pool yet to weigh their conditions by. */
export function roughLikeness(one: Place, other: Place): number {
  const [{ keys, likeness }, outline] = [outlineOf(one), outlineOf(other)];
  if (!likeness.has(outline)) likeness.set(outline, overlap(keys, outline.keys));
  return likeness.get(outline) as number;
}
