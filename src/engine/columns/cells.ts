import { isBadge } from '../page/cues.js';
import { groupBy, uniqueBy } from '../page/statistics.js';
import { collapse, nearestText, nodeText, textOf } from '../page/text.js';
import { NONE, type Place, type Tree } from '../page/tree.js';

/** One way to read a node: its text, the line of inline siblings that it starts, or an attribute. */
export interface Cell extends Place {
  /** The end of its nodes. */
  to: number;
  source: 'text' | 'line' | `@${string}`;
  text: string;
}

const MAX_CELL_NODES = 40;
const MAX_CELL_TEXT = 1000;
const TEXT_ATTRIBUTES = ['title', 'alt', 'aria-label', 'content', 'datetime'];
const UNREAD = new Set(['option', 'select', 'template', 'title']);

export const isAddress = ({ source }: Cell): boolean => source === '@href' || source === '@src';
export const isAttribute = ({ source }: Cell): boolean => source[0] === '@';

/** The end of a line of several parts that starts at a node. */
function endOfLine(tree: Tree, node: number): number | undefined {
  const before = tree.previousSibling(node);
  if (tree.tag[node].block || (before !== NONE && !tree.tag[before].block)) return undefined;
  let last = node;
  while (tree.nextSibling(last) !== NONE && !tree.tag[tree.nextSibling(last)].block && last - node < MAX_CELL_NODES)
    last = tree.nextSibling(last);
  const isWholeParent = before === NONE && tree.nextSibling(last) === NONE;
  return isWholeParent || tree.end[last] - node > MAX_CELL_NODES ? undefined : tree.end[last];
}

function withoutBadges(tree: Tree, node: number): string {
  const badges = tree.children(node).filter((child) => !tree.isText(child) && isBadge(tree, child));
  return (badges.length && textOf(tree, tree.rangeOf(node), (at) => badges.includes(at))) || nodeText(tree, node);
}

function readCells(tree: Tree, node: number): Cell[] {
  const cells: Cell[] = [];
  const add = (source: Cell['source'], text: string = '', to: number = tree.end[node]): unknown =>
    text && (text.length <= MAX_CELL_TEXT || source === '@href') && cells.push({ tree, node, to, source, text });
  const { name } = tree.tag[node];
  if (UNREAD.has(name) || UNREAD.has(tree.tag[tree.parent[node]].name)) return cells;
  if (tree.end[node] - node <= MAX_CELL_NODES) add('text', withoutBadges(tree, node));
  const to = endOfLine(tree, node);
  if (to) add('line', textOf(tree, { from: node, to }), to);
  if (tree.isText(node)) return cells;
  for (const attribute of TEXT_ATTRIBUTES) add(`@${attribute}`, collapse(tree.attribute(node, attribute) ?? ''));
  if (name === 'a') add('@href', tree.attribute(node, 'href'));
  if (name === 'img') add('@src', tree.attribute(node, 'src') ?? tree.attribute(node, 'data-src'));
  return cells;
}

const cellsByNode = (tree: Tree): Cell[][] => new Array(tree.size);
const cellsAt = ({ tree, node }: Place): Cell[] =>
  node > 0 ? (tree.memo(cellsByNode)[node] ??= readCells(tree, node)) : [];

/** An element, the element around it and the text in it all show the same. */
function fingerprint(column: Cell[][]): string {
  let hash = 0;
  for (const cells of column)
    for (const { tree, node, text } of cells) hash = (hash * 31 + nearestText(tree, node, 1) * 7 + text.length) | 0;
  const [first] = column.find((cells) => cells.length) as Cell[];
  return `${isAttribute(first) ? first.source : ''} ${hash} ${first.text}`;
}

/** Every different way to read some columns. Each has, for each record, the places that the record has in it. */
export function readingsOf(columns: Place[][][]): Cell[][][] {
  const readings = columns.flatMap((column) => {
    const cells = column.map((places) => places.flatMap(cellsAt));
    const sources = groupBy(cells.flat(), ({ source }) => source).keys();
    return [...sources].map((wanted) => cells.map((own) => own.filter(({ source }) => source === wanted)));
  });
  const rank = (column: Cell[][]): number => {
    const [{ tree, node, to, source }] = column.find((cells) => cells.length) as Cell[];
    return source === 'line' || tree.isText(node) ? MAX_CELL_NODES + Number(source === 'line') : to - node;
  };
  const ranks = new Map(readings.map((column) => [column, rank(column)]));
  // Of equal readings the innermost element is kept: its markup says the most about the value.
  return uniqueBy(
    readings.sort((one, other) => (ranks.get(one) as number) - (ranks.get(other) as number)),
    fingerprint,
  );
}
