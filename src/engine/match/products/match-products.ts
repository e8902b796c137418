import { mean } from '../../page/statistics.js';
import type { Tree } from '../../page/tree.js';
import { chanceOfProductPage } from './page-kind.js';
import { matchProductList } from './product-list.js';
import type { ProductMatch } from './product-match.js';
import { matchProductPages } from './product-page.js';
import { matchStatedList } from './stated-list.js';

const withChance = (match: ProductMatch, kind: number): ProductMatch => ({
  ...match,
  chances: { ...match.chances, kind },
});

/** The products of one shop's pages, by what is known of products alone. */
export function matchProducts(trees: Tree[]): ProductMatch | undefined {
  if (trees.every(({ isJson }) => isJson)) return matchStatedList(trees) ?? matchProductList(trees);
  const chance = mean(trees.map(chanceOfProductPage));
  const list = chance < 0.5 ? (matchProductList(trees) ?? matchStatedList(trees)) : undefined;
  if (list) return withChance(list, 1 - chance);
  const pages = matchProductPages(trees);
  return pages.shown.price || chance >= 0.5 ? withChance(pages, chance) : undefined;
}
