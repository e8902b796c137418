import { isUnder, OTHER_AMOUNT, strikesOut } from '../page/cues.js';
import { nodeText } from '../page/text.js';
import { NONE, type Tree } from '../page/tree.js';
import { parsePrice } from '../values/price.js';
import { typedTexts } from './cut.js';

const SALE_CLASS = /(?:^|[\s_-])(?:sale|special|promo|discounted|reduced|now|new)(?:$|[\s_-]|price)/i;
const SALE_LABEL = /^(?:sale|special|now|offer|promo)\b[^\d%]{0,10}\d/i;
const MAX_PRICE_NODES = 12;
const MAX_SIBLINGS_BETWEEN = 3;
/** Less than this share of a price is a saving or an instalment. */
const MIN_SALE_SHARE = 0.3;

const amountsIn = (text: string): number[] =>
  typedTexts('price', text, { marked: true }).map((price) => parsePrice(price)?.amount ?? 0);

/** The sibling that undercuts a price as its sale price, or else the node itself. Not every shop strikes the old price out. */
export function priceInForce(tree: Tree, node: number): number {
  let next = node;
  for (let count = 0; count < MAX_SIBLINGS_BETWEEN && (next = tree.nextSibling(next)) !== NONE; count++) {
    if (tree.end[next] - next > MAX_PRICE_NODES || tree.tag[next].empty) continue;
    if (!SALE_CLASS.test(tree.attribute(next, 'class') ?? '') && !SALE_LABEL.test(nodeText(tree, next))) continue;
    const text = nodeText(tree, next);
    const [[regular], [sale]] = [nodeText(tree, node), text].map(amountsIn);
    const isSaving = OTHER_AMOUNT.test(/^[^\d\p{Sc}]*/u.exec(text)?.[0] ?? '') || /%|\boff\b|^[-−]/i.test(text);
    if (sale < regular && sale >= MIN_SALE_SHARE * regular && !isSaving && !isUnder(tree, next, strikesOut, 1))
      return next;
  }
  return node;
}
