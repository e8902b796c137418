import { collapse, nodeText } from '../page/text.js';
import { NONE, type Range, type Tree } from '../page/tree.js';
import { FRACTION } from '../vocabulary/prices.js';
import { markAfter, markBefore, mayHoldCurrency } from './currency.js';
import type { Price } from './fields.js';
import type { ValueFormat } from './locale.js';
import { withPlainDigits } from './numeral.js';
import { priceOf } from './price.js';
import { findPriceSpans, withCents, type PriceSpan } from './price-spans.js';

/* Where a page writes amounts, put together again from the elements that shops spread them over. */

/** A text node, or what an amount leaves of one. */
export interface Piece {
  node: number;
  text: string;
}

export interface WrittenAmount {
  /** Its first and last text nodes. */
  first: number;
  last: number;
  text: string;
  price: Price;
  /** It shows a currency. */
  marked: boolean;
  /** The text next to it, as far as the next amount or the edge of a text node. */
  before?: Piece;
  after?: Piece;
  /** The text since the amount before, if that is near. */
  gap?: string;
  /** It stands among many words, as in a title. */
  inProse: boolean;
}

/** The parts of one amount lie in an element of no more nodes than this. */
const MAX_PARTS = 24;
const MAX_TEXT_LENGTH = 300;
const MAX_MARK_LENGTH = 6;
const MAX_WORDS_AROUND = 14;
const OPEN_NUMERAL = /(?<![\d.,])\d+(?:[.,' ]\d{3})*(?= ?[.,]?$| ?€$)/;
/** A group of thousands whose mark stands at the seam of two texts. */
const NEXT_GROUP = /^(?:\d[.,]\||.?\d\|[.,])\d{3}(?!\d)/;
const CENTS = /^[.,]? ?(\d\d)(?![\d.,%)]| ?%)(.*)$/;
/** A number or a range, and at most a short word that may be an unknown currency. */
const BARE_NUMERAL = /^[-–]? ?\d[\d.,' ]*(?::?[-–]| ?[-–] ?\d[\d.,' ]*|(?<=[.,]\d\d |\d{3} )\p{L}{1,5}\.?)?\*?$/u;
const AFTER_UNKNOWN_CURRENCY = /^\p{Lu}\p{L}{0,2}(?:\.? \d{3,}|\.? ?\d+(?:[., ]\d{2,3})+)$/u;

function piecesOf(tree: Tree, { from, to }: Range): Piece[] {
  const pieces: Piece[] = [];
  for (let node = from; node < to; node++) {
    let text = tree.isText(node) && collapse(tree.rawText(node));
    const label = pieces.at(-1);
    // As in `<b>Was</b>: $30`.
    if (text && text[0] === ':' && label && /\p{L}$/u.test(label.text))
      [label.text, text] = [`${label.text}:`, text.slice(1).trim()];
    if (text) pieces.push({ node, text: text.length > MAX_TEXT_LENGTH ? '…' : withPlainDigits(text) });
  }
  return pieces;
}

/** Higher for two nodes that lie closer in the tree, among pairs that share one node. NONE if they lie far apart. */
export function closeness(tree: Tree, one: number, other: number): number {
  const common = tree.commonAncestor(one, other);
  return tree.end[common] - common <= MAX_PARTS || Math.abs(one - other) <= 3 ? common : NONE;
}

const startsWithMark = (text: string): boolean => markAfter(text, 0)?.weak === false && !/^\D{1,5}\d/.test(text);
const isMark = (text: string): boolean => text.length <= MAX_MARK_LENGTH && markAfter(text, 0)?.end === text.length;

/** The letters in `VM4RM` and `KOV-RS200` are no currencies. */
const isPartOfCode = (text: string, { start, end }: PriceSpan): boolean =>
  !/\p{Sc}/u.test(text.slice(start, end)) &&
  (/[A-Za-z]-?$/.test(text.slice(Math.max(0, start - 2), start)) || /^[A-Za-z]/.test(text.charAt(end)));

/** Whether two digits after a whole number are its cents, and neither a second price nor a count. */
function areCents(tree: Tree, whole: Piece, cents: Piece, next: Piece | undefined, hasMark: boolean): boolean {
  const bond = closeness(tree, whole.node, cents.node);
  const other = tree.parent[cents.node];
  if (bond === NONE || cents.node - whole.node > 6) return false;
  if (tree.tag[other].name === 'sup' || /^[.,]/.test(cents.text) || /[.,]$/.test(whole.text)) return true;
  const rest = CENTS.exec(cents.text)?.[2].trim();
  const ownMark = rest || (next && isMark(next.text) && closeness(tree, cents.node, next.node) >= bond);
  if ((rest && !isMark(rest)) || (hasMark && ownMark) || tree.tag[tree.parent[whole.node]].group === 'HTML_STRUCK')
    return false;
  const digitsOf = (text: string): string => text.replace(/\D/g, '');
  return (
    FRACTION.names(tree.attribute(other, 'class')) ||
    digitsOf(nodeText(tree, bond)) === digitsOf(whole.text + cents.text)
  );
}

