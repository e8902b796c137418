import { isBadge } from '../page/cues.js';
import { collapse, nodeText, textOf } from '../page/text.js';
import { NONE, type Tree } from '../page/tree.js';

/** A piece of a page that could be one value: an element, a loose text, a line of inline siblings, or an attribute. */
export interface Cell {
  tree: Tree;
  node: number;
  /** The end of its nodes. */
  to: number;
  kind: 'element' | 'text' | 'line' | `@${string}`;
  text: string;
}

const MAX_CELL_NODES = 40;
const MAX_CELL_TEXT = 1000;
const TEXT_ATTRIBUTES = ['title', 'alt', 'aria-label', 'content', 'datetime'];
const UNREAD = new Set(['select', 'template', 'title']);

function lineStartingAt(tree: Tree, node: number): Cell | undefined {
  const before = tree.previousSibling(node);
  if (tree.tag[node].block || (before !== NONE && !tree.tag[before].block)) return undefined;
  let last = node;
  while (tree.nextSibling(last) !== NONE && !tree.tag[tree.nextSibling(last)].block && last - node < MAX_CELL_NODES)
    last = tree.nextSibling(last);
  if (last === node || tree.end[last] - node > MAX_CELL_NODES) return undefined;
  const text = textOf(tree, { from: node, to: tree.end[last] });
  const isWholeParent = before === NONE && tree.nextSibling(last) === NONE;
  const isOnePart =
    tree.children(tree.parent[node]).length < MAX_CELL_NODES &&
    [node, last].some((part) => nodeText(tree, part) === text);
  return isWholeParent || isOnePart ? undefined : { tree, node, to: tree.end[last], kind: 'line', text };
}

function withoutBadges(tree: Tree, node: number, children: number[]): string | false {
  const badges = children.filter((child) => !tree.isText(child) && isBadge(tree, child));
  return badges.length > 0 && textOf(tree, tree.rangeOf(node), (element) => badges.includes(element));
}

function cellsAt(tree: Tree, node: number): Cell[] {
  const to = tree.end[node];
  const cells: Cell[] = [];
  const add = (kind: Cell['kind'], text: string): unknown => text && cells.push({ tree, node, to, kind, text });
  if (tree.isText(node)) {
    const parent = tree.parent[node];
    if (parent === 0 || tree.end[parent] - parent > MAX_CELL_NODES || nodeText(tree, parent) !== nodeText(tree, node))
      add('text', nodeText(tree, node));
  } else {
    if (to - node <= MAX_CELL_NODES) {
      const text = nodeText(tree, node);
      const children = tree.children(node);
      if (!children.some((child) => !tree.isText(child) && nodeText(tree, child) === text))
        add('element', withoutBadges(tree, node, children) || text);
    }
    for (const name of TEXT_ATTRIBUTES) add(`@${name}`, collapse(tree.attribute(node, name) ?? ''));
    if (tree.tag[node].name === 'a') add('@href', tree.attribute(node, 'href') ?? '');
    if (tree.tag[node].name === 'img')
      add('@src', tree.attribute(node, 'src') ?? tree.attribute(node, 'data-src') ?? '');
  }
  const line = lineStartingAt(tree, node);
  return [...cells, ...(line ? [line] : [])].filter(
    ({ kind, text }) => text && (text.length <= MAX_CELL_TEXT || kind === '@href'),
  );
}

function listCells(tree: Tree): Cell[][] {
  const cells: Cell[][] = [];
  for (let node = 1; node < tree.markupSize; node++) {
    if (UNREAD.has(tree.tag[node].name)) node = tree.end[node] - 1;
    else cells[node] = cellsAt(tree, node);
  }
  return cells;
}

export function cellsIn(tree: Tree, from: number, to: number): Cell[] {
  return tree.memo(listCells).slice(from, to).flat();
}

export const isAddress = ({ kind }: Cell): boolean => kind === '@href' || kind === '@src';
export const isAttribute = ({ kind }: Cell): boolean => kind[0] === '@';

/** The outermost node that shows nothing but a cell. A search term's highlight makes the innermost one vary. */
export function outerNode({ tree, node, kind }: Cell): number {
  if (kind !== 'element') return node;
  let outer = node;
  const wraps = (parent: number): boolean =>
    parent > 0 && tree.end[parent] - parent <= MAX_CELL_NODES && nodeText(tree, parent) === nodeText(tree, node);
  while (wraps(tree.parent[outer])) outer = tree.parent[outer];
  return outer;
}

/** Whether a cell is all that stands between two line breaks or blocks. */
export function isWholeLine({ tree, node, to, kind }: Cell): boolean {
  if (kind === 'line') return true;
  const edges = [tree.previousSibling(node), to < tree.end[tree.parent[node]] ? to : NONE];
  return kind[0] !== '@' && !tree.tag[node].block && edges.every((edge) => edge === NONE || tree.tag[edge].block);
}

export function lifted(cell: Cell): Cell {
  const node = outerNode(cell);
  return { ...cell, node, to: Math.max(cell.to, cell.tree.end[node]) };
}
