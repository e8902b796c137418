import { withEncodedQuery } from './query.js';
import { TEXT } from './tags.js';
import { NONE, type Range, type Tree } from './tree.js';

const UNTIDY = /[^\S ]|\s\s|[\u200b-\u200f\u00ad]/;
/** Labels are near their values; a longer search would make pages of empty elements quadratic. */
const MAX_LABEL_DISTANCE = 60;

export function collapse(text: string): string {
  return (UNTIDY.test(text) ? text.replace(/[\u200b\u200e\u200f]/g, '').replace(/\s+/g, ' ') : text).trim();
}

/** The form in which texts are compared: no spacing, letter case, or choice of quote, dash or ellipsis. */
export function fold(text: string): string {
  if (/^[!#-_a-~]*$/.test(text)) return text.toLowerCase();
  if (/^[ -~]*$/.test(text)) return text.toLowerCase().replaceAll(' ', '').replace(/["`]/g, "'");
  return text
    .replace(/[‘’‚‛“”„«»´`"]/g, "'")
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\s\u200b-\u200f\u00ad]+/g, '')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replaceAll('ς', 'σ');
}

/** The text of a range as a browser shows it, without the elements for which `skip` holds. */
export function textOf(tree: Tree, { from, to }: Range, skip?: (element: number) => boolean): string {
  let text = '';
  for (let node = from; node < to; node++) {
    if (tree.tag[node] === TEXT) text += tree.spaceBefore(node) ? ` ${tree.rawText(node)}` : tree.rawText(node);
    else if (skip?.(node)) {
      node = tree.end[node] - 1;
      text += ' ';
    }
  }
  return collapse(text);
}

const nodeTexts = (tree: Tree): (string | undefined)[] => new Array(tree.size);

export function nodeText(tree: Tree, node: number): string {
  return (tree.memo(nodeTexts)[node] ??= textOf(tree, tree.rangeOf(node)));
}

/** The nearest text node with something to read, starting at `node` and going forward (1) or back (-1). */
export function nearestText(tree: Tree, node: number, step: 1 | -1): number {
  for (let at = node, left = MAX_LABEL_DISTANCE; at > 0 && at < tree.size && left > 0; at += step, left--) {
    if (tree.tag[at] === TEXT && nodeText(tree, at)) return at;
  }
  return NONE;
}

export function pageTitle(tree: Tree): string {
  const node = tree.tag.findIndex((tag) => tag.name === 'title');
  return node === NONE ? '' : nodeText(tree, node);
}

export const visibleText = (tree: Tree): string =>
  textOf(tree, { from: 0, to: tree.markupSize }, (node) => ['title', 'template'].includes(tree.tag[node].name));

function baseUrl(tree: Tree): string | undefined {
  const page = URL.canParse(tree.page.url) ? tree.page.url : undefined;
  const href = tree.baseNode === NONE ? undefined : tree.attribute(tree.baseNode, 'href');
  return (href && URL.parse(href, page)?.href) || page;
}

/** A link that cannot be resolved is returned as it stands, so that it spoils only its own field. */
export function resolveUrl(tree: Tree, link: string): string {
  return URL.parse(withEncodedQuery(link, tree.page.encoding), tree.memo(baseUrl))?.href ?? link.trim();
}
