import { buildLikeness, MIN_REPEATS, type Region } from '../../columns/kinds.js';
import { listsOf } from '../../columns/lists.js';
import { recordsAround, type List } from '../../columns/records.js';
import { isHidden, isUnder } from '../../page/cues.js';
import { nodesMarked, signatureOf } from '../../page/marks.js';
import { groupBy, mean, quantile, share, spread, sum, tallyOf, uniqueBy } from '../../page/statistics.js';
import { pathOf } from '../../page/teasers.js';
import { holdsAny, type Place, type Tree } from '../../page/tree.js';
import { statedOf } from '../../values/stated-products.js';
import { CAROUSEL, PRODUCT, RESULTS } from '../../vocabulary/products.js';
import type { Territory } from '../../wrapper/scopes.js';
import type { Candidate } from './contest.js';
import {
  addressesIn,
  CONTAINER_REACH,
  has,
  hasOwnHeading,
  pagersOf,
  priceNodesOf,
  standsAside,
  straysOf,
  textOf,
  within,
} from './cards.js';
import { distance, isNamed } from './cues.js';

export interface ListCandidate extends Candidate {
  list: List;
}

const MIN_PRICED = 0.3;
const MAX_CANDIDATES = 40;
const MIN_LIKENESS = { priced: 0.15, unpriced: 0.4, leftOut: 0.6 };
const MAX_SELECTION = { length: 20, repeated: 0.2 };
const MODELS = 6;
const SAMPLE = 24;

/** Rules find a record most surely by its own element, or failing that by the node nearest to it. */
const anchorDepth = ({ reach, records }: List): number =>
  (reach?.rise ?? 0) + Number(!records[0].tree.attribute(records[0].anchor, 'class')) * 3;

const placeOf = ({ tree, element }: Territory): Place => ({ tree, node: element.from });

/** How far a record is built like some of the others. */
const likenessAmong = (records: Territory[]): ((record: Territory) => number) => {
  const models = spread(records, MODELS);
  return (record) =>
    quantile(
      models.map((model) => buildLikeness(placeOf(record), placeOf(model))),
      0.7,
    );
};

/** A tile with no price is a product only if it is built like one, and leads where they do. Else it is an advert or a category. */
function withoutFillers(list: List): List {
  const priced = list.records.filter((record) => has(record, 'prices'));
  const likeness = likenessAmong(priced);
  const foldersOf = (record: Territory): string[] =>
    addressesIn(record).map((url) => pathOf(url).replace(/(?<=.\/).*|[^/]*$/, ''));
  const folders = priced.length < list.records.length ? spread(priced, SAMPLE).map(foldersOf) : [];
  const usual = folders[0]?.filter((folder) => folders.every((own) => own.includes(folder))) ?? [];
  const leadsElsewhere = (record: Territory): boolean =>
    usual.length > 0 && has(record, 'links') && !foldersOf(record).some((folder) => usual.includes(folder));
  const records = list.records.filter((record) =>
    has(record, 'prices')
      ? likeness(record) >= MIN_LIKENESS.priced
      : likeness(record) >= MIN_LIKENESS.unpriced && !leadsElsewhere(record),
  );
  return records.length > 1 && records.length >= list.records.length / 2 ? { ...list, records } : list;
}

/** Where most cards seem strays, they may be the list after all. */
function withoutStrays(list: List): List[] {
  const records = list.records.filter((record) => !straysOf(list).has(record));
  if (records.length < 2 || records.length === list.records.length) return [list];
  return [{ ...list, records }, ...(records.length < list.records.length / 2 ? [list] : [])];
}

