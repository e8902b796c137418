import { isUnder } from '../../page/cues.js';
import { advertises, isInTeaser } from '../../page/teasers.js';
import { nodeText } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import type { Amount } from '../../values/amounts.js';
import { pricesOfCard } from '../../values/card-prices.js';
import { isNetOf } from '../../values/price-in-force.js';
import type { Offer } from '../../values/offer.js';
import { statedOfPage } from '../../values/stated-products.js';
import { PRODUCT } from '../../vocabulary/products.js';
import type { Candidate } from './contest.js';
import { distance, isAside, isNamed, nearest, landmarksOf } from './cues.js';

export interface PriceCandidate extends Candidate {
  amount: Amount;
}

const MAX_CANDIDATES = 120;
const MAX_BOX_NODES = 70;
const MAX_BOX_TEXT = 160;

export const isSameAmount = (one: number, other: number | undefined): boolean =>
  other !== undefined && Math.abs(one - other) < 0.011;

/** The elements around an amount that hold little but amounts and their labels, from the inside out. */
export function boxesAround(tree: Tree, node: number, title: number): number[] {
  const boxes = [node];
  for (let above = tree.parent[node]; above > 0 && !tree.holds(above, title); above = tree.parent[above]) {
    if (tree.end[above] - above > MAX_BOX_NODES || nodeText(tree, above).length > MAX_BOX_TEXT) break;
    boxes.push(above);
  }
  return boxes;
}

/** The amounts of a product's page, each with what speaks for and against its being the price. */
export function priceCandidates(tree: Tree, title: { node: number; text: string }): PriceCandidate[] {
  const { amounts, buttons } = landmarksOf(tree);
  const stated = statedOfPage(tree, title.text);
  // Structured data often has the price before tax, which the page shows too.
  const net = amounts.filter(
    (amount, at) =>
      amount.label === 'before-tax' &&
      [amounts[at - 1], amounts[at + 1]].some(
        (gross) => gross?.role === 'plain' && !gross.hidden && gross.label !== 'before-tax' && isNetOf(amount, gross),
      ),
  );
  const declared = stated
    .filter(({ source }) => source !== 'state')
    .flatMap(({ offers }) => offers)
    .filter((offer) => !net.some(({ price }) => isSameAmount(price.amount, offer.price)));
  const inState = stated.filter(({ source }) => source === 'state').flatMap(({ offers }) => offers);
  const states = (offers: Offer[], amount: number): boolean => offers.some(({ price }) => isSameAmount(amount, price));
  const near = amounts
    .filter((amount) => !net.includes(amount))
    .toSorted((one, other) => Math.abs(one.node - title.node) - Math.abs(other.node - title.node))
    .slice(0, MAX_CANDIDATES)
    .sort((one, other) => one.node - other.node)
    .map((amount) => ({
      amount,
      teaser: isInTeaser(tree, amount.node, title.node),
      aside: isAside(tree, amount.node, title.node),
    }));
  const own = near.filter(({ teaser, aside }) => !teaser && !aside).map(({ amount }) => amount);
  const likely = own.filter(
    (amount) =>
      (amount.role === 'plain' ||
        (amount.named &&
          (amount.role === 'unit' || amount.cue === 'class') &&
          own.every((other) => other === amount || !other.named))) &&
      !amount.hidden &&
      (amount.named || (amount.marked && !amount.inProse)),
  );
  const first = likely.find(({ node }) => node > title.node);
  const levelsApart = (node: number): number =>
    tree.depth(title.node) - tree.depth(tree.commonAncestor(title.node, node));
  const closest = Math.min(...likely.map(({ node }) => levelsApart(node)));
  return near.map(({ amount, teaser, aside }) => {
    const { node, price, role, cue, label, text } = amount;
    const boxes = boxesAround(tree, node, title.node);
    const inBox = pricesOfCard(tree, tree.rangeOf(boxes[Math.min(3, boxes.length - 1)]));
    const isInForce = isSameAmount(price.amount, inBox.price?.price.amount);
    // A shop that converts its prices for a visitor still declares them in its own currency.
    const comparable = declared.filter(
      (offer) => offer.price && (offer.currency ?? price.currency) === (price.currency ?? offer.currency),
    );
    const signals = {
      declared: states(declared, price.amount),
      inState: states(inState, price.amount) || states(inState, price.amount * 100),
      undercutsDeclared: isInForce && states(declared, inBox.oldPrice?.price.amount ?? 0),
      againstDeclared: comparable.length > 0 && !states(declared, price.amount),
      farFromDeclared:
        comparable.length > 0 &&
        comparable.every((offer) => Math.abs(Math.log(price.amount / (offer.price ?? 1))) > 0.7),
      inForce: isInForce,
      hasOldPrice: isInForce && Boolean(inBox.oldPrice),
      former: (role === 'former' && cue !== 'class') || isSameAmount(price.amount, inBox.oldPrice?.price.amount),
      otherRole: role !== 'plain',
      reduced: label === 'reduced' || label === 'current',
      beforeTax: label === 'before-tax',
      named: amount.named,
      ofProduct: isNamed(tree, node, PRODUCT, 3),
      unmarked: !amount.marked,
      hidden: amount.hidden,
      inSentence: Math.min(1, Math.max(0, nodeText(tree, node).length - text.length - 4) / 30),
      mentioned: amount.inProse && !amount.named,
      inLink: isUnder(tree, node, (_, at) => /^(?:a|label|option)$/.test(tree.tag[at].name), 5),
      teaser,
      aside,
      advertised: isUnder(tree, node, (_, at) => !tree.holds(at, title.node) && advertises(tree, at), 5),
      first: amount === first,
      beforeTitle: node < title.node,
      farFromTitle: distance(tree, node, title.node),
      outsideClosest: levelsApart(node) > closest,
      farFromButton: nearest(tree, node, buttons),
      repeated: own.some((other) => other !== amount && other.price.amount === price.amount),
    };
    return { amount, signals };
  });
}
