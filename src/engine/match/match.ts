import type { List } from '../columns/records.js';
import type { Column } from '../columns/table.js';
import type { Reading } from '../wrapper/reading.js';
import type { Scope, Territory } from '../wrapper/scopes.js';

/* What the match hands to induction, whatever its evidence was. Columns count the records of the sample. */

/** Nodes, and how they are read. */
export interface WayMatch {
  reading: Reading;
  nodes: Column;
}

/** A field's values. Each way has the records that those before it left. */
export interface ValueMatch {
  scope: Scope;
  ways: WayMatch[];
  /** Another column that the evidence speaks for just as much, and that differs in some record. */
  rival?: WayMatch;
}

/** A choice that the page does not spell out: its value in each record for which that is known. */
export interface SignMatch {
  /** `null`: the record is known to have no value. */
  values: Map<number, string | null>;
}

export interface GroupMatch {
  scope: Scope;
  members: Match;
}

export type FieldMatch = ValueMatch | SignMatch | GroupMatch;

/** Which column of which list is which field. */
export interface Match {
  list: List;
  /** The records of the list that were looked at. */
  sample: Territory[];
  lead: string;
  fields: Map<string, FieldMatch>;
}
