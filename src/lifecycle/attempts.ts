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
