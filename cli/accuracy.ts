import { type Fields, isGroup, type RecordText, type ValueField } from '../src/engine/values/fields.js';
import { inferFormat, type ValueFormat } from '../src/engine/values/format.js';
import { parseValue } from '../src/engine/values/parse-value.js';
import type { Settings } from '../src/engine/wrapper/settings.js';

/** Counts of values or records: those extracted, those in the answers, and those in both. */
export interface Counts {
  found: number;
  wanted: number;
  right: number;
}

export interface Accuracy extends Counts {
  precision: number;
  recall: number;
  f: number;
}

/** One value of a record. `identity` is the same for two spellings of it, such as `$9.90` and `9.9`. */
export interface Item {
  field: string;
  text: string;
  identity: string;
}

export interface Comparison {
  fields: Record<string, Accuracy>;
  records: Accuracy;
  /** For each record that differs, the values that only the answers have and those that only the wrapper gave. */
  differences: { missed: Item[]; extra: Item[] }[];
}

interface Leaf {
  path: string;
  field: ValueField;
  text: string;
}

/** A value that many records share says little about which record is which. */
const MOST_CANDIDATES = 50;

function leavesOf(fields: Fields, record: RecordText, prefix = ''): Leaf[] {
  return Object.entries(fields).flatMap(([name, field]) =>
    [record[name] ?? []]
      .flat()
      .flatMap((value) =>
        isGroup(field)
          ? leavesOf(field.fields, value as RecordText, `${prefix}${name}.`)
          : [{ path: prefix + name, field, text: value as string }],
      ),
  );
}

function identityOf({ path, field, text }: Leaf, format: ValueFormat, url: string, settings: Settings): string {
  const resolved = field.type === 'url' && URL.canParse(text, url) ? new URL(text, url).href : text;
  const parsed = parseValue({ type: field.type, values: field.values }, resolved, format, settings.choices?.[path]);
  const value = 'value' in parsed ? parsed.value : text;
  return `${path} ${typeof value === 'object' ? `${value.amount} ${value.max}` : String(value).normalize()}`;
}

/** Each record's values, typed by what their own column and `stated` settle. `url` resolves a record's links. */
export function toItems(
  fields: Fields,
  records: { record: RecordText; url: string }[],
  stated: ValueFormat,
  settings: Settings,
): Item[][] {
  const leaves = records.map(({ record }) => leavesOf(fields, record));
  const formats = new Map<string, ValueFormat>();
  const formatOf = ({ path, field }: Leaf): ValueFormat => {
    if (!formats.has(path)) {
      const column = leaves.flatMap((each) => each.filter((leaf) => leaf.path === path).map(({ text }) => text));
      formats.set(path, { ...stated, ...inferFormat(field.type, column) });
    }
    return formats.get(path)!;
  };
  return leaves.map((each, index) =>
    each.map((leaf) => ({
      field: leaf.path,
      text: leaf.text,
      identity: identityOf(leaf, formatOf(leaf), records[index].url, settings),
    })),
  );
}

function without(items: Item[], others: Item[]): Item[] {
  const left = others.map(({ identity }) => identity);
  return items.filter(({ identity }) => !left.includes(identity) || !left.splice(left.indexOf(identity), 1));
}

/** Pairs each answer with the extracted record most like it, so that a value in the wrong record counts as wrong. */
function pairUp(found: Item[][], wanted: Item[][]): [found: Item[], wanted: Item[]][] {
  const holders = new Map<string, Set<Item[]>>();
  for (const record of found) {
    for (const { identity } of record) holders.set(identity, (holders.get(identity) ?? new Set<Item[]>()).add(record));
  }
  const candidates = wanted.flatMap((answer) => {
    const sets = answer.flatMap(({ identity }) => holders.get(identity) ?? []).sort((a, b) => a.size - b.size);
    const telling = sets.filter((set, index) => index === 0 || set.size <= MOST_CANDIDATES);
    return [...new Set(telling.flatMap((set) => [...set]))].map((record) => {
      const missed = without(answer, record).length;
      return { record, answer, likeness: (answer.length - missed) / (record.length + missed) };
    });
  });
  const paired = new Set<Item[]>();
  const pairs: [Item[], Item[]][] = [];
  for (const { record, answer } of candidates.sort((a, b) => b.likeness - a.likeness)) {
    if (paired.has(record) || paired.has(answer)) continue;
    paired.add(record).add(answer);
    pairs.push([record, answer]);
  }
  for (const answer of wanted) if (!paired.has(answer)) pairs.push([[], answer]);
  for (const record of found) if (!paired.has(record)) pairs.push([record, []]);
  return pairs;
}

function accuracy({ found, wanted, right }: Counts): Accuracy {
  const share = (part: number, whole: number): number => (whole ? part / whole : 0);
  const f = share(2 * right, found + wanted);
  return { precision: share(right, found), recall: share(right, wanted), f, right, found, wanted };
}

export function compareRecords(found: Item[][], wanted: Item[][]): Comparison {
  const pairs = pairUp(found, wanted);
  const differences = pairs
    .map(([record, answer]) => ({ missed: without(answer, record), extra: without(record, answer) }))
    .filter(({ missed, extra }) => missed.length + extra.length > 0);
  const [foundItems, wantedItems, missedItems] = [
    found.flat(),
    wanted.flat(),
    differences.flatMap(({ missed }) => missed),
  ];
  const fields = [...new Set([...wantedItems, ...foundItems].map(({ field }) => field))].map((name) => {
    const count = (items: Item[]): number => items.filter(({ field }) => field === name).length;
    return [
      name,
      accuracy({
        found: count(foundItems),
        wanted: count(wantedItems),
        right: count(wantedItems) - count(missedItems),
      }),
    ];
  });
  const records = accuracy({ found: found.length, wanted: wanted.length, right: pairs.length - differences.length });
  return { fields: Object.fromEntries(fields), records, differences };
}
