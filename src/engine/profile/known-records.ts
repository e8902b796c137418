import { textsOf, valueFields, type Fields, type RecordText, type ValueField } from '../values/fields.js';
import { meaningsOf } from '../values/parse-value.js';
import { best } from '../page/statistics.js';
import { fold } from '../page/text.js';
import { parsePrice } from '../values/price.js';
import { withoutTracking } from '../values/url.js';
import { identityOf, OWN_PAGE, recordsByValue, type Lexicon } from './lexicon.js';
import type { Wrapper } from './wrapper.js';

export type Agreement = 'same' | 'missing' | 'changed' | 'shortened' | 'rescaled' | 'traded';

/** Shorter texts are shared by chance. */
const MIN_NAME_LENGTH = 4;
/** A field names records if at least this share of them differ in it. */
const NAMES_MOST = 0.7;

type Memory = Pick<Wrapper, 'fields' | 'key' | 'lexicon'>;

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
          recordsByValue(lexicon, name).size > NAMES_MOST * lexicon.records.length,
      )
      .map(([name]) => name);
    naming.set(lexicon, names);
  }
  return (naming.get(lexicon) as string[]).filter((name) => Object.hasOwn(fields, name));
}

const sharedValues = (one: RecordText, other: RecordText): number =>
  Object.keys(one).filter((name) => String(other[name]) === String(one[name])).length;

const closest = (record: RecordText, known: RecordText[] = []): RecordText | undefined =>
  known.length < 2 ? known[0] : best(known, (each) => sharedValues(record, each));

/** The few records that taught a wrapper differ in their publisher too, so only its address names a page's own record. */
function recogniseOwnPage({ lexicon, key }: Memory, record: RecordText, address: string): RecordText | undefined {
  const here = recordsByValue(lexicon, OWN_PAGE).get(identityOf({ address }, ['address']));
  if (here?.length === 1 && sharedValues(record, here[0]) > 0) return here[0];
  const namesakes = (here ?? lexicon.records.filter((known) => !(OWN_PAGE in known))).filter(
    (known) => identityOf(known, key) === identityOf(record, key),
  );
  const known = closest(record, namesakes);
  return known && 2 * sharedValues(record, known) >= Math.max(3, Object.keys(record).length) ? known : undefined;
}

/**
 * The known record that this one is: the one with its key, or else with its link, or else the one whose key stands in
 * another of its fields. `address` is given for a record that has a page to itself.
 */
export function recognise(memory: Memory, record: RecordText, address?: string): RecordText | undefined {
  if (address !== undefined) return recogniseOwnPage(memory, record, address);
  const { fields, lexicon, key } = memory;
  const byKey = recordsByValue(lexicon, ...key);
  const naming = namingFields(fields, lexicon);
  const names = byKey.size > NAMES_MOST * lexicon.records.length;
  const known = closest(record, byKey.get(identityOf(record, key)));
  if (known && (names || 2 * sharedValues(record, known) > Object.keys(record).length)) return known;
  for (const name of naming.filter((each) => (fields[each] as ValueField).type === 'url')) {
    const linked = recordsByValue(lexicon, name).get(identityOf(record, [name]));
    if (linked?.length === 1) return linked[0];
  }
  const misplaced = Object.keys(names ? record : {})
    .map((name) => identityOf(record, [name]))
    .flatMap((value) => (value.length >= MIN_NAME_LENGTH && byKey.get(value)) || []);
  return closest(record, misplaced);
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
