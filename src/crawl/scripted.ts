import { isUnder } from '../engine/page/cues.js';
import type { Page } from '../engine/page/page.js';
import { nodeText } from '../engine/page/text.js';
import type { Tree } from '../engine/page/tree.js';
import { ENDLESS_SCROLL, LOAD_MORE, PAGER } from '../engine/vocabulary/menus.js';
import { CAROUSEL } from '../engine/vocabulary/products.js';
import { saysNext } from './pagination.js';

/** How a list brings further records by script. */
export interface ScriptedControls {
  /** The selector of a button for more. */
  loadMore?: string;
  hasPager: boolean;
  scrolls: boolean;
}

const EXECUTABLE_SCRIPT = /<script\b(?![^>]{0,200}type=["']?application\/(?:ld\+)?json)/i;
const WATCHES_SCROLLING = /IntersectionObserver|onscroll|addEventListener\(\s*['"]scroll/;
const PLAIN_NAME = /^[a-z][\w-]*$/i;
const MAX_BUTTON_NODES = 8;

export const runsScripts = ({ html }: Page): boolean => EXECUTABLE_SCRIPT.test(html);

const namesOf = (tree: Tree, node: number): string =>
  ['class', 'id'].map((name) => tree.attribute(node, name) ?? '').join(' ');

/** Its arrows and dots look like a pager. */
const isCarousel = (tree: Tree, node: number): boolean => CAROUSEL.names(namesOf(tree, node));

/** A button, or a link that leads nowhere. */
function isControl(tree: Tree, node: number): boolean {
  const { name } = tree.tag[node];
  if (name === 'a') return /^(?:#|javascript:|$)/i.test(tree.attribute(node, 'href') ?? '');
  return (
    name === 'button' || tree.attribute(node, 'role') === 'button' || tree.attribute(node, 'onclick') !== undefined
  );
}

function selectorOf(tree: Tree, node: number): string {
  const id = tree.attribute(node, 'id') ?? '';
  if (PLAIN_NAME.test(id)) return `#${id}`;
  const classes = (tree.attribute(node, 'class') ?? '').split(/\s+/).filter((name) => PLAIN_NAME.test(name));
  const own = [tree.tag[node].name, ...classes].join('.');
  const parent = tree.parent[node];
  return classes.some(LOAD_MORE.names) || parent <= 0 || tree.tag[node].name === 'body'
    ? own
    : `${selectorOf(tree, parent)} > ${own}`;
}

/** `after` is the node from which on a button can be the list's: one before it belongs to a filter or a card. */
export function scriptedControls(tree: Tree, after: number): ScriptedControls {
  const elements = Array.from({ length: tree.markupSize }, (_, node) => node).filter(
    (node) => node > 0 && !tree.isText(node),
  );
  const controls = elements.filter(
    (node) => node >= after && tree.end[node] - node <= MAX_BUTTON_NODES && isControl(tree, node),
  );
  const more = controls.find((node) => LOAD_MORE.in(nodeText(tree, node)) || LOAD_MORE.names(namesOf(tree, node)));
  const turnsPage = (node: number): boolean =>
    saysNext(nodeText(tree, node)) || nodeText(tree, node) === '2' || PAGER.names(namesOf(tree, tree.parent[node]));
  return {
    loadMore: more === undefined ? undefined : selectorOf(tree, more),
    hasPager: controls.some((node) => turnsPage(node) && !isUnder(tree, node, isCarousel)),
    scrolls:
      WATCHES_SCROLLING.test(tree.page.html) || elements.some((node) => ENDLESS_SCROLL.names(namesOf(tree, node))),
  };
}
