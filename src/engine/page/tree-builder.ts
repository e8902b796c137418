import { InputError } from './input-error.js';
import { ROOT, tagNamed, TEXT, type Tag } from './tags.js';
import { NONE, type Tree } from './tree.js';

const MAY_STAY_OPEN_IN_ITEM = new Set(['div', 'p', 'address', 'form']);
const NEED_NO_END = new Set(['p', 'li', 'dd', 'dt', 'option']);
/** The parts of a drawing that may hold HTML. */
const HOLD_HTML = new Set(['foreignobject', 'desc', 'title']);
/** The standard moves no more blocks than this out of a link. */
const MAX_ADOPTIONS = 8;
/** The first slot closes an empty list. */
const NO_ATTRIBUTES = 0;
const PACKED_NAME_LENGTH = 5;
const shortTags = new Map<number, Tag>();

/**
 * Turns the scanner's offsets into a Tree, ending elements where HTML implies an end. Unlike a DOM parser it cuts no
 * strings out of the page, which is where most of such a parser's time goes.
 *
 * It departs from the standard in keeping what a page wrote where it wrote it: stray content stays in its table, rows
 * need no table, forms nest, and formatting that a block's end cut short is not opened again.
 */
export class TreeBuilder {
  /** Where the scanner notes attributes. */
  readonly slots: number[];
  private readonly html: string;
  private readonly open: number[] = [];
  /** Inline elements whose end tag came while a block was open inside them. They end with that block. */
  private readonly overdue = new Set<number>();
  private gap = false;
  private unread: Tag | undefined;
  private linkedData = false;
  /** The open elements of an `<svg>`. They make no nodes. */
  private readonly drawing: string[] = [];
  private paragraphs = 0;
  private links = 0;
  /** The number of nodes at the last end of the body. */
  private complete = 0;

  constructor(
    private readonly tree: Tree,
    private readonly maxNesting: number,
  ) {
    this.html = tree.page.html;
    this.slots = tree.attributes;
    this.slots.push(NONE);
    this.push(this.add(ROOT, 0, 0));
  }

  /** Gives the pattern of the end tag, if what follows is text whatever it looks like. */
  startTag(start: number, nameEnd: number, end: number, firstSlot: number): RegExp | undefined {
    const tag = this.tagAt(start + 1, nameEnd);
    this.slots.push(NONE);
    const { drawing } = this;
    if (drawing.length && tag.endsDrawing && (tag.block || !drawing.some((name) => HOLD_HTML.has(name))))
      drawing.length = 0;
    if (drawing.length || tag.name === 'svg') {
      if (!drawing.length) this.openElement(tag, start, firstSlot);
      if (this.html[end - 1] !== '/' && drawing.length < this.maxNesting) drawing.push(tag.name);
      return undefined;
    }
    if (tag.unread) {
      this.unread = tag;
      this.linkedData = tag.name === 'script' && this.html.slice(start, end).includes('ld+json');
    } else if (!tag.transparent) this.openElement(tag, start, firstSlot);
    return tag.rawTextEnd;
  }

  text(start: number, end: number): void {
    if (this.unread) return this.noteScript(start, end);
    if (this.drawing.length) return;
    let at = start;
    while (at < end && this.html.charCodeAt(at) <= 32) at++;
    if (at === end) this.gap = true;
    else {
      this.add(TEXT, at, this.gap || at > start ? -end : end);
      this.gap = false;
    }
  }

  endTag(start: number, nameEnd: number): void {
    const tag = this.tagAt(start + 2, nameEnd);
    if (this.unread) {
      this.unread = undefined;
      return;
    }
    if (this.drawing.length) {
      const level = this.drawing.lastIndexOf(tag.name);
      if (level >= 0 || tag.block || this.levelOf(tag.name) > 0) this.drawing.length = Math.max(0, level);
      if (level >= 0 || this.drawing.length) return;
    }
    if (tag.name === 'br') return this.openElement(tag, start, NO_ATTRIBUTES);
    if (tag.block) this.gap = true;
    if (this.tagOpenAt(this.open.length - 1).name === tag.name) this.closeFrom(this.open.length - 1);
    else if (tag.name === 'a') this.endLink();
    else if (!tag.transparent) this.closeMisnested(tag);
    else if (tag.name === 'body' || tag.name === 'html') this.complete = this.tree.size;
  }

  finish(insideTag: boolean): void {
    const isUnfinished = (node: number): boolean =>
      node > 0 && node >= this.complete && !NEED_NO_END.has(this.tree.tag[node].name);
    this.tree.cutOff = this.open.some(isUnfinished) || (!this.complete && (insideTag || this.unread !== undefined));
    this.closeFrom(0);
    this.tree.markupSize = this.tree.size;
  }

  private tagAt(start: number, end: number): Tag {
    let key = end - start > PACKED_NAME_LENGTH ? NONE : 0;
    for (let at = start; at < end && key !== NONE; at++) {
      const code = this.html.charCodeAt(at) | 32;
      key = code >= 97 && code <= 122 ? key * 32 + code - 96 : code >= 49 && code <= 53 ? key * 32 + code - 22 : NONE;
    }
    let tag = shortTags.get(key);
    if (!tag) {
      tag = tagNamed(this.html.slice(start, end).toLowerCase());
      if (key !== NONE && shortTags.size < 500) shortTags.set(key, tag);
    }
    return tag;
  }

  private tagOpenAt(level: number): Tag {
    return this.tree.tag[this.open[level]];
  }

