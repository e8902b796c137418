import { inspect } from '../src/engine/trust/check/inspect.js';
import { judge } from '../src/engine/check.js';
import { addSummary, emptyTally } from '../src/engine/trust/check/tally.js';
import type { Verdict } from '../src/engine/trust/verdict.js';
import type { Page } from '../src/engine/page/page.js';
import type { Extracted } from '../src/engine/wrapper/extract.js';
import type { Wrapper } from '../src/engine/profile/wrapper.js';
import type { PageOptions } from './page-options.js';
import { loadPage } from './pages.js';

const SAMPLE_SIZE = 8;

export interface CheckedRun {
  verdict: Verdict;
  records: number;
}

/** Extracts and checks page after page, keeping only a sample of them in memory. */
export async function checkPages(
  wrapper: Wrapper,
  names: string[],
  options: PageOptions,
  onRecords?: (records: Extracted[]) => Promise<void>,
): Promise<CheckedRun> {
  let tally = emptyTally();
  const suspects: Page[] = [];
  const others: Page[] = [];
  for (const name of names) {
    const page = await loadPage(name, options, wrapper.settings.limits);
    const { records, summary } = inspect(wrapper, page);
    tally = addSummary(tally, summary);
    const sample = summary.suspect ? suspects : others;
    if (sample.length < SAMPLE_SIZE) sample.push(page);
    await onRecords?.(records);
  }
  return { verdict: judge(wrapper, tally, [...suspects, ...others].slice(0, SAMPLE_SIZE)), records: tally.records };
}
