import { BADGE, BADGE_TEXT, FOR_SCREEN_READERS, HIGHLIGHT, STRUCK } from '../vocabulary/markup.js';
import { remembering } from '../vocabulary/meaning.js';
import { nodeText } from './text.js';
import type { Tree } from './tree.js';

/* What markup says of how an element looks, as far as that can be told without style sheets. */

const HIDDEN_CLASS = /(?:^|\s)(?:hidden|hide)(?:$|\s)/i;
/** With this, as in `hidden md:inline`, an element is hidden on narrow screens only. */
const SHOWN_WHEN_WIDE = /(?:^|\s)(?:sm|md|lg|\d?xl|tablet|desktop):!?(?:inline|block|flex|grid|table|contents)/;
const PERCENT_OFF = /^-\d+ ?%$/;
const CUE_REACH = 4;

const classStrikes = remembering((classes) => STRUCK.names(classes.toLowerCase()));
const classHides = remembering(
  (classes) => FOR_SCREEN_READERS.names(classes) || (HIDDEN_CLASS.test(classes) && !SHOWN_WHEN_WIDE.test(classes)),
);

export function strikesOut(tree: Tree, element: number): boolean {
  if (tree.tag[element].group === 'HTML_STRUCK') return true;
  if (classStrikes(tree.attribute(element, 'class') ?? '')) return true;
  return tree.attribute(element, 'style')?.includes('line-through') ?? false;
}

export function hides(tree: Tree, element: number): boolean {
  const { name } = tree.tag[element];
  if (name === 'template' || name === 'noscript' || name === 'title') return true;
  if (tree.attribute(element, 'hidden') !== undefined) return true;
  if (classHides(tree.attribute(element, 'class') ?? '')) return true;
  return /display:\s*none|visibility:\s*hidden|clip:\s*rect\(0/i.test(tree.attribute(element, 'style') ?? '');
}

/** Whether a cue holds for the node or one of its nearest ancestors. */
export function isUnder(
  tree: Tree,
  node: number,
  cue: (tree: Tree, element: number) => boolean,
  reach: number = CUE_REACH,
): boolean {
  for (; node > 0 && reach > 0; node = tree.parent[node], reach--)
    if (!tree.isText(node) && cue(tree, node)) return true;
  return false;
}

const hiddenNodes = (tree: Tree): (boolean | undefined)[] => new Array(tree.size);

/** Whether the node or any of its ancestors is hidden. */
export function isHidden(tree: Tree, node: number): boolean {
  const known = tree.memo(hiddenNodes);
  const unknown: number[] = [];
  for (; node > 0 && known[node] === undefined; node = tree.parent[node]) unknown.push(node);
  let hidden = known[node] ?? false;
  for (const below of unknown.reverse()) known[below] = hidden ||= !tree.isText(below) && hides(tree, below);
  return hidden;
}

/** Words that introduce an amount which is not the price in force. */
export const OTHER_AMOUNT =
  /(?:\b(?:was|list(?: price)?|retail(?: price)?|reg(?:ular|\.)?(?: price)?|rrp|msrp|uvp|statt|antes|au lieu de|save|savings?|shipping|original(?:ly| price)?|compare at))\W{0,3}$/i;

/** Whether an element inside a value is a badge, or text for screen readers. */
export function isBadge(tree: Tree, element: number): boolean {
  const classes = tree.attribute(element, 'class');
  if (!classes || tree.end[element] - element > CUE_REACH) return false;
  if (BADGE.names(classes) || classHides(classes)) return true;
  const text = nodeText(tree, element);
  const isSearchWord = HIGHLIGHT.names(classes) && !text.includes(' ');
  return !isSearchWord && (BADGE_TEXT.is(text) || PERCENT_OFF.test(text));
}
