import type { Evidence } from '../../src/engine/trust/proposal.js';
import { isBeforeFirstRun } from '../../src/lifecycle/standing.js';
import type { Origin, Version } from '../../src/lifecycle/version.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Write } from '../../src/store/lease.js';
import { closeReview, takeWaitingSites } from '../../src/store/proposals.js';
import { clearProblem } from '../../src/store/site-status.js';
import { retireOldVersions, saveVersion } from '../../src/store/versions.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import { extract } from '../../src/engine/extract.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Context } from '../context.js';
import type { Site } from '../site.js';
import type { Turn } from '../turn.js';

export interface Candidate {
  wrapper: Wrapper;
  origin: Origin;
  evidence: Evidence[];
  /** Those that it was made from. */
  pages: Page[];
  approved: boolean;
}

const SAMPLE_RECORDS = 3;
const NOTICES: Partial<Record<Origin, 'repaired' | 'adapted'>> = {
  repair: 'repaired',
  adapt: 'adapted',
  extend: 'adapted',
};

export function recordsOn(pages: Page[], wrapper: Wrapper): RecordData[] {
  return pages.flatMap((page) => extract(wrapper, page).map(({ data }) => data));
}

/** Gives the topic's sites that wait for something to adapt from another try. */
export async function wakeWaitingSites({ redis, queues }: Context, site: Site): Promise<void> {
  for (const name of await takeWaitingSites(redis, site.topic)) await queues.add('adapt', name);
}

/** Makes a wrapper the site's next version, and has the site harvested with it. */
export async function installVersion(turn: Turn, candidate: Candidate, writes: Write[] = []): Promise<Version> {
  const { context, site, state } = turn;
  const { wrapper, origin, evidence, pages, approved } = candidate;
  const sample = recordsOn(pages.slice(0, 2), wrapper).slice(0, SAMPLE_RECORDS);
  const version: Version = {
    number: ++state.versions,
    origin,
    at: new Date().toISOString(),
    approved,
    evidence,
    sample,
  };
  if (origin === 'repair' && isBeforeFirstRun(state)) version.beforeFirstRun = true;
  const kind = NOTICES[origin];

  // Rules that a person taught need no probation; those that Rewrap worked out do, even if a person nodded to them.
  state.probation = kind && { passed: 0, failed: 0 };
  state.current = version.number;
  state.drift = undefined;
  if (!kind) state.proven = version.number;
  if (origin === 'repair') state.totals.repairs++;
  if (kind) {
    const action = `Version ${version.number} is in use, on probation. To undo it: rewrap rollback ${site.name}`;
    state.outbox.push({
      site: site.name,
      kind,
      occasion: version.at,
      summary: `${site.name} was ${kind}${approved ? ' and approved' : ''}: version ${version.number}`,
      details: {
        wrapper: version.number,
        origin,
        evidence,
        before: state.lastRun?.samples?.before,
        after: sample,
        action,
      },
    });
  }
  await turn.commit([
    ...(await retireOldVersions(context.redis, site, context.config().retention.versions, state.proven)),
    ...saveVersion(site, version, wrapper),
    ...closeReview(site),
    clearProblem(site),
    ...writes,
  ]);
  context.log.info({ site: site.name, version: version.number, origin }, 'New wrapper version');
  await context.queues.add('harvest', site.name);
  if (!kind) await wakeWaitingSites(context, site);
  return version;
}
