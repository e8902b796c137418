import { mean, spread } from '../../page/statistics.js';
import { fold, nodeText } from '../../page/text.js';
import type { Range, Tree } from '../../page/tree.js';
import type { FoundRecord } from '../../wrapper/apply.js';

/* What a page holds beside the values that were extracted. */

const PRICE_SIGN = /\p{Sc}|\d[.,]\d\d(?![\d.,])|\d ?(?:円|원|元|zł|kr|Kč|Ft|CHF|EUR|USD)/u;
const MAX_PRICE_TEXT = 240;
const MAX_SKIPPED = 50;
const MAX_NAME_LENGTH = 300;
const COMPARED_RECORDS = 100;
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

export const looksPriced = (tree: Tree, node: number): boolean =>
  textLength(tree, node) < MAX_PRICE_TEXT && PRICE_SIGN.test(tree.rawText(node));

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
    if (priced && looksPriced(tree, node)) leftovers[claimed[node] ? 'prices' : 'strays']++;
  }
  return leftovers;
}

/** An element that stands among the records, has their tag, and was not read as one. */
export interface Skipped {
  /** What it and each of its parts say, folded. */
  texts: string[];
  /** It has the class of a record and as many texts, which an advert or a box of other products hardly has. */
  isTwin: boolean;
}

export function skippedAmong(tree: Tree, found: FoundRecord[]): Skipped[] {
  const elements = found
    .map(({ territory }) => territory.element)
    .filter(({ from }) => from > 0 && from < tree.markupSize);
  const taken = new Uint8Array(tree.size);
  for (const { from, to } of elements) taken.fill(1, from, to);
  const tags = new Set(elements.map(({ from }) => tree.tag[from].name));
  const largest = elements.reduce((size, { from, to }) => Math.max(size, to - from), 0);
  const isSkipped = (node: number): boolean =>
    tags.has(tree.tag[node].name) &&
    tree.end[node] - node <= 2 * largest &&
    !taken.subarray(node, tree.end[node]).includes(1);
  const skipped = [...new Set(elements.map(({ from }) => tree.parent[from]))].flatMap((parent) =>
    tree.children(parent).filter(isSkipped),
  );
  if (skipped.length === 0) return [];

  const partsOf = (node: number): number[] => Array.from({ length: tree.end[node] - node }, (_, at) => node + at);
  const buildOf = (node: number): string =>
    `${tree.attribute(node, 'class')} ${partsOf(node).filter((part) => tree.isText(part) && nodeText(tree, part)).length}`;
  const builds = new Set(spread(elements, COMPARED_RECORDS).map(({ from }) => buildOf(from)));
  return skipped.slice(0, MAX_SKIPPED).map((node) => ({
    texts: [...new Set(partsOf(node).map((part) => fold(nodeText(tree, part))))].filter(
      (text) => text && text.length <= MAX_NAME_LENGTH,
    ),
    isTwin: builds.has(buildOf(node)),
  }));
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