/** The text at `index` with the groups of thousands and the cents that follow it, and the index of its last piece. */
function withFraction(tree: Tree, pieces: Piece[], index: number): [string, number] {
  let { text } = pieces[index];
  for (let at = index + 1; at < pieces.length; at++) {
    const open = OPEN_NUMERAL.exec(text);
    if (!open) break;
    let lone = /^[.,€]$/.test(pieces[at].text) ? pieces[at++].text : '';
    let next = pieces[at];
    // As in `18<sup>€50</sup>`.
    if (
      !lone &&
      /^€\d\d$/.test(next.text) &&
      !markBefore(text, open.index) &&
      tree.tag[tree.parent[next.node]].name === 'sup'
    )
      [lone, next] = ['€', { ...next, text: next.text.slice(1) }];
    if (!next || closeness(tree, pieces[index].node, next.node) === NONE) break;
    const joined = text + lone;
    if (NEXT_GROUP.test(`${joined.slice(-2)}|${next.text}`) && !tree.spaceBefore(next.node)) {
      [text, index] = [joined + next.text, at];
      continue;
    }
    const cents = CENTS.exec(next.text);
    const hasMark = joined.endsWith('€') || markBefore(text, open.index) !== undefined;
    if (!cents || !areCents(tree, { ...pieces[index], text: joined }, next, pieces[at + 1], hasMark)) break;
    const rest = (joined.endsWith('€') ? ' €' : '') + cents[2];
    return [text.slice(0, open.index) + withCents(open[0], cents[1]) + rest, at];
  }
  return [text, index];
}

/** Which neighbour holds the currency of a numeral: -1 the one before, 1 the one after, 0 neither. */
function sideOfMark(tree: Tree, pieces: Piece[], index: number, end: number, text: string, free: boolean): number {
  const [before, after, beyond] = [pieces[index - 1], pieces[end + 1], pieces[end + 2]];
  const hasPrefix = free && /^\d/.test(text) && markBefore(before.text, before.text.length) !== undefined;
  const left = hasPrefix ? closeness(tree, pieces[index].node, before.node) : NONE;
  const hasSuffix = after && /\d(?:[.,][-–])?$/.test(text) && (isMark(after.text) || startsWithMark(after.text));
  let right = hasSuffix ? closeness(tree, pieces[end].node, after.node) : NONE;
  if (right !== NONE && /^\d/.test(beyond?.text ?? '') && closeness(tree, after.node, beyond.node) > right)
    right = NONE;
  return right > left ? 1 : left === NONE ? 0 : -1;
}

/** The amounts of a range in order. A number without a currency counts only where it has a text node to itself. */
export function writtenAmounts(tree: Tree, range: Range, format: ValueFormat): WrittenAmount[] {
  const pieces = piecesOf(tree, range);
  const amounts: WrittenAmount[] = [];
  /** The index of the last piece that is part of an amount. */
  let used = -1;
  let rest = '';
  for (let index = 0; index < pieces.length; index++) {
    if (!/\d/.test(pieces[index].text)) continue;
    let start = index;
    let [text, end] = withFraction(tree, pieces, index);
    const side = sideOfMark(tree, pieces, index, end, text, index - 1 > used);
    if (side < 0) text = pieces[--start].text + (tree.spaceBefore(pieces[index].node) ? ' ' : '') + text;
    if (side > 0) text += (tree.spaceBefore(pieces[++end].node) ? ' ' : '') + pieces[end].text;
    const isBare = side !== 0 || BARE_NUMERAL.test(text) || AFTER_UNKNOWN_CURRENCY.test(text);
    if (!isBare && !mayHoldCurrency(text)) continue;
    const spans = findPriceSpans(text).filter((span) => isBare || (span.marked && !isPartOfCode(text, span)));
    if (!spans.length) continue;
    const [first, last] = [pieces[start].node, pieces[end].node];
    const lead =
      amounts.length && start - used <= 2 ? rest + (start - used > 1 ? pieces[start - 1].text : '') : undefined;
    spans.forEach((span, nth) => {
      const before = text.slice(spans[nth - 1]?.end ?? 0, span.start).trim();
      const after = text.slice(span.end, spans[nth + 1]?.start).trim();
      amounts.push({
        first,
        last,
        text: text.slice(span.start, span.end),
        price: priceOf(span, '', format),
        marked: span.marked || span.low.mark !== undefined,
        before: before || nth > 0 ? { node: first, text: before } : start - 1 > used ? pieces[start - 1] : undefined,
        after: after || nth + 1 < spans.length ? { node: last, text: after } : pieces[end + 1],
        gap: nth > 0 ? before : lead?.concat(before),
        inProse: before.length + after.length > MAX_WORDS_AROUND,
      });
      rest = after;
    });
    used = index = end;
  }
  return amounts;
}
