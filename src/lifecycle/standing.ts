import type { Verdict } from '../engine/trust/verdict.js';
import type { SiteState } from './state.js';
import type { VersionStatus } from './version.js';

const PROBATION_RUNS = 3;
/** One failure may be the site's own passing fault. */
const FAILURES_TO_WITHDRAW = 2;
const DRIFTING_RUNS_TO_NORMAL = 3;

/** Until a run has read the site well, a break is a fault of the first rules and not a redesign. */
export const isBeforeFirstRun = ({ totals: { runs } }: SiteState): boolean => !runs.healthy && !runs.drifting;

export function statusOfVersion(state: SiteState, number: number): VersionStatus {
  if (number === state.current) return state.probation ? 'probation' : 'current';
  return state.withdrawn.includes(number) ? 'withdrawn' : 'retired';
}

/** Puts `successor` in the current version's place, and notes that what that version wrote may need putting right. */
export function withdrawCurrent(state: SiteState, successor: number | undefined): void {
  const version = state.current!;
  state.withdrawn = [...state.withdrawn.filter((number) => number !== successor), version];
  state.amendments.push({ cause: 'correction', version, runs: 0 });
  state.current = state.proven = successor;
  state.probation = state.drift = undefined;
}

/** What a run means for the wrapper that read it. */
export type Consequence = 'none' | 'teach' | 'new-normal' | 'repair' | 'look-again' | 'withdraw';

function countDrift(state: SiteState, { reasons }: Verdict): number {
  const signature = [...new Set(reasons.map(({ code, field }) => `${code} ${field ?? ''}`))].sort().join();
  state.drift = { reasons: signature, runs: state.drift?.reasons === signature ? state.drift.runs + 1 : 1 };
  return state.drift.runs;
}

/** Counts a fresh run towards probation and drift. A page that was unavailable or empty says nothing of a wrapper. */
export function weighRun(state: SiteState, verdict: Verdict): Consequence {
  const { status } = verdict;
  const { probation } = state;
  if (status === 'unavailable' || status === 'empty') return 'none';
  if (status !== 'drifting') state.drift = undefined;
  if (status === 'broken') {
    if (!probation) return 'repair';
    return ++probation.failed >= FAILURES_TO_WITHDRAW ? 'withdraw' : 'look-again';
  }
  const driftingRuns = status === 'drifting' ? countDrift(state, verdict) : 0;
  if (probation) {
    probation.failed = 0;
    if (++probation.passed < PROBATION_RUNS) return 'none';
    state.probation = undefined;
    state.proven = state.current;
  }
  if (status === 'healthy') return 'teach';
  if (driftingRuns < DRIFTING_RUNS_TO_NORMAL) return 'none';
  state.drift = undefined;
  return 'new-normal';
}
