import type { Page } from './page/page.js';
import { parsePage } from './page/parse.js';
import type { Tree } from './page/tree.js';
import type { Wrapper } from './profile/wrapper.js';
import { secondOpinion } from './second-opinion.js';
import { verdictOn } from './trust/judge.js';
import { inspectPage, type Inspection } from './trust/inspect.js';
import { addSummary, emptyTally, type Tally } from './trust/tally.js';
import type { Verdict } from './trust/verdict.js';

const SAMPLE_PAGES = 8;

/** The verdict on a run. `sample` holds some of its pages, the suspect ones first. */
export function judge(wrapper: Wrapper, tally: Tally, sample: Page[]): Verdict {
  return verdictOn(wrapper, tally, (suspicions) => secondOpinion(wrapper, sample, suspicions));
}

/** Folds pages into a verdict, keeping only a few of them in memory: the suspect ones first. */
export function examine(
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
