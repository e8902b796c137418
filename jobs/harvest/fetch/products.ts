import { crawl, type Visit } from '../../../src/crawl/crawler.js';
import type { FetchError } from '../../../src/crawl/fetch-error.js';
import { parseOnce } from '../../../src/crawl/links.js';
import { asListed } from '../../../src/crawl/listed-page.js';
import { isHomePage } from '../../../src/crawl/menu.js';
import type { ShownProduct } from '../../../src/crawl/page-memory.js';
import type { Page } from '../../../src/engine/page/page.js';
import { fold } from '../../../src/engine/page/text.js';
import type { Reason } from '../../../src/engine/trust/verdict.js';
import { productPartsOf } from '../../../src/engine/values/product-topic.js';
import type { EnginePool } from '../../engine-pool.js';
import { nameOf, type Site } from '../../site.js';
import { kindOf } from '../../wrappers/sight.js';
import type { CrawlOptions, CrawlReport } from './lists.js';
import { pushUpTo, type Reading } from '../read/gather.js';
import { hasMoved, isPageOf } from './own-pages.js';

/** An address that does not show its product. */
interface Absence extends Reason {
  url: string;
  /** `final`: the shop says so. `replaced`: it shows something else. `missing` and `astray` may be a passing fault. */
  kind: 'final' | 'replaced' | 'missing' | 'astray';
}

const MAX_REPORTED = 20;
const RUNS_UNTIL_GONE = 2;
/** When so many pages go at once and none is left, it is the shop that has a fault. */
const MANY_PAGES = 3;

const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\d]+/gu) ?? [];

function productOf(site: Site, { records: [record] }: Reading): ShownProduct | undefined {
  const { sku = '', gtin = '' } = productPartsOf(site.fields);
  const id = record?.data[sku] ?? record?.data[gtin];
  return record && { name: nameOf(site, record.data), ...(id !== undefined && { id: String(id) }) };
}

/** With no past to go by, a redirect to a neighbouring address that says something else leads to another product. */
function isNeighbour(asked: string, landed: string, name = ''): boolean {
  const [from, to] = [asked, landed].map((url) => new URL(url).pathname.split('/').filter(Boolean));
  const [wanted, found] = [wordsOf(from.pop() ?? ''), wordsOf(`${to.pop()} ${name}`)];
  return String(from) === String(to) && wanted.filter((word) => found.includes(word)).length * 2 < wanted.length;
}

/** Visits the product pages of one shop of a site with `urls`, and tells which of them have lost their product. */
export async function crawlProducts(
  site: Site,
  engine: EnginePool,
  options: CrawlOptions<Reading>,
): Promise<CrawlReport> {
  const { config } = site;
  const { memory } = options;
  const unsure = new Set(config.start);
  const report: CrawlReport = {
    complete: true,
    pages: 0,
    unchanged: 0,
    failures: [],
    deadLinks: [],
    emptied: [],
    unsure,
  };
  const absences: Absence[] = [];
  let shown = 0;

  function fail(url: string, { code, message }: Reason): void {
    report.complete = false;
    pushUpTo(report.failures, MAX_REPORTED, { code, message, url });
  }

  /** What a page is, if it is not the one of the product that was `known` at its address. */
  async function strangerOf(
    url: string,
    page: Page,
    reading: Reading,
    known?: ShownProduct,
  ): Promise<Pick<Absence, 'kind' | 'message'> | undefined> {
    const now = productOf(site, reading);
    const isMoved = hasMoved(url.split('#')[0], page.url);
    const hasOtherId = known?.id !== undefined && now?.id !== undefined && known.id !== now.id;
    const hasName = known && (known.name === now?.name || isPageOf(known.name, page, config));
    if ((known?.id !== undefined && known.id === now?.id) || (hasName && !(isMoved && (hasOtherId || !now))))
      return undefined;
    if (isMoved && isHomePage(page.url)) return { kind: 'missing', message: "leads to the shop's home page" };
    if (reading.summary.state === 'unavailable' && !isMoved) return undefined;
    const proposal = await engine.run('discover', [page], { limits: site.settings.limits });
    const kind = kindOf(proposal);
    if (kind === 'list' && (isMoved || proposal.trusted)) return { kind: 'replaced', message: 'leads to a list' };
    if (!isMoved) return hasOtherId ? { kind: 'replaced', message: 'shows another product' } : undefined;
    if (!now && kind !== 'product')
      return reading.summary.state === 'unavailable' ? undefined : { kind: 'astray', message: `leads to ${page.url}` };
    const isOther = known !== undefined || isNeighbour(url, page.url, now?.name);
    return isOther ? { kind: 'replaced', message: `leads to another product, ${page.url}` } : undefined;
  }

  async function visit({ url }: { url: string }, tools: Visit<{ url: string }>): Promise<void> {
    const { page: landed } = await tools.open(await tools.request({ url }));
    const page = asListed(landed, url);
    const reading = options.read(page, parseOnce(page, config));
    const former = await memory?.get(url);
    const stranger = await strangerOf(url, landed, reading, former?.product);
    if (stranger) {
      // A product that has taken the address itself is the one to watch from now on.
      if (landed.url === url) await memory?.set(url, { ...former, listed: false, product: undefined });
      return void absences.push({ url, code: 'moved', kind: stranger.kind, message: `${url} ${stranger.message}.` });
    }
    report.pages++;
    await options.onPage({ reading, url, fetchedAt: new Date().toISOString(), page, mayBeHub: false });
    const product = productOf(site, reading);
    if (!product) return;
    shown++;
    unsure.delete(url);
    // What a broken wrapper reads is not known to be the product's name.
    const isNews =
      !former?.listed ||
      former.missing ||
      (!reading.summary.suspect && JSON.stringify(product) !== JSON.stringify(former.product));
    if (isNews) await memory?.set(url, { listed: true, product });
  }

  function failed({ url }: { url: string }, error: FetchError): void {
    if (error.code !== 'not-found') return fail(url, error);
    absences.push({ url, code: error.code, message: error.message, kind: error.status === 410 ? 'final' : 'missing' });
  }

  await crawl(config, options, { first: config.start.map((url) => ({ url })), visit, failed });
  const formers = await Promise.all(absences.map(({ url }) => memory?.get(url)));
  const isShopsFault = shown === 0 && formers.filter((former) => former?.listed).length >= MANY_PAGES;
  for (const [at, absence] of absences.entries()) {
    const { url, kind } = absence;
    const former = formers[at];
    const isBelieved = kind === 'final' || (!isShopsFault && (kind !== 'astray' || shown > 0));
    const missing = (former?.missing ?? 0) + Number(isBelieved);
    const isGone = isBelieved && (kind === 'final' || kind === 'replaced' || missing >= RUNS_UNTIL_GONE);
    if (isGone) {
      unsure.delete(url);
      pushUpTo(report.deadLinks, MAX_REPORTED, url);
    } else fail(url, absence);
    await memory?.set(url, { ...former, listed: !isGone && Boolean(former?.listed), missing });
  }
  await memory?.trim(new Set(config.start), 0);
  return report;
}
