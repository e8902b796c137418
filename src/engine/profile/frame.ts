import { nodeText } from '../page/text.js';
import type { Range, Tree } from '../page/tree.js';
import type { FoundRecord } from '../wrapper/apply.js';
import { count, countOf, type Counter } from './totals.js';
import { masked } from './traits.js';

/*
 * The setting of a whole page: its host, language and currency, and the frame around its records. A profile counts in how
 * many pages each was seen, under names such as `language de` and `frame log out`, and the pages themselves as `pages`.
 */

const FACTS = ['host', 'language', 'currency'] as const;
export type Fact = (typeof FACTS)[number];

const FRAME = 'frame ';
/** How many parts are kept from the start of a page, where a shop says whom it serves, and from its end. */
const [HEAD_PARTS, TAIL_PARTS] = [60, 20];
/** A longer list is a menu, which says nothing of the visitor. */
const MAX_MENU_NODES = 80;
const MAX_PART_LENGTH = 120;
const ALWAYS = 0.95;
const MAX_HEAD_LENGTH = 5000;
const MAX_CURRENCY_MENTIONS = 30;
const STATED_CURRENCY = /urrency(?:_?[cC]ode)?\\?["']?\s*(?:content=|[:=]\s*(?:\{"active":)?)\\?["']([A-Z]{3})\\?["']/y;

/** The currency that the page declares to programs, if it names no other. */
function statedCurrency(html: string): string | undefined {
  const codes = new Set<string>();
  let at = 0;
  for (let left = MAX_CURRENCY_MENTIONS; left > 0 && (at = html.indexOf('urrency', at + 1)) > 0; left--) {
    STATED_CURRENCY.lastIndex = at;
    const code = STATED_CURRENCY.exec(html)?.[1];
    if (code) codes.add(code);
  }
  return codes.size === 1 ? [...codes][0] : undefined;
}

export function factOf({ page: { url, html } }: Tree, fact: Fact): string | undefined {
  if (fact === 'host') return /^https?:\/\/(?:www\.)?([^/:?#]+)/i.exec(url)?.[1].toLowerCase();
  if (fact === 'currency') return statedCurrency(html);
  return /<html[^>]*\slang=["']?([\w-]+)/i.exec(html.slice(0, MAX_HEAD_LENGTH))?.[1].toLowerCase();
}

/** What is not frame: from the first record to the last, or the part of its own page that a record's values span. */
export function contentOf(tree: Tree, found: FoundRecord[]): Range {
  if (!found.length) return { from: 0, to: 0 };
  const { from } = found[0].territory.element;
  if (from > 0) return { from, to: found[found.length - 1].territory.element.to };
  const nodes = Object.values(found[0].values).flatMap(([{ node }]) => (node < tree.markupSize ? node : []));
  let around = nodes.reduce((one, other) => tree.commonAncestor(one, other), nodes[0] ?? 0);
  if (around <= 0) return { from: Math.min(tree.markupSize, ...nodes), to: tree.markupSize };
  while (tree.parent[around] > 0 && tree.end[around] - around < MAX_MENU_NODES) around = tree.parent[around];
  return tree.rangeOf(around);
}

/** The texts outside the content, and the addresses of links that have none. */
function frameNodes(tree: Tree, content: Range): number[] {
  const nodes: number[] = [];
  for (let node = 1; node < tree.markupSize; node++) {
    const { name } = tree.tag[node];
    const isMenu = name === 'select' || (name === 'ul' && tree.end[node] - node > MAX_MENU_NODES);
    if (node === content.from) node = content.to - 1;
    else if (name === 'title' || (isMenu && !tree.holds(node, content.from))) node = tree.end[node] - 1;
    else if (tree.isText(node) || (name === 'a' && tree.end[node] - node <= 2 && !tree.isText(node + 1)))
      nodes.push(node);
  }
  return nodes;
}

function partsAt(tree: Tree, nodes: number[]): Set<string> {
  const parts = new Set<string>();
  for (const node of nodes) {
    const text = tree.isText(node) ? nodeText(tree, node) : (tree.attribute(node, 'href') ?? '').replace(/[?#].*/s, '');
    if (text.length <= MAX_PART_LENGTH && /\p{L}/u.test(text)) parts.add(masked(text));
  }
  return parts;
}

const atEdges = (nodes: number[]): number[] =>
  nodes.length > HEAD_PARTS + TAIL_PARTS ? [...nodes.slice(0, HEAD_PARTS), ...nodes.slice(-TAIL_PARTS)] : nodes;

export function measureSetting(tree: Tree, found: FoundRecord[]): Counter {
  const setting: Counter = { pages: 1, cutOff: Number(tree.cutOff) };
  for (const fact of FACTS) {
    const value = factOf(tree, fact);
    if (value) count(setting, `${fact} ${value}`);
  }
  for (const part of partsAt(tree, atEdges(frameNodes(tree, contentOf(tree, found))))) count(setting, FRAME + part);
  return setting;
}

const constants = new WeakMap<Counter, string[]>();

/** What nearly all pages have had of one kind, such as their `language` or the parts of their `frame`. */
export function always(setting: Counter, kind: string): string[] {
  let names = constants.get(setting);
  if (!names) {
    names = Object.keys(setting).filter((name) => setting[name] >= ALWAYS * countOf(setting, 'pages'));
    constants.set(setting, names);
  }
  return names.filter((name) => name.startsWith(`${kind} `)).map((name) => name.slice(kind.length + 1));
}

export interface FrameChange {
  /** How many parts the frame always had. */
  usual: number;
  lost: string[];
  gained: string[];
}

export function frameChange(setting: Counter, tree: Tree, found: FoundRecord[]): FrameChange {
  const usual = always(setting, 'frame');
  const parts = partsAt(tree, atEdges(frameNodes(tree, contentOf(tree, found))));
  let lost = usual.filter((part) => !parts.has(part));
  if (lost.length) {
    // A part that has only moved is not lost.
    const everywhere = partsAt(
      tree,
      [...tree.tag.keys()].slice(1, tree.markupSize).filter((node) => tree.isText(node) || tree.tag[node].name === 'a'),
    );
    lost = lost.filter((part) => !everywhere.has(part));
  }
  return { usual: usual.length, lost, gained: [...parts].filter((part) => !countOf(setting, FRAME + part)) };
}
