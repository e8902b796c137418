/** Conditions that fire, and later resolve. */
export const CONDITION_KINDS = [
  ...(['broken', 'drifting', 'unavailable', 'empty', 'review', 'doubt', 'overdue', 'failing', 'halted'] as const),
  ...(['storage', 'configuration', 'lagging', 'undelivered'] as const),
] as const;
/** Things that happened once. They are always `firing`. */
export const NOTICE_KINDS = ['repaired', 'adapted', 'stopped'] as const;

/** The `site` of an alert about something else: Redis, the file, a topic or a channel. No site's name begins so. */
export const subject = (name: string): string => `@${name}`;
export const isOfSite = ({ site }: { site: string }): boolean => !site.startsWith('@');

export type ConditionKind = (typeof CONDITION_KINDS)[number];
export type NoticeKind = (typeof NOTICE_KINDS)[number];
export type AlertKind = ConditionKind | NoticeKind;

/** What a message is made from. Further keys are passed on to programs as they are. */
export interface AlertDetails {
  /** What broke. `expected` and `found` are shown as before and after. */
  reasons?: {
    message: string;
    field?: string;
    expected?: number | string;
    found?: number | string;
    samples?: string[];
  }[];
  /** Why a new wrapper was or was not trusted. */
  evidence?: { message: string; supports: boolean }[];
  /** A few records as they were last published, and as they are read now. */
  before?: object[];
  after?: object[];
  /** What Rewrap did about it, as a sentence. */
  action?: string;
  [key: string]: unknown;
}

export interface NewAlert<Kind extends AlertKind = AlertKind> {
  site: string;
  kind: Kind;
  summary: string;
  details?: AlertDetails;
}

export interface Alert extends Required<NewAlert> {
  /** Its entry in the alert stream. */
  id: string;
  state: 'firing' | 'resolved';
  /** ISO 8601, UTC. */
  at: string;
}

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
  /** Of an e-mail that some have been sent already: the others. */
  recipients?: string[];
}

/** A channel did not take a message. */
export class DeliveryError extends Error {
  override readonly name = 'DeliveryError';

  constructor(
    message: string,
    readonly advice: {
      /** The fault lies in this message, which must not keep later ones waiting. */
      hopeless?: boolean;
      retryAfterMs?: number;
      /** Only these are to be tried again. The others have taken the message, or are hopeless. */
      recipients?: string[];
    } = {},
  ) {
    super(message);
  }
}
