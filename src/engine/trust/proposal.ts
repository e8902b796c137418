import type { Wrapper } from '../profile/wrapper.js';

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

export const finding = (code: string, supports: boolean, message: string, field?: string): Evidence => ({
  code,
  ...(field && { field }),
  supports,
  message,
});

/** In words, what speaks against a wrapper. */
export const objectionsIn = (evidence: Evidence[]): string[] =>
  evidence.flatMap(({ supports, message }) => (supports ? [] : message));

export const percent = (part: number): string => `${Math.round(part * 100)}%`;
export const quoted = (text: string): string => `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
