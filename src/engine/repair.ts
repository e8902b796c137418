import { inspectTree } from './trust/check/inspect.js';
import { withLayouts } from './trust/new-wrapper.js';
import { findBreaks } from './trust/check/regression.js';
import type { Page } from './page/page.js';
import type { Tree } from './page/tree.js';
import { fillOf } from './profile/totals.js';
import { applyLayout } from './wrapper/apply.js';
import type { Layout } from './wrapper/wrapper.js';
import { checkFormat, type Wrapper } from './profile/wrapper.js';
import { compareOutputs, differingFields, sameRecords } from './profile/compare.js';
import { deriveAfresh } from './derive.js';
import { graftFields } from './induce/graft.js';
import { propose, type Evidence, type Proposal } from './trust/proposal.js';
import { DEFAULT_TUNING, type Tuning } from './match/ranker/rank.js';
import { NO_USABLE_PAGE, usablePages } from './trust/sample.js';

const MAX_LAYOUTS = 3;

function stillServes(wrapper: Wrapper, tree: Tree): boolean {
  const { state, suspect, totals } = inspectTree(wrapper, tree).summary;
  return state === 'records' && !suspect && !findBreaks(wrapper, totals).length;
}

const readsAlike = (one: Wrapper, layouts: Layout[], trees: Tree[]): boolean => {
  const difference = compareOutputs(one, { ...one, layouts }, trees);
  return sameRecords(difference) && !differingFields(difference).length;
};

/** The old layout with new rules for the broken fields alone, if it then reads what the fresh wrapper reads. */
function mended(old: Wrapper, fresh: Wrapper, trees: Tree[]): { layout: Layout; fields: string[] } | undefined {
  const [layout] = old.layouts;
  const leadless = { ...layout, records: { ...layout.records, lead: '' } };
  // Not by meaning: a date that has run into the next text still means the same day.
  const areSpelledAlike = (_: unknown, one: string[], other: string[]): boolean => one.join() === other.join();
  const difference = compareOutputs(fresh, { ...old, layouts: [leadless] }, trees, areSpelledAlike);
  // Rules that read nothing today, as those of an old price do between sales, have not shown that they still hold.
  const untested = Object.keys(fresh.layouts[0].records.fields).filter((name) => !fillOf(fresh.profile, name));
  const fields = [...new Set([...differingFields(difference), ...untested])];
  if (difference.common < difference.counts[0] || fields.length === Object.keys(old.fields).length) return undefined;
  const grafted = graftFields(fresh, layout, fields, trees);
  return readsAlike(fresh, [grafted], trees) ? { layout: grafted, fields } : undefined;
}

export function repairTuned(tuning: Tuning, old: Wrapper, pages: Iterable<Page>): Proposal {
  checkFormat(old);
  const trees = usablePages(pages, old.settings.limits).filter(
    (tree) => inspectTree(old, tree).summary.reason?.code !== 'no-results',
  );
  if (!trees.length) return NO_USABLE_PAGE;
  const failing = trees.filter((tree) => !stillServes(old, tree));
  // Pages that the old rules read in part have the same design as the others, not a second one.
  const twoDesigns =
    failing.length > 0 &&
    failing.length < trees.length &&
    failing.some((tree) => inspectTree(old, tree).summary.state === 'missed');
  const changed = twoDesigns ? failing : trees;
  const fresh = deriveAfresh(old, changed, tuning);
  if (!fresh.wrapper) return fresh;

  const mend = twoDesigns ? undefined : mended(old, fresh.wrapper, changed);
  const [layout] = mend ? [mend.layout] : fresh.wrapper.layouts;
  // A site that is trying a design may go back, so an old layout stays for as long as it misreads no page.
  const harmless = (earlier: Layout): boolean =>
    twoDesigns
      ? readsAlike(fresh.wrapper as Wrapper, [layout, earlier], changed)
      : !earlier.records.anchor
        ? false
        : changed.every((tree) => !applyLayout(old, earlier, tree).length);
  const wrapper = withLayouts(old, [layout, ...old.layouts.filter(harmless)].slice(0, MAX_LAYOUTS), trees);
  const evidence: Evidence[] = [...fresh.evidence];
  if (mend)
    evidence.push({
      code: 'rules-kept',
      supports: true,
      message: mend.fields.length
        ? `Only ${mend.fields.join(' and ')} got new rules.`
        : 'The old rules read the same values, and are kept.',
    });
  if (twoDesigns) {
    const supports = readsAlike(
      old,
      wrapper.layouts,
      trees.filter((tree) => !failing.includes(tree)),
    );
    evidence.push({
      code: 'two-layouts',
      supports,
      message: `${trees.length - failing.length} of ${trees.length} pages still have the old design, and are ${supports ? '' : 'no longer '}read as before.`,
    });
  }
  return propose(wrapper, evidence);
}

/** A new wrapper for the same site after a redesign. Each page is auxiliary to the others. */
export function repair(wrapper: Wrapper, pages: Iterable<Page>): Proposal {
  return repairTuned(DEFAULT_TUNING, wrapper, pages);
}
