import type { ApiSite } from '../../src/config/site-schema.js';
import type { CrawlContext } from '../../src/crawl/crawler.js';
import { runsScripts } from '../../src/crawl/scripted.js';
import type { CrawlSettings } from '../../src/crawl/settings.js';
import { extract } from '../../src/engine/extract.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Proposal } from '../../src/engine/trust/proposal.js';
import { stateOfPage } from '../../src/engine/trust/check/inspect.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { samplePages } from './crawl-sample.js';

/** The settings that Rewrap can find out by itself. */
export type FoundSettings = Pick<ApiSite, 'start' | 'follow' | 'sitemaps' | 'pagination' | 'render' | 'key'>;

export interface LookContext extends CrawlContext {
  discover(pages: Page[]): Promise<Proposal> | Proposal;
}

/** What a site's first pages show under some settings. */
export interface Sight {
  found: FoundSettings;
  pages: Page[];
  proposal: Proposal;
  /** Sentences for a person: what was found out, and what is missing. */
  remarks: string[];
  /** Says that the list goes on in a way that could not be followed. */
  unreadRest?: string;
}

/** What a page is called that only a browser would fill. */
const SHELLS = ['needs-javascript', 'blank-page'];

export function kindOf({ wrapper, evidence }: Proposal): 'list' | 'product' | 'nothing' {
  if (!wrapper) return 'nothing';
  return evidence.some(({ code }) => code === 'product-page') ? 'product' : 'list';
}

/** A heading over links to categories may pass for a product whose price was not found. */
export const mayBeHub = (proposal: Proposal): boolean =>
  kindOf(proposal) === 'nothing' ||
  (kindOf(proposal) === 'product' &&
    proposal.evidence.some(({ code, supports }) => code === 'field-filled' && !supports));

/** The different records on some pages, as texts to compare. */
export function recordsIn({ wrapper }: Proposal, pages: Page[]): Set<string> {
  const records = wrapper ? pages.flatMap((page) => extract(wrapper, page)) : [];
  return new Set(records.map(({ text }) => JSON.stringify(wrapper!.key.map((name) => text[name]))));
}

/** The pages that are no robot check, login wall or error page. Throws if none is left. */
export function openPages(pages: Page[], { limits, login }: CrawlSettings, mayRender = false): Page[] {
  const states = pages.map((page) => stateOfPage(parsePage(page, limits)));
  const isShell = (at: number): boolean => SHELLS.includes(states[at]!.reason.code) && runsScripts(pages[at]);
  const open = pages.filter((_, at) => states[at]?.state !== 'unavailable' || (mayRender && isShell(at)));
  if (open.length > 0) return open;
  const { code, message } = states[0]!.reason;
  const advice = code === 'login-wall' && !login ? ' Give the site a `login` in the configuration.' : '';
  throw new InputError('page-unavailable', message + advice);
}

export async function sightOf(
  site: CrawlSettings,
  context: LookContext,
  found: FoundSettings,
  remarks: string[] = [],
): Promise<Sight> {
  const pages = await samplePages({ ...site, ...found }, context);
  return { found, pages, proposal: await context.discover(pages), remarks };
}
