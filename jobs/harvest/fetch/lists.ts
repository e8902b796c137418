import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Place } from '../../../src/changes/listing.js';
import type { Reason } from '../../../src/engine/trust/verdict.js';
import type { CrawlContext, Visit } from '../../../src/crawl/crawler.js';
import type { FetchError } from '../../../src/crawl/fetch-error.js';
import { followedPages, laterPage, nextPage, type Target } from '../../../src/crawl/frontier.js';
import { fetchListPage } from '../../../src/crawl/list-page.js';
import type { PageCopy, PageMemory, RememberedPage } from '../../../src/crawl/page-memory.js';
import { isTemplate } from '../../../src/crawl/pagination.js';
import { limitOf, type CrawlSettings } from '../../../src/crawl/settings.js';
import { needsSearchForm, walkSite } from '../../../src/crawl/walk.js';
import { InputError } from '../../../src/engine/page/input-error.js';
import type { Page } from '../../../src/engine/page/page.js';
import type { Tree } from '../../../src/engine/page/tree.js';

export interface ListPage<Reading> {
  reading: Reading;
  url: string;
  fetchedAt: string;
  /** Undefined when the server said that the page had not changed. */
  page?: Page;
  /** It was not named as a listing and has never held records, so it is no fault if it holds none now. */
  mayBeHub: boolean;
  place?: Place;
}

export interface CrawlOptions<Reading> extends CrawlContext {
  memory?: PageMemory;
  /** Names all that `read` depends on. With it, a page that is unchanged since it was last read is not read again. */
  reuse?: string;
  /** Its result must be plain JSON. `parse` gives the tree that the page's links are read from too. */
  read(page: Page, parse: () => Tree): Reading;
  /** Returns the keys of the page's records, or undefined if it has records that could not be read. Calls overlap. */
  onPage(page: ListPage<Reading>): Promise<string[] | undefined> | string[] | undefined;
  /** A page that is not found, and whose absence is no failure of the crawl. */
  onDeadLink?(place: Place): void;
}

export interface CrawlReport {
  /** Every list page that was wanted was fetched. */
  complete: boolean;
  pages: number;
  unchanged: number;
  /** The first few. */
  failures: (Reason & { url: string })[];
  deadLinks: string[];
  /** The first few pages that had records in the last run, and now are empty or repeat an earlier page. */
  emptied: string[];
  /** Of product pages: those that neither showed their product nor are known to have lost it. */
  unsure?: Set<string>;
}

const MAX_REPORTED = 20;
/** With no keys to show that a listing repeats itself, it is followed this far past the pages that it was known to have. */
const MAX_UNREAD_PAGES = 10;

/** Takes a page's keys into its listing, and says whether the listing goes on. */
function advance(
  { id, listing, via }: Target,
  digest: string,
  keys: string[] | undefined,
  wasListed: boolean,
): boolean {
  listing.ids.add(id);
  if (listing.digests.has(digest)) return false;
  listing.digests.add(digest);
  if (!keys) return wasListed || (via !== 'guess' && ++listing.unread <= MAX_UNREAD_PAGES);
  const before = listing.keys.size;
  for (const key of keys) listing.keys.add(key);
  return listing.keys.size > before;
}

