import { mean, spread } from '../page/statistics.js';
import { isUnder, OTHER_AMOUNT, strikesOut } from '../page/cues.js';
import { nodeText } from '../page/text.js';
import type { Range, Tree } from '../page/tree.js';
import { parsePrice } from '../values/price.js';
import type { FoundRecord } from '../wrapper/apply.js';
import { typedTexts } from '../wrapper/cut.js';
import { labelBefore } from '../profile/surroundings.js';

/* What a page holds beside the values that were extracted. */

const PRICE_SIGN = /\p{Sc}|\d[.,]\d\d(?![\d.,])|\d ?(?:円|원|元|zł|kr|Kč|Ft|CHF|EUR|USD)/u;
const MAX_PRICE_TEXT = 80;
const MAX_OTHER_LENGTH = 200;

function extentOf({ territory: { tree, element, free }, values }: FoundRecord): Range {
  const nodes = Object.values(values)
    .flatMap((hits) => hits.map(({ node }) => node))
    .filter((node) => node >= free.from && node < free.to);
  return { from: Math.min(element.from, ...nodes), to: Math.max(element.to, ...nodes.map((node) => tree.end[node])) };
}

export interface Leftovers {
  recordText: number;
  frameText: number;
  /** Prices inside records. */
  prices: number;
  /** Prices that no record claims. */
  strays: number;
  /** Siblings of records that are about as large, and are none. */
  orphans: number;
}

const textLength = (tree: Tree, node: number): number => Math.min(400, Math.abs(tree.detail[node]) - tree.offset[node]);

function orphansAmong(tree: Tree, found: FoundRecord[], claimed: Uint8Array): number {
  const elements = found
    .map(({ territory }) => territory.element.from)
    .filter((node) => node > 0 && node < tree.markupSize);
  const size = mean(elements.map((node) => tree.end[node] - node));
  const tags = new Set(elements.map((node) => tree.tag[node].name));
  const isOrphan = (node: number): boolean =>
    tags.has(tree.tag[node].name) &&
    Math.abs(Math.log((tree.end[node] - node) / size)) < 0.7 &&
    !claimed.subarray(node, tree.end[node]).includes(1) &&
    nodeText(tree, node) !== '';
  return [...new Set(elements.map((node) => tree.parent[node]))].flatMap((parent) =>
    tree.children(parent).filter(isOrphan),
  ).length;
}

export function leftoversOf(tree: Tree, found: FoundRecord[], priced: boolean): Leftovers {
  const claimed = new Uint8Array(tree.size);
  for (const record of found) {
    const { from, to } = extentOf(record);
    claimed.fill(1, from, to);
    for (const hits of Object.values(record.values)) for (const { node } of hits) claimed.fill(1, node, tree.end[node]);
  }
  const leftovers = { recordText: 0, frameText: 0, prices: 0, strays: 0, orphans: orphansAmong(tree, found, claimed) };
  for (let node = 0; node < tree.markupSize; node++) {
    if (!tree.isText(node)) continue;
    const length = textLength(tree, node);
    leftovers[claimed[node] ? 'recordText' : 'frameText'] += length;
    if (priced && length < 3 * MAX_PRICE_TEXT && PRICE_SIGN.test(tree.rawText(node)))
      leftovers[claimed[node] ? 'prices' : 'strays']++;
  }
  return leftovers;
}

/** Whether a record shows a somewhat lower price than `amount`, as it does when `amount` is only the list price. */
export function isUndercut(record: FoundRecord, amount: number): boolean {
  const { tree } = record.territory;
  const { from, to } = extentOf(record);
  for (let node = from; node < Math.min(to, from + 400); node++) {
    const text = tree.isText(node) ? nodeText(tree, node) : '';
    if (text.length > MAX_PRICE_TEXT || !PRICE_SIGN.test(text) || /\b(?:save|off|ship|mo|month|per)\b|\//i.test(text))
      continue;
    const other = parsePrice(typedTexts('price', text, { marked: true })[0] ?? '')?.amount ?? 0;
    if (other < 0.4 * amount || other > amount - 1) continue;
    if (!isUnder(tree, node, strikesOut) && !OTHER_AMOUNT.test(labelBefore(tree, node))) return true;
  }
  return false;
}

/** Texts in and around a record that are none of its values. */
export function otherTexts({ territory: { tree, free }, values }: FoundRecord, limit: number): string[] {
  const hosts = Object.values(values).flatMap((hits) => hits.map(({ node }) => node));
  const taken = new Set(Object.values(values).flatMap((hits) => hits.map(({ text }) => text)));
  const nodes: number[] = [];
  for (let node = free.from; node < Math.min(free.to, tree.markupSize); node++) {
    if (tree.isText(node) && !hosts.some((host) => tree.holds(host, node))) nodes.push(node);
  }
  return spread(nodes, limit)
    .map((node) => nodeText(tree, node))
    .filter((text) => text.length > 1 && !taken.has(text))
    .map((text) => text.slice(0, MAX_OTHER_LENGTH));
}
