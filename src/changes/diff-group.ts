import type { RecordData } from '../engine/values/fields.js';
import { causeOfPresence, stepsOfChange, type Amendment } from './amendment.js';
import { changedFields, withFieldsOf, type Change, type Sighting, type StoredRecord } from './change.js';
import { quietFields } from './churn.js';
import { matchRecords } from './match-records.js';

export interface DiffTerms {
  site: string;
  run: string;
  wrapper: number;
  complete: boolean;
  ignored: string[];
  /** Fields that broke in this run: every record keeps its last values of them. */
  stale: string[];
  /** The field that holds a record's own address, if the topic has one. */
  link?: string;
  amendments: Amendment[];
}

/** The records that share one key, nearly always a single one, and the changes that led to them. */
export interface GroupChange {
  group: string;
  records: StoredRecord[];
  changes: Change[];
}

const differences = (one: RecordData, other: RecordData, { ignored }: DiffTerms): string[] =>
  changedFields(one, other, quietFields(one, other, ignored));

/**
 * A product that two listings show differently, at one address, is one record. The stored form of it is preferred,
 * and after that the listing which gave that form.
 */
function acrossListings(sightings: Sighting[], stored: StoredRecord[], terms: DiffTerms): Sighting[] {
  const { link } = terms;
  if (sightings.length === 1 || link === undefined) return sightings;
  const claim = ({ data, url, stale }: Sighting): number =>
    4 * Number(stored.some((old) => differences(old.data, data, terms).length === 0)) +
    2 * Number(stored.some((old) => old.url === url)) +
    Number(!stale?.length);
  const firstOfLink = new Map<unknown, Sighting>();
  return sightings
    .toSorted((a, b) => claim(b) - claim(a) || (a.url < b.url ? -1 : 1))
    .flatMap((given) => {
      const sighting = { ...given };
      const address = sighting.data[link];
      const first = firstOfLink.get(address);
      if (address !== undefined && !first) firstOfLink.set(address, sighting);
      if (!first || first.url === sighting.url) return sighting;
      const disputed = differences(first.data, sighting.data, terms).filter(
        (name) => name in first.data && name in sighting.data,
      );
      if (disputed.length > 0) first.conflict = [...new Set([...(first.conflict ?? []), ...disputed])];
      return [];
    });
}

/** Where listings disagree, a run that may have missed the one which the record follows must not swap it for another. */
function keepingSides(sighting: Sighting, old: StoredRecord, { complete }: DiffTerms): Sighting {
  if (complete || !old.conflict || sighting.conflict) return sighting;
  const isOwn = sighting.url === old.url;
  const stale = isOwn ? sighting.stale : [...(sighting.stale ?? []), ...old.conflict];
  return { ...sighting, url: old.url, stale, conflict: old.conflict };
}

/** The keys that a group gives its records, in order. */
export const keyAt = (group: string, place: number): string => (place === 0 ? group : `${group}-${place + 1}`);

function freeKey(group: string, isTaken: (key: string) => boolean): string {
  let place = 0;
  while (isTaken(keyAt(group, place))) place++;
  return keyAt(group, place);
}

function recordOf(key: string, sighting: Sighting, last: StoredRecord | undefined, terms: DiffTerms): StoredRecord {
  const stale = [...new Set([...terms.stale, ...(sighting.stale ?? [])])];
  const data = withFieldsOf(sighting.data, last?.data ?? {}, stale);
  const { run, wrapper } = terms;
  const { url, at, conflict } = sighting;
  return { key, data, url, at, run, wrapper, ...(stale.length > 0 && { stale }), ...(conflict && { conflict }) };
}

/** Compares one key's sightings with what is stored. It removes nothing: `gone` names what the run did not show. */
export function diffGroup(
  group: string,
  stored: StoredRecord[],
  sightings: Sighting[],
  terms: DiffTerms,
  /** Keys that renamed records took along to other groups. */
  movedKeys: Set<string>,
): GroupChange & { touched: boolean; gone: string[] } {
  const { site, amendments, ignored } = terms;
  const unread = [...ignored, ...terms.stale];
  const { pairs, gone, fresh } = matchRecords(stored, acrossListings(sightings, stored, terms), unread);
  const records = new Map(stored.map((record) => [record.key, record]));
  const changes: Change[] = [];

  for (const [old, sighting] of pairs) {
    // With namesakes unseen, a changed record could be any of them. It waits for a run that shows them all.
    if (!terms.complete && gone.length > 0 && !sharesLink(old, sighting, terms)) continue;
    const record = recordOf(old.key, keepingSides(sighting, old, terms), old, terms);
    let before = old.data;
    const { stale, conflict } = record;
    if (String(old.stale) !== String(stale) || String(old.conflict) !== String(conflict)) {
      records.set(old.key, { ...old, stale, conflict, url: conflict ? record.url : old.url });
    }
    const quiet = quietFields(old.data, record.data, ignored);
    for (const { cause, data } of stepsOfChange(amendments, old, record.data, quiet)) {
      changes.push({ ...record, op: 'changed', cause, site, data, before });
      records.set(old.key, record);
      before = data;
    }
  }
  for (const sighting of fresh) {
    const record = recordOf(
      freeKey(group, (key) => records.has(key) || movedKeys.has(key)),
      sighting,
      undefined,
      terms,
    );
    changes.push({ ...record, op: 'added', cause: causeOfPresence(amendments), site });
    records.set(record.key, record);
  }
  const touched = changes.length > 0 || stored.some((record) => records.get(record.key) !== record);
  return { group, records: [...records.values()], changes, touched, gone: gone.map(({ key }) => key) };
}

function sharesLink(old: StoredRecord, sighting: Sighting, { link }: DiffTerms): boolean {
  return link !== undefined && old.data[link] !== undefined && old.data[link] === sighting.data[link];
}

/** Takes the records named by `keys` out of a group. */
export function removeFromGroup(
  group: string,
  stored: StoredRecord[],
  keys: string[],
  { site, run, wrapper, amendments }: Pick<DiffTerms, 'site' | 'run' | 'wrapper' | 'amendments'>,
  at: string,
): GroupChange {
  const changes = stored
    .filter(({ key }) => keys.includes(key))
    .map((record): Change => {
      const cause = causeOfPresence(amendments, record);
      return { op: 'removed', cause, site, key: record.key, run, at, url: record.url, wrapper, before: record.data };
    });
  return { group, records: stored.filter(({ key }) => !keys.includes(key)), changes };
}
