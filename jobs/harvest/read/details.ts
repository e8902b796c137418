import { applyAnswers, withFieldsOf } from '../../../src/changes/change.js';
import { durationMs } from '../../../src/config/building-blocks.js';
import type { CrawlContext } from '../../../src/crawl/crawler.js';
import type { Wrapper } from '../../../src/engine/profile/wrapper.js';
import type { Verdict } from '../../../src/engine/trust/verdict.js';
import type { Run } from '../../../src/lifecycle/run.js';
import { detailStore, saveDetails, type DetailValues, type StoredDetail } from '../../../src/store/details.js';
import type { Write } from '../../../src/store/lease.js';
import { readStaged } from '../../../src/store/staging.js';
import { detailTag, wantedDetails } from '../../publish/merge-details.js';
import type { Turn } from '../../turn.js';
import { fetchDetailPages } from '../../wrappers/teaching.js';
import { settleByPast } from '../doubts.js';
import { crawlDetails, dueDetails, type ReadDetail, type WantedDetail } from '../fetch/details.js';
import { verdictOf, type ReadRun } from '../run.js';
import { gatherer, readPage, type Gathered, type ReadPage, type Reading } from './gather.js';

/** A smaller batch that fails may be a few odd products. Pages that read well before then tell if it is the site. */
const CONCLUSIVE_PAGES = 8;
const CONTROL_PAGES = 4;
const SEVERITY = ['healthy', 'drifting', 'empty', 'unavailable', 'broken'];

const isReadable = ({ reading }: ReadPage): boolean => reading.summary.state === 'records';
const passes = ({ status }: Verdict): boolean => status === 'healthy' || status === 'drifting';

/** The pages that are due, a few that are not, and the names of all records by their links. */
async function planDetails(
  { context, site }: Turn,
  tag: string,
): Promise<{ due: WantedDetail[]; controls: string[]; names: Map<string, string | undefined> }> {
  const { refresh, maxPages } = site.config.detail!;
  const store = detailStore(context.redis, site);
  const names = new Map<string, string | undefined>();
  let first: string[] | undefined;
  async function* wanted(): AsyncGenerator<WantedDetail[]> {
    for await (const batch of readStaged(context.redis, site)) {
      const details = wantedDetails(site, batch);
      first ??= details.map(({ link }) => link);
      for (const { link, name } of details) names.set(link, name);
      yield details;
    }
  }
  const due = await dueDetails(store, wanted(), { refreshMs: durationMs(refresh), maxPages, tag });
  const others = (first ?? []).filter((link) => !due.some((each) => each.link === link));
  const stored = await store.get(others);
  return { due, controls: others.filter((_, at) => stored[at]?.failed === false).slice(0, CONTROL_PAGES), names };
}

/**
 * Reads the detail pages that the records staged by `list` call for. Their values are stored a batch at a time, and
 * `list` publishes them. Gives nothing if no page had to be read.
 */
export async function readDetails(
  turn: Turn,
  wrapper: Wrapper,
  fetching: CrawlContext,
  list: Turn,
): Promise<ReadRun | undefined> {
  const { site, state } = turn;
  const tag = detailTag(site, state.current);
  const { due, controls, names } = await planDetails(list, tag);
  if (due.length === 0) {
    state.valueDoubts = undefined;
    return void (await turn.commit());
  }
  const whole = gatherer(wrapper, site);
  const lastOf = new Map(due.map(({ link, stored }) => [link, stored?.values?.data]));
  const pastOf = async ({ url }: { url: string }): Promise<DetailValues['data'] | undefined> => lastOf.get(url);
  let worst: { verdict: Verdict; gathered: Gathered } | undefined;

  function gather(batch: ReadPage[]): Gathered {
    const part = gatherer(wrapper, site);
    for (const read of batch) {
      part.judgeBy(read);
      part.take(read);
    }
    return part.gathered();
  }

  async function judged(batch: ReadPage[]): Promise<Verdict> {
    let verdict: Verdict = {
      status: 'unavailable',
      reasons: [{ code: 'no-pages', message: 'No detail page could be fetched.' }],
    };
    if (batch.length > 0) verdict = await verdictOf(turn, wrapper, gather(batch));
    if (!passes(verdict) && batch.length < CONCLUSIVE_PAGES) {
      const fetched = (await fetchDetailPages(fetching, site, controls)).pages;
      if (fetched.length > 0) {
        const sound = fetched.map((page) => ({ page, url: page.url, reading: readPage(wrapper, page) }));
        batch = [...batch.filter(isReadable), ...sound];
        verdict = await verdictOf(turn, wrapper, gather(batch));
      }
    }
    for (const read of batch) whole.judgeBy({ ...read, page: undefined });
    const isWorse = !worst || SEVERITY.indexOf(verdict.status) > SEVERITY.indexOf(worst.verdict.status);
    if (isWorse) worst = { verdict, gathered: gather(batch) };
    return verdict;
  }

  async function accept(details: ReadDetail<Reading>[]): Promise<(DetailValues | undefined)[] | undefined> {
    const batch = details.map(({ link, page, reading }) => ({ url: link, page, reading }));
    const verdict = await judged(batch);
    const { stale: broken = [] } = verdict;
    if (!passes(verdict) && !(broken.length > 0 && broken.length < Object.keys(wrapper.fields).length))
      return undefined;
    wrapper = await settleByPast(turn, wrapper, gather(batch).doubted, pastOf);
    return batch.map((read) => {
      if (!isReadable(read)) return undefined;
      const [record] = whole.take({ ...read, reading: { ...read.reading, records: read.reading.records.slice(0, 1) } });
      applyAnswers(record, wrapper.profile.answers ?? []);
      const stale = [...broken, ...record.stale];
      return {
        // A value in doubt needs its past again in the next run.
        data: withFieldsOf(record.data, lastOf.get(read.url) ?? {}, record.stale),
        version: state.current!,
        ...(stale.length > 0 && { stale }),
        ...(record.doubts.length > 0 && { isInDoubt: true }),
      };
    });
  }

  const save = (details: Map<string, StoredDetail>): Promise<void> => saveDetails(list.site, list.lease, details);
  const options = { ...fetching, save, due, tag, accept, names };
  const { fetched, failed } = await crawlDetails(site.config, {
    ...options,
    read: (page, parse) => readPage(wrapper, page, parse),
  });
  // Links that were dead before are no news.
  if (!worst && fetched === 0 && due.some(({ stored }) => !stored?.failed)) await judged([]);
  if (!worst) return undefined;

  const { tally, warnings, doubted } = whole.gathered();
  const message = `Detail pages that failed or led to another page, whose records keep their last values: ${failed}.`;
  // The batches before a broken one are stored all the same.
  async function publish(run: Run): Promise<Write[]> {
    if (fetched > 0) run.outcome = 'published';
    return [];
  }
  return {
    wrapper,
    gathered: { ...worst.gathered, tally, warnings, doubted },
    verdict: worst.verdict,
    pages: tally.pages,
    complete: failed === 0,
    warnings: failed > 0 ? [{ code: 'failed-details', message }] : [],
    pastOf,
    publish,
    hold: publish,
  };
}