/** Streams a site's list pages to `onPage`, and keeps none of them. */
export async function crawlSite<Reading>(site: CrawlSettings, options: CrawlOptions<Reading>): Promise<CrawlReport> {
  const { memory, reuse } = options;
  const report: CrawlReport = { complete: true, pages: 0, unchanged: 0, failures: [], deadLinks: [], emptied: [] };
  const tag = hash('sha1', JSON.stringify([reuse, site.pagination, site.follow, site.charset]), 'base64');
  const discovers = Boolean(site.follow || site.sitemaps?.length || site.searchFor?.length);
  const maxPages = limitOf(site, 'maxPages');

  function fail(url: string, { code, message }: Reason): void {
    report.complete = false;
    if (report.failures.length < MAX_REPORTED) report.failures.push({ code, message, url });
  }

  const isUnlinked = ({ via }: Target): boolean => via === 'guess' && !isTemplate(site.pagination ?? '');

  function placeOf(target: Target): Place {
    // Searches that are posted to one address are told apart by the ids of their first pages.
    const [listing = target.id] = target.listing.ids;
    return { listing, index: target.index, asked: isUnlinked(target) ? undefined : target.url };
  }

  /** A pager that is no longer recognised must not pass for a shorter list, so a page that lately had records is tried. */
  async function formerNextPage(target: Target, former?: RememberedPage): Promise<Target | undefined> {
    if (!former?.next || site.pagination === 'none') return undefined;
    const next = laterPage(target, former.next, 'guess');
    return (await memory?.get(next.id))?.listed ? next : undefined;
  }

  function reusable(target: Target, former?: RememberedPage): PageCopy | undefined {
    if (former?.copy?.tag !== tag || reuse === undefined) return undefined;
    return target.via === 'start' && needsSearchForm(site) ? { ...former.copy, conditions: {} } : former.copy;
  }

  async function visit(target: Target, tools: Visit<Target>): Promise<{ found: Target[]; page?: Page }> {
    const former = await memory?.get(target.id);
    const wasListed = former?.listed ?? false;
    const known = reusable(target, former);
    const fetched = await fetchListPage(site, target, tools, { tag, read: options.read }, known).catch(
      (error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        fail(target.url, error);
      },
    );
    if (!fetched) return { found: [] };
    const { copy, page, unchanged, cutShort } = fetched;
    if (cutShort) fail(copy.url, { code: 'step-cap', message: `${copy.url} still grew after render.maxSteps steps.` });
    report.pages++;
    if (unchanged) report.unchanged++;

    const isNamed = target.via === 'next' || (target.via === 'start' && !discovers);
    const mayBeHub = !wasListed && !isNamed;
    const fetchedAt = new Date().toISOString();
    const reading = copy.reading as Reading;
    const place = { ...placeOf(target), stoppedLeading: former?.led && !copy.onward.follow?.length };
    const keys = await options.onPage({ reading, url: copy.url, fetchedAt, page, mayBeHub, place });
    const goesOn = advance(target, copy.digest, keys, wasListed);
    const next = goesOn ? (nextPage(site, target, copy.onward) ?? (await formerNextPage(target, former))) : undefined;
    if (target.listing.unread > MAX_UNREAD_PAGES && copy.onward.next) {
      fail(copy.url, {
        code: 'unread-pages',
        message: `The listing was left at ${copy.url}, as its pages gave no records.`,
      });
    }

    const listed = keys ? goesOn : wasListed;
    // An old copy of an earlier page may differ from it in a record, but it gives itself away by where it leads.
    const turnsBack = next !== undefined && next.url !== former?.next && target.listing.ids.has(next.id);
    if (wasListed && (!listed || turnsBack) && !isUnlinked(target) && report.emptied.length < MAX_REPORTED)
      report.emptied.push(copy.url);
    const isReusable = reuse !== undefined && keys !== undefined;
    const isSame = unchanged && isDeepStrictEqual(copy.conditions, former?.copy?.conditions);
    if (!isSame || listed !== wasListed) {
      const led = Boolean(copy.onward.follow?.length) || (!keys && former?.led);
      await memory?.set(target.id, {
        listed,
        led,
        next: next?.url ?? former?.next,
        copy: isReusable ? copy : undefined,
      });
    }
    return { found: [...(next ? [next] : []), ...followedPages(site, target, copy.onward)], page };
  }

  async function failed(target: Target, error: FetchError): Promise<void> {
    const { id, url, via } = target;
    const isDiscovered = via === 'link' || via === 'next' || via === 'guess';
    if (via === 'link' && error.code === 'robots-disallowed') return;
    if (!isDiscovered || error.code !== 'not-found') return fail(url, error);
    const former = await memory?.get(id);
    const mattered = former?.listed || (via === 'link' && former?.led);
    if (mattered) await memory?.set(id, { listed: false });
    // A page that gave or led to records must be missing twice before they count as gone, unless its link went too.
    if (mattered && !isUnlinked(target)) return fail(url, error);
    if (!isUnlinked(target)) options.onDeadLink?.(placeOf(target));
    if (via !== 'guess' && report.deadLinks.length < MAX_REPORTED) report.deadLinks.push(url);
  }

  const { ids, capped } = await walkSite(site, options, { maxPages, visit, failed });
  if (capped)
    fail(site.start[0], { code: 'page-cap', message: `The site has more pages than limits.maxPages (${maxPages}).` });
  await memory?.trim(ids, maxPages);
  return report;
}
