import { compileRecordRules } from '../wrapper/apply.js';
import type { Layout, Note, RecordRules } from '../wrapper/wrapper.js';
import { learnRecords, type Lesson } from './learn-records.js';
import { spread } from '../page/statistics.js';
import { inferStructure, parentOfField } from './structure.js';

const MAX_STRUCTURE_RECORDS = 300;

/** Completes rules with the record structure of all that they find, which tells each field the element it belongs in. */
export function layoutOf(
  rules: RecordRules,
  { fields, regions, classes }: Pick<Lesson, 'fields' | 'regions' | 'classes'>,
): Layout {
  const find = compileRecordRules(rules, fields, classes);
  const found = regions.flatMap(({ tree, range }) => find(tree, range));
  const structure = inferStructure(spread(found, MAX_STRUCTURE_RECORDS));
  const placed = Object.entries(rules.fields).map(([name, fieldRules]) => {
    const parent = 'ways' in fieldRules ? parentOfField(structure, name) : undefined;
    return [name, parent ? { ...fieldRules, parent } : fieldRules] as const;
  });
  const embeddedJson = regions.some(({ tree, range }) => range.to > tree.markupSize);
  return {
    records: { ...rules, fields: Object.fromEntries(placed) },
    structure,
    ...(embeddedJson && { embeddedJson }),
  };
}

export function learnLayout(lesson: Lesson): { layout: Layout; notes: Note[] } | undefined {
  const learned = learnRecords(lesson);
  return learned && { layout: layoutOf(learned.rules, lesson), notes: learned.notes };
}
