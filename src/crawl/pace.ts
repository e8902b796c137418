export interface Turn {
  /** 0 if the turn was taken. */
  waitMs: number;
  /** The host is closed by `hold`, and not by the turn before. */
  isHeld: boolean;
}

/** Whose turn it is at a host. The daemons share one through Redis. */
export interface Pace {
  /** Takes the turn and closes the host for `gapMs`, or else says how long is left to wait. */
  claim(host: string, gapMs: number): Promise<Turn>;
  /** Closes the host for at least this long. */
  hold(host: string, durationMs: number): Promise<void>;
}

/** The pace of one process that runs alone. */
export function localPace(): Pace {
  const closed = new Map<string, { until: number; isHeld: boolean }>();
  return {
    async claim(host, gapMs) {
      const { until = 0, isHeld = false } = closed.get(host) ?? {};
      const waitMs = Math.max(0, until - Date.now());
      if (waitMs === 0) closed.set(host, { until: Date.now() + gapMs, isHeld: false });
      return { waitMs, isHeld };
    },
    async hold(host, durationMs) {
      const until = Date.now() + durationMs;
      if (until > (closed.get(host)?.until ?? 0)) closed.set(host, { until, isHeld: true });
    },
  };
}
