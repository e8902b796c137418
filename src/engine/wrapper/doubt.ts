import type { Value } from '../values/fields.js';

/** Something that a record shows and that may be the value in doubt. */
export interface Candidate {
  /** The same in every record of a shape. */
  id: string;
  text: string;
  value: Value;
}

/** A value for which no witness speaks. It is in the record's `text`, and not in its `data`. */
export interface Doubt {
  code: 'doubtful-value';
  field: string;
  /** What the rules read. Empty if they read nothing. */
  text: string;
  message: string;
  /** What is new: something around this value, its currency, or the setting of its whole page. Or the examples leave it open. */
  cause: 'setting' | 'currency' | 'page' | 'examples';
  /** Doubts of one field and shape are one question. */
  shape: string;
  /** What the record says, as plain text. */
  card: string;
  /** In the page's order. */
  candidates: Candidate[];
  /** The `id` of the candidate that the rules read. */
  read?: string;
  /** Nothing new stands beside it that may have taken its place, so its last value can speak for it. */
  alone: boolean;
  /** A person has said that such values are not the site's own. It stays in doubt, and is no question. */
  refused?: boolean;
}

export const isDoubt = (problem: { code: string }): problem is Doubt => problem.code === 'doubtful-value';

export const valueRead = ({ candidates, read }: Doubt): Value | undefined =>
  candidates.find(({ id }) => id === read)?.value;

/** Whether two readings of a value disagree. One that is missing or cut short does not. */
export const contradict = (one: string, other: string): boolean => !one.includes(other) && !other.includes(one);