/** The lists whose records mostly show a price, each once. */
function pricedLists(regions: Region[]): List[] {
  const mayBeRecords = (anchors: Place[]): boolean => anchors.every(({ tree, node }) => !tree.isText(node));
  const lists = listsOf(regions)
    .filter(mayBeRecords)
    .map((anchors) => recordsAround(regions, anchors))
    .filter(({ records }) => records.length > 1 && share(records, (record) => has(record, 'prices')) >= MIN_PRICED)
    .filter(
      ({ records }) =>
        share(
          spread(records, SAMPLE),
          (record) => /\p{L}{2}/u.test(textOf(record)) && (has(record, 'links') || textOf(record).length > 15),
        ) >= MIN_PRICED,
    );
  const fingerprint = ({ records }: List): string => records.map(({ element }) => element.from).join();
  const worth = ({ records }: List): number =>
    records.filter((record) => has(record, 'prices')).length * (1 + share(records, (record) => has(record, 'links')));
  const different = uniqueBy(
    lists.sort((one, other) => anchorDepth(one) - anchorDepth(other)),
    fingerprint,
  );
  const likeliest = uniqueBy(different.map(withoutFillers), fingerprint)
    .map((list) => ({ list, worth: worth(list) }))
    .sort((one, other) => other.worth - one.worth)
    .slice(0, MAX_CANDIDATES)
    .map(({ list }) => list);
  return uniqueBy(likeliest.flatMap(withoutStrays), fingerprint);
}

function isBeforePager({ tree, element: { to } }: Territory): boolean {
  const pager = pagersOf(tree).find((node) => node >= to);
  return distance(tree, to, pager) < 0.7;
}

const commonestShare = <T>(items: T[]): number => Math.max(...tallyOf(items).values()) / items.length;

/** What holds a record: its nearest ancestors by their markup. */
const containerOf = ({ tree, element }: Territory): string =>
  Array.from({ length: CONTAINER_REACH }, (_, up) =>
    signatureOf(tree, Math.max(0, tree.ancestor(element.from, up + 1))),
  ).join();

/** Records that are more like the next but one than like the next are halves of cards. */
const alternatingShare = (records: Territory[]): number =>
  share(records.slice(2, SAMPLE), (third, at) => {
    const [first, second] = [records[at], records[at + 1]].map(placeOf);
    return buildLikeness(first, placeOf(third)) > buildLikeness(first, second) + MIN_LIKENESS.priced;
  });

const repeatedShare = (records: Territory[]): number => 1 - new Set(records.map(textOf)).size / records.length;

/** A list that may be too little or too much of the page's cards, or a short one in a carousel or a side box. */
export function isSelection({ list: { records, regions }, signals }: ListCandidate): boolean {
  const isTwoLists =
    signals.mixed &&
    new Set(records.map(({ tree, element }) => `${tree.page.url} ${tree.parent[element.from]}`)).size ===
      2 * regions.length;
  if (signals.leavesOut === 1 || signals.partlyAside || isTwoLists) return true;
  const differsByPage = regions.length > 1 && repeatedShare(records) < MAX_SELECTION.repeated;
  if (signals.beforePager || differsByPage || records.length > MAX_SELECTION.length * regions.length) return false;
  return (
    share(records, (record) => standsAside(record) || isNamed(record.tree, record.element.from, CAROUSEL, 2)) > 0.5
  );
}

