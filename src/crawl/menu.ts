import type { Tree } from '../engine/page/tree.js';
import { ALL_PRODUCTS, LISTING, MENU, NO_CATALOG } from '../engine/vocabulary/menus.js';
import { patternMatcher } from './follow.js';
import { isSameSite, linkText, readLinks, resolveLink } from './links.js';
import { isPagerLink } from './pagination.js';

export interface MenuLink {
  url: string;
  /** It says that it leads to all products. */
  isAll: boolean;
}

const FRONT = /^\/(?:[a-z]{2}(?:[-_][a-z]{2})?\/?)?(?:(?:index|home|default)(?:\.\w+)?)?$/i;
const FILE = /\.(?:pdf|jpe?g|png|gif|webp|svg|zip|xml)$/i;

const pathOf = (url: string): string => url.slice(new URL(url).origin.length);

export const isHomePage = (url: string): boolean => FRONT.test(pathOf(url));

export const mayListProducts = (url: string): boolean =>
  !NO_CATALOG.names(pathOf(url)) && !FILE.test(pathOf(url)) && !isHomePage(url);

export const isNamedListing = (url: string): boolean => LISTING.names(pathOf(url));

function isInMenu(tree: Tree, node: number): boolean {
  for (let at = node; at > 0; at = tree.parent[at]) {
    if (['nav', 'header'].includes(tree.tag[at].name) || MENU.names(tree.attribute(at, 'class'))) return true;
  }
  return false;
}

/** A page's links that may lead to a listing, the likeliest first. */
export function menuLinks(tree: Tree): MenuLink[] {
  const { links, base } = readLinks(tree);
  const found = new Map<string, MenuLink & { rank: number }>();
  for (const link of links) {
    const url = tree.tag[link.node].name === 'a' ? resolveLink(link.href, base) : undefined;
    if (
      !url ||
      url === tree.page.url ||
      !isSameSite(url, tree.page.url) ||
      !mayListProducts(url) ||
      isPagerLink(tree, link)
    )
      continue;
    // A bare "All" may head any submenu.
    const text = linkText(tree, link);
    const isAll = (text.length > 3 && ALL_PRODUCTS.is(text)) || ALL_PRODUCTS.is(pathOf(url));
    const rank = 4 * Number(isAll) + 2 * Number(isInMenu(tree, link.node)) + Number(isNamedListing(url));
    if (rank >= (found.get(url)?.rank ?? 0)) found.set(url, { url, isAll, rank });
  }
  return [...found.values()].sort((a, b) => b.rank - a.rank);
}

/** Patterns for `follow` that take in the `wanted` pages and their like, and none of the `unwanted`. */
export function patternsFor(wanted: string[], unwanted: string[]): string[] {
  const patternOf = (url: string): string =>
    pathOf(url).replace(/^(\/(?:[a-z]{2}\/)?[^/?]+\/).+|^([^?]*\?[^=]+=).+/, '$1$2*');
  const patterns = wanted.map(patternOf);
  const isSafe = (pattern: string): boolean =>
    patterns.indexOf(pattern) !== patterns.lastIndexOf(pattern) && !unwanted.map(pathOf).some(patternMatcher(pattern));
  return [...new Set(patterns.map((pattern, at) => (isSafe(pattern) ? pattern : pathOf(wanted[at]))))];
}
