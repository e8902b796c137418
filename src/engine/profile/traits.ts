import { maskNumbers } from '../page/marks.js';
import { groupBy } from '../page/statistics.js';
import { isInTeaser } from '../page/teasers.js';
import { collapse, nearestText, nodeText } from '../page/text.js';
import { NONE, type Range, type Tree } from '../page/tree.js';
import { remembering } from '../vocabulary/meaning.js';
import type { FoundRecord, Hit } from '../wrapper/apply.js';
import { rangesOf, type Scope } from '../wrapper/scopes.js';
import type { Counter } from './totals.js';

/*
 * The shape of a value's setting, as a few traits: each amount that its record shows, and the words next to it, with the
 * markup that holds them. Every record of every page is described so, which is why nothing is parsed here.
 */

export interface Trait {
  /** Such as `span.price is $#`, or `small says per month`. */
  name: string;
  /**
   * `own`: the value, or a repeat of it. `beside`: another amount next to it. `other`: one elsewhere in its record.
   * `words`: a text next to it in its line. `line`: the line above or below it. `place`: where on its page it is.
   */
  kind: 'own' | 'beside' | 'other' | 'words' | 'line' | 'place';
  node: number;
}

export const isAmount = ({ kind }: Trait): boolean => kind === 'beside' || kind === 'other';

const MAX_CARD_NODES = 400;
/** On a page of its own, a price's setting is the largest element around it with no more nodes than this. */
const MAX_BOX_NODES = 60;
const MAX_TEXT_LENGTH = 160;
const MAX_SIGN_LENGTH = 10;
const MAX_LABEL_DISTANCE = 8;
/** Two amounts are side by side with so many texts between them: the first one's suffix and the second one's label. */
const MAX_TEXTS_BETWEEN = 2;
const MAX_NAME_LENGTH = 60;
const MAX_PHRASE_LENGTH = 30;
/** An element that has said so many different things beside a value says something new in every record. */
const VARIED = 3;
const SAYS = ' says ';

