import { auxiliaryPages, fetchPages, samplePages } from '../../jobs/wrappers/crawl-sample.js';
import { keyFields, type Site } from '../../jobs/site.js';
import { adapt } from '../../src/engine/adapt.js';
import { searchKeywords } from '../../src/engine/match/keywords.js';
import { toExamples } from '../../src/config/examples.js';
import type { CrawlContext } from '../../src/crawl/crawler.js';
import { FetchError } from '../../src/crawl/fetch-error.js';
import { forDetailPages } from '../../src/crawl/settings.js';
import { learn } from '../../src/engine/learn.js';
import { placeExamples } from '../../src/engine/match/examples/place-examples.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';

export interface Taught {
  wrapper: Wrapper;
  origin: 'examples' | 'adapt';
  /** Why the daemon would ask for a review before publishing. */
  doubts: string[];
}

/** Makes a site's wrapper as the daemon would. `pages` are those to adapt to, if not the site's first list pages. */
export type Teacher = (site: Site, pages?: Page[]) => Promise<Taught>;

const KEYWORDS = 3;
/** Each source must be fetched and learned first. */
const MAX_SOURCES = 5;

export const isSiteProblem = (error: unknown): error is InputError | FetchError =>
  error instanceof InputError || error instanceof FetchError;

async function learnSite(site: Site, context: CrawlContext): Promise<Wrapper> {
  const examples = toExamples(site.examples, site.recordFields);
  const records = examples.map(({ record }) =>
    Object.fromEntries(Object.entries(record).filter(([name]) => name in site.fields)),
  );
  const also = examples.flatMap(({ page }) => (page ? new URL(page, site.config.start[0]).href : []));
  const { pages, errors } = site.list
    ? await fetchPages(
        forDetailPages(site.config),
        context,
        [...new Set(also)].map((url) => ({ url })),
      )
    : { pages: await samplePages(site.config, { ...context, also }), errors: [] };
  if (errors.length > 0) throw errors[0];
  const { fields, settings } = site;
  return learn({ fields, key: keyFields(site), ...settings, pages: placeExamples(fields, records, pages) });
}

/** `sites` are all that can serve as sources, with their detail pages' counterparts. */
export function teacherOf(sites: Site[], context: CrawlContext): Teacher {
  const lessons = new Map<string, Promise<Wrapper>>();
  function learned(site: Site): Promise<Wrapper> {
    if (!lessons.has(site.name)) lessons.set(site.name, learnSite(site, context));
    return lessons.get(site.name)!;
  }

  async function sourcesFor({ topic, list }: Site): Promise<Wrapper[]> {
    const siblings = sites.filter((other) => other.topic === topic && other.examples && !other.list === !list);
    const results = await Promise.allSettled(siblings.slice(0, MAX_SOURCES).map(learned));
    const sources = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    if (sources.length > 0) return sources;
    throw new InputError(
      'no-sources',
      `It has no examples, and no other site of "${topic}" could be learned to adapt from.`,
    );
  }

  return async (site, given) => {
    if (site.examples) return { wrapper: await learned(site), origin: 'examples', doubts: [] };
    const sources = await sourcesFor(site);
    const known = given ?? (await samplePages(site.config, context));
    const keywords = site.keywords ?? searchKeywords(sources, KEYWORDS);
    const pages = given ?? [...known, ...(await auxiliaryPages(site.config, { ...context, keywords, known }))];
    const { wrapper, trusted, evidence } = adapt(sources, pages, {
      fields: site.fields,
      key: keyFields(site),
      ...site.settings,
    });
    const doubts = evidence.filter(({ supports }) => !supports).map(({ message }) => message);
    if (!wrapper)
      throw new InputError('not-adapted', ['It could not be adapted, so give it examples.', ...doubts].join(' '));
    return {
      wrapper,
      origin: 'adapt',
      doubts: trusted ? [] : ['The daemon would hold this wrapper for review.', ...doubts],
    };
  };
}
