import { deriveAfresh } from './derive.js';
import { DEFAULT_TUNING } from './match/ranker/rank.js';
import type { Page } from './page/page.js';
import { parsePage } from './page/parse.js';
import type { Tree } from './page/tree.js';
import { compareOutputs } from './profile/compare.js';
import { addTotals, columnOf, countOf, emptyTotals } from './profile/totals.js';
import type { Wrapper } from './profile/wrapper.js';
import { inspect, inspectPage, inspectTree, type Inspection } from './trust/check/inspect.js';
import { verdictOn } from './trust/check/judge.js';
import { reasonFor, type Reason, type Verdict } from './trust/verdict.js';
import { usablePages } from './trust/sample.js';
import { addSummary, advance, emptyTally, type Tally } from './trust/check/tally.js';
import type { ValueField } from './values/fields.js';

const SAMPLE_PAGES = 8;
/** Two sets of rules seldom agree on every odd record. */
const TOLERANCE = { values: 0.05, records: 0.1 };

/**
 * Derives the wrapper afresh and compares its output with that of the present rules. On a changed template the present
 * rules need the confirmation. On an unchanged one a trusted derivation overrules them, or a sound one in a suspect field.
 */
function secondOpinion(wrapper: Wrapper, sample: Page[], suspicions: Reason[]): Reason[] {
  const redesigned = suspicions.some(({ code }) => code === 'template-changed');
  const read = usablePages(sample, wrapper.settings.limits)
    .map((tree) => ({ tree, ...inspectTree(wrapper, tree) }))
    .filter(({ summary }) => summary.state === 'records');
  const trees = read.map(({ tree }) => tree);
  const fresh = trees.length ? deriveAfresh(wrapper, trees, DEFAULT_TUNING) : undefined;
  if (!fresh?.wrapper) return redesigned ? [reasonFor('unconfirmed', undefined, 1, 0)] : [];
  const {
    counts: [present, derived],
    common,
    fields,
  } = compareOutputs(wrapper, fresh.wrapper, trees);
  const totals = read.reduce((sum, { summary }) => addTotals(sum, summary.totals), emptyTotals());
  /** A value that is what it was needs no second opinion, nor does one that is held back on a template that stands. */
  const unvouched = (name: string): number => {
    const { counts } = columnOf(totals, name);
    // Fresh rules can only guess at a choice in new words.
    const isChoice = (wrapper.fields[name] as ValueField).type === 'choice';
    const unread = isChoice ? present - countOf(counts, 'filled') + countOf(counts, 'invalid') : 0;
    return present - countOf(counts, 'same') - (redesigned ? 0 : countOf(counts, 'doubted') + unread);
  };
  const reasons = [...fields].flatMap(([name, pairs]): Reason[] => {
    if (unvouched(name) <= TOLERANCE.values * common) return [];
    const objections = fresh.evidence.filter(({ field, supports }) => field === name && !supports);
    if (pairs.length > TOLERANCE.values * common) {
      const [[found, expected]] = pairs;
      const isOverruled = fresh.trusted || (!objections.length && suspicions.some(({ field }) => field === name));
      return redesigned || isOverruled ? [reasonFor('values-differ', name, expected, found)] : [];
    }
    // Agreement settles which column it is. Any other fault of the fresh output is one of the present output too.
    const shared = redesigned && objections.find(({ code }) => code !== 'column-clear');
    return shared ? [{ code: 'unconfirmed', field: name, message: shared.message }] : [];
  });
  if (!redesigned && !fresh.trusted) return reasons;
  // More records count only where the pages seem to hold more than they did. Others are a carousel that was always there.
  const mayHoldMore = redesigned || suspicions.some(({ code }) => code === 'records-left-over');
  return common < (1 - TOLERANCE.records) * Math.max(present, mayHoldMore ? derived : 0)
    ? [reasonFor('records-differ', undefined, derived, present), ...reasons]
    : reasons;
}

/** The verdict on a run. `sample` holds some of its pages, the suspect ones first. */
export function judge(wrapper: Wrapper, tally: Tally, sample: Page[]): Verdict {
  return verdictOn(wrapper, tally, (suspicions) => secondOpinion(wrapper, sample, suspicions));
}

/** Folds pages into a verdict, keeping only a few of them in memory: the suspect ones first. */
function examine(
  wrapper: Wrapper,
  pages: Iterable<Page>,
  read: (wrapper: Wrapper, page: Page) => Inspection,
): { tally: Tally; verdict: Verdict } {
  const tally = emptyTally();
  const [suspects, others]: Page[][] = [[], []];
  for (const page of pages) {
    const { summary } = read(wrapper, page);
    addSummary(tally, summary);
    const sample = summary.suspect ? suspects : others;
    if (sample.length < SAMPLE_PAGES && (summary.suspect || summary.state === 'records')) sample.push(page);
  }
  return { tally, verdict: judge(wrapper, tally, [...suspects, ...others].slice(0, SAMPLE_PAGES)) };
}

/** Judges whether what the wrapper extracts from these pages may be published. */
export function check(wrapper: Wrapper, pages: Iterable<Page>): Verdict {
  const parse = (page: Page) => (): Tree => parsePage(page, wrapper.settings.limits);
  return examine(wrapper, pages, (_, page) => inspectPage(wrapper, page, parse(page), false)).verdict;
}

/** The same rules, with the profile and the lexicon advanced by these pages if they are healthy. */
export function observe(wrapper: Wrapper, pages: Iterable<Page>): Wrapper {
  const { tally, verdict } = examine(wrapper, pages, inspect);
  return verdict.status === 'healthy' ? advance(wrapper, tally) : wrapper;
}
