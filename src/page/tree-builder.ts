import type { TokenizerCallbacks } from 'htmlparser2';
import { InputError } from './input-error.js';
import { endsParagraph, ROOT, tagNamed, TEXT, type Tag } from './tags.js';
import { NONE, type Tree } from './tree.js';

/** Browsers imply these, so pages differ in having them. They make no node. */
const TRANSPARENT = new Set(['html', 'head', 'body', 'tbody', 'thead', 'tfoot', 'colgroup', 'wbr']);
const UNREAD = new Set(['script', 'style', 'iframe', 'noembed', 'noframes', 'textarea']);
const MAY_STAY_OPEN_IN_ITEM = new Set(['div', 'p', 'address', 'form']);
const JSON_OPENING = /^\s*(?:[[{]|(?:(?:var|let|const)\s+)?[\w$.[\]'"]{1,80}\s*=\s*[[{])/;
const JSON_OPENING_LENGTH = 200;
const PACKED_NAME_LENGTH = 5;
const shortTags = new Map<number, Tag>();

/**
 * Turns the tokenizer's offsets into a Tree, ending elements where HTML implies an end. Unlike a DOM parser it cuts no
 * strings out of the page, which is where most of such a parser's time goes.
 */
export class TreeBuilder implements TokenizerCallbacks {
  private readonly html: string;
  private readonly open: number[] = [];
  /** Inline elements whose end tag came while a block was open inside them. They end with that block. */
  private readonly overdue = new Set<number>();
  private pending: Tag = ROOT;
  private pendingOffset = 0;
  private firstSlot = 0;
  private gap = false;
  private unread: Tag | undefined;
  private linkedData = false;
  private drawings = 0;
  private paragraphs = 0;

  constructor(
    private readonly tree: Tree,
    private readonly maxNesting: number,
  ) {
    this.html = tree.page.html;
    tree.attributes.push(NONE);
    this.push(this.add(ROOT, 0, 0));
  }

  onopentagname(start: number, end: number): void {
    this.pending = this.tagAt(start, end);
    this.pendingOffset = start - 1;
    this.firstSlot = this.tree.attributes.length;
  }

  onattribname(start: number, end: number): void {
    this.tree.attributes.push(start, end, 0, 0);
  }

  onattribdata(start: number, end: number): void {
    const { attributes } = this.tree;
    attributes[attributes.length - 2] = start;
    attributes[attributes.length - 1] = end;
  }

  onopentagend(end: number): void {
    this.openElement(end, false);
  }

  onselfclosingtag(end: number): void {
    this.openElement(end, true);
  }

  ontext(start: number, end: number): void {
    if (this.unread) return this.noteScript(start, end);
    if (this.drawings) return;
    let at = start;
    while (at < end && this.html.charCodeAt(at) <= 32) at++;
    if (at === end) this.gap = true;
    else {
      this.add(TEXT, at, this.gap || at > start ? -end : end);
      this.gap = false;
    }
  }

  onclosetag(start: number, end: number): void {
    const tag = this.tagAt(start, end);
    if (this.unread) {
      this.unread = undefined;
      return;
    }
    if (this.drawings) {
      if (tag.name === 'svg') this.drawings--;
      if (!tag.block) return;
      this.drawings = 0;
    }
    if (tag.block) this.gap = true;
    if (this.tagOpenAt(this.open.length - 1).name === tag.name) this.closeFrom(this.open.length - 1);
    else if (!TRANSPARENT.has(tag.name)) this.closeMisnested(tag);
  }

  onend(): void {
    this.closeFrom(0);
    this.tree.markupSize = this.tree.size;
  }

  isInForeignContext(): boolean {
    return this.drawings > 0;
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}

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
      if (tree.tag[node].name === 'p') this.paragraphs--;
      if (overdue.size > 0) overdue.delete(node);
    }
  }

  private openElement(end: number, selfClosing: boolean): void {
    const tag = this.pending;
    const { name } = tag;
    this.tree.attributes.push(NONE);
    if (tag.block) this.drawings = 0;
    if (name === 'svg' && !selfClosing) this.drawings++;
    if (this.drawings > (name === 'svg' && !selfClosing ? 1 : 0) || TRANSPARENT.has(name)) return;
    if (UNREAD.has(name)) {
      this.unread = tag;
      this.linkedData = name === 'script' && this.html.slice(this.pendingOffset, end).includes('ld+json');
      return;
    }
    if (tag.block) this.gap = true;
    this.closeImplied(tag);
    const top = this.tagOpenAt(this.open.length - 1).name;
    const node = this.add(tag, this.pendingOffset, this.firstSlot);
    if (name === 'base' && this.tree.baseNode === NONE) this.tree.baseNode = node;
    if (tag.empty || name === 'svg' || (name === 'form' && (top === 'table' || top === 'tr'))) return;
    if (name === 'p') this.paragraphs++;
    this.push(node);
  }

  private closeImplied(tag: Tag): void {
    if (tag.name === 'tr' || tag.group === 'HTML_CELL') return this.enterTable(tag);
    if (tag.ends) {
      for (let level = this.open.length - 1; level > 0; level--) {
        const above = this.tagOpenAt(level);
        if (tag.ends.has(above.name)) this.closeFrom(level);
        else if (!above.block || MAY_STAY_OPEN_IN_ITEM.has(above.name)) continue;
        break;
      }
    }
    if (this.paragraphs > 0 && endsParagraph(tag)) {
      let level = this.open.length - 1;
      while (!this.tagOpenAt(level).fence && this.tagOpenAt(level).name !== 'p') level--;
      if (this.tagOpenAt(level).name === 'p') this.closeFrom(level);
    }
  }

  /** Ends the cell or row before, and supplies the row that a cell lacks. */
  private enterTable(tag: Tag): void {
    let level = this.open.length - 1;
    while (level > 0 && this.tagOpenAt(level).name !== 'table') level--;
    if (level === 0) return;
    const inRow = level + 1 < this.open.length && this.tagOpenAt(level + 1).name === 'tr';
    if (tag.name !== 'tr' && inRow) return this.closeFrom(level + 2);
    this.closeFrom(level + 1);
    if (tag.name !== 'tr') this.push(this.add(tagNamed('tr'), this.pendingOffset, 0));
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
      blockInside ||= above.block;
    }
  }

  private noteScript(start: number, end: number): void {
    if (this.unread?.name !== 'script') return;
    if (JSON_OPENING.test(this.html.slice(start, Math.min(end, start + JSON_OPENING_LENGTH)))) {
      this.tree.scripts.push({ start, end, linkedData: this.linkedData });
    }
  }
}
