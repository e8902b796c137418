import { sampleOf, type List } from '../../columns/records.js';
import { best, share } from '../../page/statistics.js';
import { fold } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { formatOfPage } from '../../values/page-format.js';
import { chanceOf, rank, type Ranked } from './contest.js';
import { identifiersIn, labelledIn, LABELLED_PARTS, type LabelledPart } from './labelled.js';
import { CardColumns, linkColumns, titleColumns, type ColumnCandidate } from './list-columns.js';
import { listCandidates } from './product-lists.js';
import { statedRules, type ProductMatch, type ShownColumn } from './product-match.js';
import { pathOf } from '../../page/teasers.js';

const MIN_CHANCE = 0.3;
const MIN_AGREEMENT = 0.9;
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
    part === 'sku' ? [labelled, records.map(({ tree, element }) => identifiersIn(tree, element).at(0))] : [labelled];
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
export function matchList(list: List): ProductMatch | undefined {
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

/** The main list of products on some pages. */
export function matchProductList(trees: Tree[]): ProductMatch | undefined {
  const lists = rank('list', listCandidates(trees));
  const match = lists[0] && matchList(lists[0].list);
  if (!match) return undefined;
  const { records } = match.list;
  const isSame = ({ records: others }: List): boolean => {
    const common = others.filter(({ tree, anchor }) =>
      records.some((own) => own.tree === tree && tree.holds(own.element.from, anchor)),
    );
    return (
      common.length >= MIN_AGREEMENT * Math.max(records.length, others.length) &&
      others.length * MIN_AGREEMENT <= records.length
    );
  };
  return { ...match, chances: { ...match.chances, records: chanceOf(lists, ({ list }) => isSame(list)) } };
}
