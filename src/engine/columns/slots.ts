import { labelBefore } from '../profile/surroundings.js';
import { groupBy, uniqueBy } from '../page/statistics.js';
import { classesOf, maskNumbers, signatureOf } from '../page/marks.js';
import { positionOf } from '../page/siblings.js';
import { NONE, type Tree } from '../page/tree.js';
import { rangesOf, type Scope, type Territory } from '../wrapper/scopes.js';
import { cellsIn, isWholeLine, lifted, outerNode, type Cell } from './cells.js';

/** The same place in every record: for each record, the cells that it has there. */
export interface Slot {
  scope: Scope;
  cells: Cell[][];
  /** Headings are aligned over all records, since one counts for those after it. These of them are being judged. */
  judged?: number[];
  /** For headings: the page of each record. */
  pages?: Tree[];
}

const MAX_POSITION_LEVELS = 5;
const MAX_SCOPE_NODES = 600;

/** Numbers each node's path from the root, so that equal paths on any page get equal numbers. */
function pathNumbers(trees: Tree[], stepOf: (tree: Tree, node: number) => string): Map<Tree, Int32Array> {
  const numbers = new Map<string, number>();
  return new Map(
    trees.map((tree) => {
      const paths = new Int32Array(tree.markupSize);
      for (let node = 1; node < tree.markupSize; node++) {
        const step = stepOf(tree, node);
        const path = `${paths[tree.parent[node]]} ${step}`;
        if (step && !numbers.has(path)) numbers.set(path, numbers.size + 1);
        paths[node] = step ? (numbers.get(path) as number) : paths[tree.parent[node]];
      }
      return [tree, paths];
    }),
  );
}

const signatures = (tree: Tree): string[] => new Array(tree.size);
const signatureAt = (tree: Tree, node: number): string =>
  node < 0 ? '' : (tree.memo(signatures)[node] ??= signatureOf(tree, node));
const tagAt = (tree: Tree, node: number): string => tree.tag[node].name;
const blockAt = (tree: Tree, node: number): string => (tree.tag[node].block ? tree.tag[node].name : '');
const localKey = ({ tree, node, kind }: Cell, levels: number): string =>
  `${kind} ${Array.from({ length: levels }, (_, up) => signatureAt(tree, tree.ancestor(node, up))).join('<')}`;
const fingerprint = (cells: Cell[]): string =>
  `${cells[0].kind} ${cells.length} ${cells.reduce((hash, { node, to }) => (hash * 31 + node * 7 + to) | 0, 0)}`;

/** The cells that repeat on the pages, grouped in every way that markup suggests. Each group could be one field of a list. */
export function repeatedCells(trees: Tree[], keep: (cell: Cell) => boolean): Cell[][] {
  const cells = trees.flatMap((tree) => cellsIn(tree, 1, tree.markupSize)).filter(keep);
  const [byTags, byBlocks, bySignatures] = [tagAt, blockAt, signatureAt].map((stepOf) => pathNumbers(trees, stepOf));
  const opensBlock = (cell: Cell): boolean =>
    cell.tree.previousSibling(outerNode(cell)) === NONE && isWholeLine(lifted(cell));
  const keys: ((cell: Cell) => string)[] = [
    (cell) => `${cell.kind} ${bySignatures.get(cell.tree)?.[cell.node]}`,
    (cell) => `${localKey(cell, 2)} ${byTags.get(cell.tree)?.[cell.node]}`,
    (cell) => `${cell.kind} ${byTags.get(cell.tree)?.[cell.node]}`,
    (cell) => `${cell.kind} ${bySignatures.get(cell.tree)?.[outerNode(cell)]}`,
    (cell) => `${localKey(cell, 1)} ${byBlocks.get(cell.tree)?.[cell.node]}`,
    (cell) => (opensBlock(cell) ? `${byBlocks.get(cell.tree)?.[cell.node]}` : ''),
    (cell) => (localKey(cell, 2).split('.').length > 2 ? localKey(cell, 2) : ''),
    (cell) => (localKey(cell, 3).includes('.') ? localKey(cell, 3) : ''),
  ];
  const groups = keys.flatMap((keyOf) => [...groupBy(cells, keyOf)].flatMap(([key, group]) => (key ? [group] : [])));
  const byPosition = (group: Cell[], up: number): Cell[][] => {
    if (up >= MAX_POSITION_LEVELS || group.length < 4) return [];
    const parts = [...groupBy(group, ({ tree, node }) => positionOf(tree, tree.ancestor(node, up))).values()];
    // Where the positions are many, this level counts the records, and no longer the places in one.
    if (parts.length > 14) return [];
    const large = parts.filter((part) => part.length >= 2 * trees.length);
    return [...(parts.length > 1 ? large : []), ...large.flatMap((part) => byPosition(part, up + 1))];
  };
  const repeated = uniqueBy(
    groups.filter((group) => group.length >= 2),
    fingerprint,
  );
  return uniqueBy([...repeated, ...repeated.flatMap((group) => byPosition(group, 0))], fingerprint);
}

