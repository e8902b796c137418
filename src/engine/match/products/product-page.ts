import { localPath } from '../../columns/lists.js';
import { listOfOne } from '../../columns/records.js';
import { best, mean, tallyOf } from '../../page/statistics.js';
import { isInTeaser } from '../../page/teasers.js';
import { fold, nodeText } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import type { Amount } from '../../values/amounts.js';
import { formatOfPage } from '../../values/page-format.js';
import { pricesIn } from '../../values/price-in-force.js';
import { statedOfPage } from '../../values/stated-products.js';
import type { ProductPart } from '../../vocabulary/product-names.js';
import { numberIn } from '../../wrapper/built-in.js';
import { chanceOf, NO_MORE_THAN_LIKELY, rank } from './contest.js';
import { distance, isAside, likenessTo } from './cues.js';
import { identifiersIn, labelledIn, LABELLED_PARTS, ofOneSource, type LabelledPart } from './labelled.js';
import { boxesAround, isSameAmount, priceCandidates, type PriceCandidate } from './page-price.js';
import { titleCandidates, type TitleCandidate } from './page-title.js';
import { shownAt, statedRules, type ProductMatch, type Shown } from './product-match.js';

/** What one page shows of its own product. */
export interface OwnProduct {
  tree: Tree;
  shown: Partial<Record<ProductPart, Shown>>;
  /** The elements from which its price can be read, the best first. */
  boxes: number[];
  chances: { title: number; price: number };
  winners: { title?: TitleCandidate; price?: PriceCandidate };
}

const MIN_CHANCE = 0.3;
const MIN_TITLE_LIKENESS = 0.7;
const MAX_SUMMARY_NODES = 120;

/**
 * The boxes in which an amount is the price in force, the widest plain one first. On another page a sale puts a second amount
 * somewhere in that box, so a lone amount is read from the element around it, even one that holds the title too.
 */
function priceBoxes(tree: Tree, { node, price }: Amount, title: number): number[] {
  const boxes = boxesAround(tree, node, title);
  const around = tree.parent[boxes[boxes.length - 1]];
  const isSummary = around > 0 && tree.end[around] - around <= MAX_SUMMARY_NODES;
  const fitting = [...boxes, ...(isSummary ? [around] : [])]
    .map((box) => ({ box, ...pricesIn(tree, tree.rangeOf(box), formatOfPage(tree)) }))
    .filter((prices) => isSameAmount(price.amount, prices.price?.price.amount))
    .filter(({ box, understood, oldPrice }) => box !== around || (understood && (boxes.length === 1 || oldPrice)));
  const worth = ({ box, understood, oldPrice }: (typeof fitting)[number]): number =>
    2 * Number(Boolean(oldPrice)) + Number(understood) - box / tree.size;
  return [...fitting.sort((one, other) => worth(other) - worth(one)).map(({ box }) => box), node];
}

function shownPrices(tree: Tree, amount: Amount, node: number): OwnProduct['shown'] {
  const { oldPrice } = pricesIn(tree, tree.rangeOf(node));
  return {
    price: { tree, node, reading: { source: 'text', amount: 'price' }, text: amount.text },
    oldPrice: { tree, node, reading: { source: 'text', amount: 'oldPrice' }, text: oldPrice?.text ?? '' },
  };
}

/** A code that structured data has too is read from there, where each variant has its own. */
function shownCode(tree: Tree, title: Shown, part: LabelledPart): Shown | undefined {
  const stated = statedOfPage(tree, title.text).flatMap((product) =>
    [product, ...product.offers].flatMap((offer) => offer[part] ?? []),
  );
  const nearest = (places: Shown[]): Shown | undefined =>
    best(
      places.filter(({ node }) => !isInTeaser(tree, node, title.node) && !isAside(tree, node, title.node)),
      ({ node }) => -distance(tree, node, title.node),
    );
  const labelled = nearest(labelledIn(tree, tree.rangeOf(0), part));
  if (stated.length) return part !== 'sku' || stated.includes(labelled?.text ?? '') ? undefined : labelled;
  return labelled ?? (part === 'sku' ? nearest(identifiersIn(tree, tree.rangeOf(0))) : undefined);
}

/** The pictures that bear the product's name. */
export function picturesOf(tree: Tree, title: Shown | undefined): Shown[] {
  if (!title) return [];
  const like = likenessTo(title.text);
  const images = [...tree.tag.keys()]
    .filter((node) => tree.tag[node].name === 'img')
    .flatMap((node) => shownAt(tree, node, { source: '@src' }, 'url') ?? [])
    .filter(
      ({ node, text }) =>
        Math.max(like(tree.attribute(node, 'alt') ?? '').alike, like(text.replace(/.*\/|\.\w+(?:\?.*)?$/g, '')).alike) >
        MIN_TITLE_LIKENESS,
    );
  return images.filter(({ node }) => !isInTeaser(tree, node, title.node));
}

