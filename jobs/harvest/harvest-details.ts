import type { Sighting } from '../../src/changes/change.js';
import { without } from '../../src/changes/changed-fields.js';
import type { Unread } from '../../src/changes/amendment.js';
import { digestOf } from '../../src/changes/digest.js';
import { inspect } from '../../src/engine/trust/inspect.js';
import { addSummary, emptyTally } from '../../src/engine/trust/tally.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import { durationMs } from '../../src/config/building-blocks.js';
import { detailStore, saveDetails, type DetailValues, type StoredDetail } from '../../src/store/details.js';
import { retireOldRun } from '../../src/store/runs.js';
import { readStatus } from '../../src/store/site-status.js';
import { readStaged } from '../../src/store/staging.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { JobContext } from '../context.js';
import { crawlDetails, dueDetails, type ReadDetail, type WantedDetail } from './detail-pages.js';
import { detailOf, obsoleteFields, type Site } from '../site.js';
import { tryTurn, type Turn } from '../turn.js';
import { concludeRun } from './conclude.js';
import type { Gathered } from './intake.js';
import { wantedDetails } from '../publish/merge-details.js';
import { prepareWrapper } from '../wrappers/prepare-wrapper.js';
import { fetchDetailPages } from '../wrappers/teaching.js';
import { unparsedValues } from './unparsed.js';
import { runOf, verdictOf } from './verdict.js';

type Read = Omit<ReadDetail<ReturnType<typeof inspect>>, 'link'>;

/** A smaller batch that fails may be a few odd products. Pages that read well before then tell if it is the site. */
const CONCLUSIVE_PAGES = 8;
const CONTROL_PAGES = 4;
const SEVERITY = ['healthy', 'drifting', 'empty', 'unavailable', 'broken'];

const tagOf = (detail: Site, version?: number): string => digestOf([version, detail.settings]);
const isReadable = ({ reading }: Read): boolean => reading.summary.state === 'records';
const passes = ({ status }: Verdict): boolean => status === 'healthy' || status === 'drifting';

function gather(pages: Read[], tally = emptyTally()): Gathered {
  const ranked = pages.toSorted((a, b) => Number(b.reading.summary.suspect) - Number(a.reading.summary.suspect));
  return {
    tally: pages.reduce((sum, { reading }) => addSummary(sum, reading.summary), tally),
    pages: pages.length,
    sample: ranked
      .filter(({ reading }) => reading.summary.state !== 'unavailable')
      .slice(0, CONCLUSIVE_PAGES)
      .map(({ page }) => page),
    firstRecords: pages.flatMap(({ reading }) => reading.records.slice(0, 1).map(({ data }) => data)).slice(0, 3),
    ...{ unread: [], crowded: 0, keyless: 0, warnings: [] },
  };
}

/** The pages that are due, and a few that are not. */
async function planDetails({ context, site }: Turn, tag: string): Promise<{ due: WantedDetail[]; controls: string[] }> {
  const { refresh, maxPages } = site.config.detail!;
  const store = detailStore(context.redis, site);
  let first: string[] | undefined;
  async function* wanted(): AsyncGenerator<WantedDetail[]> {
    for await (const batch of readStaged(context.redis, site)) {
      const details = wantedDetails(site, batch);
      first ??= details.map(({ link }) => link);
      yield details;
    }
  }
  const due = await dueDetails(store, wanted(), { refreshMs: durationMs(refresh), maxPages, tag });
  const others = (first ?? []).filter((link) => !due.some((each) => each.link === link));
  const stored = await store.get(others);
  return { due, controls: others.filter((_, at) => stored[at]?.failed === false).slice(0, CONTROL_PAGES) };
}

