import { maskNumbers, signatureOf } from '../../page/marks.js';
import { groupBy } from '../../page/statistics.js';
import { nearestText, nodeText } from '../../page/text.js';
import { NONE, type Tree } from '../../page/tree.js';
import { countOf, type Counter } from '../../profile/totals.js';
import { ADVERT, SHOWCASE } from '../../vocabulary/asides.js';
import type { FoundRecord } from '../../wrapper/apply.js';

/* Adverts and carousels are built of the list's own markup. Those that a site did not have when it was learned are no records. */

const LIST = 'list ';
const LIST_LEVELS = 3;
const MAX_LABEL_LENGTH = 40;
const MAX_CARD_NODES = 400;

function isAdvert({ territory: { tree, element }, values }: FoundRecord): boolean {
  if (ADVERT.names(maskNumbers(tree.attribute(element.from, 'class') ?? ''))) return true;
  for (let node = element.from; node < Math.min(element.to, element.from + MAX_CARD_NODES); node++) {
    if (tree.tag[node].name === 'a' && tree.attribute(node, 'rel')?.includes('sponsored')) return true;
    if (!tree.isText(node) || Math.abs(tree.detail[node]) - tree.offset[node] > MAX_LABEL_LENGTH) continue;
    const text = tree.rawText(node);
    if (/\d/.test(text) || !ADVERT.is(text)) continue;
    if (!Object.values(values).some(([hit]) => hit.text === text.trim())) return true;
  }
  return false;
}

const listOf = ({ territory: { tree, element } }: FoundRecord): number => tree.parent[element.from];

const isListed = ({ territory: { tree, element } }: FoundRecord): boolean =>
  element.from > 0 && element.from < tree.markupSize;

const aroundList = (tree: Tree, list: number): number[] =>
  Array.from({ length: LIST_LEVELS }, (_, level) => tree.ancestor(list, level)).filter((node) => node > 0);

/** Where on its page an element stands, as the profile names the place of a list. */
export const placeOfList = (tree: Tree, list: number): string =>
  LIST +
  aroundList(tree, list)
    .map((node) => signatureOf(tree, node))
    .join(' ');

function isCalledShowcase(tree: Tree, list: number, others: number[]): boolean {
  const own = aroundList(tree, list).filter((node) => !others.some((other) => tree.holds(node, other)));
  const heading = nearestText(tree, list - 1, -1);
  return (
    own.some((node) => SHOWCASE.names(tree.attribute(node, 'class')) || SHOWCASE.names(tree.attribute(node, 'id'))) ||
    (heading !== NONE &&
      tree.tag[tree.parent[heading]].group === 'HTML_HEADING' &&
      SHOWCASE.in(nodeText(tree, heading)))
  );
}

/** What the profile keeps of a page's lists. */
export function measureLists(tree: Tree, found: FoundRecord[]): Counter {
  const listed = found.filter(isListed);
  const lists = new Set(listed.map(listOf));
  const places = new Set([...lists].map((list) => placeOfList(tree, list)));
  return {
    ...Object.fromEntries([...places].map((place) => [place, 1])),
    severalLists: Number(lists.size > 1),
    severalPlaces: Number(places.size > 1),
    adverts: Number(listed.some(isAdvert)),
  };
}

export function asidesAmong(setting: Counter, tree: Tree, found: FoundRecord[]): Set<FoundRecord> {
  const listed = found.filter(isListed);
  const asides = new Set(countOf(setting, 'adverts') ? [] : listed.filter(isAdvert));
  // What all records say is no label.
  if (asides.size === listed.length) asides.clear();
  const lists = groupBy(listed, listOf);
  if (lists.size < 2) return asides;
  const usual = new Set([...lists.keys()].filter((list) => countOf(setting, placeOfList(tree, list))));
  const hadOneList = !countOf(setting, 'severalLists');
  for (const [list, records] of usual.size ? lists : []) {
    const isShowcase = (): boolean =>
      isCalledShowcase(
        tree,
        list,
        [...usual].filter((other) => other !== list),
      );
    const isAside = usual.has(list)
      ? hadOneList && usual.size > 1 && isShowcase()
      : (!countOf(setting, 'severalPlaces') && records.length > 1 && 2 * records.length < listed.length) ||
        isShowcase();
    if (isAside) for (const record of records) asides.add(record);
  }
  return asides.size < listed.length ? asides : new Set();
}
