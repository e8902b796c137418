import type { Doubt } from '../engine/wrapper/doubt.js';
import type { RecordData } from '../engine/values/fields.js';

interface OpenDoubt {
  /** The same for as long as the question is. */
  id: string;
  /** When a run first met it, ISO 8601. */
  since: string;
  /** How many records wait for the answer. */
  records: number;
  url: string;
  message: string;
}

/** The values of one field and shape for which no witness speaks, shown by one of them. `url` is that one's page. */
export interface ValueDoubt extends OpenDoubt, Pick<Doubt, 'field' | 'shape' | 'cause' | 'card' | 'candidates'> {
  /** The value that the record keeps meanwhile. */
  last?: RecordData[string];
}

/** Records that the listing at `url` lacks, though it does not add up without them. */
export type RemovalDoubt = OpenDoubt;
