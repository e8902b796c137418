import { isUnder } from '../../page/cues.js';
import { isInTeaser } from '../../page/teasers.js';
import { fold, nodeText } from '../../page/text.js';
import { NONE, type Tree } from '../../page/tree.js';
import { amountsIn, type Amount } from '../../values/amounts.js';
import { formatOfPage } from '../../values/page-format.js';
import { stockSignsIn } from '../../values/stock-signs.js';
import { SHOWCASE } from '../../vocabulary/asides.js';
import { NAMING_ATTRIBUTES } from '../../vocabulary/markup.js';
import { remembering, type Meaning } from '../../vocabulary/meaning.js';
import { ASIDE } from '../../vocabulary/products.js';

const MAX_COMPARED_LENGTH = 300;

function pairsOf(text: string): Set<string> {
  const letters = fold(text.slice(0, MAX_COMPARED_LENGTH)).replace(/[^\p{L}\p{N}]/gu, '');
  return new Set(Array.from({ length: Math.max(0, letters.length - 2) }, (_, at) => letters.slice(at, at + 3)));
}

/** How much of a text another holds, and how alike the two are. Runs of letters are compared, so any script will do. */
export function likenessTo(other: string): (text: string) => { within: number; alike: number } {
  const theirs = pairsOf(other);
  return (text) => {
    const own = pairsOf(text);
    const common = [...own].filter((pair) => theirs.has(pair)).length;
    return { within: common / (own.size || 1), alike: (2 * common) / (own.size + theirs.size || 1) };
  };
}

/** The words in the path of an address. */
export function slugOf(url: string): string {
  const path = (URL.parse(url)?.pathname ?? '').replace(/\.\w{2,5}$/, '');
  const decoded = new URLSearchParams(`path=${path.replaceAll('&', '')}`).get('path') ?? '';
  return decoded.split('/').reduce((longest, part) => (part.length >= longest.length ? part : longest), '');
}

/** A product's categories, as in `product_cat-accessories`, and its animation, as in `slide-in`, do not say what it is. */
const ownNames = remembering((names) =>
  names
    .split(/\s+/)
    .filter((name) => !/_(?:cat|tag)-|slide-?(?:in|out|up|down)/i.test(name))
    .join(' '),
);

/** Whether the markup of a node, or of one of its nearest ancestors, names a meaning. */
export const isNamed = (tree: Tree, node: number, meaning: Meaning, reach: number = 1): boolean =>
  isUnder(
    tree,
    node,
    (_, at) => NAMING_ATTRIBUTES.some((name) => meaning.names(ownNames(tree.attribute(at, name) ?? ''))),
    reach,
  );

const MAX_ASIDE_SHARE = 0.5;
const MAX_HEADING_NODES = 10;

/** The lesser heading just before a node. It may be wrapped, and may stand with a link such as "See all". */
export function headingBefore(tree: Tree, node: number): string {
  const before = node > 0 ? tree.previousSibling(node) : NONE;
  if (before === NONE || tree.end[before] - before > MAX_HEADING_NODES) return '';
  for (let at = before; at < tree.end[before]; at++) if (/^h[2-5]$/.test(tree.tag[at].name)) return nodeText(tree, at);
  return '';
}

/** Whether a node lies in a menu, a basket, a dialog or a row of suggestions. What is most of the page is none of those. */
export function isAside(tree: Tree, node: number, unlessHolding: number = -1): boolean {
  for (; node > 0 && tree.end[node] - node < MAX_ASIDE_SHARE * tree.markupSize; node = tree.parent[node]) {
    if (tree.holds(node, unlessHolding)) break;
    if (
      /^(?:nav|footer|aside|dialog)$/.test(tree.tag[node].name) ||
      isNamed(tree, node, ASIDE) ||
      (tree.end[node] - node > MAX_HEADING_NODES && SHOWCASE.in(headingBefore(tree, node)))
    )
      return true;
  }
  return false;
}

function countTexts(tree: Tree): Uint32Array {
  const before = new Uint32Array(tree.markupSize + 1);
  for (let node = 0; node < tree.markupSize; node++) before[node + 1] = before[node] + Number(tree.isText(node));
  return before;
}

/** How far apart two nodes are for a reader: by the texts between them, on a scale where 1 is about 20 and 2 is 400. */
export function distance(tree: Tree, one: number, other: number | undefined): number {
  const before = tree.memo(countTexts);
  return other === undefined ? 2 : Math.min(2, Math.log1p(Math.abs(before[one] - before[other])) / 3);
}

export const nearest = (tree: Tree, node: number, others: number[]): number =>
  others.reduce((least, other) => Math.min(least, distance(tree, node, other)), 2);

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
