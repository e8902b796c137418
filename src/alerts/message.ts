import type { Alert, AlertKind } from './alert.js';

/** What a channel can be told of: an alert, a run's digest of watched changes, or a test. */
export interface Notification extends Omit<Alert, 'kind'> {
  kind: AlertKind | 'watch' | 'test';
  /** The channel was told of this alert before. */
  reminder?: boolean;
}

/** One delivery to one channel. */
export interface Message {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  at: string;
  alerts: Notification[];
}

/** A channel did not take a message. */
export class DeliveryError extends Error {
  override readonly name = 'DeliveryError';

  constructor(
    message: string,
    /** `hopeless`: the fault lies in this message, which must not keep later ones waiting. */
    readonly advice: { hopeless?: boolean; retryAfterMs?: number } = {},
  ) {
    super(message);
  }
}