const NUMERAL = /\p{Nd}+(?:[.,' ]\p{Nd}+)*/gu;
const MONEY = /\p{Sc}|\d[.,]\d\d(?![\d.,%])/u;
const WORDS_BEFORE = /(?:\S+ ){0,2}\S*$/;
const WORDS_AFTER = /^\S{0,20}(?: \S{1,20}){0,2}/;

const maskedClasses = remembering((list) =>
  maskNumbers(list)
    .trim()
    .replace(/[\s|]+/g, '.'),
);

export function holderOf(tree: Tree, element: number): string {
  const classes = tree.attribute(element, 'class');
  return classes ? `${tree.tag[element].name}.${maskedClasses(classes)}` : tree.tag[element].name;
}

/** Whether two elements, and those around them, have the same tags and classes. */
export const isDressedAlike = (tree: Tree, one: number, other: number): boolean =>
  holderOf(tree, one) === holderOf(tree, other) &&
  holderOf(tree, tree.parent[one]) === holderOf(tree, tree.parent[other]);

export const masked = (text: string): string =>
  collapse(text).replace(NUMERAL, '#').replaceAll('|', '/').toLowerCase().slice(0, MAX_NAME_LENGTH);

/** Of a text that says more than an amount: the amount and the words next to it, as far as another field's value. */
export function phraseAround(text: string, amount: string | undefined, others: Hit[]): string {
  if (text.length <= (amount?.length ?? MAX_SIGN_LENGTH) + 1) return text;
  const whole = collapse(text);
  const found = amount !== undefined && whole.includes(amount) ? amount : (MONEY.exec(whole)?.[0] ?? whole);
  const at = whole.indexOf(found);
  let [before, after] = [whole.slice(0, at), whole.slice(at + found.length)];
  for (const { text: value } of others) [before, after] = [before.split(value).at(-1)!, after.split(value)[0]];
  return WORDS_BEFORE.exec(before.slice(-MAX_PHRASE_LENGTH))![0] + found + WORDS_AFTER.exec(after)![0];
}

export const signIn = (text: string): string => text.replace(/[\d\s.,'’-]+/g, '');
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

/** Whether a text has a site's currency sign, or is a bare number with that sign in the next text or the last. */
function hasSign(tree: Tree, node: number, sign: string): boolean {
  const text = tree.rawText(node);
  if (text.includes(sign)) return true;
  if (/[^\d\s.,]/.test(text)) return false;
  return [nearestText(tree, node - 1, -1), nearestText(tree, node + 1, 1)].some(
    (other) => other !== NONE && signIn(nodeText(tree, other)) === sign && !/\d/.test(tree.rawText(other)),
  );
}

/** Whether an element has, outside one of its parts, a row of other products. */
function holdsOthers(tree: Tree, element: number, part: number): boolean {
  for (let node = element + 1; node < tree.end[element]; node++) {
    if (node === part) node = tree.end[part] - 1;
    else if (tree.isText(node) && mayBeAmount(tree, node) && isInTeaser(tree, node, part)) return true;
  }
  return false;
}

/** What a reader takes in with a value: its card, or on a page of its own the box around it. */
export function settingOf({ territory }: FoundRecord, node: number, scope: Scope = 'inside'): Range {
  const { tree, element, free } = territory;
  const card = element.from > 0 && rangesOf(territory, scope).find(({ from, to }) => node >= from && node < to);
  if (card && card.to - card.from <= MAX_CARD_NODES) return card;
  let box = tree.isText(node) ? tree.parent[node] : node;
  const fits = (above: number): boolean =>
    above > 0 && tree.end[above] - above <= MAX_BOX_NODES && !holdsOthers(tree, above, box);
  while (fits(tree.parent[box])) box = tree.parent[box];
  if (tree.end[box] - box > MAX_BOX_NODES) box = node;
  // A lone element may stand among its labels in something large.
  const slack = tree.end[box] - box <= 3 ? 3 : 0;
  return {
    from: Math.max(box - slack, free.from, 1),
    to: Math.min(Math.min(tree.end[box], box + MAX_CARD_NODES) + slack, free.to, tree.markupSize),
  };
}

/** How a text next to a value may qualify it. Buttons and headings speak of something else. */
function kindOfLabel(tree: Tree, label: number, value: number): Trait['kind'] | undefined {
  if (Math.abs(label - value) > MAX_LABEL_DISTANCE) return undefined;
  const common = tree.commonAncestor(label, value);
  let isApart = false;
  for (let above = tree.parent[label]; above !== common; above = tree.parent[above]) {
    const { name, block, group } = tree.tag[above];
    if (name === 'button' || group === 'HTML_HEADING') return undefined;
    isApart ||= block || name === 'a';
  }
  for (let node = Math.min(label, value); node < Math.max(label, value); node++)
    isApart ||= tree.tag[node].name === 'br';
  return isApart ? 'line' : 'words';
}

function isNextTo(tree: Tree, node: number, first: number, last: number): boolean {
  const [from, to] = node < first ? [node, first] : [last, node];
  let between = 0;
  for (let at = from + 1; at < to && between <= MAX_TEXTS_BETWEEN; at++)
    if (tree.isText(at) && /\p{L}/u.test(tree.rawText(at))) between++;
  return between <= MAX_TEXTS_BETWEEN;
}

/** The whole part of the first number in a text, which is enough to tell the higher of two prices. */
const sizeOf = (text: string): number => Number(digitsOf((text.match(NUMERAL)?.[0] ?? '').replace(/[.,]\d\d?$/, '')));

/** The traits of a price. Without `hit`, those of a record that has none, in which `pageSign` tells an amount. */
export function priceTraits(
  tree: Tree,
  { from, to }: Range,
  hit: Hit | undefined,
  others: Hit[],
  pageSign?: string,
): Trait[] {
  const traits: Trait[] = [];
  const digits = hit ? digitsOf(hit.text) : '';
  const sign = hit ? signIn(hit.text) : pageSign;
  const isTaken = (node: number): boolean =>
    others.some((other) => tree.holds(other.node, node) && !(hit && tree.holds(other.node, hit.node)));
  for (let node = from; node < to; node++) {
    if (!tree.isText(node) || !mayBeAmount(tree, node)) continue;
    const text = tree.rawText(node);
    const isInside = hit !== undefined && tree.holds(hit.node, node) && tree.end[hit.node] - hit.node <= MAX_BOX_NODES;
    const isMoney = MONEY.test(text) || Boolean(sign && hasSign(tree, node, sign));
    if (!(isInside || isMoney) || isTaken(node)) continue;
    const own = digitsOf(text);
    // Markup may cut a price into its whole part, its cents and its sign.
    const isPiece = digits.includes(own) && (own ? signIn(text).length <= MAX_SIGN_LENGTH / 2 : isInside);
    const isOwn = hit !== undefined && (isPiece || (own !== '' && own.includes(digits)));
    if (!isOwn && !isMoney) continue;
    if (!isOwn && !MONEY.test(text) && others.some((other) => text.includes(other.text))) continue;
    const parent = tree.parent[node];
    const outer = isOwn && parent > from + 1 ? `${holderOf(tree, tree.parent[parent])} ` : '';
    const name = `${outer}${holderOf(tree, parent)} ${isOwn ? 'is' : hit ? 'shows' : 'shows only'} ${masked(phraseAround(text, isOwn ? hit.text : undefined, others))}`;
    traits.push({ name, kind: isOwn ? 'own' : 'other', node });
  }
  return hit ? withNeighbours(tree, { from, to }, hit, traits, isTaken) : traits;
}

/** Tells which of a record's amounts stand next to its price, and adds the words on either side of that. */
function withNeighbours(
  tree: Tree,
  { from, to }: Range,
  hit: Hit,
  traits: Trait[],
  isTaken: (node: number) => boolean,
): Trait[] {
  const own = traits.filter(({ kind }) => kind === 'own').map(({ node }) => node);
  const inside = own.filter((node) => tree.holds(hit.node, node));
  // A value that is read from an attribute, or from beside its element, is shown elsewhere.
  const shown = inside.length ? inside : own.slice(0, 1);
  const [first, last] = [shown[0] ?? hit.node, shown.at(-1) ?? hit.node];
  for (const amount of traits) {
    if (amount.kind !== 'other' || !isNextTo(tree, amount.node, first, last)) continue;
    // An old price and a new one may trade places in the same markup.
    const isTwin = shown.some((node) => isDressedAlike(tree, tree.parent[node], tree.parent[amount.node]));
    amount.name += isTwin && sizeOf(tree.rawText(amount.node)) < sizeOf(hit.text) ? ', which is less' : ' beside it';
    amount.kind = 'beside';
  }
  for (const step of shown.length ? ([-1, 1] as const) : []) {
    const edge = step < 0 ? first : last;
    let node = nearestText(tree, edge + step, step);
    while (node >= from && node < to && hit.text.includes(nodeText(tree, node)))
      node = nearestText(tree, node + step, step);
    if (node < from || node >= to || isTaken(node) || traits.some((trait) => trait.node === node)) continue;
    const text = nodeText(tree, node);
    const introducesNext = step > 0 && /[:：]$/.test(text);
    const kind = !introducesNext && kindOfLabel(tree, node, edge);
    if (kind) traits.push({ name: holderOf(tree, tree.parent[node]) + SAYS + masked(text), kind, node });
  }
  return traits;
}

/** Whether a value stands in a class that none of a site's shapes has. */
export function hasNewClass({ name }: Trait, shapes: Counter): boolean {
  const classesIn = (trait: string): string[] => trait.split(' is ')[0].match(/\.[^ .]+/g) ?? [];
  const known = new Set(Object.keys(shapes).flatMap((shape) => (shape.includes(' is ') ? classesIn(shape) : [])));
  return classesIn(name).some((each) => !known.has(each));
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
    tests.set(
      shapes,
      (test = ({ name, kind }) => names.has(name) || ((kind === 'words' || kind === 'line') && isVaried(name))),
    );
  }
  return test;
}
