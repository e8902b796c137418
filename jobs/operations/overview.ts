import type { Alert } from '../../src/alerts/alert.js';
import type { Operations } from './operations.js';
import type { QueueView, SiteSummary } from './views.js';
import { questionsOf } from '../../src/lifecycle/doubt.js';
import { readActivity } from '../../src/store/lease.js';
import { JOB_KINDS, type JobKind } from '../../src/store/queues.js';
import { checkReady } from '../../src/store/connect.js';
import { readLastRefusal } from '../../src/store/proposals.js';
import { readStatus } from '../../src/store/site-status.js';
import { followUpdates } from '../../src/store/dashboard.js';
import type { Context } from '../context.js';
import { detailOf, keyFields, liveSites, partsOf, readSiteWrapper, requireSite, type Site } from '../site.js';
import { versionViews } from './versions.js';

const SHOWN_FAILURES = 10;

function shownUrl(context: Context, address: string): string {
  return context.redact(address).replace(/^(\w+:\/\/)[^/?#]*@/, '$1');
}

async function summaryOf(context: Context, site: Site, firing: Alert[], nextRun?: number): Promise<SiteSummary> {
  const { redis } = context;
  const detail = site.list ? undefined : detailOf(site);
  const [status, activity, ofDetail] = await Promise.all([
    readStatus(redis, site),
    readActivity(redis, site),
    detail && readStatus(redis, detail),
  ]);
  const { state, paused, problem, review } = status;
  const { name, topic, source, config } = site;
  const questions = [...questionsOf(state), ...questionsOf(ofDetail?.state ?? {})];
  const { shadow } = site.list ?? site;
  const alerts = firing.filter((alert) => alert.site === name || alert.site === detail?.name);
  return {
    ...{ name, topic, source, paused, shadow, activity },
    partOf: site.partOf,
    start: config.start.map((address) => shownUrl(context, address)),
    schedule: config.schedule,
    timezone: config.timezone,
    repair: config.repair,
    problem: (problem ?? ofDetail?.problem)?.message,
    lastRun: state.lastRun,
    lastPublishedAt: state.lastPublished?.at,
    nextRunAt: nextRun === undefined || paused ? undefined : new Date(nextRun).toISOString(),
    records: shadow ? status.shadowRecords : status.records,
    version: state.current,
    probation: state.probation !== undefined,
    heldRuns: state.held.length,
    reviewPending: review !== undefined,
    doubts: questions.length,
    recordsInDoubt: questions.reduce((sum, { records }) => sum + records, 0),
    detail: detail?.name,
    lacks: [...state.lacks, ...(ofDetail?.state.lacks ?? [])],
    alerts: [...new Set(alerts.map(({ kind }) => kind))],
    totals: state.totals,
  };
}

/** A site with `urls` stands as its shops do. */
function sumOf(shops: SiteSummary[]): Partial<SiteSummary> {
  const failing = shops.find(({ problem }) => problem);
  return {
    start: shops.flatMap(({ start }) => start),
    records: shops.reduce((sum, { records }) => sum + records, 0),
    paused: shops.every(({ paused }) => paused),
    alerts: [...new Set(shops.flatMap(({ alerts }) => alerts))],
    problem: failing && `${failing.name}: ${failing.problem}`,
    lastRun: shops.find(({ lastRun }) => lastRun)?.lastRun,
  };
}

async function queueView({ queues }: Context, name: JobKind): Promise<QueueView> {
  const queue = queues.of[name];
  const { waiting, active, delayed, failed } = await queue.getJobCounts('waiting', 'active', 'delayed', 'failed');
  const failures = (await queue.getFailed(0, SHOWN_FAILURES - 1)).map(
    ({ data, finishedOn, timestamp, failedReason }) => ({
      site: data.site,
      at: new Date(finishedOn ?? timestamp).toISOString(),
      message: failedReason,
    }),
  );
  return { name, waiting, active, delayed, failed, failures };
}

type Overview = Pick<Operations, 'sites' | 'site' | 'alerts' | 'alertHistory' | 'queues' | 'ready' | 'subscribe'>;

export function overview(context: Context): Overview {
  const { redis, alerts, queues } = context;
  return {
    async sites() {
      const [sites, firing, schedules] = await Promise.all([liveSites(redis), alerts.firing(), queues.schedules()]);
      return Promise.all(sites.map((site) => summaryOf(context, site, firing, schedules.get(site.name)?.next)));
    },

    async site(name) {
      const site = await requireSite(redis, name);
      const { state } = await readStatus(redis, site);
      const nextRun = await queues.nextSlot((site.list ?? site).name);
      const firing = await alerts.firing();
      const shops = site.config.urls ? await partsOf(redis, site) : [];
      return {
        ...(await summaryOf(context, site, firing, nextRun)),
        ...(shops.length > 0 && sumOf(await Promise.all(shops.map((shop) => summaryOf(context, shop, firing))))),
        fields: site.list ? site.fields : site.recordFields,
        detailFields: (!site.list && site.config.detail?.fields) || [],
        key: keyFields(site),
        wrapper: await readSiteWrapper(redis, site, state.current),
        held: state.held.map(({ id }) => id),
        inUse: (await versionViews(redis, site)).find(({ number }) => number === state.current),
        lastRefusal: await readLastRefusal(redis, site),
        firing: await alerts.firing(site.name),
      };
    },

    alerts: () => alerts.firing(),
    alertHistory: (paging) => alerts.history(paging),
    queues: () => Promise.all(JOB_KINDS.map((kind) => queueView(context, kind))),
    ready: () => checkReady(redis),
    subscribe: (listener) => followUpdates(redis, listener),
  };
}
