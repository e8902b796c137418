import { applyAnswers, withFieldsOf } from '../../../src/changes/change.js';
import { durationMs } from '../../../src/config/building-blocks.js';
import type { Wrapper } from '../../../src/engine/profile/wrapper.js';
import type { Verdict } from '../../../src/engine/trust/verdict.js';
import { detailStore, saveDetails, type DetailValues, type StoredDetail } from '../../../src/store/details.js';
import { retireOldRun } from '../../../src/store/runs.js';
import { readStatus } from '../../../src/store/site-status.js';
import { readStaged } from '../../../src/store/staging.js';
import type { JobContext } from '../../context.js';
import { detailTag, wantedDetails } from '../../publish/merge-details.js';
import { detailOf } from '../../site.js';
import { tryTurn, type Turn } from '../../turn.js';
import { prepareWrapper } from '../../wrappers/prepare-wrapper.js';
import { fetchDetailPages } from '../../wrappers/teaching.js';
import { concludeRun, runOf, verdictOf } from '../run.js';
import { crawlDetails, dueDetails, type ReadDetail, type WantedDetail } from '../fetch/details.js';
import { askAbout, settleByPast } from '../doubts.js';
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

async function runDetails(context: JobContext, list: Turn, turn: Turn, wrapper: Wrapper): Promise<void> {
  const { site, state } = turn;
  const tag = detailTag(site, state.current);
  const { due, controls, names } = await planDetails(list, tag);
  if (due.length === 0) {
    state.valueDoubts = undefined;
    return turn.commit();
  }
  const began = new Date();
  const signal = AbortSignal.any([list.lease.signal, turn.lease.signal, context.stop]);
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
      const fetched = (await fetchDetailPages({ ...context, stop: signal }, site, controls)).pages;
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
  const options = { network: context.network, signal, save, due, tag, accept, names };
  const { fetched, failed } = await crawlDetails(site.config, { ...options, read: (page) => readPage(wrapper, page) });
  // Links that were dead before are no news.
  if (!worst && fetched === 0 && due.some(({ stored }) => !stored?.failed)) await judged([]);
  if (!worst) return;

  const { tally, warnings, doubted } = whole.gathered();
  const gathered = { ...worst.gathered, tally, warnings };
  const known = { id: String(++state.runs), at: began.toISOString(), durationMs: Date.now() - began.getTime() };
  const run = runOf(turn, { ...known, verdict: worst.verdict, pages: tally.pages, complete: failed === 0 }, gathered);
  if (fetched > 0) run.outcome = 'published';
  if (failed > 0) {
    const message = `Detail pages that failed or led to another page, whose records keep their last values: ${failed}.`;
    run.warnings.push({ code: 'failed-details', message });
  }
  await askAbout(turn, wrapper, run, doubted, pastOf);
  await concludeRun(turn, wrapper, run, gathered, [
    retireOldRun(site, state.runs, context.config().retention.siteRuns),
  ]);
}

/** Fetches the detail pages that the staged records call for, as a run of the site's detail wrapper. */
export async function harvestDetails(context: JobContext, list: Turn): Promise<void> {
  const detail = detailOf(list.site);
  if (!detail) return;
  await tryTurn(context, detail, 'harvesting', async (turn) => {
    const wrapper = await prepareWrapper(turn);
    // It is the site that publishes these fields, and so the site that must know why they change.
    for (const { cause, fields = Object.keys(detail.fields) } of turn.state.amendments.splice(0)) {
      list.state.amendments.push({ cause, fields, runs: 0 });
    }
    await list.commit();
    await turn.commit();
    if (wrapper) await runDetails(context, list, turn, wrapper);
  });
}

/** A site's first records wait for its detail examples to be learned, so that they are published whole. */
export async function awaitsDetailRules({ context, site, state }: Turn): Promise<boolean> {
  const detail = detailOf(site);
  if (!detail?.examples || state.lastPublished) return false;
  const status = await readStatus(context.redis, detail);
  if (status.state.current !== undefined || status.problem) return false;
  await context.queues.add('learn', detail.name);
  return true;
}
