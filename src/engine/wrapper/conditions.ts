import { isHidden } from '../page/cues.js';
import { marksOf, markTest, maskNumbers, type NodeTest } from '../page/marks.js';
import {
  classesIn,
  compilePatterns,
  findMatch,
  isClassName,
  tokenize,
  wordsOf,
  type Classes,
  type Token,
} from '../page/semantic-classes.js';
import { positionOf } from '../page/siblings.js';
import { tagNamed } from '../page/tags.js';
import { nearestText, nodeText } from '../page/text.js';
import { NONE, type Tree } from '../page/tree.js';

/** One thing that a rule asks of a node, or of its ancestor `up` levels above. */
export interface Condition {
  test: TestName;
  up: number;
  value: string;
  not?: boolean;
}

interface Test {
  /** Every value for which the test holds at a node. */
  values(tree: Tree, node: number, classes: Classes): string[];
  compile(value: string, classes: Classes): NodeTest;
  /** Rough time to run, so that a rule asks its cheap questions first. */
  effort: number;
  /** In plain words; `$` stands for the value. */
  wording: string;
}

const MAX_LABEL_LENGTH = 40;
const MAX_HELD_NODES = 30;
const PATH_LENGTHS = [2, 3, 5, 8];
/** A text's own pattern is asked only of elements small enough to be one value. */
const MAX_VALUE_NODES = 60;
const MAX_SEARCHED_LENGTH = 300;

/** A test that has at most one value at a node. */
function single(effort: number, wording: string, valueAt: (tree: Tree, node: number) => string | undefined): Test {
  return {
    effort,
    wording,
    values: (tree, node) => {
      const value = valueAt(tree, node);
      return value === undefined ? [] : [value];
    },
    compile: (value) => (tree, node) => valueAt(tree, node) === value,
  };
}

/** A test on the marks of a neighbour; the empty value says that there is none. */
function ofSibling(wording: string, siblingOf: (tree: Tree, node: number) => number): Test {
  return {
    effort: 2,
    wording,
    values: (tree, node) => (siblingOf(tree, node) === NONE ? [''] : marksOf(tree, siblingOf(tree, node))),
    compile: (value) => {
      const has = markTest(value);
      return (tree, node) => {
        const sibling = siblingOf(tree, node);
        return sibling === NONE ? value === '' : has(tree, sibling);
      };
    },
  };
}

/** A text that ends in a colon is a label. */
export const isLabel = (text: string): boolean => /\p{L}(?:-?\d{1,2})? ?[:：]$/u.test(text);
/** Numbers are data, but for one that is part of a label's name, as in "ISBN-13:". */
const wordingOf = (text: string): string => (/^\D+\d\d?:$/.test(text) && isLabel(text) ? text : maskNumbers(text));

const labels = (tree: Tree): (string | undefined)[] => new Array(tree.size);

function labelAt(tree: Tree, textNode: number): string | undefined {
  if (textNode === NONE) return undefined;
  return (tree.memo(labels)[textNode] ??= wordingOf(nodeText(tree, textNode).toLowerCase()));
}

const short = (label: string | undefined): string | undefined =>
  label !== undefined && label.length <= MAX_LABEL_LENGTH ? label : undefined;
const textBefore = (tree: Tree, node: number): string | undefined => labelAt(tree, nearestText(tree, node - 1, -1));
const textAfter = (tree: Tree, node: number): string | undefined => labelAt(tree, nearestText(tree, tree.end[node], 1));

function textInside(tree: Tree, node: number): string | undefined {
  const first = nearestText(tree, node, 1);
  return first < tree.end[node] ? labelAt(tree, first) : undefined;
}

const firstWord = (text: string | undefined): string | undefined => text && /^(?:[\p{L}\d]+|\S)/u.exec(text)?.[0];
const lastWords = (text: string | undefined): string | undefined =>
  text?.slice(text.lastIndexOf(' ', text.length - 3) + 1).slice(-MAX_LABEL_LENGTH);
const valueText = (tree: Tree, node: number): string =>
  tree.end[node] - node <= MAX_VALUE_NODES ? nodeText(tree, node) : '';

const tokenLists = (tree: Tree): (Token[] | undefined)[] => new Array(tree.size);
const tokensAt = (tree: Tree, node: number): Token[] =>
  (tree.memo(tokenLists)[node] ??= tokenize(valueText(tree, node).slice(0, MAX_SEARCHED_LENGTH)));

function tagPath(tree: Tree, node: number, length: number): string {
  let path = tree.tag[node].name;
  while (--length > 0 && (node = tree.parent[node]) !== NONE) path = `${tree.tag[node].name}>${path}`;
  return path;
}

