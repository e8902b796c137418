import { isInTeaser } from '../../page/teasers.js';
import type { Tree } from '../../page/tree.js';
import { amountsIn, type Amount } from '../../values/amounts.js';
import { formatOfPage } from '../../values/page-format.js';
import { stockSignsIn } from '../../values/stock-signs.js';

/** What sells on a page. `prices` and `buttons` are the nodes of those that belong to no row of products. */
export interface Landmarks {
  amounts: Amount[];
  prices: number[];
  buttons: number[];
}

/** The first so many are enough to find a page's own product by. */
const MAX_LANDMARKS = 200;

function findLandmarks(tree: Tree): Landmarks {
  const page = { from: 0, to: tree.markupSize };
  const amounts = amountsIn(tree, page, formatOfPage(tree)).filter(({ price }) => price.amount > 0);
  const own = (found: { node: number }[]): number[] =>
    found.flatMap(({ node }) => (isInTeaser(tree, node) ? [] : node)).slice(0, MAX_LANDMARKS);
  return {
    amounts,
    prices: own(amounts.filter(({ role, hidden, marked, named }) => role === 'plain' && !hidden && (marked || named))),
    buttons: own(stockSignsIn(tree, page, []).filter(({ by }) => by === 'button')),
  };
}

export const landmarksOf = (tree: Tree): Landmarks => tree.memo(findLandmarks);
