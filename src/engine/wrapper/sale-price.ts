import { isUnder, strikesOut } from '../page/cues.js';
import { NONE, type Range, type Tree } from '../page/tree.js';
import { amountsIn, type Amount } from '../values/amounts.js';
import { pricesIn, undercuts } from '../values/price-in-force.js';

/* A rule finds the element that held the price when it was learned. A sale or a range may since have put it beside that. */

const MAX_PRICE_NODES = 16;
const MAX_SIBLINGS = 3;
const MAX_RISE = 3;

/** The small siblings of a node on one side, as far as a price box reaches. Gives the farthest, or the node itself. */
function reach(tree: Tree, node: number, step: (node: number) => number): number {
  for (let count = 0; count < MAX_SIBLINGS; count++) {
    const next = step(node);
    if (next === NONE || tree.end[next] - next > MAX_PRICE_NODES) break;
    node = next;
  }
  return node;
}

/** The node, or the outermost element that only wraps it. */
function wrapperOf(tree: Tree, node: number): number {
  for (let level = 0; level < MAX_RISE && tree.parent[node] === node - 1 && node > 1; level++) {
    if (tree.end[node - 1] !== tree.end[node]) break;
    node--;
  }
  return node;
}

/** A quick test, for it is made in every record: an amount that can matter stands in a short text. */
function mayHoldAmount(tree: Tree, { from, to }: Range): boolean {
  for (let node = from; node < to; node++) {
    if (tree.isText(node) && /^\D{0,24}\p{Nd}[^]{0,40}$/u.test(tree.rawText(node).trim())) return true;
  }
  return false;
}

/** The lower price that stands beside a struck one, in the smallest box around it that has one. */
export function priceBesideStruck(tree: Tree, node: number): string {
  for (let level = 0; level < MAX_RISE && node > 0 && isUnder(tree, node, strikesOut); level++) {
    node = wrapperOf(tree, node);
    const from = reach(tree, node, (at) => tree.previousSibling(at));
    const to = tree.end[reach(tree, node, (at) => tree.nextSibling(at))];
    const { price, oldPrice, understood } = pricesIn(tree, { from, to });
    const own = oldPrice && (tree.holds(node, oldPrice.node) || tree.holds(oldPrice.node, node));
    if (price && own && understood) return price.text;
    node = tree.parent[node];
  }
  return '';
}

/**
 * The amount that takes the place of a node's own: a lower one after it that is called a sale price, for not every shop
 * strikes the old price out, or the range that it begins.
 */
export function priceAfter(tree: Tree, node: number, wanted: { sale?: boolean; range?: boolean }): string | undefined {
  const after = { from: tree.end[node], to: tree.end[reach(tree, node, (at) => tree.nextSibling(at))] };
  if (!mayHoldAmount(tree, after)) return undefined;
  const amounts = amountsIn(tree, { from: node, to: after.to });
  const own = amounts.find(({ range }) => range.from < after.from);
  if (!own) return undefined;
  const isSalePrice = (other: Amount): boolean =>
    other.range.from >= after.from &&
    other.label === 'reduced' &&
    other.role === 'plain' &&
    !other.hidden &&
    other.marked;
  const sale = wanted.sale ? amounts.find((other) => isSalePrice(other) && undercuts(other, own)) : undefined;
  return sale?.text ?? (wanted.range && own.price.max && own.range.to > after.from ? own.text : undefined);
}
