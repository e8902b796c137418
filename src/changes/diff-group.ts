import { causeOfPresence, stepsOfChange, type Amendment } from './amendment.js';
import type { Change, Sighting, StoredRecord } from './change.js';
import { changedFields, withFieldsOf } from './changed-fields.js';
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

/** A product that two listings show differently, at one address, is one record. The stored form of it is preferred. */
function acrossListings(sightings: Sighting[], stored: StoredRecord[], terms: DiffTerms): Sighting[] {
  const { link, ignored } = terms;
  if (sightings.length === 1 || link === undefined) return sightings;
  const isKnown = ({ data }: Sighting): boolean => stored.some((old) => !changedFields(old.data, data, ignored).length);
  const ranked = sightings.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a)) || (a.url < b.url ? -1 : 1));
  const pageOfLink = new Map<unknown, string>();
  return ranked.filter(({ data, url }) => {
    if (data[link] === undefined) return true;
    if (!pageOfLink.has(data[link])) pageOfLink.set(data[link], url);
    return pageOfLink.get(data[link]) === url;
  });
}

function freeKey(group: string, taken: Map<string, StoredRecord>): string {
  let key = group;
  for (let suffix = 2; taken.has(key); suffix++) key = `${group}-${suffix}`;
  return key;
}

function recordOf(key: string, sighting: Sighting, last: StoredRecord | undefined, terms: DiffTerms): StoredRecord {
  const stale = [...new Set([...terms.stale, ...(sighting.stale ?? [])])];
  const data = withFieldsOf(sighting.data, last?.data ?? {}, stale);
  const { run, wrapper } = terms;
  return { key, data, url: sighting.url, at: sighting.at, run, wrapper, ...(stale.length > 0 && { stale }) };
}

/** Compares one key's sightings with what is stored. It removes nothing: `gone` names what the run did not show. */
export function diffGroup(
  group: string,
  stored: StoredRecord[],
  sightings: Sighting[],
  terms: DiffTerms,
): GroupChange & { touched: boolean; gone: string[] } {
  const { site, amendments, ignored } = terms;
  const unread = [...ignored, ...terms.stale];
  const { pairs, gone, fresh } = matchRecords(stored, acrossListings(sightings, stored, terms), unread);
  const records = new Map(stored.map((record) => [record.key, record]));
  const changes: Change[] = [];

  for (const [old, sighting] of pairs) {
    // With namesakes unseen, a changed record could be any of them. It waits for a run that shows them all.
    if (!terms.complete && gone.length > 0 && !sharesLink(old, sighting, terms)) continue;
    const record = recordOf(old.key, sighting, old, terms);
    let before = old.data;
    if (String(old.stale) !== String(record.stale)) records.set(old.key, { ...old, stale: record.stale });
    for (const { cause, data } of stepsOfChange(amendments, old, record.data, ignored)) {
      changes.push({ ...record, op: 'changed', cause, site, data, before });
      records.set(old.key, record);
      before = data;
    }
  }
  for (const sighting of fresh) {
    const record = recordOf(freeKey(group, records), sighting, undefined, terms);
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
