import { labelBefore } from '../check/surroundings.js';
import { groupBy, uniqueBy } from '../learn/statistics.js';
import { classesOf, maskNumbers, signatureOf } from '../page/marks.js';
import { positionOf } from '../page/siblings.js';
import type { Tree } from '../page/tree.js';
import { rangesOf, SCOPES, type Scope, type Territory } from '../wrapper/scopes.js';
import { cellsIn, type Cell } from './cells.js';

/** The same place in every record: for each record, the cells that it has there. */
export interface Slot {
  scope: Scope;
  cells: Cell[][];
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
        const path = `${paths[tree.parent[node]]} ${stepOf(tree, node)}`;
        if (!numbers.has(path)) numbers.set(path, numbers.size + 1);
        paths[node] = numbers.get(path) as number;
      }
      return [tree, paths];
    }),
  );
}

const signatures = (tree: Tree): string[] => new Array(tree.size);
const signatureAt = (tree: Tree, node: number): string =>
  node < 0 ? '' : (tree.memo(signatures)[node] ??= signatureOf(tree, node));
const localKey = ({ tree, node, kind }: Cell, levels: number): string =>
  `${kind} ${Array.from({ length: levels }, (_, up) => signatureAt(tree, tree.ancestor(node, up))).join('<')}`;
const fingerprint = (cells: Cell[]): string =>
  `${cells[0].kind} ${cells.length} ${cells.reduce((hash, { node, to }) => (hash * 31 + node * 7 + to) | 0, 0)}`;

/** The cells that repeat on the pages, grouped in every way that markup suggests. Each group could be one field of a list. */
export function repeatedCells(trees: Tree[], keep: (cell: Cell) => boolean): Cell[][] {
  const cells = trees.flatMap((tree) => cellsIn(tree, 1, tree.markupSize)).filter(keep);
  const [byTags, bySignatures] = [(tree: Tree, node: number): string => tree.tag[node].name, signatureAt].map(
    (stepOf) => pathNumbers(trees, stepOf),
  );
  const keys: ((cell: Cell) => string)[] = [
    (cell) => `${cell.kind} ${bySignatures.get(cell.tree)?.[cell.node]}`,
    (cell) => `${localKey(cell, 2)} ${byTags.get(cell.tree)?.[cell.node]}`,
    (cell) => `${cell.kind} ${byTags.get(cell.tree)?.[cell.node]}`,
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
  return [
    `signed ${signed.join('<')}`,
    `counted ${counted.join('<')}`,
    ...(role ? [`role ${tree.tag[node].name} ${maskNumbers(role)}`] : []),
    ...(label ? [`label ${label}`] : []),
    ...(opening ? [`opening ${tree.tag[node].name} ${opening}`] : []),
  ].map((place) => `${kind} ${place}`);
}

/** Aligns the records' cells into slots. */
export function slotsOf(territories: Territory[], single: boolean, withHeadings: boolean): Slot[] {
  const scopes = single ? (['inside'] as const) : SCOPES.filter((scope) => withHeadings || scope !== 'heading');
  return scopes.flatMap((scope) => {
    const slots = new Map<string, Cell[][]>();
    territories.forEach((territory, record) => {
      const { tree, element } = territory;
      const isNew = ({ node }: Cell): boolean =>
        scope === 'inside' || scope === 'heading' || node < element.from || node >= element.to;
      const cells = rangesOf(territory, scope)
        .flatMap(({ from, to }) =>
          scope === 'heading' || scope === 'before'
            ? cellsIn(tree, Math.max(from, to - MAX_SCOPE_NODES / 4), to)
            : cellsIn(tree, from, single ? to : Math.min(to, from + MAX_SCOPE_NODES)),
        )
        .filter(isNew);
      for (const cell of cells) {
        for (const place of placesOf(cell, territory, scope)) {
          if (!slots.has(place))
            slots.set(
              place,
              territories.map(() => []),
            );
          slots.get(place)?.[record].push(cell);
        }
      }
    });
    const least =
      scope === 'heading'
        ? 1
        : Math.max(Math.min(2, territories.length), territories.length * (scope === 'inside' && !single ? 0.15 : 0.5));
    const filled = [...slots.values()].filter((cells) => cells.filter((ofRecord) => ofRecord.length).length >= least);
    return uniqueBy(filled, (cells) => fingerprint(cells.flat())).map((cells) => ({ scope, cells }));
  });
}
