import type { Wrapper } from '../wrapper/wrapper.js';

/** One finding of the trust gate. */
export interface Evidence {
  /** Stable, for programs. */
  code: string;
  field?: string;
  /** A wrapper is trusted when every finding supports it. */
  supports: boolean;
  message: string;
}

export interface Proposal {
  /** The best wrapper found, even when it is not trusted, so that a person can review it. */
  wrapper: Wrapper | null;
  /** It may publish with no one looking. */
  trusted: boolean;
  evidence: Evidence[];
}

export const propose = (wrapper: Wrapper, evidence: Evidence[]): Proposal => ({
  wrapper,
  trusted: evidence.every(({ supports }) => supports),
  evidence,
});

export const noProposal = (code: string, message: string): Proposal => ({
  wrapper: null,
  trusted: false,
  evidence: [{ code, supports: false, message }],
});
