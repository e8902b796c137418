import { FetchError } from '../../src/crawl/fetch-error.js';
import { findOnward, firstPage } from '../../src/crawl/frontier.js';
import { fillTemplate } from '../../src/crawl/pagination.js';
import { runsScripts, scriptedControls, type ScriptedControls } from '../../src/crawl/scripted.js';
import type { CrawlSettings, RenderSettings } from '../../src/crawl/settings.js';
import type { Page } from '../../src/engine/page/page.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { inspect } from '../../src/engine/trust/check/inspect.js';
import { readTree } from '../../src/engine/wrapper/extract.js';
import { fetchPages } from './crawl-sample.js';
import { recordsIn, type LookContext, type Sight } from './sight.js';

/** Most scripts ask the server for the page that these would give. */
const TEMPLATES = ['?page={page}', '?p={page}'];
/** Enough to see that a list grows. */
const TRIAL_STEPS = 1;

function whatItHas({ loadMore, hasPager, scrolls }: ScriptedControls): string | undefined {
  if (loadMore) return 'a "load more" button';
  if (hasPager) return 'a pager that works by JavaScript';
  return scrolls ? 'endless scroll' : undefined;
}

async function fetchOne(site: CrawlSettings, context: LookContext, url: string): Promise<Page | FetchError> {
  const { pages, errors } = await fetchPages(site, context, [{ url }]);
  return pages[0] ?? errors[0];
}

/** Finds the way to the rest of a list that has no link to a next page, or says that it found none. */
export async function findRest(given: CrawlSettings, context: LookContext, sight: Sight): Promise<Sight> {
  const site = { ...given, ...sight.found };
  const { found, proposal, remarks } = sight;
  const [page] = sight.pages;
  const tree = parsePage(page, site.limits);
  const isStated = site.pagination !== undefined || typeof site.render === 'object';
  if (isStated || findOnward(site, firstPage(page, 'start'), page, () => tree).next) return sight;

  const shown = recordsIn(proposal, [page]);
  const { total } = inspect(proposal.wrapper!, page, () => tree).summary;
  if (total === shown.size) return sight;
  const controls = scriptedControls(tree, readTree(proposal.wrapper!, tree).found.at(-1)?.territory.element.to ?? 0);
  const has = whatItHas(controls);
  const isShort = total !== undefined && total > shown.size;
  const said = (remark: string): string[] => [...remarks, `${page.url} ${remark}`];

  // A reply in JSON need not say that it has further pages.
  for (const pagination of has || isShort || tree.isJson ? TEMPLATES : []) {
    const second = await fetchOne(site, context, fillTemplate(pagination, page.url, { page: 2 })!);
    if (second instanceof FetchError || [...recordsIn(proposal, [second])].every((key) => shown.has(key))) continue;
    const pages = [...sight.pages, second];
    const remark = `has ${has ?? 'more products than it shows'}. They are read from ${pagination}.`;
    return { found: { ...found, pagination }, pages, proposal: await context.discover(pages), remarks: said(remark) };
  }

  // Endless scroll may leave no trace in the page, so any page with a script is scrolled.
  const render: RenderSettings = controls.loadMore ? { loadMore: controls.loadMore } : { scroll: true };
  const grown =
    runsScripts(page) || has
      ? await fetchOne({ ...site, render: { ...render, maxSteps: TRIAL_STEPS } }, context, page.url)
      : undefined;
  if (grown && !(grown instanceof FetchError)) {
    const longer = await context.discover([grown]);
    if (recordsIn(longer, [grown]).size > shown.size) {
      const how = controls.loadMore
        ? 'has a "load more" button, which is pressed'
        : 'has endless scroll, and is scrolled';
      return { found: { ...found, render }, pages: [grown], proposal: longer, remarks: said(`${how} in a browser.`) };
    }
  }
  if (!isShort && !controls.hasPager && !(controls.loadMore && grown instanceof FetchError)) {
    // Scripts watch the scrolling to load pictures too, and a button that brings no product serves something else.
    if (has && grown instanceof FetchError) return { ...sight, remarks: said(`may have ${has}. ${grown.message}`) };
    return controls.loadMore ? { ...sight, remarks: said(`has ${has}, which brought no further products.`) } : sight;
  }
  const why =
    grown instanceof FetchError
      ? grown.message
      : 'Give the address of its second page as pagination, with {page} for the number, or the JSON that it loads as start.';
  const remark = `has ${has ?? 'no link to a next page'}, and only its first ${shown.size}${isShort ? ` of ${total}` : ''} products can be read. ${why}`;
  return { ...sight, unreadRest: `${page.url} ${remark}` };
}
