import type { Evidence } from '../engine/trust/proposal.js';
import type { Page } from '../engine/page/page.js';
import type { Wrapper } from '../engine/profile/wrapper.js';
import type { Origin } from './version.js';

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
