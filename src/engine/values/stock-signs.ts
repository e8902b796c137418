import { hides } from '../page/cues.js';
import { signatureOf } from '../page/marks.js';
import { nodeText } from '../page/text.js';
import { holdsAny, type Range, type Tree } from '../page/tree.js';
import { remembering } from '../vocabulary/meaning.js';
import {
  BUY,
  IN_STOCK,
  NOTIFY_ME,
  ON_ORDER,
  ORDER,
  PARTIAL_STOCK,
  SOLD_OUT,
  VARIANT_PICKER,
} from '../vocabulary/stock.js';

export type StockWord = 'sold-out' | 'notify' | 'in-stock' | 'on-order' | 'buy' | 'cannot-buy';

/** Something on a page that speaks of stock. */
export interface StockSign {
  node: number;
  says: StockWord;
  /** `state`: a class of an element around the product's price or title, by which a theme shows one badge of several. */
  by: 'text' | 'button' | 'state';
  /** The same for the same sign on another product. */
  name: string;
}

const MAX_SIGN_LENGTH = 70;
const MAX_BUTTON_NODES = 30;
const PICKER_TAGS = new Set(['select', 'option', 'label', 'fieldset']);
const PICKER_REACH = 4;

const wordIn = remembering((text): StockWord | '' => {
  if (text.length > MAX_SIGN_LENGTH || text.endsWith('?')) return '';
  if (NOTIFY_ME.in(text)) return SOLD_OUT.in(text) ? 'sold-out' : 'notify';
  if (ON_ORDER.in(text)) return 'on-order';
  if (SOLD_OUT.in(text)) return PARTIAL_STOCK.in(text) ? '' : 'sold-out';
  if (!IN_STOCK.in(text) || PARTIAL_STOCK.in(text)) return '';
  return /^0 |: ?0$/.test(text) ? 'sold-out' : 'in-stock';
});

const wordOfName = remembering((names): StockWord | '' => {
  // As in `hide-if-sold-out` or `is-not-sold-out`.
  const own = names.replace(/\S*(?:(?<![a-z])(?:if|when|hide|show)|not?[_-]+(?:sold|out)|false|cat-|tag-)\S*/gi, '');
  return SOLD_OUT.names(own) ? 'sold-out' : /(?<![a-z])in[_-]?stock/i.test(own) ? 'in-stock' : '';
});

function isButton(tree: Tree, node: number): boolean {
  const { name } = tree.tag[node];
  if (name === 'input') return /submit|button|image/i.test(tree.attribute(node, 'type') ?? '');
  if (tree.end[node] - node > MAX_BUTTON_NODES) return false;
  return name === 'button' || name === 'a' || /btn|button/i.test(tree.attribute(node, 'class') ?? '');
}

function isInPicker(tree: Tree, node: number, own: number[]): boolean {
  for (let level = 0; level < PICKER_REACH && node > 0; level++, node = tree.parent[node]) {
    if (holdsAny(own, node, tree.end[node])) break;
    const names = (tree.attribute(node, 'class') ?? '').replace(/\S*(?:text|font|-size-)\S*/g, '');
    if (PICKER_TAGS.has(tree.tag[node].name) || VARIANT_PICKER.names(names)) return true;
  }
  return false;
}

function buttonWord(tree: Tree, node: number): StockWord | '' {
  const texts: string[] = [];
  for (let inner = node + 1; inner < tree.end[node]; inner++) {
    if (tree.isText(inner)) texts.push(nodeText(tree, inner));
    else if (hides(tree, inner)) inner = tree.end[inner] - 1;
  }
  const said =
    texts.join(' ') ||
    (['value', 'aria-label', 'title', 'alt'].map((name) => tree.attribute(node, name)).find(Boolean) ?? '');
  const word = wordIn(said);
  const isLink = tree.tag[node].name === 'a' && !/btn|button/i.test(tree.attribute(node, 'class') ?? '');
  const saysBuy = said.length <= MAX_SIGN_LENGTH && (isLink ? BUY.is(said) : BUY.in(said) || ORDER.is(said));
  const isNamed = ['class', 'id', 'name'].some((name) => BUY.names(tree.attribute(node, name)));
  const disabled =
    tree.attribute(node, 'disabled') !== undefined ||
    /(?:^|[\s_-])disabled(?:$|\s)/.test(tree.attribute(node, 'class') ?? '');
  // A button may hold both of its labels.
  if ((word === 'sold-out' || word === 'notify') && (disabled || !saysBuy)) return word;
  return saysBuy || isNamed ? (disabled ? 'cannot-buy' : 'buy') : '';
}

/**
 * The signs of stock that are shown in a range. `own` are the nodes of the product's title and price, in order: their
 * words are no signs, and the classes around them are.
 */
export function stockSignsIn(tree: Tree, { from, to }: Range, own: number[]): StockSign[] {
  const signs: StockSign[] = [];
  const add = (node: number, says: StockWord | '', by: StockSign['by']): void => {
    if (!says || (by !== 'state' && isInPicker(tree, node, own))) return;
    const place = [node, tree.parent[node]].map((each) => signatureOf(tree, Math.max(0, each)));
    signs.push({ node, says, by, name: `${says} ${place[1]}>${place[0]}` });
  };
  for (let node = Math.max(1, from); node < Math.min(to, tree.markupSize); node++) {
    if (tree.isText(node)) {
      const isTitle = own.some((each) => tree.holds(each, node) && tree.end[each] - each <= 2);
      if (!isTitle || SOLD_OUT.is(nodeText(tree, node))) add(tree.parent[node], wordIn(nodeText(tree, node)), 'text');
    } else if (holdsAny(own, node, tree.end[node])) {
      add(node, wordOfName(tree.attribute(node, 'class') ?? ''), 'state');
    } else if (hides(tree, node)) {
      node = tree.end[node] - 1;
    } else if (tree.end[node] === node + 1 && SOLD_OUT.is(tree.attribute(node, 'class')?.split(' ').at(-1) ?? '')) {
      // A style sheet writes the badge.
      add(node, 'sold-out', 'text');
    } else if (tree.tag[node].name === 'img') {
      if (SOLD_OUT.is(tree.attribute(node, 'alt') ?? '')) add(node, 'sold-out', 'text');
    } else if (isButton(tree, node) && (tree.tag[node].name !== 'div' || tree.end[node] - node <= 3)) {
      const word = buttonWord(tree, node);
      add(node, word, 'button');
      if (word) node = tree.end[node] - 1;
    }
  }
  return signs;
}
