import type { Tree } from './tree.js';

const positions = (tree: Tree): { fromStart: Int32Array; fromEnd: Int32Array } => ({
  fromStart: new Int32Array(tree.size),
  fromEnd: new Int32Array(tree.size),
});

/** A node's place, from 1, among its siblings with the same tag. */
export function positionOf(tree: Tree, node: number, side: 'fromStart' | 'fromEnd' = 'fromStart'): number {
  if (node <= 0 || node >= tree.markupSize) return 1;
  const known = tree.memo(positions);
  if (!known.fromStart[node]) {
    const siblings = tree.children(tree.parent[node]);
    const counts = new Map<string, number>();
    for (const sibling of siblings) {
      const count = (counts.get(tree.tag[sibling].name) ?? 0) + 1;
      counts.set(tree.tag[sibling].name, count);
      known.fromStart[sibling] = count;
    }
    for (const sibling of siblings) {
      known.fromEnd[sibling] = (counts.get(tree.tag[sibling].name) ?? 0) - known.fromStart[sibling] + 1;
    }
  }
  return known[side][node];
}
