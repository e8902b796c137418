import type { Site } from '../../jobs/site.js';
import {
  examplesOf,
  firstPages,
  isOfProducts,
  isOthersExample,
  lessonOf,
  otherKey,
  proposeFirst,
  type Workshop,
} from '../../jobs/wrappers/first-version.js';
import type { FoundSettings } from '../../jobs/wrappers/sight.js';
import { fetchDetailPages } from '../../jobs/wrappers/teaching.js';
import { FetchError } from '../../src/crawl/fetch-error.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { objectionsIn } from '../../src/engine/trust/proposal.js';

export interface Taught {
  wrapper: Wrapper;
  origin: 'examples' | 'adapt' | 'discover';
  /** The settings that the daemon would find out, and what it would say of them. */
  found: FoundSettings;
  remarks: string[];
  /** Why the daemon would ask for a review before publishing. */
  doubts: string[];
}

/** Makes a site's wrapper as the daemon would. `pages` are those to adapt to, if not the site's first list pages. */
export type Teacher = (site: Site, pages?: Page[]) => Promise<Taught>;

/** Each source must be fetched and learned first. */
const MAX_SOURCES = 5;

export const isSiteProblem = (error: unknown): error is InputError | FetchError =>
  error instanceof InputError || error instanceof FetchError;

async function learnSite(site: Site, workshop: Workshop): Promise<Wrapper> {
  const { named } = examplesOf(site);
  const { pages, errors } = site.list
    ? await fetchDetailPages({ network: workshop.network, signal: workshop.stop }, site, named)
    : { pages: await firstPages(workshop, site, named), errors: [] };
  if (pages.length === 0 && errors.length > 0) throw errors[0];
  return (await lessonOf(workshop, site, pages, 'teachFromStale')).wrapper;
}

/** `sites` are all that can serve as sources, with their detail pages' counterparts. */
export function teacherOf(sites: Site[], workshop: Workshop): Teacher {
  const lessons = new Map<string, Promise<Wrapper>>();
  function learned(site: Site): Promise<Wrapper> {
    if (!lessons.has(site.name)) lessons.set(site.name, learnSite(site, workshop));
    return lessons.get(site.name)!;
  }

  async function sourcesFor(site: Site): Promise<Wrapper[]> {
    const { topic, list } = site;
    const siblings = sites.filter((other) => other.topic === topic && other.examples && !other.list === !list);
    const results = await Promise.allSettled(siblings.slice(0, MAX_SOURCES).map(learned));
    const sources = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    if (sources.length > 0 || isOfProducts(site)) return sources;
    throw new InputError(
      'no-sources',
      `It has no examples, and no other site of "${topic}" could be learned to adapt from.`,
    );
  }

  return async (site, given) => {
    const own = await (site.examples && learned(site))?.catch((error: unknown) => {
      if (!isOthersExample(site, error)) throw error;
    });
    if (own) return { wrapper: own, origin: 'examples', found: otherKey(site, own), remarks: [], doubts: [] };
    const sources = await sourcesFor(site);
    const { proposal, found, remarks } = await proposeFirst(
      workshop,
      site,
      sources,
      given ?? (await firstPages(workshop, site)),
    );
    const { wrapper, trusted, evidence } = proposal;
    const objections = objectionsIn(evidence);
    if (!wrapper) throw new InputError('not-adapted', [...objections, ...remarks, 'Give it examples.'].join(' '));
    const doubts = trusted ? [] : ['The daemon would hold this wrapper for review.', ...objections];
    const isDiscovered = evidence.some(({ code }) => code === 'product-list' || code === 'product-page');
    return { wrapper, origin: isDiscovered ? 'discover' : 'adapt', found, remarks, doubts };
  };
}
