import { isUnder } from '../../page/cues.js';
import { nodeText } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { isAmount, isDressedAlike, phraseAround, type Trait } from '../../profile/traits.js';
import type { Amount } from '../../values/amounts.js';
import { undercuts, type Prices } from '../../values/price-in-force.js';
import { BADGE_TEXT } from '../../vocabulary/markup.js';
import * as words from '../../vocabulary/prices.js';
import { BUY, IN_STOCK, SOLD_OUT } from '../../vocabulary/stock.js';
import type { Hit } from '../../wrapper/apply.js';

/* The witness of meaning: what the engine understands of the amounts and words that are new around a price. */

/** One record's price, as the rules read it and as its setting shows it. */
export interface PriceBox {
  tree: Tree;
  /** Which price the field is. Of any other, such as a fee, the engine has no opinion. */
  part?: 'price' | 'oldPrice';
  hit?: Hit;
  value?: number;
  /** The record's other values. */
  others: Hit[];
  /** The amounts of all its price fields. */
  taken: (number | undefined)[];
  prices: Prices;
}

export interface Understanding {
  /** The amount that the rules read. */
  read?: Amount;
  /** The amounts that could be a price, and that no field has. */
  rivals: Amount[];
  /** The new traits that mean nothing to the engine. */
  unexplained: Trait[];
  /** What was read is the lower price of a sale, or the old one. */
  isSale: boolean;
  /** The page calls what was read something else, such as an instalment. */
  meansOther: boolean;
  /** The amount that the page plainly gives for this field, if the rules read another or none. */
  better?: Amount;
  /** What was read is neither the likeliest price nor could be a sale of it. */
  isUnlikely: boolean;
}

const NAMES_A_PRICE = [words.PRICE, words.REDUCED, words.CURRENT, words.REGULAR, words.FROM, BADGE_TEXT];
const OTHER_MATTERS = [SOLD_OUT, IN_STOCK, BUY, words.SHIPPING, words.SAVE];

export const covers = ({ range }: Amount, node: number): boolean => node >= range.from && node < range.to;
const isLabel = (text: string): boolean => !/\p{L}/u.test(text) || NAMES_A_PRICE.some((meaning) => meaning.is(text));
const isHarmless = (text: string): boolean =>
  isLabel(text) || text.includes('%') || OTHER_MATTERS.some((meaning) => meaning.in(text));

/** The words that a price's own text has beside its amounts are a label, or nothing. */
function isBare(phrase: string, amounts: Amount[]): boolean {
  const signs = amounts.flatMap(({ text, price }) =>
    [...(text.match(/[^\d\s.,]+/g) ?? []), price.currency ?? []].flat(),
  );
  const rest = signs.reduce((text, sign) => text.replaceAll(sign, ' '), phrase);
  return rest.split(/[\d.,%]*\d[\d.,%]*/).every(isLabel);
}

/** An amount among the words of a link of its own, as in "9 offers from $20", belongs to where that leads. */
function isLinkedOffer(tree: Tree, { node, text }: Amount, read: Amount): boolean {
  const isOwnLink = (_: Tree, above: number): boolean =>
    tree.tag[above].name === 'a' &&
    !tree.holds(above, read.node) &&
    /\p{L}{3}/u.test(nodeText(tree, above).replace(text, ''));
  return isUnder(tree, node, isOwnLink);
}

/** Whether another amount could be the price in the place of the one that was read. */
function competes(tree: Tree, rival: Amount, read: Amount, { kind }: Trait): boolean {
  const isLower = rival.price.amount < read.price.amount;
  if (kind === 'other') return isLower && rival.label !== undefined;
  if (kind === 'own' || isDressedAlike(tree, rival.node, read.node)) return true;
  return isLower ? !isLinkedOffer(tree, rival, read) : !undercuts(read, rival);
}

export function understand({ tree, part, hit, value, others, taken, prices }: PriceBox, fresh: Trait[]): Understanding {
  const { amounts, understood, oldPrice } = prices;
  const same = amounts.filter(({ price }) => price.amount === value);
  const read = same.find(({ node }) => hit && (tree.holds(hit.node, node) || tree.holds(node, hit.node))) ?? same[0];
  const rivals = amounts.filter(
    ({ role, hidden, price }) => role === 'plain' && !hidden && price.amount > 0 && !taken.includes(price.amount),
  );
  const meant = part && prices[part];
  const isMeant = understood && meant !== undefined && meant.price.amount === value;
  const isSale = isMeant && oldPrice !== undefined;
  // Some shops mark a price as the original or the recommended one even where they ask no other.
  const isOnlyPrice = part === 'price' && read?.role === 'former' && prices.price === read && !rivals.length;
  const meansOther =
    read !== undefined && !isMeant && !isOnlyPrice && read.role !== (part === 'oldPrice' ? 'former' : 'plain');
  const isMisread =
    !read && fresh.some(({ kind, node }) => kind === 'own' && amounts.some((each) => covers(each, node)));

  const isRivalled = (trait: Trait): boolean =>
    !isMeant &&
    rivals.some((rival) => {
      if (!covers(rival, trait.node)) return false;
      return hit ? !read || competes(tree, rival, read, trait) : !rival.inProse;
    });
  const isExplained = (trait: Trait): boolean => {
    const { kind, node } = trait;
    if (kind === 'place') return true;
    if (!hit && part === 'oldPrice') return !meant || !covers(meant, node);
    if (!hit && meant && !meant.inProse && covers(meant, node)) return false;
    if (isAmount(trait)) return !isRivalled(trait);
    // Where only a class speaks of a sale, new words may say whom it is for.
    if (isSale && (kind === 'own' || oldPrice.role === 'former')) return true;
    if (kind === 'own' && hit && !tree.holds(hit.node, node)) return true;
    if (meansOther || isMisread) return false;
    if (kind !== 'own') return isHarmless(nodeText(tree, node));
    return !isRivalled(trait) && isBare(phraseAround(nodeText(tree, node), hit?.text, others), amounts);
  };

  const isPassedOver = hit
    ? meansOther || (read && oldPrice === read)
    : part === 'oldPrice' || oldPrice?.role === 'former';
  return {
    read,
    rivals,
    unexplained: fresh.filter((trait) => !isExplained(trait)),
    isSale,
    meansOther,
    better: understood && !isMeant && isPassedOver ? meant : undefined,
    isUnlikely: Boolean(read && meant && meant.price.amount !== value && !undercuts(read, meant)),
  };
}

/** Whether an amount that may have taken the value's place stands in one of these traits. */
export const hasRival = ({ rivals }: Understanding, traits: Trait[]): boolean =>
  traits.some((trait) => isAmount(trait) || rivals.some((rival) => covers(rival, trait.node)));
