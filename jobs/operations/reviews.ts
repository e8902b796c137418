import { randomUUID } from 'node:crypto';
import { matchRecords, pairOf, type RecordPair } from '../../src/changes/match-records.js';
import { keyReader } from '../../src/changes/record-key.js';
import type { Evidence } from '../../src/engine/trust/proposal.js';
import type { Correction, Review, ReviewHeading } from '../../src/lifecycle/version.js';
import { isBeforeFirstRun } from '../../src/lifecycle/standing.js';
import type { SiteState } from '../../src/lifecycle/state.js';
import type { Operations } from './operations.js';
import type { ReviewSummary, ReviewView } from './views.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import type { RedisClient } from '../../src/store/connect.js';
import { detailStore } from '../../src/store/details.js';
import { writeUnfenced } from '../../src/store/lease.js';
import { readGroups } from '../../src/store/records.js';
import { closeReview, noteRefusal, openReview, readReview, rememberRefusal } from '../../src/store/proposals.js';
import { readPages } from '../../src/store/pages.js';
import { readStatus, setProblem } from '../../src/store/site-status.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Context } from '../context.js';
import { configured, detailOf, liveSites, readSiteWrapper, requireSite, type Site } from '../site.js';
import { installVersion, recordsOn } from '../wrappers/install-version.js';
import { showOutcome } from '../notify/sync-alerts.js';
import { withTurn } from '../turn.js';
import { corrected, evidenceOf, outerField } from './versions.js';

async function waitingReview(redis: RedisClient, site: Site, id?: string): Promise<Review> {
  const review = await readReview(redis, site);
  if (!review) throw new InputError('review-not-found', `${site.name} has no wrapper that waits for review.`);
  if (id !== undefined && id !== review.id) {
    throw new InputError('conflict', `The proposal for ${site.name} has changed since you saw it. Look at it again.`);
  }
  return review;
}

/** Each record that the proposal reads from its own pages, beside the published one of its key. */
async function pairsOf(
  redis: RedisClient,
  site: Site,
  proposed: RecordData[],
  generation?: number,
): Promise<RecordPair[]> {
  const keyOf = keyReader(site.key, generation);
  const ofList = (data: RecordData): RecordData =>
    Object.fromEntries(Object.entries(data).filter(([name]) => name in site.fields));
  const stored = await readGroups(
    redis,
    site,
    proposed.map((data) => keyOf(data) ?? ''),
  );
  return proposed.map((data, at) => {
    const [pair] = matchRecords(stored[at], [{ data }], []).pairs;
    return pairOf(pair && ofList(pair[0].data), data);
  });
}

/** What the proposal reads from each detail page, beside what was last read from it. */
async function detailPairs(redis: RedisClient, list: Site, proposed: Wrapper, pages: Page[]): Promise<RecordPair[]> {
  const stored = await detailStore(redis, list).get(pages.map(({ url }) => url));
  return pages.map((page, at) => pairOf(stored[at]?.values?.data, recordsOn([page], proposed)[0]));
}

const summaryOf = ({ name, topic }: Site, state: SiteState, heading: ReviewHeading): ReviewSummary => ({
  ...heading,
  site: name,
  topic,
  beforeFirstRun: isBeforeFirstRun(state) || undefined,
});

async function viewOf(redis: RedisClient, site: Site, review: Review): Promise<ReviewView> {
  const { wrapper, pages, corrected: { corrections = [] } = {}, ...heading } = review;
  const { state } = await readStatus(redis, site);
  const current = await readSiteWrapper(redis, site, state.current);
  const oldPage: Page | undefined = current && (await readPages(redis, site, 'healthy', 'examples'))[0];
  const proposed = configured(wrapper, site);
  const pairs = site.list
    ? await detailPairs(redis, site.list, proposed, pages)
    : await pairsOf(redis, site, recordsOn(pages, proposed), state.shape?.keyGeneration);
  return { ...summaryOf(site, state, heading), proposed, current, pages, oldPage, pairs, corrections };
}

/** Findings on whole records, which a new rule for any one field makes out of date. */
const OF_ALL_FIELDS = ['known-records', 'new-records', 'keys-kept', 'profile-kept'];

