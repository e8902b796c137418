import { marksOf } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import { nearestText } from '../page/text.js';
import type { Place } from '../page/tree.js';
import { isLabel, valuesOfTest, type Condition, type TestName } from '../wrapper/conditions.js';

/** A condition that a rule could use. The higher its cost, the likelier it is to hold by accident or to change. */
export interface Candidate extends Condition {
  key: string;
  cost: number;
}

/** For each test: how many levels up it is asked, and its cost at the node itself. */
const TESTS: Record<TestName, { reach: number; cost: number }> = {
  is: { reach: 6, cost: 0.5 },
  label: { reach: 3, cost: 0.5 },
  within: { reach: 0, cost: 0.8 },
  opens: { reach: 4, cost: 0.7 },
  hidden: { reach: 0, cost: 1 },
  left: { reach: 0, cost: 1 },
  path: { reach: 0, cost: 1.1 },
  follows: { reach: 3, cost: 1.1 },
  nth: { reach: 5, cost: 1.2 },
  precedes: { reach: 3, cost: 1.3 },
  holds: { reach: 2, cost: 1.3 },
  link: { reach: 2, cost: 1.5 },
  contains: { reach: 0, cost: 1.5 },
  nthLast: { reach: 3, cost: 1.7 },
  right: { reach: 0, cost: 1.8 },
  depth: { reach: 0, cost: 1.8 },
  starts: { reach: 1, cost: 1.8 },
};
const COST_PER_LEVEL = 0.12;
const NEGATION_COST = 0.8;
const OF_MARKS = new Set<TestName>(['is', 'within', 'follows', 'precedes', 'holds']);
export const OF_TEXT = new Set<TestName>(['label', 'left', 'right', 'opens', 'starts']);
/** These look at the record's surroundings when asked of its own element. */
const OF_POSITION = new Set<TestName>(['nth', 'nthLast', 'follows', 'precedes', 'label']);

function markCost(mark: string): number {
  if (/^\[(?:itemprop|property|data-(?:test|qa|cy|component|field)[\w-]*)=/.test(mark)) return -0.1;
  if (mark[0] === '.' || mark[0] === '#') return /\d.*\d|odd|even|first|last|\w--\w/.test(mark) ? 0.5 : 0;
  return mark[0] === '[' ? 0.7 : 0.4;
}

/** Whether a mark says what an element is, in a way that holds on other pages. */
export const isNameMark = (mark: string): boolean => markCost(mark) <= 0;

/** A text that is no label may be a neighbouring value, and one with digits mostly is. */
const textCost = (text: string): number => (isLabel(text) ? 0 : /0/.test(text) || !/\p{L}/u.test(text) ? 1.6 : 0.7);

/** Whether a condition may be turned round. A neighbour's text that one wrong match has says nothing of the next. */
export const isNegatable = ({ test, up, value, cost }: Candidate): boolean =>
  OF_MARKS.has(test) || test === 'link' || (test === 'nth' && value === '1')
    ? cost < 1.8
    : cost < 0.9 || (test === 'opens' && !up && !/0/.test(value));

function costOf(test: TestName, up: number, value: string): number {
  const ofText = test === 'label' || test === 'opens' || test === 'left';
  const ownText = test === 'opens' && up === 0 && !isLabel(value) ? 0.6 : 0;
  return (
    TESTS[test].cost +
    COST_PER_LEVEL * up +
    (OF_MARKS.has(test) ? markCost(value) : 0) +
    (ofText ? textCost(value) : 0) +
    ownText +
    (test === 'path' ? COST_PER_LEVEL * Math.max(0, value.split('>').length - 3) : 0)
  );
}

export const negated = (candidate: Candidate): Candidate => ({
  ...candidate,
  not: true,
  key: `!${candidate.key}`,
  cost: candidate.cost + NEGATION_COST,
});

export const toCondition = ({ test, up, value, not }: Candidate): Condition => ({
  test,
  up,
  value,
  ...(not && { not }),
});

/** All the conditions that hold at a node. With `top`, only those that speak of that ancestor's inside. */
export function candidatesAt({ tree, node }: Place, classes?: Classes, top: number = 0): Candidate[] {
  const found = new Map<string, Candidate>();
  const add = (test: TestName, up: number, value: string): void => {
    const key = `${test} ${up} ${value}`;
    found.set(key, { test, up, value, key, cost: costOf(test, up, value) });
  };
  for (const [test, { reach }] of Object.entries(TESTS) as [TestName, { reach: number }][]) {
    if (test === 'within') continue;
    for (let [up, at] = [0, node]; up <= reach && at >= top && at > 0; up++, at = tree.parent[at]) {
      if (at === top && up > 0 && (OF_POSITION.has(test) || test === 'opens')) continue;
      if (test === 'opens' && up > 0 && nearestText(tree, at, 1) >= node) continue;
      for (const value of valuesOfTest(test, tree, at, classes)) add(test, up, value);
    }
  }
  for (let at = tree.parent[node]; at > top; at = tree.parent[at]) {
    for (const mark of marksOf(tree, at)) add('within', 0, mark);
  }
  return [...found.values()];
}
