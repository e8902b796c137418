import { hides, isUnder, strikesOut } from '../../page/cues.js';
import { classesOf, markTest } from '../../page/marks.js';
import { nodeText } from '../../page/text.js';
import { NONE, type Place, type Range, type Tree } from '../../page/tree.js';
import type { ValueField } from '../../values/fields.js';
import { compileSource, type Reading } from '../../wrapper/reading.js';
import { spansOf, type Occurrence, type Span } from '../../columns/occurrences.js';

/** A node and a way of reading it that gives a text with the value in it. */
export interface Spot extends Place {
  reading: Reading;
  text: string;
  spans: Span[];
  /** How unlikely a person is to have meant this: 0 for an element that shows exactly the value. */
  cost: number;
}

const MAX_LEVELS = 4;
const MAX_HOST_NODES = 120;
const MAX_HOST_TEXT = 2500;
const NAMING_ATTRIBUTES = new Set(['@title', '@content', '@aria-label', '@datetime', '@href', '@src']);

/** The most telling mark of an element, for leaving it out. */
export function dropMarkOf(tree: Tree, element: number): string {
  const [name] = classesOf(tree, element);
  return name ? `.${name}` : tree.tag[element].name;
}

/** Marks of the elements in `host` that hold text but none of the value, if they tell those from the others. */
function marksAround(tree: Tree, host: number, { first, last }: Occurrence): string[] {
  const marks = new Set<string>();
  const kept: number[] = [];
  for (let node = host + 1; node < tree.end[host]; node++) {
    if (tree.isText(node)) continue;
    if (node <= last && tree.end[node] > first) kept.push(node);
    else {
      if (nodeText(tree, node)) marks.add(dropMarkOf(tree, node));
      node = tree.end[node] - 1;
    }
  }
  return [...marks].filter((mark) => !kept.some((node) => markTest(mark)(tree, node)));
}

function lineReadings(tree: Tree, { first, last }: Occurrence, level: number): [number, Reading][] {
  const common = tree.commonAncestor(first, last);
  const parent = tree.ancestor(first === last ? tree.parent[first] : common, level);
  if (parent === NONE) return [];
  const [opening, closing] = [tree.childToward(parent, first), tree.childToward(parent, last)];
  if (tree.tag[opening].block && opening === closing) return [];
  const through = new Set<string>();
  for (let node = tree.nextSibling(opening); node !== NONE && node <= closing; node = tree.nextSibling(node)) {
    if (tree.tag[node].block) through.add(tree.tag[node].name);
  }
  let start = opening;
  for (
    let before = tree.previousSibling(start);
    before !== NONE && !tree.tag[before].block && opening - before < MAX_HOST_NODES;
  ) {
    start = before;
    before = tree.previousSibling(start);
  }
  const reading: Reading = { source: 'line', ...(through.size > 0 && { through: [...through] }) };
  let after = tree.nextSibling(closing);
  while (after !== NONE && through.has(tree.tag[after].name)) after = tree.nextSibling(after);
  const stop = after !== NONE && !tree.isText(after) && !tree.tag[after].block;
  const readings = stop ? [reading, { ...reading, drop: [dropMarkOf(tree, after)] }] : [reading];
  return [...new Set([opening, start])].flatMap((node) => readings.map((each): [number, Reading] => [node, each]));
}

function readingsAround(tree: Tree, occurrence: Occurrence): [node: number, reading: Reading, cost: number][] {
  const { first, last, attribute } = occurrence;
  if (attribute) {
    const source = `@${attribute}` as const;
    return [[first, { source }, NAMING_ATTRIBUTES.has(source) ? 0.5 : 1]];
  }
  const found: [number, Reading, number][] = [];
  let host = tree.commonAncestor(first, last);
  if (tree.isText(host)) {
    found.push([host, { source: 'text' }, 0.3]);
    host = tree.parent[host];
  }
  for (let level = 0; level < MAX_LEVELS && host > 0 && tree.end[host] - host <= MAX_HOST_NODES; level++) {
    found.push([host, { source: 'text' }, 0.1 * level]);
    const drop = level < 2 ? marksAround(tree, host, occurrence) : [];
    if (drop.length && drop.length <= 3) found.push([host, { source: 'text', drop }, 0.25 + 0.2 * level]);
    if (drop.length && level === 0) found.push([host, { source: 'own' }, 0.35]);
    host = tree.parent[host];
  }
  for (const level of [0, 1]) {
    for (const [node, reading] of lineReadings(tree, occurrence, level))
      found.push([node, reading, 0.28 + 0.2 * level]);
  }
  return found;
}

/** Every plausible way of reading a value at one of its occurrences, from a node within `range`. */
export function spotsAt(tree: Tree, occurrence: Occurrence, range: Range, field: ValueField, value: string): Spot[] {
  const struck = field.type === 'price' && isUnder(tree, occurrence.first, strikesOut);
  const unseen = (isUnder(tree, occurrence.first, hides) ? 0.3 : 0) + (occurrence.first >= tree.markupSize ? 1.5 : 0);
  const headline = isUnder(tree, occurrence.first, (_, element) => tree.tag[element].name === 'h1') ? -0.4 : 0;
  const plain = new Map<number, string>();
  return readingsAround(tree, occurrence).flatMap(([node, base, cost]) => {
    if (node < range.from || node >= range.to) return [];
    const reading = struck ? { ...base, struck } : base;
    const text = compileSource(reading, field)(tree, node);
    if (reading.source === 'text' && !reading.drop) plain.set(node, text);
    // An element that is a whole line says no more when read as one.
    else if (reading.source === 'line' && tree.nextSibling(node) === NONE && plain.get(node) === text) return [];
    const spans = text.length <= MAX_HOST_TEXT ? spansOf(tree, field, text, value) : [];
    if (!spans.length) return [];
    const extra = text.length - (spans[0].end - spans[0].start);
    const cutCost = extra ? 0.3 + 0.12 * Math.log1p(extra) : 0;
    return [{ tree, node, reading, text, spans, cost: cost + cutCost + unseen + headline + (struck ? 0.6 : 0) }];
  });
}
