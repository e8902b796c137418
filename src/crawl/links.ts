import type { Page } from '../engine/page/page.js';
import { parsePage } from '../engine/page/parse.js';
import { withEncodedQuery } from '../engine/page/query.js';
import { textOf } from '../engine/page/text.js';
import { NONE, type Tree } from '../engine/page/tree.js';
import type { FetchSettings } from './settings.js';

/** An `<a>` or a `<link>` with an address, as the page wrote it. */
export interface Link {
  node: number;
  href: string;
}

export interface PageLinks {
  tree: Tree;
  /** What relative links are resolved against: the final URL, or `<base>`. */
  base: string;
  links: Link[];
}

/** A link with more nodes than this is a card or a banner, and its text names no page of a pager. */
const MAX_LINK_NODES = 12;

/** Parses a page when first asked, so that its records and its links come from one parse. */
export function parseOnce(page: Page, { limits }: FetchSettings): () => Tree {
  let tree: Tree | undefined;
  return () => (tree ??= parsePage(page, limits));
}

function baseOf(tree: Tree): string {
  const href = tree.baseNode === NONE ? undefined : tree.attribute(tree.baseNode, 'href');
  return resolveLink(href ?? '', tree.page.url) ?? tree.page.url;
}

export function readLinks(tree: Tree): PageLinks {
  const links: Link[] = [];
  for (let node = 0; node < tree.markupSize; node++) {
    const { name } = tree.tag[node];
    const href = name === 'a' || name === 'link' ? tree.attribute(node, 'href') : undefined;
    if (href !== undefined) links.push({ node, href: withEncodedQuery(href, tree.page.encoding) });
  }
  return { tree, base: baseOf(tree), links };
}

export function linkText(tree: Tree, { node }: Link): string {
  return tree.end[node] - node > MAX_LINK_NODES ? '' : textOf(tree, tree.rangeOf(node));
}

/** Its `aria-label`, its `title`, or the `alt` of its image. */
export function linkLabel(tree: Tree, { node }: Link): string {
  const alt = tree.end[node] > node + 1 ? tree.attribute(node + 1, 'alt') : undefined;
  return (tree.attribute(node, 'aria-label') ?? tree.attribute(node, 'title') ?? alt ?? '').trim();
}

/** The absolute address without its fragment, or undefined for what is no web page. */
export function resolveLink(href: string, base: string): string | undefined {
  const url = URL.parse(href, base);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  url.hash = url.username = url.password = '';
  return url.href;
}

/** Whether two addresses are on one host, with or without `www.`. */
export function isSameSite(one: string, other: string): boolean {
  const hostOf = (url: string): string => new URL(url).host.replace(/^www\./, '');
  return hostOf(one) === hostOf(other);
}
