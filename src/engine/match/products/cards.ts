import type { List } from '../../columns/records.js';
import { isHidden } from '../../page/cues.js';
import { nodesMarked } from '../../page/marks.js';
import { groupBy, uniqueBy } from '../../page/statistics.js';
import { advertises } from '../../page/teasers.js';
import { nodeText, resolveUrl } from '../../page/text.js';
import { holdsAny, type Tree } from '../../page/tree.js';
import { PAGER } from '../../vocabulary/menus.js';
import { CAROUSEL } from '../../vocabulary/products.js';
import type { Territory } from '../../wrapper/scopes.js';
import { headingBefore, isAside, isNamed, landmarksOf } from './cues.js';

/* What a card of a list holds, and where on its page it stands. */

export const CONTAINER_REACH = 5;
/** With so many second copies, a page has its list twice. Fewer are products that are also advertised. */
const MIN_COPIES = 0.4;

interface Contents {
  prices: number[];
  links: number[];
  images: number[];
  pagers: number[];
}

/** Many pictures are backgrounds, or are left for a script to load. */
const showsPicture = (tree: Tree, node: number): boolean =>
  /^(?:img|picture)$/.test(tree.tag[node].name) ||
  ['style', 'data-src', 'data-bg', 'data-bgset'].some((name) =>
    /\.(?:jpe?g|png|webp)|url\(/i.test(tree.attribute(node, name) ?? ''),
  );

function findContents(tree: Tree): Contents {
  const nodes = [...tree.tag.keys()].slice(0, tree.markupSize);
  const prices = landmarksOf(tree).amounts.filter(({ marked, named }) => marked || named);
  return {
    prices: prices.map(({ range }) => range.from),
    links: nodes.filter(
      (node) => tree.tag[node].name === 'a' && /^(?!#|javascript:)./i.test(tree.attribute(node, 'href')?.trim() ?? ''),
    ),
    images: nodes.filter((node) => showsPicture(tree, node)),
    pagers: nodes.filter((node) => isNamed(tree, node, PAGER) && !isNamed(tree, node, CAROUSEL, 2)),
  };
}

export const pagersOf = (tree: Tree): number[] => tree.memo(findContents).pagers;
export const priceNodesOf = (tree: Tree): number[] => tree.memo(findContents).prices;

export const has = ({ tree, element }: Territory, what: keyof Contents): boolean =>
  holdsAny(tree.memo(findContents)[what], element.from, element.to);
export const within = ({ tree, element }: Territory, what: keyof Contents): number[] =>
  tree.memo(findContents)[what].filter((node) => node >= element.from && node < element.to);
export const textOf = ({ tree, element }: Territory): string => nodeText(tree, element.from);

const startsOf = (records: Territory[]): number[] => records.map(({ element }) => element.from);

export const addressesIn = (record: Territory): string[] =>
  within(record, 'links').map((link) => resolveUrl(record.tree, record.tree.attribute(link, 'href') ?? ''));

/** A card's own classes tell of its product, and what holds the page's heading is no side box. */
export function standsAside({ tree, element }: Territory): boolean {
  const heading = nodesMarked(tree, 'h1').findLast((node) => node < element.from);
  return isAside(tree, tree.parent[element.from], heading);
}

export const isApart = (record: Territory): boolean =>
  standsAside(record) ||
  isHidden(record.tree, record.element.from) ||
  isNamed(record.tree, record.element.from, CAROUSEL, CONTAINER_REACH);

/** Whether a lesser heading opens a box around a card that holds none of some other nodes. */
export function hasOwnHeading({ tree, element }: Territory, others: number[]): boolean {
  let box = tree.parent[element.from];
  for (let up = 0; up < CONTAINER_REACH && box > 0; up++, box = tree.parent[box]) {
    if (holdsAny(others, box, tree.end[box])) break;
    const heads = (node: number): boolean =>
      headingBefore(tree, node) !== '' && !holdsAny(priceNodesOf(tree), tree.previousSibling(node), node);
    if (heads(box) || heads(tree.nextSibling(box + 1))) return true;
  }
  return false;
}

/** Of two boxes, the smaller is a showcase if it alone has a heading. Sections of one list all have one. */
function showcaseAmong(boxes: Territory[][]): Territory[] {
  if (boxes.length !== 2) return [];
  const [small, large] = boxes.toSorted((one, other) => one.length - other.length);
  return hasOwnHeading(small[0], startsOf(large)) && !hasOwnHeading(large[0], startsOf(small)) ? small : [];
}

/** A list runs from the page's heading to its pager, and has each product once. */
function straysOfPage(records: Territory[]): Territory[] {
  const [{ tree, element: first }] = records;
  const starts = startsOf(records);
  const isBetweenCards = (node: number): boolean =>
    node >= first.to && node < starts[starts.length - 1] && !starts.some((start) => tree.holds(start, node));
  const from = nodesMarked(tree, 'h1').slice(0, 1).find(isBetweenCards) ?? 0;
  const to =
    pagersOf(tree).find((node) => node > (starts.find((start) => start > from) ?? 0) && isBetweenCards(node)) ??
    Infinity;
  const boxes = [...groupBy(records, ({ element }) => tree.parent[element.from]).values()];
  const shown = records.filter((record) => !isApart(record));
  const firsts = new Set(uniqueBy(shown, (record) => addressesIn(record).join() || textOf(record)));
  const isDoubled = boxes.length > 1 && firsts.size <= (1 - MIN_COPIES) * shown.length;
  const showcase = new Set(showcaseAmong(boxes));
  return records.filter(
    (record, at) =>
      starts[at] < from ||
      starts[at] > to ||
      isApart(record) ||
      showcase.has(record) ||
      (isDoubled && !firsts.has(record)),
  );
}

/** How many more cards with a price and a link of their own stand side by side with some of one page. */
export function cardsLeftAmong(records: Territory[]): number {
  const [{ tree }] = records;
  const starts = startsOf(records);
  const links = new Set(records.flatMap(addressesIn));
  const siblings = [...new Set(starts.map((node) => tree.parent[node]))].flatMap((box) => tree.children(box));
  return siblings
    .filter((node) => !holdsAny(starts, node, tree.end[node]) && advertises(tree, node))
    .map((node) => ({ ...records[0], element: tree.rangeOf(node) }))
    .filter((card) => has(card, 'prices') && !isApart(card) && !addressesIn(card).some((link) => links.has(link)))
    .length;
}

const knownStrays = new WeakMap<List, Set<Territory>>();

/** The cards that a reader would not count with a list, though they are built like its own. */
export function straysOf(list: List): Set<Territory> {
  if (!knownStrays.has(list))
    knownStrays.set(list, new Set([...groupBy(list.records, ({ tree }) => tree).values()].flatMap(straysOfPage)));
  return knownStrays.get(list) as Set<Territory>;
}
