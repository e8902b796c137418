import { sameValues } from './known-records.js';
import { isGroup, textsOf, type RecordText } from '../values/fields.js';
import { readChoice } from '../values/choice.js';
import type { Tree } from '../page/tree.js';
import type { FoundRecord } from '../wrapper/apply.js';
import { readTree } from '../wrapper/extract.js';
import type { Territory } from '../wrapper/scopes.js';
import type { Rules } from '../wrapper/wrapper.js';

export interface Output {
  found: FoundRecord;
  text: RecordText;
}

/** How two wrappers' outputs differ on the same pages. */
export interface Difference {
  counts: [one: number, other: number];
  /** Records that both find. */
  common: number;
  /** For each field, the common records in which its values differ. */
  fields: Map<string, [one: string, other: string][]>;
}

export function outputOf(rules: Rules, tree: Tree): Output[] {
  const { found, records } = readTree(rules, tree);
  return found.map((record, index) => ({ found: record, text: records[index].text }));
}

/** A field's texts, or for a choice the values that they stand for: one design spells out what another shows by a sign. */
export function comparable({ fields, settings }: Rules, name: string, record: RecordText): string[] {
  const field = fields[name];
  if (isGroup(field)) return [JSON.stringify(record[name] ?? [])];
  return textsOf(record, name).map((text) => {
    const choice = field.type === 'choice' && readChoice(text, field.values, settings.choices?.[name]);
    return choice && 'value' in choice ? choice.value : text;
  });
}

/** Pairs records with those in the same place of the same page. Both lists are in page order. */
export function pairByPlace<T>(
  ones: Territory[],
  others: T[],
  territoryOf: (other: T) => Territory,
): (T | undefined)[] {
  let next = 0;
  return ones.map(({ element }) => {
    while (next < others.length && territoryOf(others[next]).element.to <= element.from) next++;
    return next < others.length && territoryOf(others[next]).element.from < element.to ? others[next++] : undefined;
  });
}

export function compareOutputs(one: Rules, other: Rules, trees: Tree[], areSame = sameValues): Difference {
  const difference: Difference = {
    counts: [0, 0],
    common: 0,
    fields: new Map(Object.keys(one.fields).map((name) => [name, []])),
  };
  for (const tree of trees) {
    const [ones, others] = [outputOf(one, tree), outputOf(other, tree)];
    difference.counts = [difference.counts[0] + ones.length, difference.counts[1] + others.length];
    pairByPlace(
      ones.map(({ found }) => found.territory),
      others,
      ({ found }) => found.territory,
    ).forEach((partner, index) => {
      if (!partner) return;
      difference.common++;
      for (const [name, field] of Object.entries(one.fields)) {
        const [here, there] = [ones[index], partner].map(({ text }) => comparable(one, name, text));
        if (!areSame(isGroup(field) ? { type: 'text' } : field, here, there))
          difference.fields.get(name)?.push([here.join(', '), there.join(', ')]);
      }
    });
  }
  return difference;
}

export const differingFields = ({ fields }: Difference): string[] =>
  [...fields].filter(([, pairs]) => pairs.length).map(([name]) => name);
export const sameRecords = ({ counts, common }: Difference): boolean => counts.every((count) => count === common);
