import { textsOf, type RecordText } from '../values/fields.js';
import { groupBy, spread, uniqueBy } from '../page/statistics.js';
import { fold } from '../page/text.js';
import { withoutTracking } from '../values/url.js';

/** What healthy runs have harvested. It outlives a redesign. */
export interface Lexicon {
  /** Newest first. */
  records: RecordText[];
  /** Texts from the same pages that were no field's value: the content model's negative examples. */
  others: string[];
}

export const MAX_LEXICON_RECORDS = 300;
export const MAX_OTHER_TEXTS = 120;

export const emptyLexicon = (): Lexicon => ({ records: [], others: [] });

/** The site may have records whose past only the daemon knows. */
export const isFull = ({ records }: Lexicon): boolean => records.length >= MAX_LEXICON_RECORDS;

/** Under this name a record that has a page to itself keeps that page's address. */
export const OWN_PAGE = '$page';

/**
 * What makes two records the same one: their key, whatever its spacing, case, quotes or dashes, and whatever an address
 * carries to follow a visitor. The check, the gate and the stream all go by it.
 */
export const identityOf = (record: RecordText, key: string[]): string =>
  key.length === 1 ? identityIn(record, key[0]) : key.map((name) => identityIn(record, name)).join('\n');

function identityIn(record: RecordText, name: string): string {
  const given = record[name];
  return fold(typeof given === 'string' ? withoutTracking(given) : textsOf(record, name).map(withoutTracking).join());
}

export function withHarvest(lexicon: Lexicon, harvest: Lexicon, key: string[]): Lexicon {
  const fresh = uniqueBy(spread(harvest.records, MAX_LEXICON_RECORDS), (record) => JSON.stringify(record));
  const identify = (record: RecordText): string =>
    identityOf(record, OWN_PAGE in record ? [OWN_PAGE, ...key] : key.length ? key : Object.keys(record));
  const replaced = new Set(fresh.flatMap((record) => [identify(record), identityOf(record, key)]));
  return {
    records: [...fresh, ...lexicon.records.filter((record) => !replaced.has(identify(record)))].slice(
      0,
      MAX_LEXICON_RECORDS,
    ),
    others: [...new Set([...harvest.others, ...lexicon.others])].slice(0, MAX_OTHER_TEXTS),
  };
}

const indexes = new WeakMap<Lexicon, Map<string, Map<string, RecordText[]>>>();

/** The known records by their identity under some fields. Those that have none of the fields are left out. */
export function recordsByValue(lexicon: Lexicon, ...names: string[]): Map<string, RecordText[]> {
  const byFields = indexes.get(lexicon) ?? new Map<string, Map<string, RecordText[]>>();
  indexes.set(lexicon, byFields);
  let index = byFields.get(names.join());
  if (!index) {
    const having = lexicon.records.filter((record) => names.some((name) => textsOf(record, name).length));
    byFields.set(names.join(), (index = groupBy(having, (record) => identityOf(record, names))));
  }
  return index;
}
