import { signatureOf } from './marks.js';
import { positionOf } from './siblings.js';
import type { Tree } from './tree.js';

/*
 * A path says which element an example means: `ul.grid[1] > li[4] > span.now[2]`. Each step is a tag, its first class
 * and its place among the siblings with that tag. The page may have changed since, so paths are compared, not followed.
 */

const STEP = /^([^.[]+)(\.[^]*?)?(?:\[(\d+)\])?$/;
/** A person may click the box around a value. */
const MAX_LEVELS_ABOVE = 6;

/** The path of the element whose start tag begins at an offset of the page's HTML. */
export function pathAt(tree: Tree, offset: number): string | undefined {
  const steps: string[] = [];
  const element = tree.offset.findIndex((start, node) => node > 0 && start === offset && !tree.isText(node));
  for (let node = element; node > 0; node = tree.parent[node])
    steps.unshift(`${signatureOf(tree, node)}[${positionOf(tree, node)}]`);
  return steps.length ? steps.join(' > ') : undefined;
}

/** How much of a path, from its end, leads to a node or to an element around it. A step may leave out class and place. */
export function agreementWith(path: string, tree: Tree, node: number): number {
  const steps = path
    .split(' > ')
    .map((step) => STEP.exec(step.trim()) ?? [])
    .reverse();
  const from = (element: number): number => {
    let agreement = 0;
    for (const [, tag, name, position] of steps) {
      if (element <= 0 || tree.tag[element].name !== tag) break;
      agreement += 1 + Number(signatureOf(tree, element) === tag + (name ?? ''));
      agreement += Number(Number(position) === positionOf(tree, element));
      element = tree.parent[element];
    }
    return agreement;
  };
  return Math.max(...Array.from({ length: MAX_LEVELS_ABOVE }, (_, up) => from(tree.ancestor(node, up))));
}
