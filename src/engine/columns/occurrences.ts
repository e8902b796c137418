import { best } from '../page/statistics.js';
import { fold, nodeText, resolveUrl } from '../page/text.js';
import type { Range, Tree } from '../page/tree.js';
import type { ValueField } from '../values/fields.js';
import { findTyped } from '../values/find.js';
import { meaningsOf } from '../values/parse-value.js';
import { withoutTracking } from '../values/url.js';
import { isScannable } from '../wrapper/cut.js';
import { compileSource, LAZY_SOURCES } from '../wrapper/reading.js';

/** Where a page shows a value: over the text nodes `first` to `last`, or in an attribute of the element `first`. */
export interface Occurrence {
  first: number;
  last: number;
  attribute?: string;
}

export interface Span {
  start: number;
  end: number;
}

const MAX_OCCURRENCES = 400;
const MAX_ATTRIBUTE_LENGTH = 3000;
const MAX_TYPED_NODES = 12;
const ADDRESS_ATTRIBUTES = /href|src|url|link|content|poster|action|style|original|lazy|image/;
const WORD_CHARACTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Hangul}\p{sc=Arabic}\p{sc=Hebrew}\d]/u;
const FOLDED_ASCII = Array.from({ length: 128 }, (_, code) => fold(String.fromCharCode(code)));

function indexText(tree: Tree): { folded: string; nodes: number[]; starts: number[] } {
  const index = { folded: '', nodes: [] as number[], starts: [] as number[] };
  for (let node = 0; node < tree.size; node++) {
    const text = tree.isText(node) ? fold(nodeText(tree, node)) : '';
    if (!text) continue;
    index.nodes.push(node);
    index.starts.push(index.folded.length);
    index.folded += text;
  }
  return index;
}

