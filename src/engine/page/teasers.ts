import { signatureOf } from './marks.js';
import { resolveUrl } from './text.js';
import { holdsAny, NONE, type Tree } from './tree.js';

const MAX_TEASER_NODES = 600;

/** An address without its host and query, and without what a shop spells in several ways. */
export const pathOf = (url: string): string => url.replace(/^\w+:\/\/[^/]*|\/?(?:[?#].*)?$/g, '').toLowerCase();

function linksAndImages(tree: Tree): { links: number[]; images: number[] } {
  const own = tree.page.url.replace(/#.*/, '');
  const [links, images]: number[][] = [[], []];
  for (let node = 1; node < tree.markupSize; node++) {
    const { name } = tree.tag[node];
    if (name === 'img' || name === 'picture' || tree.tag[node].group === 'HTML_HEADING') images.push(node);
    const href = name === 'a' ? tree.attribute(node, 'href')?.trim() : undefined;
    if (!href || /^(?:[#?]|javascript:|mailto:|tel:)|\.(?:jpe?g|png|webp|gif)\b/i.test(href)) continue;
    const address = resolveUrl(tree, href);
    if (pathOf(address) !== pathOf(own) || (/\.\w{3,4}\?/.test(own) && !address.startsWith(own))) links.push(node);
  }
  return { links, images };
}

/** It leads to another page, and has a picture or a heading. */
export function advertises(tree: Tree, element: number): boolean {
  const { links, images } = tree.memo(linksAndImages);
  const end = tree.end[element];
  return end - element <= MAX_TEASER_NODES && holdsAny(links, element, end) && holdsAny(images, element, end);
}

function hasTwin(tree: Tree, element: number, own: number): boolean {
  const size = (node: number): number => tree.end[node] - node;
  return [tree.previousSibling(element), tree.nextSibling(element)].some(
    (other) =>
      other !== NONE &&
      !tree.holds(other, own) &&
      signatureOf(tree, other) === signatureOf(tree, element) &&
      Math.max(size(other), size(element)) <= 2 * Math.min(size(other), size(element)) &&
      advertises(tree, other),
  );
}

/** Whether a node of a product's page belongs to one in a row of other products. `own` is a node of the product itself. */
export function isInTeaser(tree: Tree, node: number, own: number = NONE): boolean {
  for (; node > 0 && !tree.holds(node, own); node = tree.parent[node]) {
    if (advertises(tree, node) && hasTwin(tree, node, own)) return true;
  }
  return false;
}
