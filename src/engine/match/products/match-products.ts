import { localPath, LOCAL_LEVELS } from '../../columns/lists.js';
import { maskNumbers } from '../../page/marks.js';
import { mean, share, sum } from '../../page/statistics.js';
import { openGraph } from '../../page/structured-data.js';
import { pathOf } from '../../page/teasers.js';
import type { Range, Tree } from '../../page/tree.js';
import { declaredProducts, statedOfPage } from '../../values/stated-products.js';
import { NO_MORE_THAN_LIKELY, rank, type Candidate, type Ranked, type Signals } from './contest.js';
import { landmarksOf, likenessTo } from './cues.js';
import { matchProductList } from './product-list.js';
import { addressesIn } from './cards.js';
import { listCandidates, type ListCandidate } from './product-lists.js';
import type { ProductMatch } from './product-match.js';
import { matchProductPages, ownProductOf, picturesOf } from './product-page.js';
import { matchStatedList } from './stated-list.js';

const MIN_LIKENESS = 0.5;
const OF_PRODUCT_PAGES = ['stated', 'graph', 'pictured', 'buttonNear', 'code'];

/** What the addresses of one kind of page have in common: all of the path but the last word. */
const formOf = (url: string): string =>
  maskNumbers(pathOf(url).replace(/[^/.]+(?=(?:\.\w+)?$)/, (name) => (/\d{4}/.test(name) ? '0' : '')));

/** Whether the best list of a page is its matter, or a row of suggestions beside its own product. */
function listSignals(tree: Tree, best: Ranked<ListCandidate> | undefined): Signals {
  const records = best?.list.records.filter((record) => record.tree === tree) ?? [];
  const of = (signal: string): number => (records.length ? Number(best?.signals[signal]) : 0);
  const apart = Math.max(of('aside'), of('inCarousel'), of('hidden'));
  const { price, title } = ownProductOf(tree).winners;
  const holds = ({ from }: Range, node: number = 0): boolean => tree.holds(from, node);
  const form = formOf(tree.page.url);
  return {
    listLength: Math.min(2, Math.log1p(records.length) / 1.5) * (1 - apart / 2),
    listShare: Math.min(1, (2 * sum(records.map(({ element }) => element.to - element.from))) / tree.markupSize),
    priceInList:
      records.some(({ element }) => holds(element, price?.amount.node) && !holds(element, title?.node)) &&
      of('linked') * of('pictured'),
    listPaged: of('beforePager'),
    addressLikeListed:
      /[a-z0]/.test(form) && share(records, (record) => addressesIn(record).map(formOf).includes(form)),
  };
}

/** What speaks for and against a page's being that of one product, as against a list or anything else. */
export function productPageCandidate(tree: Tree, list: Ranked<ListCandidate> | undefined): Candidate {
  const { shown, chances, winners } = ownProductOf(tree);
  const { title, price } = winners;
  const like = likenessTo(shown.title?.text ?? '');
  const stated = statedOfPage(tree, shown.title?.text).filter(
    (product) => !shown.title || like(product.title ?? '').alike > MIN_LIKENESS,
  );
  const placeOf = (node: number): string => localPath({ tree, node }, LOCAL_LEVELS);
  const alike = landmarksOf(tree).amounts.filter(({ node }) => price && placeOf(node) === placeOf(price.amount.node));
  const signals = {
    stated: stated.some((product) => product.price),
    statedAsShown: Boolean(price?.signals.declared),
    graph: /^(?:og:)?product(?:\.item)?$/i.test(tree.memo(openGraph).type ?? ''),
    manyStated: new Set(declaredProducts(tree).flatMap((product) => product.title ?? [])).size > 2,
    priceSure: chances.price,
    titleOfCard: Boolean(title?.signals.teaser || title?.signals.link),
    h1: Boolean(title?.signals.h1),
    pictured: picturesOf(tree, shown.title).length > 0,
    priceOfCard: Boolean(price?.signals.teaser || price?.signals.advertised),
    priceAside: Boolean(price?.signals.aside || price?.signals.inLink),
    priceRepeats: Math.min(2, Math.log(new Set(alike.map((amount) => amount.price.amount)).size || 1)),
    priceInSentence: Number(price?.signals.inSentence ?? 0),
    priceFar: Number(price?.signals.farFromTitle ?? 2),
    buttonNear: Number(price?.signals.farFromButton ?? 2) < 1.2,
    code: Boolean(shown.sku?.reading.source === 'text'),
    ...listSignals(tree, list),
  };
  return { signals };
}

/** Any page has a heading and some amount. With nothing that only a product's page has, it is no more than likely. */
function chanceOfProductPage(tree: Tree, list: Ranked<ListCandidate> | undefined): number {
  const [{ chance, signals }] = rank('productPage', [productPageCandidate(tree, list)]);
  return OF_PRODUCT_PAGES.some((signal) => signals[signal]) ? chance : Math.min(chance, NO_MORE_THAN_LIKELY);
}

const withChance = (match: ProductMatch, kind: number): ProductMatch => ({
  ...match,
  chances: { ...match.chances, kind },
});

/** The products of one shop's pages, by what is known of products alone. */
export function matchProducts(trees: Tree[]): ProductMatch | undefined {
  if (trees.every(({ isJson }) => isJson))
    return matchStatedList(trees) ?? matchProductList(rank('list', listCandidates(trees)));
  const lists = rank('list', listCandidates(trees));
  const chance = mean(trees.map((tree) => chanceOfProductPage(tree, lists[0])));
  const shown = chance < 0.5 ? matchProductList(lists) : undefined;
  if (shown) return withChance(shown, 1 - chance);
  const pages = matchProductPages(trees);
  // A page whose scripts draw its list has no product of its own to rival that list.
  const isShell =
    !pages.shown.price && trees.every((tree) => !statedOfPage(tree, ownProductOf(tree).shown.title?.text).length);
  const stated = isShell || chance < 0.5 ? matchStatedList(trees) : undefined;
  if (stated) return withChance(stated, isShell ? 1 : 1 - chance);
  return pages.shown.price || chance >= 0.5 ? withChance(pages, chance) : undefined;
}
