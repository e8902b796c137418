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

/** A wrapper that waits for a person, with the pages that it was made from. */
export interface Review extends ReviewHeading {
  wrapper: Wrapper;
  pages: Page[];
}
