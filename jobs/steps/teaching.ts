import { searchKeywords } from '../../src/adapt/keywords.js';
import { FetchError } from '../../src/crawl/fetch-error.js';
import { InputError } from '../../src/page/input-error.js';
import type { Page } from '../../src/page/page.js';
import { setProblem } from '../../src/store/site-status.js';
import { announceUpdate } from '../../src/store/updates.js';
import type { Wrapper } from '../../src/wrapper/wrapper.js';
import type { Context, JobContext } from '../context.js';
import { auxiliaryPages, samplePages } from '../crawl-sample.js';
import type { Site } from '../site.js';
import { syncAlerts } from './sync-alerts.js';

const KEYWORDS = 3;

/** Fresh pages of a site to learn from or adapt to: the start pages, those in `also`, and a few that they lead to. */
export function teachingPages({ network, stop }: JobContext, site: Site, also: string[] = []): Promise<Page[]> {
  return samplePages(site.config, { network, signal: stop, also });
}

/** `known`, and after them the site's answers to keyword searches, which tell its layout from its data. */
export async function withAuxiliaryPages(
  { network, stop }: JobContext,
  site: Site,
  known: Page[],
  wrappers: Wrapper[],
): Promise<Page[]> {
  const keywords = site.keywords ?? searchKeywords(wrappers, KEYWORDS);
  return [...known, ...(await auxiliaryPages(site.config, { network, signal: stop, keywords, known }))];
}

/** Brings alerts and dashboards up to date after work that was done without the site's lease. */
export async function showOutcome(context: Context, site: Site): Promise<void> {
  await syncAlerts(context, site);
  await announceUpdate(context.redis, site.name);
}

/** A refusal or a failed fetch is the site's problem, to be shown to a person. The next scheduled harvest asks again. */
export async function reportingProblems(context: JobContext, site: Site, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const isFetch = error instanceof FetchError;
    if (!isFetch && (!(error instanceof InputError) || error.code === 'conflict')) throw error;
    const { code, message } = error as InputError;
    const kind = isFetch || code === 'page-unavailable' ? 'unavailable' : 'broken';
    context.log.warn({ site: site.name, code }, message);
    await setProblem(context.redis, site, { kind, message: context.redact(message) });
    await showOutcome(context, site);
  }
}