async function runDetails(context: JobContext, list: Turn, turn: Turn, wrapper: Wrapper): Promise<void> {
  const { site, state } = turn;
  const tag = tagOf(site, state.current);
  const { due, controls } = await planDetails(list, tag);
  if (due.length === 0) return;
  const began = new Date();
  const signal = AbortSignal.any([list.lease.signal, turn.lease.signal, context.stop]);
  const obsolete = obsoleteFields(wrapper, site);
  const unparsed = unparsedValues(obsolete);
  let [worst, tally, pages] = [undefined as { verdict: Verdict; gathered: Gathered } | undefined, emptyTally(), 0];

  async function judged(batch: Read[]): Promise<Verdict> {
    let verdict: Verdict = {
      status: 'unavailable',
      reasons: [{ code: 'no-pages', message: 'No detail page could be fetched.' }],
    };
    if (batch.length > 0) verdict = await verdictOf(turn, wrapper, gather(batch));
    if (!passes(verdict) && batch.length < CONCLUSIVE_PAGES) {
      const fetched = (await fetchDetailPages({ ...context, stop: signal }, site, controls)).pages;
      if (fetched.length > 0) {
        batch = [...batch.filter(isReadable), ...fetched.map((page) => ({ page, reading: inspect(wrapper, page) }))];
        verdict = await verdictOf(turn, wrapper, gather(batch));
      }
    }
    tally = gather(batch, tally).tally;
    pages += batch.length;
    const isWorse = !worst || SEVERITY.indexOf(verdict.status) > SEVERITY.indexOf(worst.verdict.status);
    if (isWorse) worst = { verdict, gathered: gather(batch) };
    return verdict;
  }

  async function accept(batch: Read[]): Promise<(DetailValues | undefined)[] | undefined> {
    const verdict = await judged(batch);
    const { stale } = verdict;
    if (!passes(verdict) && !(stale && stale.length < Object.keys(wrapper.fields).length)) return undefined;
    return batch.map((read) => {
      if (!isReadable(read)) return undefined;
      const [record] = read.reading.records;
      const unread = [...(stale ?? []), ...unparsed.add(record)];
      return {
        data: without(record.data, obsolete),
        version: state.current!,
        ...(unread.length > 0 && { stale: unread }),
      };
    });
  }

  const save = (details: Map<string, StoredDetail>): Promise<void> => saveDetails(list.site, list.lease, details);
  const options = { network: context.network, signal, save, due, tag, accept };
  const { fetched, failed } = await crawlDetails(site.config, { ...options, read: (page) => inspect(wrapper, page) });
  // Links that were dead before are no news.
  if (!worst && fetched === 0 && due.some(({ stored }) => !stored?.failed)) await judged([]);
  if (!worst) return;

  const { verdict } = worst;
  const gathered = { ...worst.gathered, tally, pages, warnings: unparsed.warnings() };
  const known = {
    id: String(++state.runs),
    at: began.toISOString(),
    durationMs: Date.now() - began.getTime(),
    verdict,
  };
  const run = runOf(turn, { ...known, complete: failed === 0 }, gathered);
  if (fetched > 0) run.outcome = 'published';
  if (failed > 0)
    run.warnings.push({
      code: 'failed-details',
      message: `Detail pages that failed, whose records keep their last values: ${failed}.`,
    });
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

/** Gives the step that notes in `unread` the detail fields that the present wrapper has yet to read for staged records. */
export async function unreadDetailFinder(
  { context: { redis }, site, state }: Turn,
  unread: Unread,
): Promise<(batch: Map<string, Sighting[]>) => Promise<void>> {
  const detail = detailOf(site);
  if (!detail || state.amendments.length === 0) return async () => {};
  const names = Object.keys(detail.fields);
  const tag = tagOf(detail, (await readStatus(redis, detail)).state.current);

  return async (batch) => {
    for (const stored of await detailStore(redis, site).get(wantedDetails(site, batch).map(({ link }) => link))) {
      if (!stored?.values) continue;
      if (stored.tag !== tag) names.forEach((name) => unread.awaited.add(name));
      else if (stored.failed) names.forEach((name) => unread.failed.add(name));
      else stored.values.stale?.forEach((name) => unread.awaited.add(name));
    }
  };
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
