import type { StoredRecord } from '../../../src/changes/change.js';
import { crawl, type CrawlContext } from '../../../src/crawl/crawler.js';
import { FetchError } from '../../../src/crawl/fetch-error.js';
import { resolveLink } from '../../../src/crawl/links.js';
import { forDetailPages, type CrawlSettings } from '../../../src/crawl/settings.js';
import { InputError } from '../../../src/engine/page/input-error.js';
import type { Page } from '../../../src/engine/page/page.js';
import { parsePage } from '../../../src/engine/page/parse.js';
import { fold, nodeText } from '../../../src/engine/page/text.js';
import type { Tree } from '../../../src/engine/page/tree.js';
import type { RecordData } from '../../../src/engine/values/fields.js';
import { linkField, nameOf, type Site } from '../../site.js';

/** Listed records whose pages are tried, to see that own pages can be had at all. */
const CONTROLS = 2;

const wordsOf = ({ pathname, searchParams }: URL): string[] =>
  [pathname, ...searchParams.values()]
    .join('/')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);

/** Whether a redirect led away from what was asked for. Another host, a language or a name added is the same page. */
export function hasMoved(asked: string, landed: string): boolean {
  if (asked === landed) return false;
  const path = wordsOf(new URL(new URL(landed).pathname, landed));
  const kept = new Set([...path, ...wordsOf(new URL(landed))]);
  const [wanted, wantedPath] = [wordsOf(new URL(asked)), wordsOf(new URL(new URL(asked).pathname, asked))];
  // A wall often names the page that it stands for in its own query.
  return !wanted.every((word) => kept.has(word)) || !wantedPath.every((word) => path.includes(word));
}

/** A page's first main heading, folded. */
export function headingOf(tree: Tree): string | undefined {
  const node = tree.tag.findIndex(({ name }) => name === 'h1');
  return node < 0 ? undefined : fold(nodeText(tree, node));
}

/** Whether the title or the main heading of a page has this name, which a list may have cut short. */
export function isPageOf(name: string | undefined, page: Page, { limits }: CrawlSettings): boolean {
  const wanted = fold(name ?? '').replace(/\.\.\.$/, '');
  if (!wanted) return false;
  try {
    const tree = parsePage(page, limits);
    return tree.tag.some(
      ({ name: tag }, node) => (tag === 'h1' || tag === 'title') && fold(nodeText(tree, node)).includes(wanted),
    );
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Shops send visitors there from the page of a product that is gone. */
export const frontsOf = ({ start }: CrawlSettings): Set<string | undefined> =>
  new Set(start.flatMap((url) => [resolveLink('', url), resolveLink('/', url)]));

const folderOf = (url: string): string => new URL(url).pathname.split('/')[1];

function ownLinkOf(site: Site, data: RecordData): string | undefined {
  const link = data[linkField(site) ?? ''];
  return typeof link === 'string' ? resolveLink(link, site.config.start[0]) : undefined;
}

/** Fetches the records' own pages, and gives `look` each page or the reason that there is none. */
async function visitOwnPages<Item extends { data: RecordData }>(
  site: Site,
  context: CrawlContext,
  items: Item[],
  look: (item: Item, link: string, answer: Page | FetchError) => void,
): Promise<void> {
  const first = items.flatMap((item) => [ownLinkOf(site, item.data) ?? []].flat().map((url) => ({ url, item })));
  if (first.length === 0) return;
  await crawl(forDetailPages(site.config), context, {
    first,
    visit: async ({ url, item }, tools) => look(item, url, (await tools.open(await tools.request({ url }))).page),
    failed: ({ url, item }, error) => look(item, url, error),
  });
}

function isOwn(site: Site, data: RecordData, link: string, page: Page): boolean {
  if (!hasMoved(link, page.url)) return true;
  return !frontsOf(site.config).has(page.url) && isPageOf(nameOf(site, data), page, site.config);
}

/** The own pages of these records, where they are there. */
export async function readOwnPages<Item extends { data: RecordData }>(
  site: Site,
  context: CrawlContext,
  items: Item[],
): Promise<Map<Item, Page>> {
  const pages = new Map<Item, Page>();
  await visitOwnPages(site, context, items, (item, link, answer) => {
    if (!(answer instanceof FetchError) && isOwn(site, item.data, link, answer)) pages.set(item, answer);
  });
  return pages;
}

/**
 * The records whose own pages are not found, or lead to the shop's front or to another product. That counts only while
 * the page of one of the `listed` records is there: a wall or a fault takes all pages alike.
 */
export async function goneByOwnPage(
  site: Site,
  context: CrawlContext,
  listed: RecordData[],
  records: StoredRecord[],
): Promise<StoredRecord[]> {
  const fronts = frontsOf(site.config);
  const gone: StoredRecord[] = [];
  await visitOwnPages(site, context, records, (record, link, answer) => {
    const isGone =
      answer instanceof FetchError
        ? answer.code === 'not-found'
        : !isOwn(site, record.data, link, answer) &&
          (fronts.has(answer.url) || folderOf(answer.url) === folderOf(link));
    if (isGone) gone.push(record);
  });
  const controls = gone.length > 0 ? listed.slice(0, CONTROLS).map((data) => ({ data })) : [];
  return (await readOwnPages(site, context, controls)).size > 0 ? gone : [];
}
