import { spread } from '../../page/statistics.js';
import {
  emptyLexicon,
  MAX_LEXICON_RECORDS,
  MAX_OTHER_TEXTS,
  withHarvest,
  type Lexicon,
} from '../../profile/lexicon.js';
import { restartedFrom, withRun } from '../../profile/profile.js';
import { addTotals, countOf, emptyTotals, fillOf, type Totals } from '../../profile/totals.js';
import { migrated, type Wrapper } from '../../profile/wrapper.js';
import type { RecordText } from '../../values/fields.js';
import type { Reason } from '../verdict.js';
import type { PageSummary } from './inspect.js';

/** A run so far. Its size does not grow with the run's. */
export interface Tally {
  pages: number;
  records: number;
  states: Record<PageSummary['state'], number>;
  /** The first few reasons for each state but `records`. */
  reasons: Partial<Record<PageSummary['state'], Reason[]>>;
  totals: Totals;
  /** The totals of the suspect pages alone, in which a break of a few pages is not drowned by the others. */
  suspects: Totals;
  harvest: Lexicon;
  /** The first few records with a value in doubt. */
  doubted?: RecordText[];
}

const MAX_REASONS = 3;

export function emptyTally(): Tally {
  const states = { records: 0, empty: 0, missed: 0, unavailable: 0 };
  return {
    pages: 0,
    records: 0,
    states,
    reasons: {},
    totals: emptyTotals(),
    suspects: emptyTotals(),
    harvest: emptyLexicon(),
  };
}

/** Adds a page to the tally, and returns the same tally. */
export function addSummary(tally: Tally, { state, suspect, reason, totals, harvest, doubted }: PageSummary): Tally {
  tally.pages++;
  tally.records += countOf(totals.counts, 'records');
  tally.states[state]++;
  if (reason) tally.reasons[state] = [...(tally.reasons[state] ?? []), reason].slice(0, MAX_REASONS);
  if (doubted) tally.doubted = [...(tally.doubted ?? []), ...doubted].slice(0, MAX_REASONS);
  addTotals(tally.totals, totals);
  if (suspect) addTotals(tally.suspects, totals);
  // Later pages add ever fewer, so that the first pages, which a repair sees again, stay well known.
  const room = MAX_LEXICON_RECORDS - tally.harvest.records.length;
  tally.harvest.records.push(...spread(harvest.records, Math.ceil(room / 2)));
  if (tally.harvest.others.length < MAX_OTHER_TEXTS)
    tally.harvest.others = [...new Set([...tally.harvest.others, ...harvest.others])];
  return tally;
}

export function fillRates({ totals }: Tally): Record<string, number> {
  const names = Object.keys(totals.columns);
  return Object.fromEntries(
    names
      .filter((name) => !names.some((group) => name.startsWith(`${group}.`)))
      .map((name) => [name, fillOf(totals, name)]),
  );
}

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
