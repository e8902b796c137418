import { POSITIONS } from '../../src/engine/match/examples/example.js';
import { toExamples } from '../../src/config/examples.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import { spread } from '../../src/engine/page/statistics.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Lesson } from '../../src/engine/teach.js';
import { finding, propose, type Proposal } from '../../src/engine/trust/proposal.js';
import type { RecordText } from '../../src/engine/values/fields.js';
import { productPartsOf } from '../../src/engine/values/product-topic.js';
import { lackedFields } from '../../src/engine/wrapper/wrapper.js';
import { searchKeywords } from '../../src/engine/match/keywords.js';
import { isHomePage } from '../../src/crawl/menu.js';
import { resolveLink } from '../../src/crawl/links.js';
import { asListed } from '../../src/crawl/listed-page.js';
import { BUILT_IN_TOPIC } from '../../src/config/built-in-topic.js';
import type { JobContext } from '../context.js';
import { keyFields, type Site } from '../site.js';
import { auxiliaryPages, fetchPages, samplePages } from './crawl-sample.js';
import { look, withScripts } from './look.js';
import { kindOf, openPages, type FoundSettings, type LookContext, type Sight } from './sight.js';

/** What making a wrapper needs. `rewrap try` has it without a daemon. */
export type Workshop = Pick<JobContext, 'network' | 'stop' | 'engine'>;

const KEYWORDS = 3;
const PRODUCT_PAGES = 6;
/** An example that names no page is sought on so many of a shop's first. */
const SEARCHED_PRODUCT_PAGES = 20;

/** The topic's fields bear the names of a product's parts. */
export function isOfProducts({ fields, list }: Site): boolean {
  const { title, price } = productPartsOf(fields);
  return !list && title !== undefined && price !== undefined;
}

/** A site's examples as the engine takes them, and the pages that they name. */
export function examplesOf(site: Site): { records: RecordText[]; named: string[] } {
  const examples = toExamples(site.examples, site.recordFields);
  const isRead = ([name]: [string, unknown]): boolean => name in site.fields || name === POSITIONS;
  return {
    records: examples.map(({ record }) => Object.fromEntries(Object.entries(record).filter(isRead))),
    named: examples.flatMap(({ page }) => page ?? []),
  };
}

/** An example that names no page is given to every shop of a site with `urls`, and only one of them shows it. */
export const isOthersExample = (site: Site, error: unknown): boolean =>
  site.partOf !== undefined &&
  error instanceof InputError &&
  error.code === 'example-not-found' &&
  examplesOf(site).named.length === 0;

async function productPages({ network, stop }: Workshop, { config, examples }: Site, also: string[]): Promise<Page[]> {
  const isSought = examples !== undefined && also.length < examples.length;
  const some = isSought ? config.start.slice(0, SEARCHED_PRODUCT_PAGES) : spread(config.start, PRODUCT_PAGES);
  const urls = new Set([...also.flatMap((url) => resolveLink(url, config.start[0]) ?? []), ...some]);
  const fetched = await Promise.all(
    [...urls].map(async (url) => ({ url, ...(await fetchPages(config, { network, signal: stop }, [{ url }])) })),
  );
  const pages = fetched.flatMap(({ url, pages: [page] }) =>
    page ? { page: asListed(page, url), isFront: isHomePage(page.url) } : [],
  );
  if (pages.length === 0) throw fetched[0].errors[0];
  return pages.filter(({ isFront }) => !isFront || pages.every((each) => each.isFront)).map(({ page }) => page);
}

/** Fresh pages of a site: the start pages, those in `also`, and a few that they lead to. */
export async function firstPages(workshop: Workshop, site: Site, also: string[] = []): Promise<Page[]> {
  const pages = site.partOf
    ? await productPages(workshop, site, also)
    : await samplePages(site.config, { network: workshop.network, signal: workshop.stop, also });
  return openPages(pages, site.config, isOfProducts(site) && (!site.examples || site.partOf !== undefined));
}

