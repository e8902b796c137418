import { textsOf, type RecordText } from '../values/fields.js';
import { groupBy, spread, uniqueBy } from '../page/statistics.js';
import { fold } from '../page/text.js';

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

/** What makes two records the same one, whatever the spacing or case. */
export const identityOf = (record: RecordText, key: string[]): string =>
  key.map((name) => fold(textsOf(record, name).join())).join('\n');

export function withHarvest(lexicon: Lexicon, harvest: Lexicon, key: string[]): Lexicon {
  const fresh = uniqueBy(spread(harvest.records, MAX_LEXICON_RECORDS), (record) => JSON.stringify(record));
  const identify = (record: RecordText): string => identityOf(record, key.length ? key : Object.keys(record));
  const replaced = new Set(fresh.map(identify));
  return {
    records: [...fresh, ...lexicon.records.filter((record) => !replaced.has(identify(record)))].slice(
      0,
      MAX_LEXICON_RECORDS,
    ),
    others: [...new Set([...harvest.others, ...lexicon.others])].slice(0, MAX_OTHER_TEXTS),
  };
}

const indexes = new WeakMap<Lexicon, Map<string, Map<string, RecordText[]>>>();

/** The known records by the folded value of one field. */
export function recordsByValue(lexicon: Lexicon, name: string): Map<string, RecordText[]> {
  const byField = indexes.get(lexicon) ?? new Map<string, Map<string, RecordText[]>>();
  indexes.set(lexicon, byField);
  if (!byField.has(name)) {
    const having = lexicon.records.filter((record) => textsOf(record, name).length);
    byField.set(
      name,
      groupBy(having, (record) => identityOf(record, [name])),
    );
  }
  return byField.get(name) as Map<string, RecordText[]>;
}