/** The ways of naming a cell's place in its record. Records differ in small things, and each name overlooks others. */
function placesOf(cell: Cell, { element }: Territory, scope: Scope): string[] {
  const { tree, node, kind } = cell;
  const parent = tree.parent[element.from];
  const [signed, counted]: string[][] = [[], []];
  const limit = element.from === 0 || scope === 'heading' ? 5 : 30;
  for (let at = node; at > 0 && at !== element.from && signed.length < limit; at = tree.parent[at]) {
    const isTop =
      tree.parent[at] === parent || (scope.startsWith('cell') && tree.parent[tree.parent[at]] === tree.parent[parent]);
    const sameTag = tree.tag[at].name === tree.tag[element.from].name;
    signed.push(signatureAt(tree, at));
    const position = !isTop
      ? positionOf(tree, at)
      : sameTag && tree.parent[at] === parent
        ? positionOf(tree, at) - positionOf(tree, element.from)
        : '';
    counted.push(`${tree.tag[at].name}${scope === 'heading' && signed.length > 1 ? '' : position}`);
    if (isTop) break;
  }
  const holder = tree.isText(node) ? tree.parent[node] : node;
  const role = [
    ...classesOf(tree, holder),
    tree.attribute(holder, 'itemprop'),
    tree.attribute(holder, 'id'),
    tree.attribute(holder, 'property'),
  ].join('');
  const label = maskNumbers(labelBefore(tree, node));
  const opening = /^[^:\d]{2,25}:/.exec(cell.text)?.[0];
  const places = [
    `signed ${signed.join('<')}`,
    `counted ${counted.join('<')}`,
    ...(scope === 'heading' ? [`tagged ${tree.tag[node].name}`] : []),
    ...(role ? [`role ${tree.tag[node].name} ${maskNumbers(role)}`] : []),
    ...(label ? [`label ${label}`] : []),
    ...(opening ? [`opening ${tree.tag[node].name} ${opening}`] : []),
  ].map((place) => `${kind} ${place}`);
  const outer = outerNode(cell);
  const above = (start: number): string => signed.slice(tree.depth(node) - tree.depth(Math.max(0, start))).join('<');
  return [
    ...places,
    ...(kind === 'element' ? [`outer ${above(outer)}`] : []),
    ...(tree.tag[outer].name === 'li'
      ? [`items ${positionOf(tree, tree.parent[outer])} ${above(tree.ancestor(outer, 2))}`]
      : []),
    ...(isWholeLine(cell) ? [`lines ${above(tree.parent[node])}`] : []),
  ];
}

function cellsOf(territory: Territory, scope: Scope, single: boolean): Cell[] {
  const { tree, element } = territory;
  const looksBack = scope === 'heading' || scope === 'before';
  const isNew = ({ node }: Cell): boolean =>
    scope === 'inside' || scope === 'heading' || node < element.from || node >= element.to;
  return rangesOf(territory, scope)
    .flatMap(({ from, to }) =>
      looksBack
        ? cellsIn(tree, Math.max(from, to - MAX_SCOPE_NODES / 4), to)
        : cellsIn(tree, from, single ? to : Math.min(to, from + MAX_SCOPE_NODES)),
    )
    .filter(isNew);
}

/** Aligns the cells that records have in one scope into slots. */
export function slotsOf(territories: Territory[], scope: Scope, single: boolean): Slot[] {
  const slots = new Map<string, Cell[][]>();
  territories.forEach((territory, record) => {
    for (const cell of cellsOf(territory, scope, single)) {
      for (const place of placesOf(cell, territory, scope)) {
        const cells = slots.get(place) ?? territories.map((): Cell[] => []);
        cells[record].push(cell);
        slots.set(place, cells);
      }
    }
  });
  const leastShare = scope === 'inside' && !single ? 0.15 : 0.5;
  const least = scope === 'heading' ? 1 : Math.max(Math.min(2, territories.length), leastShare * territories.length);
  const filled = [...slots.values()].filter((cells) => cells.filter((ofRecord) => ofRecord.length).length >= least);
  return uniqueBy(filled, (cells) => fingerprint(cells.flat())).map((cells) => ({ scope, cells }));
}
