import { sameValues } from '../profile/known-records.js';
import { fold, resolveUrl } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { POSITIONS } from '../match/examples/example.js';
import { membersOf, textsOf, valueFields, type RecordText, type ValueField } from '../values/fields.js';
import { parsePrice } from '../values/price.js';
import type { FoundRecord } from '../wrapper/apply.js';
import { readTree } from '../wrapper/extract.js';
import type { Note, Rules } from '../wrapper/wrapper.js';
import { best } from '../page/statistics.js';

/* The learned rules, tried on the examples that they came from. */

interface Tried {
  example: RecordText;
  text: RecordText;
  found: FoundRecord;
  /** What a person knows the record by. */
  name: string;
}

function agrees(name: string, field: ValueField, { example, text, found }: Omit<Tried, 'name'>): boolean {
  const given = textsOf(example, name).map((value) =>
    field.type === 'url' ? resolveUrl(found.territory.tree, value) : value,
  );
  // An example may give only the lower end of a range.
  const isLowerEnd = (read: string): boolean => parsePrice(read)?.amount === parsePrice(given[0])?.amount;
  const read = textsOf(text, name);
  return sameValues(field, given, read) || (field.type === 'price' && given.length === 1 && read.some(isLowerEnd));
}

function notReproduced(name: string, field: ValueField, tried: Tried[], byHand: boolean): Note | undefined {
  const isStated = ({ example }: Tried): boolean =>
    textsOf(example, name).length > 0 || membersOf(example, POSITIONS).some((positions) => name in positions);
  const odd = tried.find((each) => isStated(each) && !agrees(name, field, each));
  if (!odd) return undefined;
  const [given, read] = [odd.example, odd.text].map((record) => textsOf(record, name).join(', '));
  const message = `The example "${odd.name}" ${given ? `gives ${name} as "${given}"` : `has no ${name}`}, but the rules read ${read ? `"${read}"` : 'none'} there. Correct the example, or ${byHand ? 'the override' : 'add another record like it'}.`;
  return { code: 'example-not-reproduced', field: name, message };
}

/** What the rules, applied to the examples' own pages, show to be wrong with the examples. */
export function exampleNotes(rules: Rules, taught: { tree: Tree; examples: RecordText[] }[]): Note[] {
  const { lead } = rules.layouts[0].records;
  const fields = valueFields(rules.fields).filter(
    ([name, { type }]) => type !== 'choice' && name in rules.layouts[0].records.fields,
  );
  const nameOf = (record: RecordText): string => textsOf(record, lead)[0] ?? '';
  const pages = taught.map(({ tree, examples }) => ({ examples, ...readTree(rules, tree) }));
  const tried = pages.flatMap(({ examples, found, records }) =>
    examples.flatMap((example) => {
      const pairs = records.map(({ text }, index) => ({ example, text, found: found[index], name: nameOf(text) }));
      const namesakes = pairs.filter(({ name }) => fold(name) === fold(nameOf(example)));
      return best(namesakes, (pair) => fields.filter(([name, field]) => agrees(name, field, pair)).length) ?? [];
    }),
  );
  return fields.flatMap(
    ([name, field]) => notReproduced(name, field, tried, Boolean(rules.settings.overrides?.[name])) ?? [],
  );
}