/** An amount that no data bears out is not sure if it is that of an option, or if the declared price is on show too. */
function isContested({ amount }: PriceCandidate, all: PriceCandidate[]): boolean {
  const same = all.filter((other) => other.amount.price.amount === amount.price.amount);
  if (same.some(({ signals }) => signals.declared)) return false;
  return (
    same.every(({ signals }) => signals.inLink) ||
    all.some(
      ({ signals }) =>
        signals.declared && !(signals.former || signals.otherRole || signals.hidden || signals.teaser || signals.aside),
    )
  );
}

function findOwnProduct(tree: Tree): OwnProduct {
  const titles = rank('pageTitle', titleCandidates(tree));
  const [heading] = titles;
  const title = heading && shownAt(tree, heading.node, { source: 'text', noBadges: true }, 'text');
  if (!title) return { tree, shown: {}, boxes: [], chances: { title: 0, price: 0 }, winners: {} };
  const prices = rank('pagePrice', priceCandidates(tree, title));
  const chanceOfAmount = ({ price }: Amount): number =>
    chanceOf(prices, ({ amount }) => amount.price.amount === price.amount);
  const winner = best(prices, ({ amount }) => chanceOfAmount(amount));
  const isSameTitle = (text: string): boolean =>
    fold(text).includes(fold(title.text)) || likenessTo(title.text)(text).within > MIN_TITLE_LIKENESS;
  const chances = {
    title: chanceOf(titles, ({ node }) => isSameTitle(nodeText(tree, node))),
    price: winner ? Math.min(chanceOfAmount(winner.amount), isContested(winner, prices) ? NO_MORE_THAN_LIKELY : 1) : 0,
  };
  const boxes = winner && chances.price >= MIN_CHANCE ? priceBoxes(tree, winner.amount, title.node) : [];
  const shown = {
    title,
    ...Object.fromEntries(LABELLED_PARTS.map((part) => [part, shownCode(tree, title, part)])),
    image: statedOfPage(tree, title.text).some(({ image }) => image) ? undefined : picturesOf(tree, title)[0],
  };
  return { tree, shown, boxes, chances, winners: { title: heading, price: winner } };
}

/** The product that a page is about, supposing that it is about one. */
export const ownProductOf = (tree: Tree): OwnProduct => tree.memo(findOwnProduct);

/** The products with their prices, read from a box that as many of the pages as possible have. */
function withPrices(products: OwnProduct[]): OwnProduct[] {
  const placeOf = (tree: Tree, node: number): string => localPath({ tree, node }, 2);
  const pagesWith = tallyOf(
    products.flatMap(({ tree, boxes }) => [...new Set(boxes.map((box) => placeOf(tree, box)))]),
  );
  return products.map((product) => {
    const { tree, shown, boxes, winners } = product;
    const box = best(boxes, (node) => pagesWith.get(placeOf(tree, node)) ?? 0);
    return box && winners.price
      ? { ...product, shown: { ...shown, ...shownPrices(tree, winners.price.amount, box) } }
      : product;
  });
}

/** Product pages as a list of one record each. */
export function matchProductPages(trees: Tree[]): ProductMatch {
  const products = withPrices(trees.map(ownProductOf));
  const shown: ProductMatch['shown'] = {};
  for (const part of new Set(products.flatMap((product) => Object.keys(product.shown) as ProductPart[]))) {
    const column = products.map((product) => product.shown[part]);
    if (column.some(Boolean)) shown[part] = ofOneSource(column);
  }
  const list = listOfOne(trees.map((tree) => ({ tree, range: { from: 0, to: tree.markupSize } })));
  const isNumbered = products.every(
    ({ tree, shown: { sku, title } }) =>
      !sku && numberIn(tree.page.url) && !statedOfPage(tree, title?.text).some((stated) => stated.sku ?? stated.id),
  );
  const priced = products.filter((product) => product.shown.price);
  return {
    list,
    sample: list.records,
    shown,
    builtIn: {
      ...statedRules(['brand', 'sku', 'gtin', 'mpn', 'image']),
      ...(isNumbered && { sku: { from: 'address', part: 'sku' } }),
      ...(!shown.title && statedRules(['title'])),
      ...(shown.price
        ? { price: { from: 'own-product', part: 'price' }, oldPrice: { from: 'own-product', part: 'oldPrice' } }
        : statedRules(['price', 'oldPrice'])),
      availability: { from: 'signs', part: 'availability' },
      url: { from: 'address', part: 'url' },
    },
    format: formatOfPage(trees[0]),
    chances: {
      ...(shown.title && { title: mean(products.map(({ chances }) => chances.title)) }),
      ...(shown.price && { price: mean(priced.map(({ chances }) => chances.price)) }),
    },
  };
}
