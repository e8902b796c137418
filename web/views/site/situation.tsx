import type { VNode } from 'preact';
import type { Site } from '../../../src/server/schemas/sites.js';
import { Button } from '../../components/button.js';
import { countsText } from '../../components/changes.js';
import { Reasons } from '../../components/findings.js';
import { Notice } from '../../components/states.js';
import { formatRelative, plural } from '../../format.js';
import { href, hrefOfReview } from '../../route.js';

/** The parts of one sentence: the state that a site is in, why, and what to do. */
interface Situation {
  tone: 'good' | 'info' | 'warn' | 'bad';
  state: string;
  why: string;
  advice: string;
  link?: [label: string, href: string];
  /** Findings that say more. */
  reasons?: { message: string }[];
}

const NOTHING_TO_DO = 'there is nothing to do';
const when = (time: string): string => formatRelative(time, Date.now());
const alertOf = ({ firing }: Site, kind: string): Site['firing'][number] | undefined =>
  firing.find((alert) => alert.kind === kind);

const teachLink = ({ settings, name }: Site): Situation['link'] =>
  settings?.start && ['Teach it anew', href('teach', name)];
const answerLink = ({ doubts }: Site): Situation['link'] => (doubts > 0 ? ['Answer', href('reviews')] : undefined);
const mending = ({ settings }: Site): string =>
  `fix a field, or ${settings?.start ? 'teach it anew' : 'give it new examples in the configuration file'}`;

function rollbackTime({ lastRefusal, inUse }: Site): string | undefined {
  return lastRefusal?.how === 'rolled-back' && inUse && lastRefusal.at > inUse.at ? lastRefusal.at : undefined;
}

function broken(site: Site, since: string): Situation {
  const { lastRun, lastRefusal, heldRuns, version } = site;
  const stale = lastRun?.verdict.stale;
  const effect = stale
    ? `its records keep their last ${stale.join(' and ')}`
    : heldRuns > 0
      ? `${plural(heldRuns, 'run')} held back`
      : 'nothing is published';
  const common = {
    tone: 'bad',
    state: 'The site no longer reads as it should',
    link: teachLink(site),
    reasons: lastRun?.verdict.reasons,
  } as const;
  const rolledBack = rollbackTime(site);
  if (lastRefusal?.how === 'rejected' && lastRefusal.at > since) {
    return { ...common, why: `the repair was rejected ${when(lastRefusal.at)} (${effect})`, advice: mending(site) };
  }
  if (rolledBack && rolledBack > (site.lastPublishedAt ?? '')) {
    const why = `it was rolled back ${when(rolledBack)} to version ${version}, which cannot read today's pages (${effect})`;
    return {
      ...common,
      why,
      advice: `go back to a later version, ${mending(site)}`,
      link: ['Versions', href('sites', site.name, 'versions')],
    };
  }
  const why = `version ${version} does not fit its pages (${effect})`;
  return {
    ...common,
    why,
    advice: `${site.repair === 'off' ? 'repair is off, so' : 'wait for a repair,'} ${mending(site)}`,
  };
}

function unavailable({ lastRun }: Site): Situation {
  const reasons = lastRun?.warnings.filter(({ code }) => code === 'page-unavailable') ?? [];
  const advice = 'the next run tries again';
  if (reasons.length === 0) {
    const why = 'its pages could not be had, so the records stay as they were';
    return { tone: 'bad', state: 'The site did not show its catalog', why, advice, reasons: lastRun?.verdict.reasons };
  }
  const why = 'some pages could not be had, so the others were published and nothing was removed';
  return { tone: 'warn', state: 'Part of the site is unavailable', why, advice };
}

const USUAL_TROUBLES: Record<string, Pick<Situation, 'state' | 'why' | 'advice'>> = {
  overdue: {
    state: 'A scheduled run has not happened',
    why: 'no daemon took it up in time',
    advice: 'look at the queues, or run it now',
  },
  empty: {
    state: 'The listing is empty',
    why: 'its pages show no records, and none was removed',
    advice: 'release the run if the shop really has nothing',
  },
  drifting: {
    state: 'The site reads differently than it used to',
    why: 'the difference is small, so it is still published',
    advice: 'check its records, since three such runs become the new normal',
  },
};

