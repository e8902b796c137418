import { isHidden, isUnder } from '../page/cues.js';
import { signatureOf } from '../page/marks.js';
import { best, uniqueBy } from '../page/statistics.js';
import { nodeText, textOf } from '../page/text.js';
import type { Range, Tree } from '../page/tree.js';
import type { Amount } from './amounts.js';
import { pricesIn, undercuts, type Prices } from './price-in-force.js';

/*
 * A card may hold amounts whose labels the vocabulary lacks. Their arrangement still tells much: a buyer needs no word
 * to know the price, or a sale price beside the old one, and needs one for any other amount.
 */

const MAX_BOX_NODES = 40;
const MAX_AMOUNTS = 12;
const WORD = /\p{L}{3}|[\p{sc=Han}\p{sc=Hangul}]{2}/u;

/** A part of a card whose amounts explain each other. */
interface PriceBox extends Prices {
  price: Amount;
  node: number;
}

const sizeOf = ({ price }: Amount): number => price.amount;

/** Whether words stand in a range, apart from those that its amounts are written with. */
function hasWords(tree: Tree, range: Range, amounts: Amount[]): boolean {
  const own = amounts.flatMap(({ text }) => text.match(/\p{L}+/gu) ?? []);
  return WORD.test(textOf(tree, range).replace(/\p{L}+/gu, (word) => (own.includes(word) ? '' : word)));
}

const contenders = ({ amounts }: Prices): Amount[] =>
  uniqueBy(
    amounts
      .filter(({ role, hidden, marked, named }) => role === 'plain' && !hidden && (marked || named))
      .filter(
        (amount, _, all) => !amount.inProse || all.every((other) => other.inProse || sizeOf(other) !== sizeOf(amount)),
      ),
    sizeOf,
  );

/** A clearance may take most of a price off. A saving or an instalment would not be written before the price. */
const isDeepCut = (low: Amount, high: Amount): boolean => low.node < high.node && sizeOf(low) >= sizeOf(high) / 10;

/** Two amounts with no word around them are a sale, though only a style sheet strikes the higher one. */
function pricesOfBox(tree: Tree, node: number): Prices {
  const prices = pricesIn(tree, tree.rangeOf(node));
  const [low, high, third] = contenders(prices).sort((one, other) => sizeOf(one) - sizeOf(other));
  if (prices.understood || !high || third || low.price.currency !== high.price.currency) return prices;
  const isBare = !hasWords(tree, tree.rangeOf(node), prices.amounts);
  return isBare && (undercuts(low, high) || isDeepCut(low, high))
    ? { ...prices, price: low, oldPrice: high, understood: true }
    : prices;
}

function boxAround(tree: Tree, amount: Amount, card: Range): PriceBox {
  let box: PriceBox = { price: amount, understood: true, amounts: [amount], node: amount.node };
  for (let node = amount.node; node >= card.from && tree.end[node] - node <= MAX_BOX_NODES; node = tree.parent[node]) {
    const prices = pricesOfBox(tree, node);
    if (!prices.understood || !prices.price) break;
    if (prices.amounts.length > box.amounts.length) box = { ...prices, price: prices.price, node };
  }
  return box;
}

/** The words of an amount stand in the nearest block, or in the widest element that holds no other amount. */
function isLabelled(tree: Tree, { node, amounts }: PriceBox, all: Amount[]): boolean {
  const others = all.filter((amount) => !tree.holds(node, amount.node));
  // What an inner element says of its own amount is not said of this one.
  const inner = all.find(
    (amount) =>
      amount.node > node &&
      tree.holds(node, amount.node) &&
      !amounts.some(({ range }) => range.from === amount.range.from),
  );
  if (inner) return hasWords(tree, { from: node, to: tree.childToward(node, inner.node) }, amounts);
  while (!tree.tag[node].block && !others.some((other) => tree.holds(tree.parent[node], other.node)) && node > 0)
    node = tree.parent[node];
  return hasWords(tree, tree.rangeOf(node), amounts);
}

/** An amount has a link of its own, or more than its label stands between it and the price. */
function standsApart(tree: Tree, amount: number, price: number): boolean {
  if (isUnder(tree, amount, (_, at) => tree.tag[at].name === 'a' && !tree.holds(at, price))) return true;
  let texts = 0;
  for (let node = tree.end[Math.min(amount, price)]; node < Math.max(amount, price) && texts < 2; node++)
    if (tree.isText(node) && WORD.test(nodeText(tree, node)) && !isHidden(tree, node)) texts++;
  return texts > 1;
}

/** The price in force and the old price of a product in a list. */
export function pricesOfCard(tree: Tree, card: Range): Prices {
  const whole = pricesIn(tree, card);
  const rivals = whole.understood ? [] : contenders(whole).slice(0, MAX_AMOUNTS);
  const [first] = whole.amounts;
  const isAlone =
    Boolean(first?.marked || first?.named) && whole.amounts.every((each) => sizeOf(each) === sizeOf(first));
  if (rivals.length < 2) return { ...whole, understood: whole.understood || isAlone };
  const boxes = uniqueBy(
    rivals.map((amount) => boxAround(tree, amount, card)),
    ({ node, price }) => `${node} ${sizeOf(price)}`,
  );
  const worthOf = (box: PriceBox): number =>
    2 * Number(Boolean(box.oldPrice)) +
    Number(box.price.named) +
    Number(box.price.label === 'reduced' || box.price.label === 'current') +
    Number(!box.price.inProse && !isLabelled(tree, box, whole.amounts));
  // Boxes of one markup are several offers, as of a book's editions, and the shop puts its own choice first.
  const markupOf = ({ price }: PriceBox): string => signatureOf(tree, price.node);
  const main = best(uniqueBy(boxes, markupOf), worthOf) as PriceBox;
  const others = boxes.filter((box) => box !== main);
  const isApart = ({ node }: PriceBox): boolean => standsApart(tree, node, main.node);
  // Beside the price, an amount of like size may be the other half of a sale.
  const isAccountedFor = (box: PriceBox): boolean =>
    worthOf(box) < worthOf(main) &&
    (Boolean(main.oldPrice) ||
      isApart(box) ||
      (sizeOf(box.price) < sizeOf(main.price) && !undercuts(box.price, main.price)));
  const understood = others.every(isAccountedFor);
  const isScale = others.length > 1 && others.every((box) => markupOf(box) === markupOf(main));
  const standsOut =
    isScale ||
    others.every((box) => isApart(box) || (worthOf(box) < worthOf(main) && box.price.node > main.price.node));
  if (!understood && !main.oldPrice && !standsOut) return whole;
  const former = whole.amounts.find((amount) => amount.role === 'former' && sizeOf(amount) > sizeOf(main.price));
  return { price: main.price, oldPrice: main.oldPrice ?? former, understood, amounts: whole.amounts };
}
