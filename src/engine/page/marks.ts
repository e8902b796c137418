import type { Tree } from './tree.js';

/*
 * A mark is one thing that can be said of an element, written as in CSS: its tag `h3`, the tag's semantic class
 * `<HTML_HEADING>`, a class `.price`, an id `#row0`, an attribute `[href]` or its value `[itemprop=name]`.
 */

/** Attributes whose values are data, and so say nothing of an element's role. */
const DATA_ATTRIBUTES = /^(href|src|srcset|alt|title|content|value|aria-label|on.*|data-(src|href|url).*)$/;
const MAX_MARK_LENGTH = 40;

export const maskNumbers = (text: string): string => text.replace(/\d+/g, '0');

export function classesOf(tree: Tree, node: number): string[] {
  return tree.attribute(node, 'class')?.match(/\S+/g) ?? [];
}

const markLists = (tree: Tree): (string[] | undefined)[] => new Array(tree.size);

/** The marks of a node that name it: all but those of other attributes than class and id. */
function namesOf(tree: Tree, node: number): string[] {
  const { name, group } = tree.tag[node];
  const names = group ? [name, `<${group}>`] : [name];
  for (const word of classesOf(tree, node)) names.push(`.${word}`);
  const id = tree.attribute(node, 'id');
  if (id !== undefined) names.push(`#${maskNumbers(id)}`);
  return names;
}

function listMarks(tree: Tree, node: number): string[] {
  const marks = namesOf(tree, node);
  for (const attribute of tree.attributeNames(node)) {
    if (attribute === 'class' || attribute === 'id' || attribute.includes('=')) continue;
    marks.push(`[${attribute}]`);
    const value = DATA_ATTRIBUTES.test(attribute) ? undefined : tree.attribute(node, attribute);
    if (value && value.length <= MAX_MARK_LENGTH) marks.push(`[${attribute}=${value}]`);
  }
  return marks;
}

export function marksOf(tree: Tree, node: number): string[] {
  return (tree.memo(markLists)[node] ??= listMarks(tree, node));
}

function indexNames(tree: Tree): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (let node = 0; node < tree.size; node++) {
    for (const name of namesOf(tree, node)) if (!index.get(name)?.push(node)) index.set(name, [node]);
  }
  return index;
}

/** The nodes that have a tag, a class or an id, in order. */
export const nodesMarked = (tree: Tree, mark: string): number[] => tree.memo(indexNames).get(mark) ?? [];

export type NodeTest = (tree: Tree, node: number) => boolean;

function hasWord(list: string | undefined, word: string): boolean {
  if (list === undefined) return false;
  for (let at = list.indexOf(word); at >= 0; at = list.indexOf(word, at + 1)) {
    const end = at + word.length;
    if ((at === 0 || list.charCodeAt(at - 1) <= 32) && (end === list.length || list.charCodeAt(end) <= 32)) return true;
  }
  return false;
}

/** Tests for one mark without listing the others. */
export function markTest(mark: string): NodeTest {
  const rest = mark.slice(1);
  if (mark[0] === '.') return (tree, node) => hasWord(tree.attribute(node, 'class'), rest);
  if (mark[0] === '<') {
    const group = rest.slice(0, -1);
    return (tree, node) => tree.tag[node].group === group;
  }
  if (mark[0] === '#' && mark !== '#text' && mark !== '#root') {
    return (tree, node) => {
      const id = tree.attribute(node, 'id');
      return id !== undefined && id.length >= rest.length && maskNumbers(id) === rest;
    };
  }
  if (mark[0] !== '[') return (tree, node) => tree.tag[node].name === mark;
  const equals = mark.indexOf('=');
  const name = mark.slice(1, equals);
  if (equals < 0) return (tree, node) => tree.attribute(node, name) !== undefined;
  const value = mark.slice(equals + 1, -1);
  return (tree, node) => tree.attribute(node, name) === value;
}

/** The tag with its first class: a short name for an element's role. */
export function signatureOf(tree: Tree, node: number): string {
  const first = /\S+/.exec(tree.attribute(node, 'class') ?? '');
  return first ? `${tree.tag[node].name}.${maskNumbers(first[0])}` : tree.tag[node].name;
}
