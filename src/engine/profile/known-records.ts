import { textsOf, valueFields, type Fields, type RecordText, type ValueField } from '../values/fields.js';
import { meaningsOf } from '../values/parse-value.js';
import { best } from '../page/statistics.js';
import { fold } from '../page/text.js';
import { parsePrice } from '../values/price.js';
import { withoutTracking } from '../values/url.js';
import { identityOf, recordsByValue, type Lexicon } from './lexicon.js';

export type Agreement = 'same' | 'missing' | 'changed' | 'shortened' | 'rescaled' | 'traded';

/** Shorter texts are shared by chance. */
const MIN_NAME_LENGTH = 4;

/** Whether two spellings are one value. */
export function sameValues(field: ValueField, one: string[], other: string[]): boolean {
  const same = (text: string, index: number): boolean => {
    if (text === other[index]) return true;
    if (field.type === 'url') return withoutTracking(text) === withoutTracking(other[index]);
    if (fold(text) === fold(other[index])) return true;
    return (
      field.type !== 'text' &&
      meaningsOf(field, text).some((meaning) => meaningsOf(field, other[index]).includes(meaning))
    );
  };
  return one.length === other.length && one.every(same);
}

const naming = new WeakMap<Lexicon, string[]>();

/** The fields whose value alone tells which record is meant. */
export function namingFields(fields: Fields, lexicon: Lexicon): string[] {
  if (!naming.has(lexicon)) {
    const names = valueFields(fields)
      .filter(
        ([name, { type, many }]) =>
          !many &&
          (type === 'text' || type === 'url') &&
          recordsByValue(lexicon, name).size > 0.7 * lexicon.records.length,
      )
      .map(([name]) => name);
    naming.set(lexicon, names);
  }
  return (naming.get(lexicon) as string[]).filter((name) => Object.hasOwn(fields, name));
}

/** The known record that this one is, going by any value that names a record, even one that stands in the wrong field. */
export function recognise(fields: Fields, lexicon: Lexicon, record: RecordText): RecordText | undefined {
  const values = Object.keys(record)
    .map((name) => identityOf(record, [name]))
    .filter((value) => value.length >= MIN_NAME_LENGTH);
  const candidates = namingFields(fields, lexicon).flatMap((name) =>
    values.flatMap((value) => recordsByValue(lexicon, name).get(value) ?? []),
  );
  if (candidates.length < 2) return candidates[0];
  return best(
    new Set(candidates),
    (known) => Object.keys(record).filter((name) => String(known[name]) === String(record[name])).length,
  );
}

/** Prices change, but not by a factor of ten, and not to just their whole part. */
function priceAgreement(found: string, expected: string): Agreement {
  const [now, before] = [found, expected].map((text) => parsePrice(text)?.amount);
  if (!now || !before || now === before) return 'changed';
  if (now === Math.floor(before)) return 'shortened';
  return Math.abs(Math.log10(now / before)) >= 1 ? 'rescaled' : 'changed';
}

export function agreementOf(
  name: string,
  field: ValueField,
  now: RecordText,
  known: RecordText,
): Agreement | undefined {
  const [found, expected] = [textsOf(now, name), textsOf(known, name)];
  if (!expected.length) return undefined;
  if (!found.length) return 'missing';
  if (sameValues(field, found, expected)) return 'same';
  const value = fold(found.join());
  if (Object.keys(known).some((other) => other !== name && identityOf(known, [other]) === value)) return 'traded';
  if (field.type === 'price') return priceAgreement(found[0], expected[0]);
  const kept = value.replace(/\.\.\.$/, '');
  return field.type === 'text' && fold(expected.join()).startsWith(kept) ? 'shortened' : 'changed';
}
