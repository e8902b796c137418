import { isUnder } from '../page/cues.js';
import { isInTeaser } from '../page/teasers.js';
import type { Tree } from '../page/tree.js';
import type { Availability } from './offer.js';
import { stockSignsIn, type StockSign, type StockWord } from './stock-signs.js';

export interface Stock {
  availability: Availability;
  /** The sign that decided, unless structured data did. */
  node?: number;
  /** Other signs say the opposite, and nothing tells which of them a buyer sees. */
  disputed?: boolean;
}

const finder =
  (signs: StockSign[]) =>
  (says: StockWord, by?: StockSign['by']): StockSign | undefined =>
    signs.find((sign) => sign.says === says && (!by || sign.by === by));

/** The stock of one product of a list, from those of its signs that not every product has. */
export function stockOfCard(signs: StockSign[], stated?: Availability): Stock | undefined {
  const find = finder(signs);
  const buy = find('buy') ?? find('in-stock') ?? find('on-order');
  // What is in stock and can be bought may still be sold out at one store.
  const soldOut = find('buy') && find('in-stock', 'text') ? find('sold-out', 'state') : find('sold-out');
  const out = soldOut ?? (buy ? undefined : (find('notify') ?? find('cannot-buy')));
  if (out) return { availability: 'out', node: out.node };
  return buy ? { availability: 'in', node: buy.node } : stated && { availability: stated };
}

/** The signs nearest to a page's own product: those of the smallest element around it that offers it or refuses it. */
export function signsOfPage(tree: Tree, own: number[]): StockSign[] {
  const isAside = (tree: Tree, node: number): boolean => /^(?:nav|footer)$/.test(tree.tag[node].name);
  const all = stockSignsIn(tree, tree.rangeOf(0), own).filter(
    ({ node }) => !isInTeaser(tree, node, own[0]) && !isUnder(tree, node, isAside, Infinity),
  );
  const decisive = all.filter(({ says, by }) => by !== 'state' && says !== 'on-order' && says !== 'notify');
  let area = own.reduce((one, other) => tree.commonAncestor(one, other));
  while (area > 0 && !decisive.some(({ node }) => tree.holds(area, node))) area = tree.parent[area];
  return all.filter(({ node, by }) => by === 'state' || tree.holds(area, node));
}

/** The stock of a page's own product. Themes keep unused labels in the page, so a bare "sold out" needs a second sign. */
export function stockOfPage(signs: StockSign[], stated?: Availability): Stock | undefined {
  const find = finder(signs);
  const stock = (availability: Availability, sign?: StockSign, disputed: boolean = false): Stock => ({
    availability,
    node: sign?.node,
    disputed,
  });
  const [buy, inStock, soldOut] = [find('buy'), find('in-stock'), find('sold-out')];
  const marked = find('sold-out', 'state');
  if (buy && find('on-order')) return stock('in', buy);
  if (stated === 'out')
    return (buy ?? inStock) && !soldOut ? stock('in', buy ?? inStock, !(buy && inStock)) : stock('out', soldOut);
  if (marked && !(buy && stated)) return stock('out', marked);
  if (buy) return stock('in', buy, Boolean(soldOut && !stated && !inStock));
  if (soldOut && !(inStock && stated)) return stock('out', soldOut, Boolean(inStock));
  if (inStock ?? stated) return stock('in', inStock);
  const refusal = find('notify', 'button');
  if (refusal) return stock('out', refusal);
  return find('on-order') && stock('in', find('on-order'));
}
