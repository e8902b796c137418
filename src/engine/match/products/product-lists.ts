import { buildLikeness, type Region } from '../../columns/kinds.js';
import { listsOf } from '../../columns/lists.js';
import { recordsAround, type List } from '../../columns/records.js';
import { isHidden, isUnder } from '../../page/cues.js';
import { signatureOf } from '../../page/marks.js';
import { groupBy, mean, quantile, share, spread, sum, tallyOf, uniqueBy } from '../../page/statistics.js';
import { pathOf } from '../../page/teasers.js';
import { nodeText, resolveUrl } from '../../page/text.js';
import { holdsAny, type Place, type Tree } from '../../page/tree.js';
import { CAROUSEL, PRODUCT, RESULTS } from '../../vocabulary/products.js';
import type { Territory } from '../../wrapper/scopes.js';
import type { Candidate } from './contest.js';
import { isAside, isNamed } from './cues.js';
import { landmarksOf } from './landmarks.js';

export interface ListCandidate extends Candidate {
  list: List;
}

const MIN_PRICED = 0.3;
const MAX_CANDIDATES = 40;
const MIN_LIKENESS = { priced: 0.15, unpriced: 0.4 };
const MODELS = 6;
const SAMPLE = 24;
const CONTAINER_REACH = 5;

interface Contents {
  prices: number[];
  links: number[];
  images: number[];
}

function findContents(tree: Tree): Contents {
  const nodes = [...tree.tag.keys()].slice(0, tree.markupSize);
  const prices = landmarksOf(tree).amounts.filter(({ marked, named }) => marked || named);
  return {
    prices: prices.map(({ range }) => range.from),
    links: nodes.filter(
      (node) => tree.tag[node].name === 'a' && /^(?!#|javascript:)./i.test(tree.attribute(node, 'href')?.trim() ?? ''),
    ),
    images: nodes.filter((node) => tree.tag[node].name === 'img'),
  };
}

const has = ({ tree, element }: Territory, what: keyof Contents): boolean =>
  holdsAny(tree.memo(findContents)[what], element.from, element.to);
const within = ({ tree, element }: Territory, what: keyof Contents): number[] =>
  tree.memo(findContents)[what].filter((node) => node >= element.from && node < element.to);
const textOf = ({ tree, element }: Territory): string => nodeText(tree, element.from);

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

/** A tile with no price is a product only if it is built like one. Otherwise it is an advert, or fills the grid. */
function withoutFillers(list: List): List {
  const likeness = likenessAmong(list.records.filter((record) => has(record, 'prices')));
  const records = list.records.filter(
    (record) => likeness(record) >= (has(record, 'prices') ? MIN_LIKENESS.priced : MIN_LIKENESS.unpriced),
  );
  return records.length > 1 && records.length >= list.records.length / 2 ? { ...list, records } : list;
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
  return uniqueBy(different.map(withoutFillers), fingerprint)
    .map((list) => ({ list, worth: worth(list) }))
    .sort((one, other) => other.worth - one.worth)
    .slice(0, MAX_CANDIDATES)
    .map(({ list }) => list);
}

const pathsIn = (record: Territory): string[] =>
  within(record, 'links').map((link) => pathOf(resolveUrl(record.tree, record.tree.attribute(link, 'href') ?? '')));
const commonestShare = <T>(items: T[]): number => Math.max(...tallyOf(items).values()) / items.length;

/** What holds a record: its nearest ancestors by their markup. */
const containerOf = ({ tree, element }: Territory): string =>
  Array.from({ length: CONTAINER_REACH }, (_, up) =>
    signatureOf(tree, Math.max(0, tree.ancestor(element.from, up + 1))),
  ).join();

const isApart = ({ tree, element }: Territory): boolean =>
  isAside(tree, element.from) || isHidden(tree, element.from) || isNamed(tree, element.from, CAROUSEL, CONTAINER_REACH);

/** The lists of some pages that may be products, each with what speaks for and against its being the main one. */
export function listCandidates(trees: Tree[]): ListCandidate[] {
  const lists = pricedLists(trees.map((tree) => ({ tree, range: { from: 0, to: tree.markupSize } })));
  const priced = lists.map(
    ({ records }) => records.filter((record) => has(record, 'prices') && has(record, 'links')).length,
  );
  const allPrices = sum(trees.map((tree) => tree.memo(findContents).prices.length));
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
    const isExtendedBy = ({ records: others }: List): boolean =>
      others.length > records.length &&
      others.filter(isOwn).length === records.length &&
      others.some(
        (other) => !isOwn(other) && containers.has(containerOf(other)) && likeness(other) >= MIN_LIKENESS.unpriced,
      );
    const pricesInside = mean(sample.map((record) => within(record, 'prices').length)) * records.length;
    const signals = {
      count: Math.min(2, Math.log(records.length / byPage.length) / 1.5),
      ofLongest: priced[index] / Math.max(1, ...priced),
      pricesCovered: Math.min(1, pricesInside / allPrices),
      priced: share(records, (record) => has(record, 'prices')),
      linked: share(records, (record) => has(record, 'links')),
      pictured: share(records, (record) => has(record, 'images')),
      repeats: Math.min(1, 5 * (1 - new Set(records.map(textOf)).size / records.length)),
      ownLinks: new Set(sample.map((record) => pathsIn(record).join())).size / sample.length,
      onEveryPage: byPage.length / trees.length,
      mixed: commonestShare(records.map(containerOf)) < 1,
      partlyAside: new Set(records.map(isApart)).size > 1,
      uneven: Math.min(1, 10 * share(records, (record) => likeness(record) < MIN_LIKENESS.unpriced)),
      oneTag: commonestShare(records.map(({ tree, element }) => tree.tag[element.from].name)),
      ofProducts: part(
        (tree, node) =>
          isNamed(tree, node, PRODUCT, 3) || isNamed(tree, Math.min(node + 1, tree.end[node] - 1), PRODUCT),
      ),
      ofResults: part((tree, node) => isNamed(tree, tree.parent[node], RESULTS, CONTAINER_REACH)),
      inCarousel: part((tree, node) => isNamed(tree, node, CAROUSEL, CONTAINER_REACH)),
      aside: part(isAside),
      hidden: part(
        (tree, node) =>
          isHidden(tree, node) || isUnder(tree, node, (_, at) => /^(?:select|label)$/.test(tree.tag[at].name)),
      ),
      holdsRecords: share(spread(sample, 4), (record) => lists.some((other) => holdsSeveral(record, other))),
      incomplete: lists.some(isExtendedBy),
    };
    return { list, signals };
  });
}
