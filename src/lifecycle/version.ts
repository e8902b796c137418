import type { Evidence } from '../engine/trust/proposal.js';
import type { RecordData } from '../engine/values/fields.js';

/** `extend` is a topic's new field, taken from its other sites. `fix` is one field relearned from a person's value. */
export type Origin = 'examples' | 'repair' | 'adapt' | 'extend' | 'fix';

/** What is recorded of a version beside its rules. */
export interface Version {
  number: number;
  origin: Origin;
  at: string;
  /** A person looked at it before it was put to use. */
  approved: boolean;
  /** Of a repair: no run had read the site well yet, so it followed no redesign. */
  beforeFirstRun?: boolean;
  evidence: Evidence[];
  /** The first few records that it gave. */
  sample: RecordData[];
}

export type VersionStatus = 'current' | 'probation' | 'retired' | 'withdrawn';
