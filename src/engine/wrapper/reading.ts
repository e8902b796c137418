import { isBadge, isUnder, strikesOut } from '../page/cues.js';
import { markTest } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import { collapse, resolveUrl, textOf } from '../page/text.js';
import { NONE, type Range, type Tree } from '../page/tree.js';
import type { ValueField } from '../values/fields.js';
import { pricesIn } from '../values/price-in-force.js';
import { compileCut, type Cut } from './cut.js';
import { priceAfter, priceBesideStruck } from './sale-price.js';

/** All of a node's text, only the text directly in it, the line that starts with it, or `@attribute`. */
export type Source = 'text' | 'own' | 'line' | `@${string}`;

/** How a node that a rule found becomes values. */
export interface Reading {
  source: Source;
  /** Marks of elements whose text is left out, such as badges. In a line, such an element ends it. */
  drop?: string[];
  /** Block tags that a line runs on through. */
  through?: string[];
  /** The field is the struck-out price. */
  struck?: boolean;
  /** A sale price beside the node takes its place. */
  sale?: boolean;
  /** A higher price that a dash joins to the node is the upper end of its range. */
  range?: boolean;
  /** The node is a whole price box or record, and the value is its price in force or its old price. */
  amount?: 'price' | 'oldPrice';
  /** Badges are left out, even of kinds that no example had. */
  noBadges?: boolean;
  cut?: Cut;
}

export type Reader = (tree: Tree, node: number) => string[];

/** Where pages keep an image's address while `src` holds a spacer. */
export const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original', 'data-lazy', 'data-srcset'];
const MAX_LINE_SIBLINGS = 60;
const MAX_PRICE_NODES = 12;

function addressIn(tree: Tree, node: number, name: string): string {
  const lazy = name === 'src' ? LAZY_SOURCES.find((source) => tree.attribute(node, source)) : undefined;
  const value = tree.attribute(node, lazy ?? name)?.trim() ?? '';
  const address = (lazy ?? name).endsWith('srcset')
    ? value.split(/,?\s/)[0]
    : name === 'style'
      ? (/url\(\s*['"]?([^'")]+)/.exec(value)?.[1] ?? '')
      : value;
  if (!/^(?:data:|javascript:|#?$)/i.test(address)) return address;
  return name === 'src' ? firstOfSets(tree, node) : '';
}

/** An image that has no address of its own shows one of its set of sources, or of its picture's. */
function firstOfSets(tree: Tree, image: number): string {
  const parent = tree.parent[image];
  const sources = parent >= 0 && tree.tag[parent].name === 'picture' ? tree.children(parent) : [];
  const sets = [image, ...sources].flatMap((node) =>
    ['srcset', 'data-srcset'].map((set) => addressIn(tree, node, set)),
  );
  return sets.find(Boolean) ?? '';
}

function lineFrom(tree: Tree, node: number, ends: (sibling: number) => boolean): Range {
  let last = node;
  for (let count = 0; count < MAX_LINE_SIBLINGS; count++) {
    const next = tree.nextSibling(last);
    if (next === NONE || ends(next)) break;
    last = next;
  }
  return { from: node, to: tree.end[last] };
}

/** Restores the decimal mark of a price whose cents are set apart by markup alone, as in `32<sup>59</sup>`. */
function withDecimalMark(tree: Tree, { from, to }: Range, text: string): string {
  if (to - from < 3 || to - from > MAX_PRICE_NODES || /\d[.,]\d\d?(?!\d)/.test(text)) return text;
  let whole = '';
  for (let node = from; node < to; node++) {
    if (!tree.isText(node)) continue;
    const part = collapse(tree.rawText(node));
    if (whole && /^\d\d$/.test(part)) {
      const mark = /\.\d{3}/.test(text) ? ',' : '.';
      return text.replace(new RegExp(`(?<=${whole}) ?${part}(?!\\d)`), `${mark}${part}`);
    }
    whole = /\d+$/.exec(part)?.[0] ?? '';
  }
  return text;
}

/** The text that a reading sees at a node, before any cut. */
export function compileSource(reading: Reading, { type }: ValueField): (tree: Tree, node: number) => string {
  const { source, through = [], amount } = reading;
  if (source[0] === '@') {
    const name = source.slice(1);
    if (type === 'url') return (tree, node) => addressIn(tree, node, name);
    return (tree, node) => collapse(tree.attribute(node, name) ?? '');
  }
  if (amount) return (tree, node) => pricesIn(tree, tree.rangeOf(node))[amount]?.text ?? '';
  const drops = (reading.drop ?? []).map(markTest);
  const inForce = type === 'price' && !reading.struck;
  return (tree, node) => {
    if (inForce && isUnder(tree, node, strikesOut)) return reading.sale ? priceBesideStruck(tree, node) : '';
    const beside = reading.sale || reading.range ? priceAfter(tree, node, reading) : undefined;
    if (beside) return beside;
    const dropped = (element: number): boolean => drops.some((has) => has(tree, element));
    const endsLine = (next: number): boolean =>
      (tree.tag[next].block && !through.includes(tree.tag[next].name)) || dropped(next);
    const range = source === 'line' ? lineFrom(tree, node, endsLine) : tree.rangeOf(node);
    const skip = (element: number): boolean =>
      element !== node && (source === 'own' || dropped(element) || (inForce && strikesOut(tree, element)));
    const bare = reading.noBadges
      ? textOf(tree, range, (element) => skip(element) || (element !== node && isBadge(tree, element)))
      : '';
    const text = bare || textOf(tree, range, skip);
    return type === 'price' ? withDecimalMark(tree, range, text) : text;
  };
}

export function compileReading(reading: Reading, field: ValueField, classes?: Classes): Reader {
  const read = compileSource(reading, field);
  const cut = compileCut(reading.cut ?? {}, field.type, Boolean(field.many), classes);
  if (field.type === 'url') return (tree, node) => cut(read(tree, node)).map((link) => resolveUrl(tree, link));
  return (tree, node) => cut(read(tree, node));
}