  /** Where the innermost open element of this name is, or 0 if a fence comes first. */
  private levelOf(name: string): number {
    let level = this.open.length - 1;
    while (this.tagOpenAt(level).name !== name) if (this.tagOpenAt(level--).fence) return 0;
    return level;
  }

  private add(tag: Tag, offset: number, detail: number): number {
    const { tree } = this;
    const node = tree.tag.length;
    tree.tag.push(tag);
    tree.parent.push(node ? this.open[this.open.length - 1] : NONE);
    tree.end.push(node + 1);
    tree.offset.push(offset);
    tree.detail.push(detail);
    return node;
  }

  private push(node: number): void {
    if (this.open.push(node) <= this.maxNesting + 1) return;
    throw new InputError(
      'page-too-deep',
      `${this.tree.page.url} nests elements more than ${this.maxNesting} deep. Raise the limit maxNesting to read it.`,
    );
  }

  private closeFrom(level: number): void {
    const { open, tree, overdue } = this;
    while (open.length > level || (overdue.size > 0 && overdue.has(open[open.length - 1]))) {
      const node = open.pop() as number;
      tree.end[node] = tree.tag.length;
      const { name } = tree.tag[node];
      if (name === 'p') this.paragraphs--;
      else if (name === 'a') this.links--;
      if (overdue.size > 0) overdue.delete(node);
    }
  }

  private openElement(tag: Tag, offset: number, firstSlot: number): void {
    const { name } = tag;
    if (tag.block) this.gap = true;
    this.closeImplied(tag, offset);
    const top = this.tagOpenAt(this.open.length - 1).name;
    const node = this.add(tag, offset, firstSlot);
    if (name === 'base' && this.tree.baseNode === NONE) this.tree.baseNode = node;
    if (tag.empty || name === 'svg' || (name === 'form' && (top === 'table' || top === 'tr'))) return;
    if (name === 'p') this.paragraphs++;
    else if (name === 'a') this.links++;
    this.push(node);
  }

  private closeImplied(tag: Tag, offset: number): void {
    if (tag.name === 'tr' || tag.group === 'HTML_CELL') return this.enterTable(tag, offset);
    if (tag.name === 'a' && this.links > 0) this.endLink();
    if (tag.name === 'button') this.closeFrom(this.levelOf('button') || this.open.length);
    if (tag.ends) {
      for (let level = this.open.length - 1; level > 0; level--) {
        const above = this.tagOpenAt(level);
        if (tag.ends.has(above.name)) this.closeFrom(level);
        else if (!above.block || MAY_STAY_OPEN_IN_ITEM.has(above.name)) continue;
        break;
      }
    }
    if (this.paragraphs > 0 && tag.endsParagraph) {
      const level = this.levelOf('p');
      if (level > this.levelOf('button')) this.closeFrom(level);
    }
    const top = this.open.length - 1;
    if (tag.group === 'HTML_HEADING' && this.tagOpenAt(top).group === tag.group) this.closeFrom(top);
  }

  /**
   * The standard's adoption agency algorithm, for links. A block that is open in the link stays open and moves out of
   * it, and a copy of the link takes what the block holds so far.
   */
  private endLink(): void {
    const { open, tree } = this;
    for (let round = 0, level = this.levelOf('a'); level > 0; round++, level++) {
      let inner = level + 1;
      while (inner < open.length && !this.tagOpenAt(inner).block) inner++;
      if (inner === open.length) return this.closeFrom(level);
      if (round === MAX_ADOPTIONS) return void this.overdue.add(open[level]);
      const [link, block] = [open[level], open[inner]];
      const ended = open.splice(level, inner - level);
      for (const node of ended) tree.end[node] = block;
      tree.parent[block] = open[level - 1];
      const copy = tree.wrapChildren(block, link);
      for (const node of [...this.overdue]) if (node >= link) this.overdue.delete(node);
      for (let below = level + 1; below < open.length; below++) open[below]++;
      open.splice(level + 1, 0, copy);
    }
  }

  /** Ends the cell or row before, and supplies the row that a cell lacks. */
  private enterTable(tag: Tag, offset: number): void {
    let level = this.open.length - 1;
    while (level > 0 && this.tagOpenAt(level).name !== 'table') level--;
    if (level === 0) return;
    const inRow = level + 1 < this.open.length && this.tagOpenAt(level + 1).name === 'tr';
    if (tag.name !== 'tr' && inRow) return this.closeFrom(level + 2);
    this.closeFrom(level + 1);
    if (tag.name !== 'tr') this.push(this.add(tagNamed('tr'), offset, NO_ATTRIBUTES));
  }

  private closeMisnested(tag: Tag): void {
    const ofTable = tag.fence || tag.name === 'tr';
    let blockInside = false;
    for (let level = this.open.length - 1; level > 0; level--) {
      const above = this.tagOpenAt(level);
      if (above.name === tag.name || (tag.group === 'HTML_HEADING' && above.group === tag.group)) {
        if (blockInside && (!tag.block || tag.name === 'form')) this.overdue.add(this.open[level]);
        else this.closeFrom(level);
        return;
      }
      if (ofTable ? above.name === 'table' : above.fence) return;
      if (tag.name === 'li' ? above.name === 'ul' || above.name === 'ol' : tag.name === 'p' && above.name === 'button')
        return;
      blockInside ||= above.block;
    }
  }

  private noteScript(start: number, end: number): void {
    if (this.unread?.name === 'script') this.tree.scripts.push({ start, end, linkedData: this.linkedData });
  }
}
