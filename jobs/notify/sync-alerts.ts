import type { AlertDetails, ConditionKind, NewAlert } from '../../src/alerts/alert.js';
import { questionsOf } from '../../src/lifecycle/doubt.js';
import type { Run } from '../../src/lifecycle/run.js';
import { readAttempts, readLastRefusal } from '../../src/store/proposals.js';
import { readStatus, type SiteStatus } from '../../src/store/site-status.js';
import { announceUpdate } from '../../src/store/dashboard.js';
import type { Context } from '../context.js';
import type { Site } from '../site.js';

type Condition = Omit<NewAlert<ConditionKind>, 'site'>;

const OF_CONTENT: ConditionKind[] = ['broken', 'drifting', 'empty'];

async function repairStatus({ redis }: Context, site: Site, { state, review }: SiteStatus): Promise<string> {
  if (review) return `A new wrapper waits for you: rewrap review ${site.name}`;
  if (state.probation) return `Version ${state.current} is on probation, and is withdrawn if it fails again.`;
  if (site.config.repair === 'off') return 'Repair is off for this site: give new examples, or use rewrap fix.';
  const [last] = await readAttempts(redis, site, 'repair');
  const refusal = await readLastRefusal(redis, site);
  // The same pages get no second try, so the last one stands.
  if (last && refusal && Date.parse(refusal.at) > last.at && refusal.at > (state.lastPublished?.at ?? '')) {
    const what =
      refusal.how === 'rejected' ? 'Its repair was rejected' : `It was rolled back to version ${state.current}`;
    return `${what}. Rewrap tries again when the pages change; until then, fix a field or give new examples.`;
  }
  const isRecent = last && last.at > Date.parse(state.held[0]?.at ?? state.lastRun!.at);
  return isRecent
    ? `${last.result} Rewrap tries again when the pages change.`
    : 'Rewrap will try to repair the wrapper.';
}

async function conditionsOfRun(context: Context, site: Site, status: SiteStatus, run: Run): Promise<Condition[]> {
  const { verdict, outcome } = run;
  const cause = verdict.reasons[0]?.message ?? '';
  const condition = (kind: ConditionKind, what: string, action: string, more?: AlertDetails): Condition => ({
    kind,
    summary: `${site.name} ${what}: ${more?.reasons?.[0].message ?? cause}`,
    details: { run: run.id, wrapper: run.wrapper, reasons: verdict.reasons, action, ...run.samples, ...more },
  });
  const conditions: Condition[] = [];
  if (verdict.status === 'unavailable') {
    return [condition('unavailable', 'is unavailable', 'Nothing was published. Rewrap tries again on schedule.')];
  }
  if (verdict.status === 'broken' && outcome !== 'released') {
    const stale = verdict.stale ?? (site.list && Object.keys(site.fields));
    const kept = stale ? `Records keep their last ${stale.join(' and ')}.` : 'The run is held.';
    conditions.push(condition('broken', 'is broken', `${kept} ${await repairStatus(context, site, status)}`));
  }
  if (verdict.status === 'drifting') {
    const action = 'The run was published. Three such runs in a row become the new normal.';
    conditions.push(condition('drifting', 'is drifting', action));
  }
  if (verdict.status === 'empty' && outcome !== 'released' && !site.config.allowEmpty) {
    const action = `Nothing was removed. If the site is rightly empty, set allowEmpty or run: rewrap release ${site.name}`;
    conditions.push(condition('empty', 'is empty', action));
  }
  const reasons = run.warnings.filter(({ code }) => code === 'page-unavailable');
  if (reasons.length > 0) {
    const action = 'The records that it hides are kept, unless their own pages are gone.';
    conditions.push(condition('unavailable', 'is partly unavailable', action, { reasons }));
  }
  return conditions;
}

function conditionsOfLearning({ name }: Site, { problem, review, state }: SiteStatus): Condition[] {
  const conditions: Condition[] = [];
  if (problem) {
    const action = state.current ? `Version ${state.current} stays in use.` : 'The site is not harvested meanwhile.';
    const details = { reasons: [{ message: problem.message }], action };
    conditions.push({ kind: problem.kind, summary: `${name} could not be learned: ${problem.message}`, details });
  }
  if (review) {
    const action = `It publishes nothing until you approve it: rewrap review ${name}`;
    const details = { review: review.id, origin: review.origin, evidence: review.evidence, action };
    conditions.push({ kind: 'review', summary: `${name} has a new wrapper that waits for review`, details });
  }
  return conditions;
}

function conditionsOfDoubts({ name }: Site, { state }: SiteStatus): Condition[] {
  const doubts = questionsOf(state);
  if (doubts.length === 0) return [];
  const reasons = doubts.map(({ field, message, card }) => ({ field, message, samples: card ? [card] : [] }));
  const records = doubts.reduce((sum, doubt) => sum + doubt.records, 0);
  const action = `Records that stay as they were meanwhile: ${records}. All else is published. Answer with: rewrap review ${name}`;
  const summary = `${name} has ${doubts.length === 1 ? 'a doubt' : `${doubts.length} doubts`}: ${doubts[0].message}`;
  return [{ kind: 'doubt', summary, details: { doubts: doubts.map(({ id }) => id), reasons, action } }];
}

/**
 * Makes a site's alerts agree with its stored state. They follow the state, not the events that led to it, so one
 * that a crash kept from being raised is raised at the next look.
 */
export async function syncAlerts(context: Context, site: Site): Promise<void> {
  const status = await readStatus(context.redis, site);
  const { lastRun, current } = status.state;
  // What an earlier version made of the site is neither confirmed nor over until the current one has run.
  const isUntried = lastRun !== undefined && !site.config.file && lastRun.wrapper !== current;
  const ofRun = lastRun && !isUntried ? await conditionsOfRun(context, site, status, lastRun) : [];
  const conditions = new Map(
    [...conditionsOfLearning(site, status), ...conditionsOfDoubts(site, status), ...ofRun].map((each) => [
      each.kind,
      each,
    ]),
  );
  for (const condition of conditions.values()) await context.alerts.raise({ site: site.name, ...condition });

  const isUnknown = isUntried || lastRun?.verdict.status === 'unavailable';
  const known: ConditionKind[] = [...(isUnknown ? [] : OF_CONTENT), ...(isUntried ? [] : ['unavailable' as const])];
  const over = [...known, 'review' as const, 'doubt' as const].filter((kind) => !conditions.has(kind));
  await context.alerts.resolve(site.name, over);
}

/** Brings alerts and dashboards up to date after work that was done without the site's lease. */
export async function showOutcome(context: Context, site: Site): Promise<void> {
  await syncAlerts(context, site);
  await announceUpdate(context.redis, site.name);
}
