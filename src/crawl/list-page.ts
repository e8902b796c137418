import { hash } from 'node:crypto';
import { stateOfPage } from '../engine/trust/check/inspect.js';
import type { Page } from '../engine/page/page.js';
import type { Tree } from '../engine/page/tree.js';
import type { Visit } from './crawler.js';
import { FetchError } from './fetch-error.js';
import { findOnward, type Target } from './frontier.js';
import { parseOnce } from './links.js';
import { conditionsOf, type PageCopy } from './page-memory.js';
import type { CrawlSettings } from './settings.js';

export interface FetchedListPage {
  copy: PageCopy;
  /** Undefined when the server said that the page had not changed. */
  page?: Page;
  unchanged: boolean;
  cutShort: boolean;
}

export interface ListPageReader {
  tag: string;
  read(page: Page, parse: () => Tree): unknown;
}

/** Fetches and reads a list page, or reuses `known` if the server or the bytes show that nothing changed. */
export async function fetchListPage(
  site: CrawlSettings,
  target: Target,
  tools: Visit<Target>,
  { tag, read }: ListPageReader,
  known?: PageCopy,
): Promise<FetchedListPage> {
  const isConditional = known && Object.keys(known.conditions).length > 0;
  const answer = await tools
    .request(isConditional ? { url: target.url, headers: known.conditions } : target)
    .catch((error: unknown) => {
      // An API calls a page past its last a bad request.
      const isPastEnd = target.via === 'guess' && error instanceof FetchError && [400, 422].includes(error.status!);
      throw isPastEnd ? new FetchError('not-found', error.message, error.url) : error;
    });
  if (known && answer.status === 304) {
    // Validators belong to one address. After a new redirect they may match another page's by chance.
    if (answer.url !== known.url) return fetchListPage(site, target, tools, { tag, read });
    return { copy: known, unchanged: true, cutShort: false };
  }
  const { page, cutShort } = await tools.open(answer);
  const digest = hash('sha1', site.render ? page.html : answer.body, 'base64');
  // A rendered page's frame can stay the same while its records change.
  const conditions = site.render || target.body !== undefined ? {} : conditionsOf(answer.headers);
  if (target.isByCursor && target.index === 1 && target.listing.digests.has(digest)) {
    const advice = 'Give the parameter that takes it, as in pagination: "?after={cursor}".';
    throw new FetchError(
      'no-cursor',
      `${target.url} ignores the cursor, and repeats the first page. ${advice}`,
      page.url,
    );
  }
  if (known?.digest === digest && known.url === page.url)
    return { copy: { ...known, conditions }, page, unchanged: true, cutShort };
  const parse = parseOnce(page, site);
  // Past the end of a list, many sites say "not found" with status 200.
  if (target.via === 'guess' && stateOfPage(parse())?.reason.code === 'error-page') {
    throw new FetchError('not-found', `${page.url} is an error page.`, page.url);
  }
  const copy = {
    tag,
    url: page.url,
    digest,
    conditions,
    reading: read(page, parse),
    onward: findOnward(site, target, page, parse),
  };
  return { copy, page, unchanged: false, cutShort };
}
