import type { NodeTest } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import type { Range, Tree } from '../page/tree.js';
import { byEffort, compileCondition } from './conditions.js';
import type { Rule, RuleSet } from './wrapper.js';

/** A node and the share of the rule sets that chose it. */
export interface Vote {
  node: number;
  share: number;
}

export type Election = (tree: Tree, ranges: Range[], quorum: number) => Vote[];

export function compileRule({ tag, conditions }: Rule, classes?: Classes): NodeTest {
  const tests = conditions.toSorted(byEffort).map((condition) => compileCondition(condition, classes));
  return (tree, node) => {
    if (tree.tag[node].name !== tag) return false;
    for (const holds of tests) if (!holds(tree, node)) return false;
    return true;
  };
}

/** Finds, in document order, the nodes that at least the share `quorum` of the rule sets match. */
export function compileElection(voters: RuleSet[], classes?: Classes): Election {
  const sets = voters.map((rules) => rules.map((rule) => compileRule(rule, classes)));
  const tags = [...new Set(voters.flat().map(({ tag }) => tag))];
  const [onlyTag] = tags;
  return (tree, ranges, quorum) => {
    const votes: Vote[] = [];
    const spare = sets.length - Math.max(1, Math.ceil(quorum * sets.length));
    for (const { from, to } of ranges) {
      for (let node = from; node < to; node++) {
        const { name } = tree.tag[node];
        if (name !== onlyTag && (tags.length === 1 || !tags.includes(name))) continue;
        let against = 0;
        for (let index = 0; index < sets.length && against <= spare; index++) {
          if (!matchesAny(sets[index], tree, node)) against++;
        }
        if (against <= spare) votes.push({ node, share: 1 - against / sets.length });
      }
    }
    return votes;
  };
}

function matchesAny(rules: NodeTest[], tree: Tree, node: number): boolean {
  for (const matches of rules) if (matches(tree, node)) return true;
  return false;
}

/** Leaves out the nodes that lie inside an earlier one. */
export function outermost<T extends { node: number }>(tree: Tree, found: T[]): T[] {
  let end = 0;
  return found.filter(({ node }) => node >= end && (end = tree.end[node]));
}
