import type { NewAlert, NoticeKind } from '../alerts/alert.js';
import type { Amendment } from '../changes/amendment.js';
import type { Status } from '../engine/trust/verdict.js';
import type { RemovalDoubt, ValueDoubt } from './doubt.js';
import { noChanges, type ChangeCounts, type Run } from './run.js';

export type Activity = 'harvesting' | 'learning' | 'repairing' | 'adapting' | 'publishing';

/** A run that waits for a repair or a person. Its pages are stored, so that another wrapper can read them. */
export interface HeldRun {
  id: string;
  at: string;
  /** The version that last failed to read it. */
  wrapper: number;
  /** The crawl was complete, and every page of it was kept. */
  complete: boolean;
  pagesDigest: string;
  bytes: number;
}

/** A message that is stored with the change it tells of, and dropped once it is sent. */
export type Notice = NewAlert<NoticeKind> & { occasion: string };

/** The configuration that a site's stored records were made under, as digests. */
export interface Shape {
  fields: Record<string, string>;
  key: string;
  keyGeneration: number;
  settings: string;
}

/** Where a site stands. Only the holder of its lease changes it. */
export interface SiteState {
  /** The last numbers given out. */
  runs: number;
  versions: number;
  /** The version in use, and the newest that is past probation. */
  current?: number;
  proven?: number;
  probation?: { passed: number; failed: number };
  withdrawn: number[];
  /** For each field, a digest of the example values that it was learned from. */
  examples?: Record<string, string>;
  shape?: Shape;
  /** The topic's fields that the current version has no rule for. */
  lacks: string[];
  /** The drifting runs in a row that gave the same reasons. */
  drift?: { reasons: string; runs: number };
  /** The last complete run lacked more than half of the records. */
  massLoss?: boolean;
  /** How many records the last published harvest left out for having no key. */
  keyless?: number;
  /** A complete run has noted what is usual for its listings. */
  knowsListings?: boolean;
  /** What waits for a person's answer. */
  valueDoubts?: ValueDoubt[];
  removalDoubts?: RemovalDoubt[];
  amendments: Amendment[];
  /** Oldest first. */
  held: HeldRun[];
  outbox: Notice[];
  lastRun?: Run;
  lastPublished?: { at: string; pages: number };
  totals: ChangeCounts & { runs: Partial<Record<Status, number>>; pages: number; repairs: number };
}

export function initialState(): SiteState {
  const totals = { ...noChanges(), runs: {}, pages: 0, repairs: 0 };
  return { runs: 0, versions: 0, withdrawn: [], lacks: [], amendments: [], held: [], outbox: [], totals };
}
