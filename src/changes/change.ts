import type { RecordData } from '../engine/values/fields.js';
import type { Doubt } from '../engine/wrapper/doubt.js';

export type Cause = 'site' | 'correction' | 'schema';

/** The last published state of one record. */
export interface StoredRecord {
  key: string;
  data: RecordData;
  /** The page, the time of its fetch, the run and the version that last changed the record. */
  url: string;
  at: string;
  run: string;
  wrapper: number;
  /** Fields that could not be read, and hold their last values. */
  stale?: string[];
  /** Fields that another listing shows with other values. */
  conflict?: string[];
}

/** One entry of a topic's record stream. */
export interface Change extends Omit<StoredRecord, 'data'> {
  op: 'added' | 'changed' | 'removed' | 'snapshot';
  cause: Cause;
  site: string;
  data?: RecordData;
  before?: RecordData;
}

/** A record as one page of a run showed it. */
export interface Sighting extends Pick<StoredRecord, 'data' | 'url' | 'at' | 'stale' | 'conflict'> {
  /** Why some of its fields are stale. */
  doubts?: Doubt[];
}
