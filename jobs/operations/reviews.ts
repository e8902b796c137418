import { randomUUID } from 'node:crypto';
import { compareRecords, pairOf, type RecordPair } from '../../src/changes/compare-records.js';
import { keyReader } from '../../src/changes/record-key.js';
import type { Review } from '../../src/lifecycle/review.js';
import type { Operations } from './operations.js';
import type { ReviewView } from './views.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import type { RedisClient } from '../../src/store/connect.js';
import { detailStore } from '../../src/store/details.js';
import { writeUnfenced } from '../../src/store/lease.js';
import { readGroups } from '../../src/store/records.js';
import { rememberRefusal } from '../../src/store/refusals.js';
import { closeReview, openReview, readReview } from '../../src/store/review.js';
import { readPages } from '../../src/store/saved-pages.js';
import { readStatus, setProblem } from '../../src/store/site-status.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Context } from '../context.js';
import { configured, detailOf, liveSites, readSiteWrapper, requireSite, type Site } from '../site.js';
import { installVersion, recordsOn } from '../wrappers/install-version.js';
import { showOutcome } from '../notify/sync-alerts.js';
import { withTurn } from '../turn.js';
import { corrected, evidenceOf } from './versions.js';

async function waitingReview(redis: RedisClient, site: Site, id?: string): Promise<Review> {
  const review = await readReview(redis, site);
  if (!review) throw new InputError('review-not-found', `${site.name} has no wrapper that waits for review.`);
  if (id !== undefined && id !== review.id) {
    throw new InputError('conflict', `The proposal for ${site.name} has changed since you saw it. Look at it again.`);
  }
  return review;
}

/** Each proposed record beside the published one of its key. Those that have none stand beside the old page's. */
async function pairsOf(
  redis: RedisClient,
  site: Site,
  proposed: RecordData[],
  onOldPage: RecordData[],
  generation?: number,
): Promise<RecordPair[]> {
  const keyOf = keyReader(site.key, generation);
  const keys = new Set(proposed.flatMap((data) => keyOf(data) ?? []));
  const ofList = (data: RecordData): RecordData =>
    Object.fromEntries(Object.entries(data).filter(([name]) => name in site.fields));
  const stored = await readGroups(redis, site, [...keys]);
  const known = new Set([...keys].filter((_, at) => stored[at].length > 0));
  const others = onOldPage.filter((data) => !known.has(keyOf(data) ?? ''));
  const pairs = compareRecords([...stored.flat().map(({ data }) => ofList(data)), ...others], proposed, site.key);
  return pairs.filter(({ after }) => after);
}

/** What the proposal reads from each detail page, beside what was last read from it. */
async function detailPairs(redis: RedisClient, list: Site, proposed: Wrapper, pages: Page[]): Promise<RecordPair[]> {
  const stored = await detailStore(redis, list).get(pages.map(({ url }) => url));
  return pages.map((page, at) => pairOf(stored[at]?.values?.data, recordsOn([page], proposed)[0]));
}

async function viewOf(redis: RedisClient, site: Site, { wrapper, pages, ...heading }: Review): Promise<ReviewView> {
  const { state } = await readStatus(redis, site);
  const current = await readSiteWrapper(redis, site, state.current);
  const oldPage: Page | undefined = current && (await readPages(redis, site, 'healthy', 'examples'))[0];
  const proposed = configured(wrapper, site);
  const onOldPage = current && oldPage ? recordsOn([oldPage], current) : [];
  const pairs = site.list
    ? await detailPairs(redis, site.list, proposed, pages)
    : await pairsOf(redis, site, recordsOn(pages, proposed), onOldPage, state.shape?.keyGeneration);
  return { ...heading, site: site.name, topic: site.topic, proposed, current, pages, oldPage, pairs };
}

export function reviewOperations(
  context: Context,
): Pick<Operations, 'reviews' | 'review' | 'approve' | 'reject' | 'correct'> {
  const { redis } = context;
  return {
    async reviews() {
      const sites = (await liveSites(redis)).flatMap((site) => [site, detailOf(site) ?? []].flat());
      const reviews = sites.map(async (site) => {
        const { review } = await readStatus(redis, site);
        return review ? [{ ...review, site: site.name, topic: site.topic }] : [];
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
      await writeUnfenced(redis, [...(await rememberRefusal(site, { by: 'person', wrapper })), ...closeReview(site)]);
      const message = 'Its adapted wrapper was rejected. Give the site examples.';
      if (origin === 'adapt') await setProblem(redis, site, { kind: 'broken', message });
      await showOutcome(context, site);
    },

    async correct(name, correction, id) {
      const site = await requireSite(redis, name);
      const before = await waitingReview(redis, site, id);
      const wrapper = await corrected(context, site, configured(before.wrapper, site), correction, before.pages);
      const evidence = [...before.evidence.filter(({ field }) => field !== correction.field), evidenceOf(correction)];
      const review = { ...before, id: randomUUID(), wrapper, evidence };
      // Relearning took a while, in which the review may have been answered.
      await waitingReview(redis, site, before.id);
      await openReview(redis, site, review);
      await showOutcome(context, site);
      return viewOf(redis, site, review);
    },
  };
}
