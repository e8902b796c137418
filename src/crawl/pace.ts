/** Whose turn it is at a host. The daemons share one through Redis. */
export interface Pace {
  /** Takes the turn and closes the host for `gapMs`, returning 0; or else returns the milliseconds left to wait. */
  claim(host: string, gapMs: number): Promise<number>;
  /** Closes the host for at least this long. */
  hold(host: string, durationMs: number): Promise<void>;
}

/** The pace of one process that runs alone. */
export function localPace(): Pace {
  const opensAt = new Map<string, number>();
  const waitMs = (host: string): number => Math.max(0, (opensAt.get(host) ?? 0) - Date.now());
  return {
    async claim(host, gapMs) {
      const wait = waitMs(host);
      if (wait === 0) opensAt.set(host, Date.now() + gapMs);
      return wait;
    },
    async hold(host, durationMs) {
      opensAt.set(host, Date.now() + Math.max(durationMs, waitMs(host)));
    },
  };
}
