export type Status = 'healthy' | 'drifting' | 'broken' | 'unavailable' | 'empty';

export interface Reason {
  /** Stable, for programs. */
  code: string;
  field?: string;
  message: string;
  expected?: number | string;
  found?: number | string;
  samples?: string[];
}

export interface Verdict {
  status: Status;
  reasons: Reason[];
  /** On a `broken` verdict: only these fields broke and none is required, so the others can still be published. */
  stale?: string[];
}
