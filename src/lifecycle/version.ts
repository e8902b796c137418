import type { Page } from '../engine/page/page.js';
import type { Wrapper } from '../engine/profile/wrapper.js';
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

export interface ReviewHeading {
  id: string;
  origin: Origin;
  at: string;
  evidence: Evidence[];
}

/** One field's value, as one record on the saved pages shows it. */
export interface Correction {
  field: string;
  value: string | string[];
  /** The path of the element that shows it, or one for each value. */
  at?: string | string[];
}

/** A wrapper that waits for a person, with the pages that it was made from. */
export interface Review extends ReviewHeading {
  wrapper: Wrapper;
  pages: Page[];
  /** The proposal as it first was, and what a person has corrected since. */
  corrected?: { wrapper: Wrapper; evidence: Evidence[]; corrections: Correction[] };
}

/** One try at a repair or an adaptation. */
export interface Attempt {
  at: number;
  /** A digest of all that the try depended on. The engine is deterministic: the same input would end the same way. */
  input: string;
  /** How it ended, as a sentence. */
  result: string;
}

export interface AttemptLimits {
  repairCooldownMs: number;
  maxRepairsPerDay: number;
}

export type Permission =
  | { allowed: true }
  | { allowed: false; reason: 'same-pages' }
  | { allowed: false; reason: 'cool-down' | 'daily-cap'; waitMs: number };

const DAY_MS = 24 * 60 * 60 * 1000;

/** `attempts` come newest first. `input` is left out where it is not known yet. */
export function mayAttempt(attempts: Attempt[], limits: AttemptLimits, now: number, input?: string): Permission {
  const today = attempts.filter(({ at }) => now - at < DAY_MS);
  // After a day the same pages get another try, for the site's search may give other auxiliary pages by then.
  if (today.some((attempt) => attempt.input === input)) return { allowed: false, reason: 'same-pages' };
  if (today.length >= limits.maxRepairsPerDay) {
    const oldestCounted = today[limits.maxRepairsPerDay - 1]?.at ?? now;
    return { allowed: false, reason: 'daily-cap', waitMs: oldestCounted + DAY_MS - now };
  }
  const waitMs = attempts.length > 0 ? attempts[0].at + limits.repairCooldownMs - now : 0;
  return waitMs > 0 ? { allowed: false, reason: 'cool-down', waitMs } : { allowed: true };
}
