import { markTest, type NodeTest } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import { tagNamed } from '../page/tags.js';
import type { Range, Tree } from '../page/tree.js';
import { compileCondition, effortOf } from './conditions.js';
import type { Rule, RuleSet } from './wrapper.js';

/** A node and the share of the rule sets that chose it. */
export interface Vote {
  node: number;
  share: number;
}

export const MAJORITY = 0.5;

export type Election = (tree: Tree, ranges: Range[], quorum: number) => Vote[];

function compileConditions({ conditions }: Rule, classes?: Classes): NodeTest {
  const tests = conditions
    .toSorted((one, other) => effortOf(one) - effortOf(other))
    .map((condition) => compileCondition(condition, classes));
  if (tests.length === 1) return tests[0];
  return (tree, node) => {
    for (const holds of tests) if (!holds(tree, node)) return false;
    return true;
  };
}

export function compileRule(rule: Rule, classes?: Classes): NodeTest {
  const holds = compileConditions(rule, classes);
  return (tree, node) => tree.tag[node].name === rule.tag && holds(tree, node);
}

function election(sets: NodeTest[][], stands: NodeTest): Election {
  return (tree, ranges, quorum) => {
    const votes: Vote[] = [];
    const spare = sets.length - Math.max(1, Math.ceil(quorum * sets.length));
    for (const { from, to } of ranges) {
      for (let node = from; node < to; node++) {
        if (!stands(tree, node)) continue;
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

/**
 * Finds, in document order, the nodes that at least the share `quorum` of the rule sets match. What is `expected` and
 * not found is sought again under any tag, by a class that a rule names, and then needs a majority.
 */
export function compileElection(voters: RuleSet[], expected: boolean, classes?: Classes): Election {
  const rules = voters.flat();
  // Most nodes are voted down by the quick sets, before a slow one is asked.
  const effort = (set: RuleSet): number => Math.max(0, ...set.flatMap(({ conditions }) => conditions.map(effortOf)));
  const sets = voters.toSorted((one, other) => effort(one) - effort(other));
  const tags = [...new Set(rules.map(({ tag }) => tagNamed(tag).name))];
  const [onlyTag] = tags;
  const strict = election(
    sets.map((set) => set.map((rule) => (tags.length === 1 ? compileConditions : compileRule)(rule, classes))),
    tags.length === 1
      ? (tree, node) => tree.tag[node].name === onlyTag
      : (tree, node) => tags.includes(tree.tag[node].name),
  );
  const names = rules
    .flatMap(({ conditions }) => conditions)
    .filter(({ test, up, value, not }) => test === 'is' && up === 0 && !not && value[0] === '.')
    .map(({ value }) => markTest(value));
  if (!expected || !names.length) return strict;
  const retagged = election(
    sets.map((set) => set.map((rule) => compileConditions(rule, classes))),
    (tree, node) => matchesAny(names, tree, node),
  );
  return (tree, ranges, quorum) => {
    const votes = strict(tree, ranges, quorum);
    return votes.length ? votes : retagged(tree, ranges, MAJORITY);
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