/** The index of the last entry that is at most `value`. */
function floorIndex(sorted: number[], value: number, length: number = sorted.length): number {
  let [low, high] = [0, length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

const sameAddress = (one: string, other: string): boolean => withoutTracking(one) === withoutTracking(other);

function literalSpans(text: string, wanted: string): Span[] {
  const whole = fold(text);
  if (whole === wanted) return [{ start: 0, end: text.length }];
  if (!whole.includes(wanted)) return [];
  let folded = '';
  const origins: number[] = [];
  let at = 0;
  for (const character of text) {
    folded += FOLDED_ASCII[character.charCodeAt(0)] ?? fold(character);
    while (origins.length < folded.length) origins.push(at);
    at += character.length;
  }
  const joined = (index: number): boolean =>
    WORD_CHARACTER.test(text.charAt(index - 1)) && WORD_CHARACTER.test(text.charAt(index));
  const spans: Span[] = [];
  for (let found = folded.indexOf(wanted); found >= 0; found = folded.indexOf(wanted, found + 1)) {
    const [start, last] = [origins[found], origins[found + wanted.length - 1]];
    const end = last + String.fromCodePoint(text.codePointAt(last) ?? 0).length;
    if (!joined(start) && !joined(end)) spans.push({ start, end });
  }
  return spans;
}

const meaningLists = (_: Tree): Map<string, string[]> => new Map();

function meaningsOfValue(tree: Tree, field: ValueField, text: string): string[] {
  const known = tree.memo(meaningLists);
  const key = `${field.type} ${text}`;
  if (!known.has(key)) known.set(key, meaningsOf(field, text));
  return known.get(key) as string[];
}

/** Where a value stands in a text that was read from a page. */
export function spansOf(tree: Tree, field: ValueField, text: string, value: string): Span[] {
  const wanted = fold(value);
  if (!wanted || !text) return [];
  const { type } = field;
  if (type === 'url') {
    return sameAddress(resolveUrl(tree, text), resolveUrl(tree, value)) ? [{ start: 0, end: text.length }] : [];
  }
  const meanings = isScannable(type) ? meaningsOfValue(tree, field, value) : [];
  const literal = type === 'price' && meanings.length ? [] : literalSpans(text, wanted);
  if (literal.length || !isScannable(type)) return literal;
  return findTyped(type, text).filter(({ start, end }) =>
    meaningsOfValue(tree, field, text.slice(start, end)).some(
      // An example may give only the lower end of a range.
      (meaning) => meanings.includes(meaning) || meanings.includes(meaning.replace(/ .*/, ' undefined')),
    ),
  );
}

/** The attributes of the elements in whose source a pattern stands. Searching the source is quicker than reading them all. */
function attributesNear(tree: Tree, { from, to }: Range, pattern: string): { node: number; name: string }[] {
  const nodes = new Set<number>();
  const source = from < tree.markupSize ? tree.source({ from, to }) : '';
  for (const { index } of source.matchAll(new RegExp(pattern || '<', 'gi')))
    nodes.add(floorIndex(tree.offset, tree.offset[from] + index, tree.markupSize));
  return [...nodes].flatMap((node) => tree.attributeNames(node).map((name) => ({ node, name })));
}

/** A piece of a text that markup is unlikely to spell with an entity or an escape. */
const plainestPiece = (text: string): string =>
  best(text.match(/[a-z\d]{3,}/gi) ?? text.match(/[\p{L}\d]+/gu) ?? [], ({ length }) => length) ?? '';

function addressOccurrences(tree: Tree, range: Range, field: ValueField, value: string): Occurrence[] {
  const wanted = resolveUrl(tree, value);
  // A relative link may be no more than the last step of the path, or than the query.
  const step = /[^/]*\/?$/.exec(URL.parse(wanted)?.pathname ?? '')?.[0] ?? '';
  const piece = plainestPiece(step.replace(/%../g, ' '));
  const found: Occurrence[] = [];
  for (const { node, name } of attributesNear(tree, range, piece && `${piece}|=["']?\\?`)) {
    if (!ADDRESS_ATTRIBUTES.test(name)) continue;
    const attribute = LAZY_SOURCES.includes(name) ? 'src' : name;
    const link = compileSource({ source: `@${attribute}` }, field)(tree, node);
    if (link && sameAddress(resolveUrl(tree, link), wanted)) found.push({ first: node, last: node, attribute });
  }
  return found;
}

function literalOccurrences(tree: Tree, range: Range, value: string): Occurrence[] {
  const wanted = fold(value);
  const { folded, nodes, starts } = tree.memo(indexText);
  const found: Occurrence[] = [];
  const start = starts[floorIndex(nodes, range.from)] ?? 0;
  const part = folded.slice(start, starts[floorIndex(nodes, range.to) + 1]);
  for (let at = part.indexOf(wanted); at >= 0 && found.length < MAX_OCCURRENCES; at = part.indexOf(wanted, at + 1)) {
    const first = nodes[floorIndex(starts, start + at)];
    const last = nodes[floorIndex(starts, start + at + wanted.length - 1)];
    if (first >= range.from && last < range.to && found.at(-1)?.first !== first) found.push({ first, last });
  }
  for (const { node, name } of attributesNear(tree, range, plainestPiece(value))) {
    if (found.length >= 2 * MAX_OCCURRENCES) break;
    const raw = tree.attribute(node, name) ?? '';
    if (raw.length < wanted.length / 3 || raw.length > MAX_ATTRIBUTE_LENGTH) continue;
    const text = fold(raw);
    // A short value turns up in addresses and scripts by chance.
    const plausible = text.length < wanted.length * 3 + 20 || (wanted.length > 5 && !name.startsWith('on'));
    if (plausible && name !== 'style' && text.includes(wanted))
      found.push({ first: node, last: node, attribute: name });
  }
  return found;
}

/** Finds a typed value that the page spells in another way, or splits over elements. */
function typedOccurrences(tree: Tree, { from, to }: Range, field: ValueField, value: string): Occurrence[] {
  const read = compileSource({ source: 'text', struck: true }, field);
  // Parsing is slow, and any spelling has these digits: a year's last two, or a number's without its outer zeros.
  const numeral = field.type === 'date' ? /\d\d(\d\d)\b/.exec(value)?.[1] : /\d[\d.,]*/.exec(value)?.[0];
  const digits = numeral?.replace(/\D/g, '').replace(/^0+|0+$/g, '') ?? '';
  const found: Occurrence[] = [];
  for (let node = to - 1; node >= from; node--) {
    if (tree.end[node] - node > MAX_TYPED_NODES || (found.at(-1)?.first ?? Infinity) < tree.end[node]) continue;
    if (
      !/\d/.test(nodeText(tree, node)) ||
      !nodeText(tree, node).replace(/\D/g, '').includes(digits) ||
      !spansOf(tree, field, read(tree, node), value).length
    )
      continue;
    let first = node;
    while (!tree.isText(first)) first++;
    let last = tree.end[node] - 1;
    while (!tree.isText(last)) last--;
    found.push({ first, last });
  }
  return found.reverse();
}

function search(tree: Tree, range: Range, field: ValueField, value: string): Occurrence[] {
  if (!fold(value)) return [];
  const shows = ({ first, last, attribute }: Occurrence): boolean =>
    first !== last ||
    spansOf(tree, field, attribute ? (tree.attribute(first, attribute) ?? '') : nodeText(tree, first), value).length >
      0;
  if (field.type === 'url') {
    const addresses = addressOccurrences(tree, range, field, value);
    return addresses.length ? addresses : literalOccurrences(tree, range, value).filter(shows);
  }
  const found = literalOccurrences(tree, range, value).filter(shows);
  if (!isScannable(field.type)) return found;
  const inText = found.some(({ attribute, first }) => !attribute && first < tree.markupSize);
  return inText ? found : [...found, ...typedOccurrences(tree, range, field, value)];
}

const searches = (_: Tree): Map<string, Occurrence[]> => new Map();

/** Finds an example's value in text and in attributes, whatever its spacing, case, quotes or currency sign. */
export function findOccurrences(tree: Tree, range: Range, field: ValueField, value: string): Occurrence[] {
  const [done, key] = [tree.memo(searches), `${field.type} ${range.from} ${range.to} ${value}`];
  if (!done.has(key)) done.set(key, search(tree, range, field, value));
  return done.get(key) as Occurrence[];
}

/** A quick test that a page may hold a text at all. A site has many known records, and a page shows few of them. */
export const mayShow = (tree: Tree, value: string): boolean =>
  tree.memo(indexText).folded.includes(fold(value)) || tree.memo(foldedAttributes).includes(fold(value));

function foldedAttributes(tree: Tree): string {
  const all = attributesNear(tree, { from: 0, to: tree.markupSize }, '');
  return fold(all.map(({ node, name }) => tree.attribute(node, name)?.slice(0, MAX_ATTRIBUTE_LENGTH)).join('|'));
}