/** The lists of some pages that may be products, each with what speaks for and against its being the main one. */
export function listCandidates(trees: Tree[]): ListCandidate[] {
  const lists = pricedLists(trees.map((tree) => ({ tree, range: { from: 0, to: tree.markupSize } })));
  const priced = lists.map(
    ({ records }) => records.filter((record) => has(record, 'prices') && has(record, 'links')).length,
  );
  const allPrices = sum(trees.map((tree) => priceNodesOf(tree).length));
  return lists.map((list, index) => {
    const { records } = list;
    const sample = spread(records, SAMPLE);
    const part = (holds: (tree: Tree, node: number) => unknown): number =>
      share(sample, ({ tree, element }) => holds(tree, element.from));
    const byPage = [...groupBy(records, ({ tree }) => tree).values()];
    const starts = new Map(byPage.map((own) => [own[0].tree, own.map(({ element }) => element.from)]));
    const holdsSeveral = ({ tree, element }: Territory, other: List): boolean =>
      other.records.filter(
        (each) =>
          each.tree === tree &&
          each.element.from >= element.from &&
          each.element.to <= element.to &&
          has(each, 'prices') &&
          has(each, 'links') &&
          has(each, 'images'),
      ).length > 1;
    const [likeness, containers] = [likenessAmong(records), new Set(records.map(containerOf))];
    const isOwn = ({ tree, element }: Territory): boolean => holdsAny(starts.get(tree) ?? [], element.from, element.to);
    // For each longer list that holds this one, its further cards.
    const further = lists
      .filter(({ records: all }) => all.length > records.length && all.filter(isOwn).length === records.length)
      .map((longer) => longer.records.filter((other) => !isOwn(other) && !straysOf(longer).has(other)));
    const isFellow = (other: Territory): boolean =>
      containers.has(containerOf(other)) && likeness(other) >= MIN_LIKENESS.unpriced;
    const links = new Set(records.flatMap(addressesIn));
    const isLeftOut = (other: Territory): boolean =>
      has(other, 'prices') &&
      likeness(other) >= MIN_LIKENESS.leftOut &&
      !addressesIn(other).every((link) => links.has(link));
    const leftOut = Math.max(0, ...further.map((others) => others.filter(isLeftOut).length));
    const strays = straysOf(list).size;
    const headings = (tree: Tree): number[] => nodesMarked(tree, 'h1');
    const pricesInside = mean(sample.map((record) => within(record, 'prices').length)) * records.length;
    const signals = {
      count: Math.min(2, Math.log(records.length / byPage.length) / 1.5),
      few: records.length < MIN_REPEATS * byPage.length,
      beforePager: share(byPage, (own) => isBeforePager(own[own.length - 1])),
      stated: share(sample, (record) => addressesIn(record).some((url) => statedOf(record.tree, { url }).length)),
      ofLongest: priced[index] / Math.max(1, ...priced),
      pricesCovered: Math.min(1, pricesInside / allPrices),
      priced: share(records, (record) => has(record, 'prices')),
      linked: share(records, (record) => has(record, 'links')),
      pictured: share(records, (record) => has(record, 'images')),
      repeats: Math.min(1, 5 * mean(byPage.map(repeatedShare))),
      // Where the pages are copies of one, the main list repeats too.
      sameOnAllPages: Math.max(0, 2 * (repeatedShare(records) - repeatedShare(lists[0].records))),
      ownLinks: new Set(sample.map((record) => addressesIn(record).join())).size / sample.length,
      onEveryPage: byPage.length / trees.length,
      mixed: byPage.some((own) => commonestShare(own.map(containerOf)) < 1),
      partlyAside: strays > 0 && strays < records.length,
      beforeHeading: share(byPage, (own) => headings(own[0].tree)[0] > own[own.length - 1].element.to),
      ownHeading: share(byPage, ([first]) => hasOwnHeading(first, headings(first.tree))),
      uneven: Math.min(1, 10 * share(records, (record) => likeness(record) < MIN_LIKENESS.unpriced)),
      alternating: alternatingShare(records),
      oneTag: commonestShare(records.map(({ tree, element }) => tree.tag[element.from].name)),
      ofProducts: part(
        (tree, node) =>
          isNamed(tree, node, PRODUCT, 3) || isNamed(tree, Math.min(node + 1, tree.end[node] - 1), PRODUCT),
      ),
      ofResults: part((tree, node) => isNamed(tree, tree.parent[node], RESULTS, CONTAINER_REACH)),
      inCarousel: part((tree, node) => isNamed(tree, node, CAROUSEL, CONTAINER_REACH)),
      aside: share(sample, standsAside),
      hidden: part(
        (tree, node) =>
          isHidden(tree, node) || isUnder(tree, node, (_, at) => /^(?:select|label)$/.test(tree.tag[at].name)),
      ),
      holdsRecords: share(spread(sample, 4), (record) => lists.some((other) => holdsSeveral(record, other))),
      leavesOut: Math.min(1, (4 * leftOut) / records.length),
      incomplete: further.flat().some(isFellow),
    };
    return { list, signals };
  });
}
