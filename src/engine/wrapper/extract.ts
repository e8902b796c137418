import type { Tree } from '../page/tree.js';
import {
  isGroup,
  type Fields,
  type Parsed,
  type RecordData,
  type RecordText,
  type Value,
  type ValueField,
} from '../values/fields.js';
import { formatOfLocale, inferFormat, type ValueFormat } from '../values/format.js';
import { parseValue } from '../values/parse-value.js';
import { applyBestLayout, type FoundRecord } from './apply.js';
import type { Doubt } from './doubt.js';
import type { Settings } from './settings.js';
import type { FieldRules, Layout, RecordRules, Rules } from './wrapper.js';

/** A value that did not parse, or that broke a constraint of its field. It is not in `data`. */
interface Misreading {
  /** An `ambiguous-value` is of the right type but can be read in two ways. Stating the site's `locale` settles it. */
  code: 'invalid-value' | 'ambiguous-value';
  field: string;
  text: string;
  message: string;
}

export type Problem = Misreading | Doubt;

export interface Extracted {
  data: RecordData;
  text: RecordText;
  problems: Problem[];
}

/** A page's records, both where they are and what they say. The two lists match by index. */
export interface PageReading {
  layout: Layout;
  found: FoundRecord[];
  records: Extracted[];
}

/** How a field's values are spelled: as was learned, unless the settings say otherwise. */
export const formatOf = (rules: FieldRules | undefined, { locale, currency }: Settings): ValueFormat => ({
  ...(rules && 'format' in rules && rules.format),
  ...formatOfLocale(locale, currency),
});

function typeColumn(
  name: string,
  field: ValueField,
  rules: FieldRules | undefined,
  settings: Settings,
  found: FoundRecord[],
  records: Extracted[],
): void {
  const format = formatOf(rules, settings);
  const choices = settings.choices?.[name];
  // Dates are slow to read, and a column repeats them.
  const dates = field.type === 'date' ? new Map<string, Parsed>() : undefined;
  let settled: ValueFormat | undefined;
  const column = (): string[] => found.flatMap(({ values }) => values[name]?.map(({ text }) => text) ?? []);
  for (let index = 0; index < found.length; index++) {
    const hits = found[index].values[name];
    const record = records[index];
    if (!hits) {
      const text = found[index].unread?.[name];
      if (text)
        record.problems.push({ code: 'invalid-value', field: name, text, message: `"${text}" is not a ${field.type}` });
      continue;
    }
    const values: Value[] = [];
    for (const { text } of hits) {
      let parsed = dates?.get(text) ?? parseValue(field, text, format, choices);
      dates?.set(text, parsed);
      if ('problem' in parsed && parsed.ambiguous) {
        parsed = parseValue(field, text, (settled ??= { ...inferFormat(field.type, column()), ...format }), choices);
      }
      if ('value' in parsed) values.push(parsed.value);
      else {
        const message = `"${text}" ${parsed.problem}`;
        record.problems.push({
          code: parsed.ambiguous ? 'ambiguous-value' : 'invalid-value',
          field: name,
          text,
          message,
        });
      }
    }
    record.text[name] = field.many ? hits.map(({ text }) => text) : hits[0].text;
    if (values.length) record.data[name] = field.many ? values : values[0];
  }
}

function typeRecords(fields: Fields, rules: RecordRules, settings: Settings, found: FoundRecord[]): Extracted[] {
  const records = found.map((): Extracted => ({ data: {}, text: {}, problems: [] }));
  for (const [name, field] of Object.entries(fields)) {
    const fieldRules: FieldRules | undefined = rules.fields[name];
    if (!isGroup(field)) typeColumn(name, field, fieldRules, settings, found, records);
    else if (fieldRules && 'records' in fieldRules) {
      const allMembers = found.flatMap(({ groups }) => groups[name] ?? []);
      const typed = typeRecords(field.fields, fieldRules.records, settings, allMembers);
      let next = 0;
      records.forEach((record, index) => {
        const members = typed.slice(next, (next += found[index].groups[name]?.length ?? 0));
        if (!members.length) return;
        record.text[name] = field.many ? members.map(({ text }) => text) : members[0].text;
        record.data[name] = field.many ? members.map(({ data }) => data) : members[0].data;
        for (const problem of members.flatMap(({ problems }) => problems)) {
          record.problems.push({ ...problem, field: `${name}.${problem.field}` });
        }
      });
    }
  }
  return records;
}

export function readTree(rules: Rules, tree: Tree): PageReading {
  const { layout, records: found } = applyBestLayout(rules, tree);
  return { layout, found, records: typeRecords(rules.fields, layout.records, rules.settings, found) };
}
