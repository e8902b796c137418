import { hoeffdingBound } from '../page/statistics.js';
import type { Fields } from '../values/fields.js';
import type { Answer } from './answers.js';
import { countOf } from './counter.js';
import { addTotals, emptyTotals, fillOf, ratio, type Totals } from './totals.js';

/** What healthy output looks like. */
export interface Profile extends Totals {
  /** The latest healthy runs, oldest first. */
  runs: { recordsPerPage: number; fill: Record<string, number> }[];
  /** Newest first. */
  answers?: Answer[];
}

export interface Band {
  low: number;
  high: number;
}

const MAX_RUNS = 20;
/** What a run leaves of the weight of those before it, so that the profile follows a site's slow changes. */
const MEMORY = 0.8;
const RISK = 0.05;
const MIN_FILL_SLACK = 0.1;

export const emptyProfile = (): Profile => ({ ...emptyTotals(), runs: [] });

export function withRun(profile: Profile, run: Totals): Profile {
  const fill = Object.fromEntries(Object.keys(run.columns).map((name) => [name, fillOf(run, name)]));
  const runs = [...profile.runs, { recordsPerPage: ratio(run, 'records', 'pages'), fill }].slice(-MAX_RUNS);
  return { ...profile, ...addTotals(addTotals(emptyTotals(), profile, MEMORY), run), runs };
}

/** The fill rates that a healthy run of so many records may have: those seen so far, widened by chance. */
export function fillBand(profile: Profile, name: string, records: number): Band {
  const seen = [fillOf(profile, name), ...profile.runs.flatMap(({ fill }) => fill[name] ?? [])];
  const slack = Math.max(
    MIN_FILL_SLACK,
    hoeffdingBound(Math.max(1, Math.min(records, countOf(profile.counts, 'records'))), RISK),
  );
  return { low: Math.max(0, Math.min(...seen) - slack), high: Math.min(1, Math.max(...seen) + slack) };
}

export function healthyBand({ fields, profile }: { fields: Fields; profile: Profile }): {
  fill: Record<string, Band>;
  recordsPerPage: Band;
} {
  const perPage = [ratio(profile, 'records', 'pages'), ...profile.runs.map(({ recordsPerPage }) => recordsPerPage)];
  return {
    fill: Object.fromEntries(Object.keys(fields).map((name) => [name, fillBand(profile, name, Infinity)])),
    recordsPerPage: { low: Math.min(...perPage), high: Math.max(...perPage) },
  };
}