/** How a corrected field now reads, in place of what was found of its former rule. */
function measured(field: string, pairs: RecordPair[]): Evidence[] {
  const filled = pairs.filter(({ after }) => after?.[field] !== undefined).length;
  const known = pairs.filter(({ before }) => before?.[field] !== undefined);
  const kept = known.filter(({ changed }) => !changed.includes(field)).length;
  const fill = `${filled} of the ${pairs.length} records on these pages now have ${field}.`;
  const agreement = `${kept} of the ${known.length} that are published keep their ${field}.`;
  return [
    { code: 'field-filled', field, supports: filled * 2 > pairs.length, message: fill },
    ...(known.length > 0
      ? [{ code: 'known-values', field, supports: kept * 2 > known.length, message: agreement }]
      : []),
  ];
}

/** Starts again from the first proposal, so that a correction that is replaced or taken back leaves no trace. */
async function recorrect(
  context: Context,
  site: Site,
  { field, correction, id }: { field: string; correction?: Correction; id?: string },
): Promise<ReviewView> {
  const { redis } = context;
  const before = await waitingReview(redis, site, id);
  const first = before.corrected ?? { wrapper: before.wrapper, evidence: before.evidence, corrections: [] };
  const corrections = [
    ...first.corrections.filter((each) => each.field !== field),
    ...(correction ? [correction] : []),
  ];
  let { wrapper } = first;
  for (const each of corrections)
    wrapper = await corrected(context, site, configured(wrapper, site), each, before.pages);

  const review = { ...before, id: randomUUID(), wrapper, corrected: { ...first, corrections } };
  const view = await viewOf(redis, site, review);
  const isOutdated = (finding: Evidence): boolean =>
    corrections.some(
      (each) => outerField(each.field) === outerField(finding.field ?? '') || OF_ALL_FIELDS.includes(finding.code),
    );
  const evidence = [
    ...corrections.map(evidenceOf),
    ...[...new Set(corrections.map((each) => outerField(each.field)))].flatMap((name) => measured(name, view.pairs)),
    ...first.evidence.filter((finding) => !isOutdated(finding)),
  ];
  // Relearning took a while, in which the review may have been answered.
  await waitingReview(redis, site, before.id);
  await openReview(redis, site, { ...review, evidence });
  await showOutcome(context, site);
  return { ...view, evidence };
}

export function reviewOperations(
  context: Context,
): Pick<Operations, 'reviews' | 'review' | 'approve' | 'reject' | 'correct' | 'undoCorrection'> {
  const { redis } = context;
  return {
    async reviews() {
      const sites = (await liveSites(redis)).flatMap((site) => [site, detailOf(site) ?? []].flat());
      const reviews = sites.map(async (site) => {
        const { review, state } = await readStatus(redis, site);
        return review ? [summaryOf(site, state, review)] : [];
      });
      return (await Promise.all(reviews)).flat();
    },

    async review(name) {
      const site = await requireSite(redis, name);
      return viewOf(redis, site, await waitingReview(redis, site));
    },

    async approve(name, id) {
      const site = await requireSite(redis, name);
      const { id: seen } = await waitingReview(redis, site, id);
      const version = await withTurn(context, site, 'publishing', async (turn) =>
        installVersion(turn, { ...(await waitingReview(redis, site, seen)), approved: true }),
      );
      return { ...version, status: 'probation' };
    },

    async reject(name, id) {
      const site = await requireSite(redis, name);
      const { wrapper, origin } = await waitingReview(redis, site, id);
      await writeUnfenced(redis, [
        ...(await rememberRefusal(site, { by: 'person', wrapper })),
        ...closeReview(site),
        noteRefusal(site, 'rejected'),
      ]);
      const message = 'Its adapted wrapper was rejected. Give the site examples.';
      if (origin === 'adapt') await setProblem(redis, site, { kind: 'broken', message });
      await showOutcome(context, site);
    },

    correct: async (name, correction, id) =>
      recorrect(context, await requireSite(redis, name), { field: correction.field, correction, id }),
    undoCorrection: async (name, field, id) => recorrect(context, await requireSite(redis, name), { field, id }),
  };
}
