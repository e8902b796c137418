import { hoeffdingBound } from '../page/statistics.js';
import type { Fields } from '../values/fields.js';
import type { Answer } from './wrapper.js';
import { addCounter, addTotals, commonest, countOf, emptyTotals, fillOf, ratio, type Totals } from './totals.js';
import { withLearnedTotals } from './stated-total.js';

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

export function withoutShapes({ setting: _, answers: __, ...profile }: Profile): Profile {
  const columns = Object.entries(profile.columns).map(([name, { shapes: _, ...column }]) => [name, column]);
  return { ...profile, columns: Object.fromEntries(columns) };
}

/** A run's totals without what is in doubt. A field with doubts counts as it did before, and gains only the sure shapes. */
function surePart(profile: Profile, run: Totals): Totals {
  const weight = countOf(run.counts, 'records') / countOf(profile.counts, 'records');
  const columns = { ...run.columns };
  for (const [name, column] of Object.entries(run.columns)) {
    if (!countOf(column.counts, 'doubted')) continue;
    const before = profile.columns[name] && { ...emptyTotals(), columns: { [name]: profile.columns[name] } };
    columns[name] = before
      ? { ...addTotals(emptyTotals(), before, weight).columns[name], shapes: column.shapes }
      : { ...column, currencies: Object.fromEntries(commonest(column.currencies, 1)) };
  }
  const { foreign = 0, ...setting } = run.setting ?? {};
  const isOwn = countOf(setting, 'pages') > foreign;
  return { ...run, columns, setting: isOwn ? withLearnedTotals(setting, countOf(run.counts, 'records')) : undefined };
}

export function withRun(profile: Profile, whole: Totals): Profile {
  const run = surePart(profile, whole);
  const fill = Object.fromEntries(Object.keys(run.columns).map((name) => [name, fillOf(run, name)]));
  const runs = [...profile.runs, { recordsPerPage: ratio(run, 'records', 'pages'), fill }].slice(-MAX_RUNS);
  return { ...profile, ...addTotals(addTotals(emptyTotals(), profile, MEMORY), run), runs };
}

/** A profile that starts again from a run. The shapes that were right and the answers stay. */
export function restartedFrom(profile: Profile, run: Totals): Profile {
  const fresh = withRun(emptyProfile(), run);
  for (const [name, column] of Object.entries(fresh.columns)) {
    if (column.shapes) column.shapes = addCounter(column.shapes, profile.columns[name]?.shapes ?? {});
  }
  return { ...profile, ...fresh };
}

const fillsSeen = (profile: Profile, name: string): number[] => [
  fillOf(profile, name),
  ...profile.runs.flatMap(({ fill }) => fill[name] ?? []),
];

/** Whether so many records could all lack a field by chance. */
export const mayAllLack = (profile: Profile, name: string, records: number): boolean =>
  (1 - Math.min(...fillsSeen(profile, name))) ** records > RISK;

/** The fill rates that a healthy run of so many records may have: those seen so far, widened by chance. */
export function fillBand(profile: Profile, name: string, records: number): Band {
  const seen = fillsSeen(profile, name);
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
