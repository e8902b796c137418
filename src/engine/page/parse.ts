import { InputError } from './input-error.js';
import { isEmptyReply, jsonAsMarkup, looksLikeJson } from './json-reply.js';
import { DEFAULT_PAGE_LIMITS, type Page, type PageLimits } from './page.js';
import { scan } from './scanner.js';
import { TreeBuilder } from './tree-builder.js';
import { Tree } from './tree.js';

const MAX_BYTES_PER_UNIT = 3;
/** Characters. A longer reply has records, and is not parsed again to see that. */
const MAX_EMPTY_REPLY = 10_000;

function parseMarkup(page: Page, maxNesting: number): Tree {
  const tree = new Tree(page);
  scan(page.html, new TreeBuilder(tree, maxNesting));
  return tree;
}

/** Reads HTML or JSON. */
export function parsePage(page: Page, limits: Partial<PageLimits> = {}): Tree {
  if (typeof page?.html !== 'string' || typeof page.url !== 'string') {
    throw new InputError('bad-page', 'A page must be an object with the strings `url` and `html`.');
  }
  const { maxPageBytes = DEFAULT_PAGE_LIMITS.maxPageBytes, maxNesting = DEFAULT_PAGE_LIMITS.maxNesting } = limits;
  if (page.html.length * MAX_BYTES_PER_UNIT > maxPageBytes && Buffer.byteLength(page.html) > maxPageBytes) {
    throw new InputError(
      'page-too-large',
      `${page.url} is larger than ${maxPageBytes} bytes. Raise the limit maxPageBytes to read it.`,
    );
  }
  if (!looksLikeJson(page.html)) return parseMarkup(page, maxNesting);
  const isWhole = (html: string): boolean => !parseMarkup({ url: page.url, html }, maxNesting).cutOff;
  const html = jsonAsMarkup(page, isWhole, maxPageBytes);
  if (html === undefined) return Object.assign(parseMarkup(page, maxNesting), { cutOff: true });
  const listsNothing = page.html.length <= MAX_EMPTY_REPLY && isEmptyReply(JSON.parse(page.html.trim()) as object);
  return Object.assign(parseMarkup({ ...page, html }, maxNesting), { isJson: true, listsNothing });
}

/** Before there are rules to count a page's records with, its longest row of siblings stands for them. */
export function refuseIfTooLong(tree: Tree, limits: Partial<PageLimits> = {}): Tree {
  const { maxPageRecords = DEFAULT_PAGE_LIMITS.maxPageRecords } = limits;
  const children = new Uint32Array(tree.markupSize);
  for (let node = 1; node < tree.markupSize; node++) {
    // A bare leaf, such as a line break or an option, is no record.
    if (tree.end[node] - node > 2 && ++children[tree.parent[node]] > maxPageRecords) {
      const message = `${tree.page.url} lists more than ${maxPageRecords} records. Raise the limit maxPageRecords to read it.`;
      throw new InputError('page-too-long', message);
    }
  }
  return tree;
}
