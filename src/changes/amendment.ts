import type { RecordData } from '../engine/values/fields.js';
import { changedFields, withFieldsOf, type Cause, type StoredRecord } from './change.js';

/** Something that changed in Rewrap and not on the site. It explains differences until a run has met them all. */
export interface Amendment {
  cause: Exclude<Cause, 'site'>;
  /** Only these fields are affected. Left out: any, and also which records there are. */
  fields?: string[];
  /** With `fields`: the key is affected, and so is which records there are. */
  key?: boolean;
  /** Only the records that this version last wrote are affected. */
  version?: number;
  /** The published runs that it has been through. */
  runs: number;
}

/** A site whose runs are never complete has still shown all that it will show after this many. */
const LIFETIME_RUNS = 3;

function reaches(amendment: Amendment, stored: StoredRecord | undefined): boolean {
  return amendment.version === undefined || !stored || stored.wrapper === amendment.version;
}

/** Why a record appeared, or why `stored` went. */
export function causeOfPresence(amendments: Amendment[], stored?: StoredRecord): Cause {
  return (
    amendments.find((amendment) => (!amendment.fields || amendment.key) && reaches(amendment, stored))?.cause ?? 'site'
  );
}

/**
 * The way from a stored record to its new data, one step for each cause. A price that drops in the run that brings a
 * new field is thus still a change of the site's own, which watch rules see.
 */
export function stepsOfChange(
  amendments: Amendment[],
  stored: StoredRecord,
  after: RecordData,
  ignored: string[],
): { cause: Cause; data: RecordData }[] {
  const fieldsByCause: Record<Cause, string[]> = { schema: [], correction: [], site: [] };
  for (const name of changedFields(stored.data, after, ignored)) {
    const amendment = amendments.find((each) => reaches(each, stored) && (each.fields?.includes(name) ?? true));
    // A value that could not be read until now may have been on the site all along.
    const wasNeverRead = stored.stale?.includes(name) && stored.data[name] === undefined;
    fieldsByCause[amendment?.cause ?? (wasNeverRead ? 'correction' : 'site')].push(name);
  }
  const causes = (['schema', 'correction', 'site'] as const).filter((cause) => fieldsByCause[cause].length > 0);
  let data = stored.data;
  return causes.map((cause) => {
    data = cause === causes.at(-1) ? after : withFieldsOf(data, after, fieldsByCause[cause]);
    return { cause, data };
  });
}

/** The fields in which a run left records with values from before it. */
export interface Unread {
  /** They are stale, or on detail pages whose turn has not come. */
  awaited: Set<string>;
  /** They are on detail pages that failed, and that may never come back. */
  failed: Set<string>;
}

/**
 * What is left after a published run. `settled`: the run saw every record and made every removal. An amendment that
 * has had its time stays for its unread fields alone, so that it hides no change of the site's own in the others.
 */
export function ageAmendments(amendments: Amendment[], settled: boolean, unread: Unread): Amendment[] {
  return amendments.flatMap((amendment) => {
    const covered = (names: Set<string>): string[] =>
      [...names].filter((name) => amendment.fields?.includes(name) ?? true);
    const awaited = covered(unread.awaited);
    const runs = amendment.runs + 1;
    const isAlive = runs < LIFETIME_RUNS;
    const isAllAwaited = !amendment.key && awaited.length === amendment.fields?.length;
    if (!settled && isAlive && !isAllAwaited) return { ...amendment, runs };
    const fields = [...new Set([...awaited, ...(isAlive ? covered(unread.failed) : [])])];
    return fields.length > 0 ? { ...amendment, fields, key: false, runs: awaited.length > 0 ? 0 : runs } : [];
  });
}
