import type { Evidence } from '../../src/engine/trust/proposal.js';
import type { Amendment } from '../../src/changes/amendment.js';
import { compareRecords } from '../../src/changes/match-records.js';
import type { SiteState } from '../../src/lifecycle/state.js';
import { statusOfVersion, withdrawCurrent } from '../../src/lifecycle/standing.js';
import type { Correction, Operations } from './operations.js';
import type { FixResult, VersionDiff, VersionView } from './views.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import type { RedisClient } from '../../src/store/connect.js';
import { closeReview, noteRefusal, rememberRefusal } from '../../src/store/proposals.js';
import { readPages } from '../../src/store/pages.js';
import { readStatus } from '../../src/store/site-status.js';
import { readVersions } from '../../src/store/versions.js';
import { explain } from '../../src/engine/wrapper/explain.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Context } from '../context.js';
import { detailOf, keyFields, readSiteWrapper, requireSite, type Site } from '../site.js';
import { installVersion, recordsOn } from '../wrappers/install-version.js';
import { withTurn } from '../turn.js';

export async function versionViews(redis: RedisClient, site: Site): Promise<VersionView[]> {
  const [{ state }, versions] = await Promise.all([readStatus(redis, site), readVersions(redis, site)]);
  return versions.map((version) => ({ ...version, status: statusOfVersion(state, version.number) }));
}

const isInUse = ({ status }: VersionView): boolean => status === 'current' || status === 'probation';
const latestPages = (redis: RedisClient, site: Site): Promise<Page[]> =>
  readPages(redis, site, 'broken', 'healthy', 'examples');

function found(version: VersionView | undefined, site: Site, versions: VersionView[], what: string): VersionView {
  if (version) return version;
  const numbers = versions.map(({ number }) => number).reverse();
  throw new InputError(
    'version-not-found',
    `${site.name} has no ${what}. Its versions: ${numbers.join(', ') || 'none yet'}.`,
  );
}

function numbered(site: Site, versions: VersionView[], number: number): VersionView {
  return found(
    versions.find((version) => version.number === number),
    site,
    versions,
    `version ${number}`,
  );
}

async function diff(redis: RedisClient, site: Site, fromNumber?: number, toNumber?: number): Promise<VersionDiff> {
  const versions = await versionViews(redis, site);
  const to = toNumber
    ? numbered(site, versions, toNumber)
    : found(versions.find(isInUse), site, versions, 'version in use');
  const from = fromNumber
    ? numbered(site, versions, fromNumber)
    : found(
        versions.find(({ number }) => number < to.number),
        site,
        versions,
        `version before ${to.number}`,
      );
  const [before, after] = await Promise.all(
    [from, to].map(async ({ number }) => (await readSiteWrapper(redis, site, number))!),
  );
  const pages = await latestPages(redis, site);
  return {
    from: { ...from, explanation: explain(before) },
    to: { ...to, explanation: explain(after) },
    pairs: compareRecords(recordsOn(pages, before), recordsOn(pages, after), site.key),
  };
}

/** A record still bears the version that last changed it, which may be any that came after the target. */
function amendmentsOfRollback({ versions }: SiteState, from: number, to: number): Amendment[] {
  if (to > from) return [{ cause: 'correction', runs: 0 }];
  const later = Array.from({ length: versions - to }, (_, at) => to + 1 + at);
  return later.filter((version) => version !== from).map((version) => ({ cause: 'correction', version, runs: 0 }));
}

async function rollback(context: Context, site: Site, number?: number): Promise<VersionView> {
  const { redis } = context;
  const versions = await versionViews(redis, site);
  const current = found(versions.find(isInUse), site, versions, 'version in use');
  const earlier = versions.find((version) => version.number < current.number && version.status === 'retired');
  const target = number
    ? numbered(site, versions, number)
    : found(earlier, site, versions, 'earlier version to go back to');
  if (target === current) throw new InputError('conflict', `${site.name} uses version ${current.number} already.`);

  await withTurn(context, site, 'publishing', async ({ state, commit }) => {
    if (state.current !== current.number) throw new InputError('conflict', `${site.name} has just got a new version.`);
    const wrapper = (await readSiteWrapper(redis, site, current.number))!;
    withdrawCurrent(state, target.number);
    state.amendments.push(...amendmentsOfRollback(state, current.number, target.number));
    await commit([
      ...(await rememberRefusal(site, { by: 'person', wrapper })),
      ...closeReview(site),
      noteRefusal(site, 'rolled-back'),
    ]);
  });
  await context.queues.add('harvest', site.name);
  return { ...target, status: 'current' };
}

export function evidenceOf({ field, value }: Correction): Evidence {
  const message = `A person gave "${[value].flat().join('", "')}" as a value of ${field}.`;
  return { code: 'corrected', field, supports: true, message };
}

/** The field itself, or its group if it is named as in `offers.seller`. */
export const outerField = (field: string): string => field.split('.')[0];

/** Relearns one field, which may be one that the wrapper has no rule for yet. */
export async function corrected(
  context: Context,
  site: Site,
  wrapper: Wrapper,
  { field, value, at }: Correction,
  pages: Page[],
): Promise<Wrapper> {
  const outer = outerField(field);
  if (!Object.hasOwn(site.fields, outer)) {
    const detail = site.list ? undefined : detailOf(site);
    const hint =
      detail && Object.hasOwn(detail.fields, outer)
        ? `It is read from detail pages: name the site ${detail.name}.`
        : `Its fields: ${Object.keys(site.fields).join(', ')}.`;
    throw new InputError('unknown-field', `${site.name} reads no field "${field}". ${hint}`, 'field');
  }
  const widened = { ...wrapper, fields: { ...wrapper.fields, [outer]: site.fields[outer] } };
  return context.engine.run('relearnField', widened, field, value, pages, at);
}

async function fix(context: Context, site: Site, correction: Correction, preview: boolean): Promise<FixResult> {
  const { redis } = context;
  const field = outerField(correction.field);
  const { state } = await readStatus(redis, site);
  const before = await readSiteWrapper(redis, site, state.current);
  if (!before)
    throw new InputError('conflict', `${site.name} has no wrapper to fix. Give it examples, or see its review.`);
  const pages = await latestPages(redis, site);
  const wrapper = await corrected(context, site, before, correction, pages);
  const pairs = compareRecords(recordsOn(pages, before), recordsOn(pages, wrapper), site.key);
  if (preview) return { wrapper, pairs };

  const evidence = [evidenceOf(correction)];
  const { number } = await withTurn(context, site, 'learning', (turn) => {
    if (turn.state.current !== state.current)
      throw new InputError('conflict', `${site.name} has just got a new version.`);
    turn.state.amendments.push({ cause: 'correction', fields: [field], key: keyFields(site).includes(field), runs: 0 });
    return installVersion(turn, { wrapper, origin: 'fix', evidence, pages, approved: true });
  });
  return { wrapper, pairs, version: number };
}

export function versionOperations(
  context: Context,
): Pick<Operations, 'versions' | 'diff' | 'rollback' | 'savedPages' | 'fix'> {
  const { redis } = context;
  return {
    versions: async (name) => versionViews(redis, await requireSite(redis, name)),
    diff: async (name, from, to) => diff(redis, await requireSite(redis, name), from, to),
    rollback: async (name, number) => rollback(context, await requireSite(redis, name), number),
    savedPages: async (name) => latestPages(redis, await requireSite(redis, name)),
    fix: async (name, correction, { preview }) => fix(context, await requireSite(redis, name), correction, preview),
  };
}
