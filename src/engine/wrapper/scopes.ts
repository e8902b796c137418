import { objectsNamed } from '../page/embedded-json.js';
import { nodeText } from '../page/text.js';
import { holdsAny, NONE, type Range, type Tree } from '../page/tree.js';

/**
 * Where a field is sought, seen from its record's element: inside it, also in the siblings after or before it, in the
 * same cell of the rows below or above, in a heading that several records share, or in the object of the page's
 * JSON that bears its name.
 */
export const SCOPES = ['inside', 'after', 'before', 'cell-below', 'cell-above', 'heading', 'json'] as const;
export type Scope = (typeof SCOPES)[number];

/** The part of a page that belongs to one record. */
export interface Territory {
  tree: Tree;
  anchor: number;
  element: Range;
  /** From the end of the record before to the start of the record after. */
  free: Range;
  /** What holds all these records: the page, or the record around a group. */
  region: Range;
  /** The anchors of all these records, in order. */
  anchors: number[];
  /** The most siblings that a record spans. */
  span: number;
}

const MAX_ROWS = 8;
const MAX_ROW_NODES = 1000;

export function wholeRegion(tree: Tree, region: Range): Territory {
  return { tree, anchor: region.from, element: region, free: region, region, anchors: [region.from], span: 0 };
}

/** Gives each anchor the highest element, at most `rise` levels up, that holds no other anchor. */
export function territoriesOf(tree: Tree, region: Range, anchors: number[], rise: number, span: number): Territory[] {
  const elements = anchors.map((anchor, index) => {
    const after = Math.max(index ? anchors[index - 1] + 1 : 0, region.from, 1);
    const until = anchors[index + 1] ?? region.to;
    let element = anchor;
    for (let level = 0; level < rise; level++) {
      const parent = tree.parent[element];
      if (parent < after || tree.end[parent] > until) break;
      element = parent;
    }
    return tree.rangeOf(element);
  });
  return anchors.map((anchor, index) => {
    const free = { from: elements[index - 1]?.to ?? region.from, to: elements[index + 1]?.from ?? region.to };
    return { tree, anchor, element: elements[index], free, region, anchors, span };
  });
}

function siblingRun({ tree, element, free, span }: Territory, forward: boolean): Range {
  let edge = element.from;
  for (let count = 0; count < span; count++) {
    const next = forward ? tree.nextSibling(edge) : tree.previousSibling(edge);
    if (next === NONE || next < free.from || next >= free.to) break;
    edge = next;
  }
  return forward ? { from: element.from, to: Math.min(tree.end[edge], free.to) } : { from: edge, to: element.to };
}

function cellsInLine({ tree, element, anchor, anchors }: Territory, forward: boolean): Range[] {
  // A record alone in its row has risen past its cell.
  const alone = element.from !== anchor && tree.tag[element.from].name === 'tr';
  const cell = alone ? tree.childToward(element.from, anchor) : element.from;
  const cellsOf = (row: number): number[] =>
    tree.children(row).filter((child) => tree.tag[child].name === tree.tag[cell].name);
  const own = tree.end[tree.parent[cell]] - tree.parent[cell] < MAX_ROW_NODES ? cellsOf(tree.parent[cell]) : [];
  const hasText = (node: number): boolean => nodeText(tree, node) !== '';
  const cells: Range[] = [];
  let row = tree.parent[cell];
  for (let count = 0; count < MAX_ROWS && row > 0 && own.length; count++) {
    row = forward ? tree.nextSibling(row) : tree.previousSibling(row);
    if (row === NONE || holdsAny(anchors, row, tree.end[row])) break;
    const others = cellsOf(row);
    // Dividers that span several rows stand only in the first, so rows of unequal length are matched by their content.
    const same =
      others.length === own.length
        ? others[own.indexOf(cell)]
        : others.filter(hasText)[own.filter(hasText).indexOf(cell)];
    if (same !== undefined) cells.push(tree.rangeOf(same));
  }
  return cells;
}

function namesakesInJson({ tree, anchor }: Territory): Range[] {
  for (let node = anchor; node < tree.end[anchor]; node++) {
    const objects = node === anchor || tree.isText(node) ? objectsNamed(tree, nodeText(tree, node)) : [];
    if (objects.length) return objects.map((object) => tree.rangeOf(object));
  }
  return [];
}

/** For `heading`, only what lies since the record before: a record that has no heading there shares that record's. */
export function rangesOf(territory: Territory, scope: Scope): Range[] {
  switch (scope) {
    case 'inside':
      return [territory.element];
    case 'after':
    case 'before':
      return [siblingRun(territory, scope === 'after')];
    case 'cell-below':
    case 'cell-above':
      return [territory.element, ...cellsInLine(territory, scope === 'cell-below')];
    case 'heading':
      return [{ from: territory.free.from, to: territory.anchor }];
    case 'json':
      return namesakesInJson(territory);
  }
}