/** The results of searches, or further list pages: they tell the layout from the data. */
export function furtherPages(
  { network, stop }: Workshop,
  site: Site,
  known: Page[],
  wrappers: Wrapper[],
): Promise<Page[]> {
  const keywords = site.keywords ?? searchKeywords(wrappers, KEYWORDS);
  return auxiliaryPages(site.config, { network, signal: stop, keywords, known });
}

/** The built-in topic knows a product by its address. Where there is none, as in some JSON, something else must do. */
export function otherKey(site: Site, wrapper: Wrapper): Pick<FoundSettings, 'key'> {
  const lacked = lackedFields(wrapper);
  if (
    site.topic !== BUILT_IN_TOPIC ||
    site.config.key ||
    !keyFields(site).every((name) => name === 'url' && lacked.includes(name))
  )
    return {};
  return { key: wrapper.key.some((name) => lacked.includes(name)) ? ['title'] : wrapper.key };
}

export function lessonOf(
  { engine }: Workshop,
  site: Site,
  pages: Page[],
  task: 'teach' | 'teachFromStale',
): Promise<Lesson> {
  return engine.run(
    task,
    { fields: site.fields, key: keyFields(site), ...site.settings },
    examplesOf(site).records,
    pages,
  );
}

function lookContextOf({ network, stop, engine }: Workshop, site: Site): LookContext {
  const isByAddress = String(keyFields(site)) === productPartsOf(site.fields).url;
  const options = { fields: site.fields, key: isByAddress ? undefined : keyFields(site), ...site.settings };
  return { network, signal: stop, discover: (pages) => engine.run('discover', pages, options) };
}

/** Some addresses of a list may lead to what is no product's page. */
async function lookAtProducts(site: Site, context: LookContext, all: Page[]): Promise<Sight> {
  let sight: Sight = { found: {}, pages: all, proposal: await context.discover(all), remarks: [] };
  if (all.length > 1 && (kindOf(sight.proposal) !== 'product' || !sight.proposal.trusted)) {
    const kinds = await Promise.all(all.map(async (page) => kindOf(await context.discover([page]))));
    const pages = all.filter((_, at) => kinds[at] === 'product');
    if (pages.length > 0 && pages.length < all.length)
      sight = { ...sight, pages, proposal: await context.discover(pages) };
  }
  return withScripts({ ...site.config, start: sight.pages.map(({ url }) => url) }, context, sight);
}

/** A wrapper for a site without examples, from its first pages and the wrappers of its topic's other sites. */
export async function proposeFirst(workshop: Workshop, site: Site, sources: Wrapper[], first: Page[]): Promise<Sight> {
  const context = lookContextOf(workshop, site);
  const sight = !isOfProducts(site)
    ? undefined
    : await (site.partOf ? lookAtProducts(site, context, first) : look(site.config, context, first));
  const { pages = first, remarks = [], proposal: discovered } = sight ?? {};
  const found = { ...sight?.found, ...(discovered?.wrapper && otherKey(site, discovered.wrapper)) };
  const seen = { ...site, config: { ...site.config, ...found } };
  const isListed = sources.length > 0 && !site.partOf && !site.list;
  const auxiliary = isListed ? await furtherPages(workshop, seen, pages, sources) : [];
  const key = (found.key as string[] | undefined) ?? keyFields(site);
  const options = { fields: site.fields, key, ...site.settings, discovered, auxiliary };
  const proposal: Proposal = await workshop.engine.run('firstWrapper', sources, pages, options);
  if (!proposal.wrapper || !sight?.unreadRest) return { found, pages, proposal, remarks };
  // A product that moves to the unread pages would be published as removed, so a person must accept that.
  const evidence = [...proposal.evidence, finding('unread-rest', false, sight.unreadRest)];
  return { found, pages, proposal: propose(proposal.wrapper, evidence), remarks };
}
