import { hides } from '../page/cues.js';
import type { Range, Tree } from '../page/tree.js';
import { senseOf, type Sense } from './amount-roles.js';
import type { Price } from './fields.js';
import type { ValueFormat } from './locale.js';
import { joinsRange } from './price-spans.js';
import { writtenAmounts, type WrittenAmount } from './written-amounts.js';

export type { Role } from './amount-roles.js';

/** A sum of money on a page. A range is one amount, whose price has a `max`. */
export interface Amount extends Sense {
  /** The smallest element that holds all of it. */
  node: number;
  /** Its text nodes. */
  range: Range;
  /** Reads as `price` by itself, even where the page sets the cents apart by markup alone. */
  text: string;
  price: Price;
  /** It shows a currency. */
  marked: boolean;
  /** It is not displayed, or only to screen readers. */
  hidden: boolean;
  /** It stands among many words, as in a title. */
  inProse: boolean;
}

export const HAS_CENTS = /[.,]\d\d$/;
const UNDISPLAYED = /(?:^|\s)(?:d-none(?!.*\bd-(?:sm|md|lg|xl)-)|(?:is|u)-hidden)(?:$|\s)/;

function isHiddenWithin(tree: Tree, node: number, { from }: Range): boolean {
  for (; node >= from && node > 0; node = tree.parent[node]) {
    if (hides(tree, node) || tree.tag[node].name === 'option') return true;
    if (UNDISPLAYED.test(tree.attribute(node, 'class') ?? '')) return true;
  }
  return false;
}

function describe(tree: Tree, written: WrittenAmount[], index: number, within: Range): Amount {
  const { first, last, text, price, marked, inProse } = written[index];
  const node = tree.commonAncestor(tree.parent[first], last);
  const [range, hidden] = [{ from: first, to: last + 1 }, isHiddenWithin(tree, node, within)];
  const { role, cue, label, named } = senseOf(tree, written, index, node);
  return { node, range, text, price, marked, hidden, inProse, role, cue, label, named };
}

/** Two amounts that a dash or a word such as "to" joins, as one range. */
function asRange(tree: Tree, low: Amount, high: Amount): Amount | undefined {
  if (low.price.max || high.price.max || low.price.amount >= high.price.amount || low.hidden !== high.hidden) return;
  if ((low.cue === 'markup') !== (high.cue === 'markup') || (high.role === 'former' && low.role !== 'former')) return;
  return {
    ...low,
    node: tree.commonAncestor(low.node, high.node),
    range: { from: low.range.from, to: high.range.to },
    text: `${low.text} – ${high.text}`,
    price: { ...high.price, ...low.price, max: high.price.amount },
    marked: low.marked || high.marked,
  };
}

/** The two as one, if the second only repeats the first for screen readers or the other way round. */
function withoutEcho(one: Amount, other: Amount): Amount | undefined {
  if (one.hidden === other.hidden || one.price.amount !== other.price.amount) return undefined;
  const [shown, echo] = one.hidden ? [other, one] : [one, other];
  const explains = shown.role === 'plain' && echo.cue === 'words';
  return { ...shown, label: shown.label ?? echo.label, ...(explains && { role: echo.role, cue: echo.cue }) };
}

/** Every amount in a range, in order. A number without a currency is one if it is called a price, or has cents. */
export function amountsIn(tree: Tree, range: Range, format: ValueFormat = {}): Amount[] {
  const written = writtenAmounts(tree, range, format);
  const joined: Amount[] = [];
  written.forEach(({ gap }, index) => {
    const amount = describe(tree, written, index, range);
    const both = gap !== undefined && joinsRange(gap) && asRange(tree, joined[joined.length - 1], amount);
    if (both) joined.pop();
    joined.push(both || amount);
  });
  const amounts: Amount[] = [];
  for (const amount of joined) {
    if (!amount.marked && !amount.named && amount.cue !== 'markup' && !HAS_CENTS.test(amount.text)) continue;
    const both = amounts.length > 0 && withoutEcho(amounts[amounts.length - 1], amount);
    if (both) amounts.pop();
    amounts.push(both || amount);
  }
  return amounts;
}