/** A link's address without what tells one record's link from another's. */
function linkShape(tree: Tree, node: number): string | undefined {
  const href = tree.attribute(node, 'href');
  if (href === undefined) return undefined;
  const [, scheme = '', path, query = ''] =
    /^(\w+:(?!\/\/))?(?:(?:\w+:)?\/\/[^/]*)?([^?#]*)(\?[^=&]*)?/.exec(href) ?? [];
  return scheme || `${path.split('/').length}${/\.\w{2,5}$/.exec(path)?.[0] ?? ''}${query.slice(0, 20)}`;
}

/** Where the test `holds` stops looking. */
export const endOfHeld = (tree: Tree, node: number): number => Math.min(tree.end[node], node + MAX_HELD_NODES);

const TESTS = {
  is: { effort: 1, wording: 'is $', values: (tree, node) => marksOf(tree, node), compile: (value) => markTest(value) },
  path: {
    effort: 0,
    wording: 'ends the path $',
    values: (tree, node) => [...new Set(PATH_LENGTHS.map((length) => tagPath(tree, node, length)))],
    compile: (value) => {
      const names = value
        .split('>')
        .map((name) => tagNamed(name).name)
        .reverse();
      return (tree, node) => {
        for (const name of names) {
          if (node === NONE || tree.tag[node].name !== name) return false;
          node = tree.parent[node];
        }
        return true;
      };
    },
  },
  within: {
    effort: 4,
    wording: 'lies within $',
    values: (tree, node) => {
      const marks = new Set<string>();
      while ((node = tree.parent[node]) > 0) for (const mark of marksOf(tree, node)) marks.add(mark);
      return [...marks];
    },
    compile: (value) => {
      const has = markTest(value);
      return (tree, node) => {
        while ((node = tree.parent[node]) > 0) if (has(tree, node)) return true;
        return false;
      };
    },
  },
  holds: {
    effort: 4,
    wording: 'holds $',
    values: (tree, node) => {
      const marks = new Set<string>();
      const end = endOfHeld(tree, node);
      while (++node < end) for (const mark of marksOf(tree, node)) if (mark[0] !== '[') marks.add(mark);
      return [...marks];
    },
    compile: (value) => {
      const has = markTest(value);
      return (tree, node) => {
        const end = endOfHeld(tree, node);
        while (++node < end) if (has(tree, node)) return true;
        return false;
      };
    },
  },
  follows: ofSibling('follows $', (tree, node) => tree.previousSibling(node)),
  precedes: ofSibling('precedes $', (tree, node) => tree.nextSibling(node)),
  depth: single(1, 'lies $ levels deep', (tree, node) => String(tree.depth(node))),
  nth: single(3, 'is number $ of its tag', (tree, node) => String(positionOf(tree, node))),
  nthLast: single(3, 'is number $ of its tag from the end', (tree, node) => String(positionOf(tree, node, 'fromEnd'))),
  link: single(3, 'links to an address shaped $', linkShape),
  hidden: single(4, 'is $', (tree, node) => (isHidden(tree, node) ? 'hidden' : 'shown')),
  label: single(5, 'comes after the text "$"', (tree, node) => short(textBefore(tree, node))),
  left: single(6, 'comes after the word "$"', (tree, node) => lastWords(textBefore(tree, node))),
  right: single(6, 'comes before the word "$"', (tree, node) => firstWord(textAfter(tree, node))),
  opens: single(5, 'opens with the text "$"', (tree, node) => short(textInside(tree, node))),
  starts: single(6, 'starts with the word "$"', (tree, node) => firstWord(textInside(tree, node))),
  contains: {
    effort: 7,
    wording: 'contains $',
    values: (tree, node, classes) => {
      const text = valueText(tree, node);
      const signs = wordsOf(text.slice(0, MAX_LABEL_LENGTH * 2)).filter((word) => /^[\p{P}\p{S}]$/u.test(word));
      return [...classesIn(text, classes), ...new Set(signs)];
    },
    compile: (value, classes) => {
      if (!isClassName(value) && !/[.,]/.test(value)) {
        return (tree, node) => valueText(tree, node).slice(0, MAX_SEARCHED_LENGTH).includes(value);
      }
      const matcher = compilePatterns([[value]], classes);
      return (tree, node) => findMatch(matcher, tokensAt(tree, node)) !== undefined;
    },
  },
} satisfies Record<string, Test>;

export type TestName = keyof typeof TESTS;
export const TEST_NAMES = Object.keys(TESTS) as TestName[];

export function valuesOfTest(test: TestName, tree: Tree, node: number, classes: Classes = {}): string[] {
  return (TESTS[test] as Test).values(tree, node, classes);
}

export function compileCondition({ test, up, value, not = false }: Condition, classes: Classes = {}): NodeTest {
  const holds = (TESTS[test] as Test).compile(value, classes);
  if (up === 0 && !not) return holds;
  return (tree, node) => {
    const above = tree.ancestor(node, up);
    return (above !== NONE && holds(tree, above)) !== not;
  };
}

export const effortOf = ({ test }: Condition): number => TESTS[test].effort;

export function describeCondition({ test, up, value, not }: Condition): string {
  const subject = ['it', 'its parent', 'its grandparent'][up] ?? `the element ${up} levels up`;
  const claim = `${subject} ${TESTS[test].wording.replace('$', () => value || 'nothing')}`;
  return not ? `not (${claim})` : claim;
}