function troubleOf(site: Site): Situation | undefined {
  const { problem, lastRun, firing } = site;
  const reasons = lastRun?.verdict.reasons;
  const failure = alertOf(site, 'halted') ?? alertOf(site, 'failing');
  if (failure) {
    return {
      tone: 'bad',
      state: failure.kind === 'halted' ? 'The site is set aside' : "The site's jobs fail",
      why: 'its records stay as they were',
      advice: 'what to do is under Alerts',
      link: ['Alerts', href('alerts')],
      reasons: [{ message: failure.summary }],
    };
  }
  if (site.condition === 'review') {
    const why = site.repair === 'review' ? 'this site is set to ask first' : 'Rewrap is not sure that it is right';
    const advice = 'approve, correct or reject it';
    return {
      tone: 'info',
      state: 'A new wrapper waits for your review',
      why,
      advice,
      link: ['Review it', hrefOfReview(site)],
      reasons,
    };
  }
  if (problem) {
    const why = site.version ? `version ${site.version} stays in use` : 'it is not harvested meanwhile';
    const advice = site.settings ? 'check its settings, or teach it anew' : 'check it in the configuration file';
    return {
      tone: 'bad',
      state: 'Rewrap could not learn this site',
      why,
      advice,
      link: teachLink(site),
      reasons: [{ message: problem }],
    };
  }
  // The alerts of an earlier version stand until the present one has run.
  if (lastRun?.wrapper !== site.version) return undefined;
  const broke = alertOf(site, 'broken');
  if (broke) return broken(site, broke.at);
  if (alertOf(site, 'unavailable')) return { ...unavailable(site), link: answerLink(site) };
  if (site.doubts > 0 && !alertOf(site, 'overdue') && !alertOf(site, 'empty')) {
    return {
      tone: 'info',
      state: `Rewrap has ${plural(site.doubts, 'question')}`,
      why: 'it is unsure of some changes, so those wait while the rest is published',
      advice: 'one click answers each',
      link: answerLink(site),
    };
  }
  const usual = Object.keys(USUAL_TROUBLES).find((kind) => alertOf(site, kind));
  if (usual) return { tone: 'warn', ...USUAL_TROUBLES[usual], reasons, link: answerLink(site) };
  if (firing.length === 0) return undefined;
  const summaries = firing.map(({ summary }) => ({ message: summary }));
  return {
    tone: 'warn',
    state: 'The site needs a look',
    why: 'an alert is firing',
    advice: 'its advice is under Alerts',
    link: ['Alerts', href('alerts')],
    reasons: summaries,
  };
}

function calmOf(site: Site): Situation {
  const { lastRun, inUse, version } = site;
  const healthy = { tone: 'good', state: 'The site is healthy', advice: NOTHING_TO_DO } as const;
  // Only a site that is a file runs with no wrapper.
  if (lastRun?.wrapper === 0) return { ...healthy, why: `its file was read ${when(lastRun.at)}` };
  if (!lastRun || !inUse) {
    return { tone: 'info', state: 'The site is new', why: 'its first run has not ended', advice: NOTHING_TO_DO };
  }
  const rolledBack = rollbackTime(site);
  if (lastRun.wrapper !== version) {
    const why = `it was ${rolledBack ? 'brought back by a rollback' : 'put to use'} ${when(rolledBack ?? inUse.at)}`;
    return { tone: 'info', state: `Version ${version} has not run yet`, why, advice: 'its first run is under way' };
  }
  if (site.probation && inUse.origin === 'repair' && !inUse.beforeFirstRun) {
    const why = `it was repaired after a redesign ${when(inUse.at)}, and version ${version} is on probation`;
    return {
      ...healthy,
      why,
      advice: 'check a few records, and roll back if they are wrong',
      link: ['Versions', href('sites', site.name, 'versions')],
    };
  }
  if (rolledBack)
    return { ...healthy, why: `it was rolled back ${when(rolledBack)} to version ${version}, which reads it well` };
  const link: Situation['link'] = countsText(lastRun)
    ? ['See what changed', href('sites', site.name, 'runs', lastRun.id)]
    : undefined;
  return { ...healthy, why: `its last run read ${plural(lastRun.records, 'record')} ${when(lastRun.at)}`, link };
}

function situationOf(site: Site): Situation {
  const trouble = troubleOf(site);
  if (!site.paused || site.condition === 'review') return trouble ?? calmOf(site);
  const before = trouble && `, and at its last run: ${trouble.state.toLowerCase()}`;
  const why = `its schedule is off, so its records grow old${before ?? ''}`;
  return {
    tone: trouble?.tone ?? 'info',
    state: 'The site is paused',
    why,
    advice: 'resume it to harvest again',
    reasons: trouble?.reasons,
  };
}

export function SituationNotice({ site }: { site: Site }): VNode {
  const { tone, state, why, advice, link, reasons = [] } = situationOf(site);
  const action = link && (
    <Button kind={site.condition === 'review' ? 'primary' : undefined} href={link[1]}>
      {link[0]}
    </Button>
  );
  return (
    <Notice tone={tone} actions={action}>
      <p class="situation">
        <strong>{state}</strong>: {why}; {advice}.
      </p>
      <div class="muted">
        <Reasons reasons={reasons} />
      </div>
    </Notice>
  );
}
