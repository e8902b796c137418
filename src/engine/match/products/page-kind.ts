import { localPath, LOCAL_LEVELS } from '../../columns/lists.js';
import { openGraph } from '../../page/structured-data.js';
import type { Tree } from '../../page/tree.js';
import { declaredProducts, statedOfPage } from '../../values/stated-products.js';
import { rank, type Candidate } from './contest.js';
import { likenessTo } from './cues.js';
import { landmarksOf } from './landmarks.js';
import { ownProductOf } from './product-page.js';

const MIN_LIKENESS = 0.5;

/** What speaks for and against a page's being that of one product, as against a list or anything else. */
export function productPageCandidate(tree: Tree): Candidate {
  const { shown, winners } = ownProductOf(tree);
  const { title, price } = winners;
  const like = likenessTo(shown.title?.text ?? '');
  const stated = statedOfPage(tree, shown.title?.text).filter(
    (product) => !shown.title || like(product.title ?? '').alike > MIN_LIKENESS,
  );
  const pathOf = (node: number): string => localPath({ tree, node }, LOCAL_LEVELS);
  const alike = price ? landmarksOf(tree).amounts.filter(({ node }) => pathOf(node) === pathOf(price.amount.node)) : [];
  const signals = {
    stated: stated.some((product) => product.price),
    statedAsShown: Boolean(price?.signals.declared),
    graph: /^(?:og:)?product(?:\.item)?$/i.test(tree.memo(openGraph).type ?? ''),
    manyStated: new Set(declaredProducts(tree).map((product) => product.title)).size > 2 && !stated.length,
    noPrice: !shown.price && !stated.some((product) => product.price),
    titleOfCard: Boolean(title?.signals.teaser || title?.signals.link),
    h1: Boolean(title?.signals.h1),
    priceOfCard: Boolean(price?.signals.teaser || price?.signals.advertised),
    priceAside: Boolean(price?.signals.aside || price?.signals.inLink),
    priceRepeats: Math.min(2, Math.log(new Set(alike.map((amount) => amount.price.amount)).size || 1)),
    priceFar: Number(price?.signals.farFromTitle ?? 0),
    buttonNear: Number(price?.signals.farFromButton ?? 2) < 1.2,
    code: Boolean(shown.sku?.reading.source === 'text'),
  };
  return { signals };
}

export const chanceOfProductPage = (tree: Tree): number => rank('productPage', [productPageCandidate(tree)])[0].chance;
