import type { Value } from './fields.js';

export interface Unparsed {
  /** Reads on from the value: `"soon" is not a date`. */
  problem: string;
  /** The text is of the right type, but has two readings. A locale would settle it. */
  ambiguous?: true;
}

export type Parsed<T extends Value = Value> = { value: T } | Unparsed;
