import { hides, isUnder, OTHER_AMOUNT, strikesOut } from '../page/cues.js';
import { positionOf } from '../page/siblings.js';
import { fold, nearestText, nodeText, pageTitle } from '../page/text.js';
import { NONE, type Tree } from '../page/tree.js';
import { remembering } from '../vocabulary/meaning.js';

/* How a page presents a value: the cues of its markup and the words around it. Both tend to carry over between designs. */

export const CUES = [
  'heading',
  'topHeading',
  'link',
  'bold',
  'struck',
  'hidden',
  'frame',
  'inTitle',
  'listItem',
  'demoted',
] as const;
export type Cue = (typeof CUES)[number];

const NAMING_ATTRIBUTES =
  /^(?:class|id|itemprop|property|name|headers|data-(?:test|qa|cy|label|title|th|field|component)[\w-]*)$/;
const NAME_LEVELS = 3;
const MAX_LABEL_LENGTH = 32;
const MAX_INNER_NODES = 8;
const foldedTitle = (tree: Tree): string => fold(pageTitle(tree));

/** The node, or the innermost one inside it that shows most of its text. */
function innermost(tree: Tree, node: number): number {
  const end = Math.min(tree.end[node], node + MAX_INNER_NODES * 2);
  const { length } = nodeText(tree, node);
  for (let at = node; at < end; at++) if (tree.isText(at) && nodeText(tree, at).length * 2 > length) return at;
  return node;
}

function labelBefore(tree: Tree, node: number): string {
  const before = nearestText(tree, node - 1, -1);
  if (before === NONE) return '';
  const label = nodeText(tree, before);
  const earlier = /\p{L}/u.test(label) ? NONE : nearestText(tree, before - 1, -1);
  const whole = earlier === NONE || label.length > 2 ? label : nodeText(tree, earlier);
  return whole.length <= MAX_LABEL_LENGTH ? whole : '';
}

export function cuesOf(tree: Tree, host: number, value: string): Cue[] {
  const node = innermost(tree, host);
  const under = (holds: (name: string, group?: string) => boolean, reach: number): boolean =>
    isUnder(tree, node, (_, element) => holds(tree.tag[element].name, tree.tag[element].group), reach);
  const folded = fold(value);
  const present: Record<Cue, boolean> = {
    heading: under((_, group) => group === 'HTML_HEADING', 5),
    topHeading: under((name) => name === 'h1', 5),
    link: under((name) => name === 'a', 5),
    bold: under((name) => name === 'b' || name === 'strong', 4),
    struck: isUnder(tree, node, strikesOut),
    hidden: isUnder(tree, node, hides, 30),
    frame: under((name, group) => group === 'HTML_FRAME' || name === 'select', 30),
    inTitle: folded.length > 2 && tree.memo(foldedTitle).includes(folded.slice(0, 30)),
    listItem: under((name) => name === 'li', 3),
    demoted: OTHER_AMOUNT.test(labelBefore(tree, host)),
  };
  return CUES.filter((cue) => present[cue]);
}

/** Splits `productTitle` and `product-title` alike. */
export function nameWords(text: string): string[] {
  return (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? []
  );
}

/** The words are cut from a copy, as a slice of the page would keep it alive. */
const usualWords = remembering((text): readonly string[] => nameWords(structuredClone(text)));

function headerAbove(tree: Tree, node: number): string {
  let cell = node;
  for (let level = 0; cell > 0 && tree.tag[cell].group !== 'HTML_CELL' && level < 5; level++) cell = tree.parent[cell];
  if (cell <= 0 || tree.tag[cell].group !== 'HTML_CELL') return '';
  const row = tree.parent[cell];
  let first = tree.parent[row] + 1;
  while (first < row && tree.tag[first].name !== 'tr') first = tree.end[first];
  const header =
    first < row ? tree.children(first).filter((child) => !tree.isText(child))[positionOf(tree, cell) - 1] : undefined;
  const text = header === undefined || tree.end[header] - header > 3 * MAX_INNER_NODES ? '' : nodeText(tree, header);
  return text.length <= MAX_LABEL_LENGTH ? text : '';
}

/** The words of the class names, ids and microdata at a node, nearest first. */
export function markupNames(tree: Tree, host: number, levels: number = NAME_LEVELS): string[] {
  const words: string[] = [];
  const stop = tree.ancestor(tree.isText(host) ? tree.parent[host] : host, levels);
  for (let at = innermost(tree, host); at > 0 && at !== stop; at = tree.parent[at]) {
    for (const name of tree.attributeNames(at))
      if (NAMING_ATTRIBUTES.test(name)) words.push(...usualWords(tree.attribute(at, name) ?? ''));
  }
  return words;
}

/** The words that a reader sees as a value's label: before it, beside it in its own text, and above its column. */
export function labelNames(tree: Tree, host: number, value: string): string[] {
  const shown = tree.end[host] - host <= 3 * MAX_INNER_NODES ? nodeText(tree, host) : '';
  const at = shown.indexOf(value);
  const before = at > 0 ? nameWords(shown.slice(0, at)).slice(-2) : nameWords(labelBefore(tree, host));
  const after = at >= 0 ? nameWords(shown.slice(at + value.length, at + value.length + 12)).slice(0, 2) : [];
  return [...before, ...after, ...usualWords(headerAbove(tree, host))];
}
