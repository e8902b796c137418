import { marksOf, nodesMarked } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import { holdsAny, NONE, type Place, type Range, type Tree } from '../page/tree.js';
import { compileCondition, endOfHeld, valuesOfTest } from '../wrapper/conditions.js';
import { candidatesAt, type Candidate } from './candidate-conditions.js';

/** One bit for each member of a pool. */
export type Bits = Int32Array;

export const hasBit = (bits: Bits, index: number): boolean => (bits[index >>> 5] & (1 << index)) !== 0;

function bitsIn(word: number): number {
  word -= (word >>> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function countBoth(one: Bits, other: Bits): number {
  let count = 0;
  for (let word = 0; word < one.length; word++) if (one[word] & other[word]) count += bitsIn(one[word] & other[word]);
  return count;
}

export const both = (one: Bits, other: Bits): Bits => one.map((word, index) => word & other[index]);
export const either = (one: Bits, other: Bits): Bits => one.map((word, index) => word | other[index]);
export const without = (one: Bits, other: Bits): Bits => one.map((word, index) => word & ~other[index]);

const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

export function indicesOf(bits: Bits): number[] {
  const indices: number[] = [];
  for (let at = 0; at < bits.length; at++) {
    for (let word = bits[at] | 0; word; word &= word - 1) indices.push(at * 32 + lowestBit(word));
  }
  return indices;
}

/** A stretch of a page in which something is sought. Conditions look no higher than the node `top`. */
export interface Area {
  tree: Tree;
  ranges: Range[];
  top: number;
}

export interface Member extends Place {
  /** The index of its area. */
  area: number;
  /** Its own index in the pool. */
  index: number;
}

/** For each value of a test, the stretches of members for which it holds: a start, an end, a start... */
type Runs = Map<string, number[]>;

function addRun(runs: Runs, values: string[], from: number, to: number): void {
  for (const value of values) {
    const known = runs.get(value);
    if (!known) runs.set(value, [from, to]);
    else if (known[known.length - 1] === from) known[known.length - 1] = to;
    else known.push(from, to);
  }
}

/** The nodes with certain tags in some areas, and which of them each condition holds for. */
export class Pool {
  readonly members: Member[] = [];
  private readonly coverage = new Map<string, Bits>();
  private readonly runs = new Map<string, Runs>();
  private readonly candidates = new Map<number, Candidate[]>();
  private readonly indices = new Map<Tree, Map<number, number>>();

  constructor(
    readonly areas: Area[],
    tags: string[],
    private readonly classes?: Classes,
    keep: (place: Place) => boolean = () => true,
  ) {
    areas.forEach(({ tree, ranges }, area) => {
      const indices = this.indices.get(tree) ?? new Map<number, number>();
      this.indices.set(tree, indices);
      for (const { from, to } of ranges) {
        for (let node = from; node < to; node++) {
          if (!tags.includes(tree.tag[node].name) || !keep({ tree, node })) continue;
          indices.set(node, this.members.length);
          this.members.push({ tree, node, area, index: this.members.length });
        }
      }
    });
  }

  indexOf({ tree, node }: Place): number | undefined {
    return this.indices.get(tree)?.get(node);
  }

  where(holds: (member: Member, index: number) => boolean): Bits {
    const bits = new Int32Array((this.members.length + 31) >>> 5);
    for (let index = 0; index < this.members.length; index++) {
      if (holds(this.members[index], index)) bits[index >>> 5] |= 1 << index;
    }
    return bits;
  }

  covered(candidate: Candidate): Bits {
    let bits = this.coverage.get(candidate.key);
    if (!bits) this.coverage.set(candidate.key, (bits = this.cover(candidate)));
    return bits;
  }

  private cover(candidate: Candidate): Bits {
    const { test, up, value, not } = candidate;
    if (test === 'contains') {
      const holds = compileCondition(candidate, this.classes);
      return this.where(({ tree, node }) => holds(tree, node));
    }
    if (test === 'holds') return this.holding(candidate);
    const key = `${test} ${up}`;
    if (!this.runs.has(key)) this.runs.set(key, test === 'within' ? this.runsWithin() : this.runsOf(candidate));
    const runs = this.runs.get(key)?.get(value) ?? [];
    const bits = new Int32Array((this.members.length + 31) >>> 5);
    for (let run = 0; run < runs.length; run += 2) {
      for (let index = runs[run]; index < runs[run + 1]; index++) bits[index >>> 5] |= 1 << index;
    }
    return not ? this.where((_, index) => !hasBit(bits, index)) : bits;
  }

  /** A member holds many marks and few are asked for, so each is looked up among the nodes that have it. */
  private holding({ up, value, not = false }: Candidate): Bits {
    let marked: number[] = [];
    return this.where(({ tree, node }, index) => {
      if (this.members[index - 1]?.tree !== tree) marked = nodesMarked(tree, value);
      const above = marked.length ? tree.ancestor(node, up) : NONE;
      return (above !== NONE && holdsAny(marked, above + 1, endOfHeld(tree, above))) !== not;
    });
  }

  /** Asks a test once of every member, which answers it for all its values at once. */
  private runsOf({ test, up }: Candidate): Runs {
    const runs: Runs = new Map();
    const ancestors = this.members.map(({ tree, node }) => tree.ancestor(node, up));
    for (let [from, to] = [0, 0]; from < ancestors.length; from = to) {
      const { tree } = this.members[from];
      while (ancestors[to] === ancestors[from] && this.members[to].tree === tree) to++;
      if (ancestors[from] !== NONE) addRun(runs, valuesOfTest(test, tree, ancestors[from]), from, to);
    }
    return runs;
  }

  private runsWithin(): Runs {
    const runs: Runs = new Map();
    this.members.forEach(({ tree, node }, from) => {
      const before = this.members[from - 1];
      let to = from;
      for (
        let at = tree.parent[node];
        at > 0 && !(before?.tree === tree && at < before.node && tree.holds(at, before.node));
        at = tree.parent[at]
      ) {
        while (this.members[to]?.tree === tree && at < this.members[to].node && tree.holds(at, this.members[to].node))
          to++;
        addRun(runs, marksOf(tree, at), from, to);
      }
    });
    return runs;
  }

  candidatesOf(index: number): Candidate[] {
    const member = this.members[index];
    if (!this.candidates.has(index)) {
      this.candidates.set(index, candidatesAt(member, this.classes, this.areas[member.area].top));
    }
    return this.candidates.get(index) as Candidate[];
  }
}
