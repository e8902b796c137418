import type { Fields, RecordText } from '../../../src/engine/values/fields.js';
import type { PageRecord } from '../../../src/server/schemas/pages.js';
import { hasValues, valuesAt, withOnly, withValues, type Picked, type Slot } from '../../picking/slots.js';

/** What has been clicked on one page. */
export interface Sheet {
  examples: RecordText[];
  /** The example in the panel. One past the last is a record that becomes an example at its first change. */
  current: number;
  /** That record, until then. */
  draft: RecordText;
}

export const EMPTY_SHEET: Sheet = { examples: [], current: 0, draft: {} };

export const recordOf = ({ examples, current, draft }: Sheet): RecordText => examples[current] ?? draft;

export const fieldsWithValues = (records: RecordText[], fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => records.some((record) => Object.hasOwn(record, name))));

export function withExampleValues(sheet: Sheet, fields: Fields, path: string, values: Picked[]): Sheet {
  const changed = withValues(recordOf(sheet), fields, path, values);
  const examples = sheet.examples.toSpliced(sheet.current, 1, changed).filter(hasValues);
  return { examples, draft: {}, current: hasValues(changed) ? sheet.current : examples.length };
}

export function withFields(sheet: Sheet, fields: Fields): Sheet {
  const examples = sheet.examples
    .map((each) => withOnly(each, (name) => Object.hasOwn(fields, name)))
    .filter(hasValues);
  return { examples, draft: {}, current: Math.min(sheet.current, examples.length) };
}

/** A row of the preview as an example, with the element of each of its values. */
export function exampleOf({ text, places }: PageRecord, fields: Fields): RecordText {
  return Object.keys(fields).reduce((example, name) => {
    const values = places
      .filter(({ field }) => field === name)
      .map(({ text, offset }) => ({ text, at: String(offset) }));
    return values.length > 0 ? withValues(example, fields, name, values) : example;
  }, text);
}

/** The row that an example was clicked in: of those that show one of its values, the one that stands nearest. */
export function rowOf(example: RecordText, rows: PageRecord[], slots: Slot[]): PageRecord | undefined {
  const clicked = slots.flatMap(({ path }) => valuesAt(example, path).map((value) => ({ ...value, path })));
  const bare = (text: string): string => text.replace(/\s/g, '');
  const distances = rows.map(({ places }) =>
    Math.min(
      ...clicked.flatMap(({ path, text, at }) =>
        places
          .filter((place) => place.field === path && (bare(place.text) === bare(text) || String(place.offset) === at))
          .map(({ offset }) => (at ? Math.abs(offset - Number(at)) : Number.MAX_SAFE_INTEGER)),
      ),
    ),
  );
  const least = Math.min(...distances);
  return least < Infinity ? rows[distances.indexOf(least)] : undefined;
}

/**
 * As few rows as show every field, to stand in for a proposal once a person gives examples. A choice is left out: it
 * may have been read from a sign, such as a button, and not from words that can be found.
 */
export function examplesOfRows(rows: PageRecord[], fields: Fields): RecordText[] {
  const isFindable = (name: string): boolean => !('type' in fields[name]) || fields[name].type !== 'choice';
  const examples: RecordText[] = [];
  for (const row of rows) {
    const example = withOnly(exampleOf(row, fields), (name) => name in fields && isFindable(name));
    const known = fieldsWithValues(examples, fields);
    if (Object.keys(fieldsWithValues([example], fields)).some((name) => !(name in known))) examples.push(example);
  }
  return examples;
}
