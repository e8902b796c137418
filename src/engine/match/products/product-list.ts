import { sampleOf, type List } from '../../columns/records.js';
import { best, share, spread } from '../../page/statistics.js';
import { fold } from '../../page/text.js';
import type { Territory } from '../../wrapper/scopes.js';
import { formatOfPage } from '../../values/page-format.js';
import { chanceOf, rank, type Ranked } from './contest.js';
import { identifiersIn, labelledIn, LABELLED_PARTS, ofOneSource, type LabelledPart } from './labelled.js';
import { CardColumns, linkColumns, titleColumns, type ColumnCandidate } from './list-columns.js';
import { addressesIn } from './cards.js';
import { isSelection, type ListCandidate } from './product-lists.js';
import { statedRules, type ProductMatch, type ShownColumn } from './product-match.js';
import { pathOf } from '../../page/teasers.js';

/** A column that is less likely is not even worth a review. */
const MIN_CHANCE = 0.1;
const MIN_AGREEMENT = 0.9;
const COMPARED_RECORDS = 60;
const MIN_FILLED = 0.5;

const distinctShare = (column: ShownColumn): number =>
  new Set(column.flatMap((shown) => shown?.text ?? [])).size / column.length;

/** The likeliest column, with the chance of all that say the same. */
function winnerOf(
  ranked: Ranked<ColumnCandidate>[],
  isSame: (one: string, other: string) => boolean,
): Ranked<ColumnCandidate> | undefined {
  const [first] = ranked;
  const agrees = ({ column }: ColumnCandidate): boolean =>
    share(
      column,
      (shown, record) => !shown || !first.column[record] || isSame(shown.text, first.column[record].text),
    ) >= MIN_AGREEMENT;
  const chance = chanceOf(ranked, agrees);
  return chance >= MIN_CHANCE ? { ...first, chance } : undefined;
}

/** One is the other with or without its brand, or cut short. */
function isSameTitle(one: string, other: string): boolean {
  const [short, long] = [one, other]
    .map((text) => fold(text).replace(/\.{3}$/, ''))
    .sort((a, b) => a.length - b.length);
  return long.includes(short) && 2 * short.length >= long.length;
}

function labelledColumn({ records }: CardColumns, part: LabelledPart): ShownColumn | undefined {
  const labelled = records.map(({ tree, element }) => labelledIn(tree, element, part).at(0));
  const columns =
    part === 'sku'
      ? [labelled, ofOneSource(records.map(({ tree, element }) => identifiersIn(tree, element).at(0)))]
      : [labelled];
  return columns.find((column) => (part === 'brand' ? share(column, Boolean) : distinctShare(column)) > MIN_FILLED);
}

function imageColumn(columns: CardColumns): ShownColumn | undefined {
  const sources = (['@src', '@srcset', '@style'] as const).flatMap((source) =>
    columns.read({ source }, 'url', (tree, node) => source === '@style' || tree.tag[node].name === 'img'),
  );
  const image = best(sources, (column) => Math.round(4 * distinctShare(column)));
  return image && distinctShare(image) > MIN_FILLED ? image : undefined;
}

/** Where the records of a list show each part of a product. */
function matchList(list: List): ProductMatch | undefined {
  const columns = new CardColumns(sampleOf(list));
  const title = winnerOf(rank('listTitle', titleColumns(columns)), isSameTitle);
  if (!title) return undefined;
  const titles = columns.completed(title, 'text');
  const link = winnerOf(rank('listLink', linkColumns(columns, titles)), (one, other) => pathOf(one) === pathOf(other));
  return {
    list,
    sample: columns.records,
    shown: {
      title: titles,
      url: link && columns.completed(link, 'url'),
      image: imageColumn(columns),
      ...Object.fromEntries(LABELLED_PARTS.map((part) => [part, labelledColumn(columns, part)])),
    },
    builtIn: {
      ...statedRules(['brand', 'sku', 'gtin', 'mpn', 'image', 'url']),
      price: { from: 'amounts', part: 'price' },
      oldPrice: { from: 'amounts', part: 'oldPrice' },
      availability: { from: 'signs', part: 'availability' },
    },
    format: formatOfPage(list.records[0].tree),
    chances: { title: title.chance, ...(link && { url: link.chance }) },
  };
}

/** The likeliest of some lists, with the chance of all that hold the same products, as a grid and its table view do. */
export function matchProductList(lists: Ranked<ListCandidate>[]): ProductMatch | undefined {
  const match = lists[0] && matchList(lists[0].list);
  if (!match) return undefined;
  const { records } = match.list;
  const links = new Set(records.flatMap(addressesIn));
  const isOwn = (other: Territory): boolean =>
    records.some(({ tree, element }) => tree === other.tree && tree.holds(element.from, other.anchor)) ||
    share(addressesIn(other), (link) => links.has(link)) >= MIN_FILLED;
  const isSame = ({ list: { records: others } }: ListCandidate): boolean => {
    // One page's part of the list is no rival to it.
    const pages = new Set(others.map(({ tree }) => tree));
    const counts = [records.filter(({ tree }) => pages.has(tree)).length, others.length];
    return (
      Math.min(...counts) >= MIN_AGREEMENT * Math.max(...counts) &&
      share(spread(others, COMPARED_RECORDS), isOwn) >= MIN_AGREEMENT
    );
  };
  return {
    ...match,
    isSelection: isSelection(lists[0]),
    chances: { ...match.chances, records: chanceOf(lists, isSame) },
  };
}
