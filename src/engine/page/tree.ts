import { decodeHTML, decodeHTMLAttribute } from 'entities';
import type { Page } from './page.js';
import { TEXT, type Tag } from './tags.js';

/** Nodes `from` up to, but without, `to`. */
export interface Range {
  from: number;
  to: number;
}

export const NONE = -1;
const ATTRIBUTE_SLOTS = 4;

/** Whether one of some nodes, given in order, lies from `from` up to, but without, `to`. */
export function holdsAny(sorted: number[], from: number, to: number): boolean {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < from) low = middle + 1;
    else high = middle;
  }
  return low < sorted.length && sorted[low] < to;
}

/** Whether a name in lower case stands at an offset, in any case. */
function spells(html: string, start: number, name: string): boolean {
  for (let at = 0; at < name.length; at++) {
    const code = html.charCodeAt(start + at);
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== name.charCodeAt(at)) return false;
  }
  return true;
}

/**
 * A page as flat arrays in document order: a node is an index, and its descendants are the indices up to `end[node]`.
 * Text and attributes stay offsets into the source until someone asks for them.
 */
export class Tree {
  readonly tag: Tag[] = [];
  readonly parent: number[] = [];
  readonly end: number[] = [];
  /** Where the node starts in the source. */
  readonly offset: number[] = [];
  /** For text: where it ends in the source, negated if white space or a block's edge comes before it. For an element: its first slot in `attributes`. */
  readonly detail: number[] = [];
  /** Start and end of a name, start and end of its value. A lone NONE closes each element's list. */
  readonly attributes: number[] = [];
  /** Keys and values of embedded JSON, whose nodes follow those of the markup. */
  readonly literals = new Map<number, string>();
  /** Source spans of the page's own scripts. */
  readonly scripts: { start: number; end: number; linkedData: boolean }[] = [];
  /** The number of nodes that come from markup. */
  markupSize = 0;
  baseNode = NONE;
  /** The page ends in the middle of an element, and not with the end of its body. */
  cutOff = false;
  /** The page is a JSON reply, and `page.html` its members as markup. */
  isJson = false;
  /** It is a JSON reply whose lists are all empty. */
  listsNothing = false;
  private readonly memos = new Map<unknown, unknown>();

  constructor(readonly page: Page) {}

  get size(): number {
    return this.tag.length;
  }

  /** Keeps what `compute` derives from this tree for as long as the tree lives. */
  memo<T>(compute: (tree: Tree) => T): T {
    let known = this.memos.get(compute) as T;
    if (known === undefined && !this.memos.has(compute)) this.memos.set(compute, (known = compute(this)));
    return known;
  }

  /** What was derived from fewer nodes no longer holds. */
  forgetMemos(): void {
    this.memos.clear();
  }

  /** While a page is parsed: puts the children of an open element into a copy of `model`, and gives the copy. */
  wrapChildren(element: number, model: number): number {
    const copy = element + 1;
    for (let node = copy; node < this.size; node++) {
      this.parent[node]++;
      this.end[node]++;
    }
    if (this.baseNode >= copy) this.baseNode++;
    this.tag.splice(copy, 0, this.tag[model]);
    this.parent.splice(copy, 0, element);
    this.end.splice(copy, 0, copy + 1);
    this.offset.splice(copy, 0, this.offset[copy] ?? this.offset[element]);
    this.detail.splice(copy, 0, this.detail[model]);
    return copy;
  }

  isText(node: number): boolean {
    return this.tag[node] === TEXT;
  }

  holds(ancestor: number, node: number): boolean {
    return ancestor <= node && node < this.end[ancestor];
  }

  rangeOf(node: number): Range {
    return { from: node, to: this.end[node] };
  }

  ancestor(node: number, levels: number): number {
    for (; levels > 0 && node !== NONE; levels--) node = this.parent[node];
    return node;
  }

  depth(node: number): number {
    let depth = 0;
    for (; node > 0; node = this.parent[node]) depth++;
    return depth;
  }

  commonAncestor(one: number, other: number): number {
    while (!this.holds(one, other)) one = this.parent[one];
    return one;
  }

  /** The child of `ancestor` on the way down to `node`. */
  childToward(ancestor: number, node: number): number {
    while (node > 0 && this.parent[node] !== ancestor) node = this.parent[node];
    return node;
  }

  children(node: number): number[] {
    const children: number[] = [];
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) children.push(child);
    return children;
  }

  nextSibling(node: number): number {
    return node > 0 && this.end[node] < this.end[this.parent[node]] ? this.end[node] : NONE;
  }

  previousSibling(node: number): number {
    const parent = this.parent[node];
    return node <= 0 || node - 1 === parent ? NONE : this.childToward(parent, node - 1);
  }

  /** A text node's characters, entities decoded and white space as it is. */
  rawText(node: number): string {
    if (node >= this.markupSize) return this.literals.get(node) ?? '';
    const source = this.page.html.slice(this.offset[node], Math.abs(this.detail[node]));
    return source.includes('&') ? decodeHTML(source) : source;
  }

  spaceBefore(textNode: number): boolean {
    return this.detail[textNode] < 0;
  }

  attribute(node: number, name: string): string | undefined {
    const tag = this.tag[node];
    if (tag === TEXT) return undefined;
    if (node >= this.markupSize) return name === 'class' ? this.literals.get(node) : undefined;
    const { attributes } = this;
    const { html } = this.page;
    for (let slot = this.detail[node]; attributes[slot] !== NONE; slot += ATTRIBUTE_SLOTS) {
      const start = attributes[slot];
      if (attributes[slot + 1] - start !== name.length) continue;
      if (spells(html, start, name)) {
        const value = html.slice(attributes[slot + 2], attributes[slot + 3]);
        return value.includes('&') ? decodeHTMLAttribute(value) : value;
      }
    }
    return undefined;
  }

  attributeNames(node: number): string[] {
    if (this.tag[node] === TEXT) return [];
    if (node >= this.markupSize) return ['class'];
    const names: string[] = [];
    for (let slot = this.detail[node]; this.attributes[slot] !== NONE; slot += ATTRIBUTE_SLOTS) {
      names.push(this.page.html.slice(this.attributes[slot], this.attributes[slot + 1]).toLowerCase());
    }
    return names;
  }

  /** The markup of a range of whole nodes. */
  source({ from, to }: Range): string {
    return this.page.html.slice(this.offset[from], to < this.markupSize ? this.offset[to] : undefined);
  }
}

/** A node of one page among several. */
export interface Place {
  tree: Tree;
  node: number;
}
