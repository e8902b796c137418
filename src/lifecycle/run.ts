import type { Verdict } from '../engine/trust/verdict.js';
import type { RecordData } from '../engine/values/fields.js';

/**
 * What became of a run's records. A `held` run later turns `published` (after a repair), `released` or `discarded`
 * (by a person), or `superseded` (a later run published first, or the store of held runs was full). A `skipped`
 * run published nothing and left no pages to hold.
 */
export type Outcome = 'published' | 'shadow' | 'skipped' | 'held' | 'released' | 'discarded' | 'superseded';

export interface ChangeCounts {
  added: number;
  changed: number;
  removed: number;
}

/** Something that a person should know of a run, and that does not hold it. */
export interface Warning {
  code: string;
  message: string;
}

export interface Run extends ChangeCounts {
  id: string;
  /** When it began, ISO 8601. */
  at: string;
  durationMs: number;
  /** The version that read its pages. */
  wrapper: number;
  verdict: Verdict;
  outcome: Outcome;
  /** Every list page that it wanted was fetched. */
  complete: boolean;
  pages: number;
  records: number;
  /** How many records its listings say that they have, if each of them says so. */
  stated?: number;
  /** For each field, the share of records that have it. */
  fill: Record<string, number>;
  warnings: Warning[];
  /** Of a broken run: a few records as they were last published, and as they are read now. */
  samples?: { before: RecordData[]; after: RecordData[] };
  /** Of a held run that a later version has read again: how it was read at first. */
  firstReading?: Pick<Run, 'wrapper' | 'verdict' | 'records' | 'fill'>;
}

export const noChanges = (): ChangeCounts => ({ added: 0, changed: 0, removed: 0 });
