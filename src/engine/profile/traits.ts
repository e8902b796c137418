import { maskNumbers } from '../page/marks.js';
import { groupBy } from '../page/statistics.js';
import { collapse, nearestText, nodeText } from '../page/text.js';
import { NONE, type Range, type Tree } from '../page/tree.js';
import { remembering } from '../vocabulary/meaning.js';
import type { FoundRecord, Hit } from '../wrapper/apply.js';
import type { Counter } from './counter.js';

/*
 * The shape of a value's setting, as a few traits: each amount that its record shows, and the words next to it, with the
 * markup that holds them. Every record of every page is described so, which is why nothing is parsed here.
 */

export interface Trait {
  /** Such as `span.price is $#`, or `small says per month`. */
  name: string;
  /** `own`: the value, or a repeat of it. `other`: another amount. `words`: a text next to it. `place`: where on its page it is. */
  kind: 'own' | 'other' | 'words' | 'place';
  node: number;
}

const MAX_CARD_NODES = 400;
/** On a page of its own, a price's setting is the largest element around it with no more nodes than this. */
const MAX_BOX_NODES = 60;
const MAX_TEXT_LENGTH = 160;
const MAX_SIGN_LENGTH = 10;
const MAX_LABEL_DISTANCE = 8;
const MAX_NAME_LENGTH = 60;
/** An element that has said so many different things beside a value says something new in every record. */
const VARIED = 3;
const SAYS = ' says ';

const NUMERAL = /\p{Nd}+(?:[.,' ]\p{Nd}+)*/gu;
const MONEY = /\p{Sc}|\d[.,]\d\d(?![\d.,%])/u;
const AROUND_FIRST_NUMERAL = /(?:\S+ ){0,2}\S{0,8}#\S{0,8}(?: \S+){0,2}/;

const maskedClasses = remembering((list) =>
  maskNumbers(list)
    .trim()
    .replace(/[\s|]+/g, '.'),
);

export function holderOf(tree: Tree, element: number): string {
  const classes = tree.attribute(element, 'class');
  return classes ? `${tree.tag[element].name}.${maskedClasses(classes)}` : tree.tag[element].name;
}

export function masked(text: string): string {
  const plain = collapse(text).replace(NUMERAL, '#').replaceAll('|', '/').toLowerCase();
  if (plain.length <= MAX_NAME_LENGTH) return plain;
  return (AROUND_FIRST_NUMERAL.exec(plain)?.[0] ?? plain).slice(0, MAX_NAME_LENGTH);
}

export const says = (tree: Tree, element: number, words: string): string => holderOf(tree, element) + SAYS + words;

const digitsOf = (text: string): string => text.replace(/\D+/g, '');

function mayBeAmount(tree: Tree, node: number): boolean {
  const [start, end] = [tree.offset[node], Math.abs(tree.detail[node])];
  const { html } = tree.page;
  let stop = end;
  while (html.charCodeAt(stop - 1) <= 32) stop--;
  if (stop - start > MAX_TEXT_LENGTH) return false;
  for (let at = start; at < stop; at++) {
    const code = html.charCodeAt(at);
    if ((code >= 48 && code <= 57) || (code >= 0x660 && code <= 0x6f9) || (code >= 0xff10 && code <= 0xff19))
      return true;
  }
  return stop - start <= MAX_SIGN_LENGTH && /\p{Sc}/u.test(tree.rawText(node));
}

/** What a reader takes in with a value: its card, or on a page of its own the box around it. */
export function settingOf({ territory: { tree, element, free } }: FoundRecord, node: number): Range {
  const isInCard = element.from > 0 && node >= element.from && node < element.to;
  if (isInCard && element.to - element.from <= MAX_CARD_NODES) return element;
  let box = tree.isText(node) ? tree.parent[node] : node;
  while (tree.parent[box] > 0 && tree.end[tree.parent[box]] - tree.parent[box] <= MAX_BOX_NODES) box = tree.parent[box];
  if (tree.end[box] - box > MAX_BOX_NODES) box = node;
  // A lone element may stand among its labels in something large.
  const slack = tree.end[box] - box <= 3 ? 3 : 0;
  return {
    from: Math.max(box - slack, free.from, 1),
    to: Math.min(Math.min(tree.end[box], box + MAX_CARD_NODES) + slack, free.to, tree.markupSize),
  };
}

/** Whether a text next to a value may qualify it. Buttons and links speak of something else. */
function isLabel(tree: Tree, label: number, value: number): boolean {
  if (Math.abs(label - value) > MAX_LABEL_DISTANCE) return false;
  for (let above = tree.parent[label]; !tree.holds(above, value); above = tree.parent[above]) {
    const { name, block, group } = tree.tag[above];
    if (name === 'a' || name === 'button' || group === 'HTML_HEADING' || (block && label > value)) return false;
  }
  return true;
}

/** The traits of a price. Without `hit`, those of a record that has none. `taken` are the nodes of its other values. */
export function priceTraits(tree: Tree, { from, to }: Range, hit: Hit | undefined, taken: number[]): Trait[] {
  const traits: Trait[] = [];
  const digits = hit ? digitsOf(hit.text) : '';
  const sign = hit?.text.replace(/[\d\s.,'’-]+/g, '');
  const isTaken = (node: number): boolean => taken.some((other) => tree.holds(other, node));
  let [first, last] = [NONE, NONE];
  for (let node = from; node < to; node++) {
    if (!tree.isText(node) || !mayBeAmount(tree, node)) continue;
    const text = tree.rawText(node);
    const isInside = hit !== undefined && tree.holds(hit.node, node) && tree.end[hit.node] - hit.node <= MAX_BOX_NODES;
    if (!isInside && (!(MONEY.test(text) || (sign && text.includes(sign))) || isTaken(node))) continue;
    const own = digitsOf(text);
    const isOwn = hit !== undefined && (own ? digits.includes(own) || own.includes(digits) : isInside);
    const parent = tree.parent[node];
    const outer = isOwn && parent > from + 1 ? `${holderOf(tree, tree.parent[parent])} ` : '';
    let name = `${outer}${holderOf(tree, parent)} ${isOwn ? 'is' : hit ? 'shows' : 'shows only'} ${masked(text)}`;
    while (traits.some((trait) => trait.name === name) && !name.endsWith(' again again')) name += ' again';
    traits.push({ name, kind: isOwn ? 'own' : 'other', node });
    if (isOwn && hit && tree.holds(hit.node, node)) [first, last] = [first === NONE ? node : first, node];
  }
  if (first === NONE) return traits;
  for (const node of [nearestText(tree, first - 1, -1), nearestText(tree, last + 1, 1)]) {
    if (node < from || node >= to || isTaken(node) || traits.some((trait) => trait.node === node)) continue;
    if (isLabel(tree, node, node < first ? first : last))
      traits.push({ name: says(tree, tree.parent[node], masked(nodeText(tree, node))), kind: 'words', node });
  }
  return traits;
}

const tests = new WeakMap<Counter, (trait: Trait) => boolean>();

/** A test of whether a site's values were right before with a trait. */
export function usualIn(shapes: Counter): (trait: Trait) => boolean {
  let test = tests.get(shapes);
  if (!test) {
    const names = new Set(Object.keys(shapes));
    const speakers = groupBy(names, (name) => name.slice(0, Math.max(0, name.indexOf(SAYS))));
    const isVaried = (name: string): boolean =>
      (speakers.get(name.slice(0, name.indexOf(SAYS)))?.length ?? 0) >= VARIED;
    tests.set(shapes, (test = ({ name, kind }) => names.has(name) || (kind === 'words' && isVaried(name))));
  }
  return test;
}
