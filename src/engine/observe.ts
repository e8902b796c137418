import type { Page } from './page/page.js';
import { migrated, type Wrapper } from './profile/wrapper.js';
import { examine } from './check.js';
import { withHarvest } from './profile/lexicon.js';
import { restartedFrom, withRun } from './profile/profile.js';
import { inspect } from './trust/inspect.js';
import type { Tally } from './trust/tally.js';

/** Lets a healthy run move the profile and feed the lexicon. */
export function advance(wrapper: Wrapper, { records, totals, harvest }: Tally): Wrapper {
  if (!records) return wrapper;
  return {
    ...migrated(wrapper),
    profile: withRun(wrapper.profile, totals),
    lexicon: withHarvest(wrapper.lexicon, harvest, wrapper.key),
  };
}

/** Makes a run the new normal: the profile starts again from it. */
export function rebase(wrapper: Wrapper, tally: Tally): Wrapper {
  const advanced = advance(wrapper, tally);
  return tally.records ? { ...advanced, profile: restartedFrom(wrapper.profile, tally.totals) } : wrapper;
}

/** The same rules, with the profile and the lexicon advanced by these pages if they are healthy. */
export function observe(wrapper: Wrapper, pages: Iterable<Page>): Wrapper {
  const { tally, verdict } = examine(wrapper, pages, inspect);
  return verdict.status === 'healthy' ? advance(wrapper, tally) : wrapper;
}
