import { textOf } from '../page/text.js';
import type { Range, Tree } from '../page/tree.js';
import { amountsIn, HAS_CENTS, type Amount, type Role } from './amounts.js';
import type { ValueFormat } from './locale.js';

/** What a record, or its price box, asks. */
export interface Prices {
  /** The price in force: what an ordinary buyer pays now. */
  price?: Amount;
  oldPrice?: Amount;
  /** The page accounts for every other amount. Otherwise `price` is a guess, or missing. */
  understood: boolean;
  amounts: Amount[];
}

type Choice = Omit<Prices, 'amounts'>;

/** Less than this share of a price is more likely a saving or an instalment than its sale price. */
const MIN_SALE_SHARE = 0.3;
/** A record has few amounts. Those after so many belong to a table or a list. */
const MAX_COMPARED = 40;
const MAX_WITH_TAX = 1.28;

const sizeOf = ({ price }: Pick<Amount, 'price'>): number => price.amount;
const isSame = (one: number, other: number): boolean => Math.abs(one - other) < 0.005;

export const undercuts = (sale: Pick<Amount, 'price'>, regular: Pick<Amount, 'price'>): boolean =>
  sizeOf(sale) < sizeOf(regular) && sizeOf(sale) >= MIN_SALE_SHARE * sizeOf(regular);

export const isNetOf = (net: Amount, gross: Amount): boolean =>
  sizeOf(net) < sizeOf(gross) && sizeOf(gross) <= MAX_WITH_TAX * sizeOf(net);

/** Those that pass, unless none does. */
function preferring(amounts: Amount[], test: (amount: Amount) => boolean): Amount[] {
  return amounts.length > 1 && amounts.some(test) ? amounts.filter(test) : amounts;
}

/** The different amounts that could be the price in force. */
function contenders(plain: Amount[], former: Amount[]): Amount[] {
  const isSaving = (amount: Amount): boolean =>
    plain.some(
      (other) =>
        sizeOf(other) > sizeOf(amount) && former.some((old) => isSame(sizeOf(old) - sizeOf(other), sizeOf(amount))),
    );
  const lacksTax = (amount: Amount): boolean =>
    amount.label === 'before-tax' ||
    (!amount.label && plain.some((other) => other.label === 'with-tax' && isNetOf(amount, other)));
  let left = preferring(plain, ({ marked }) => marked);
  left = preferring(left, (amount) => sizeOf(amount) > 0);
  left = preferring(left, (amount) => !lacksTax(amount));
  left = preferring(left, (amount) => amount.label !== 'lowest' || amount === plain[0]);
  left = preferring(left, ({ inProse, named }) => named || !inProse);
  left = preferring(left, (amount) => amount.label !== undefined || !isSaving(amount));
  const { currency } = preferring(left, ({ named }) => named)[0].price;
  const different = new Map<number, Amount>();
  for (const amount of left.filter(({ price }) => price.currency === currency)) {
    const known = different.get(sizeOf(amount));
    if (!known || (amount.label === 'reduced' && known.label !== 'reduced')) different.set(sizeOf(amount), amount);
  }
  return [...different.values()];
}

/** A test of whether the record states the difference of two amounts, as a saving or as a percentage. */
function statedDifferences(tree: Tree, range: Range, savings: Amount[]): (low: Amount, high: Amount) => boolean {
  let percents: number[] | undefined;
  return (low, high) => {
    const difference = sizeOf(high) - sizeOf(low);
    if (difference <= 0) return false;
    if (savings.some((saving) => isSame(sizeOf(saving), difference))) return true;
    percents ??=
      textOf(tree, range)
        .match(/(?<![\d.,])\d\d?(?= ?%)/g)
        ?.map(Number) ?? [];
    return percents.some((percent) => Math.abs(percent - (100 * difference) / sizeOf(high)) < 1);
  };
}

function chooseAmong(rivals: Amount[], isStated: (low: Amount, high: Amount) => boolean): Choice {
  const isReduction = (low: Amount, high: Amount): boolean =>
    isStated(low, high) ||
    (undercuts(low, high) && (low.label ? low.label === 'reduced' && !high.label : high.label === 'regular'));
  const isPair = rivals.length === 2 && (isReduction(rivals[0], rivals[1]) || isReduction(rivals[1], rivals[0]));
  const [one, other] = isPair ? rivals : preferring(rivals, ({ named, label }) => named || label !== undefined);
  if (!other) return { price: one, understood: false };
  const [low, high] = sizeOf(one) < sizeOf(other) ? [one, other] : [other, one];
  const isLabelled =
    low.label !== high.label && (low.label === 'reduced' || low.label === 'current' || high.label === 'regular');
  const isSale = isStated(low, high) || (isLabelled && undercuts(low, high));
  if (!isSale && !undercuts(low, high)) return { price: isLabelled ? low : high, understood: false };
  return { price: low, oldPrice: high, understood: isSale && rivals.length === 2 };
}

/** Goods sold by weight have only a unit price, and some shops call every price `original-price`. */
function withoutPlainAmount(shown: Amount[]): Choice {
  const possible = shown.filter(
    ({ role, cue }) => cue === 'class' || role === 'unit' || (role === 'former' && cue === 'words'),
  );
  const [price] = preferring(possible, ({ role }) => role !== 'former');
  const oldPrice = price && shown.find((amount) => amount.role === 'former' && sizeOf(amount) > sizeOf(price));
  return { price, oldPrice, understood: shown.length === 1 && price?.role === 'unit' };
}

/** The price in force and the old price of a record or of a price box. */
export function pricesIn(tree: Tree, range: Range, format: ValueFormat = {}): Prices {
  const amounts = amountsIn(tree, range, format);
  const shown = preferring(amounts, ({ hidden, marked, named }) => !hidden && (marked || named)).slice(0, MAX_COMPARED);
  const having = (role: Role): Amount[] => shown.filter((amount) => amount.role === role);
  // An old price often goes without the currency that stands at the new one.
  const struck = amounts.filter((amount) => amount.cue === 'markup' && !amount.hidden && !shown.includes(amount));
  const [plain, former] = [having('plain'), having('former')];
  if (!plain.length) return { ...withoutPlainAmount(shown), amounts };
  const isStated = statedDifferences(tree, range, having('saving'));
  const rivals = contenders(plain, former);
  const choice = rivals.length > 1 ? chooseAmong(rivals, isStated) : { price: rivals[0], understood: true };
  const price = choice.price as Amount;
  const higher = [...former, ...struck.slice(0, MAX_COMPARED)].filter((old) => sizeOf(old) > sizeOf(price));
  const oldPrice =
    preferring(higher, ({ inProse }) => !inProse)[0] ?? choice.oldPrice ?? plain.find((old) => isStated(price, old));
  const isOdd = !oldPrice && former.some((old) => sizeOf(old) > 0 && sizeOf(old) < sizeOf(price));
  const isMoney = price.marked || price.named || HAS_CENTS.test(price.text);
  return { price, oldPrice, understood: choice.understood && isMoney && !isOdd, amounts };
}
