import { newWrapper } from './trust/new-wrapper.js';
import { stateOfPage } from './trust/check/inspect.js';
import { withEmbeddedJson } from './page/embedded-json.js';
import { InputError } from './page/input-error.js';
import { parsePage, refuseIfTooLong } from './page/parse.js';
import type { Tree } from './page/tree.js';
import { textsOf, type Fields, type RecordText } from './values/fields.js';
import { applyLayout } from './wrapper/apply.js';
import type { Settings } from './wrapper/settings.js';
import { lackedFields, type Note, type Rules } from './wrapper/wrapper.js';
import type { Wrapper } from './profile/wrapper.js';
import type { Example } from './match/examples/example.js';
import { exampleNotes } from './induce/example-notes.js';
import { learnLayout } from './induce/learn-layout.js';
import { missingFrom, notFound, type ExamplePage } from './match/examples/place-examples.js';
import { spread, uniqueBy } from './page/statistics.js';
import { checkedExample, checkedKey, checkedSettings, checkFields } from './match/examples/validate.js';

export interface LearnOptions extends Settings {
  fields: Fields;
  /** Pages without examples show the rules more records, and feed the profile and the lexicon. */
  pages: ExamplePage[];
  /** The fields that identify a record. Left out: the first. */
  key?: string[];
}

interface Taught {
  tree: Tree;
  examples: RecordText[];
}

const MAX_UNLABELLED_PAGES = 4;

/** Makes sure that a page shows its examples, looking in its scripts' JSON only when it must. */
function confirmExamples({ tree, examples }: Taught, fields: Fields): void {
  const missing = (): ReturnType<typeof missingFrom> =>
    examples.flatMap((example) => missingFrom(tree, fields, example));
  if (!missing().length) return;
  withEmbeddedJson(tree);
  const [first] = missing();
  if (!first) return;
  const state = stateOfPage(tree);
  if (state?.state === 'unavailable')
    throw new InputError('page-unavailable', `Nothing can be learned: ${state.reason.message}`);
  throw notFound(tree, first);
}

function learnFrom(
  taught: Taught[],
  others: Tree[],
  { fields, key, settings }: Omit<Rules, 'layouts'>,
): ReturnType<typeof learnLayout> {
  const trees = [...taught.map(({ tree }) => tree), ...others];
  const embedded = taught.some(({ tree }) => tree.size > tree.markupSize);
  const regions = trees.map((tree) => ({
    tree,
    range: { from: 0, to: embedded ? withEmbeddedJson(tree).size : tree.markupSize },
  }));
  const examples = taught.flatMap((page, index) =>
    page.examples.map((text): Example => ({ region: regions[index], text })),
  );
  return learnLayout({ fields, key, regions, examples, classes: settings.classes });
}

function lackNotes(rules: Rules, examples: RecordText[]): Note[] {
  return lackedFields(rules).map((field) => {
    const given = examples.some((example) => field in example);
    const isChoice = 'type' in rules.fields[field] && rules.fields[field].type === 'choice';
    if (given && isChoice) {
      const value = examples.flatMap((example) => textsOf(example, field))[0];
      const message = `The example's ${field} "${value}" is not on the page. Type the page's own words, or add an example with another value of ${field}.`;
      throw new InputError('example-not-found', message, field);
    }
    const why = given
      ? `The examples' values of ${field} are not with their records. Check them`
      : `No example shows ${field}. Add one that does`;
    return { code: 'field-not-learned', field, message: `${why}: until then it is not extracted.` };
  });
}

/** Learns a site's wrapper from a few of its records. */
export function learn(options: LearnOptions): Wrapper {
  const { fields, pages } = options;
  checkFields(fields);
  const known = {
    fields: structuredClone(fields),
    key: checkedKey(fields, options.key),
    settings: checkedSettings(fields, options),
  };
  const read = [...(pages ?? [])].map((page): Taught => ({
    tree: refuseIfTooLong(parsePage(page, known.settings.limits), known.settings.limits),
    examples: (page.examples ?? [])
      .map((example) => checkedExample(fields, example))
      .filter((example) => Object.keys(example).length),
  }));
  const taught = read.filter(({ examples }) => examples.length);
  if (!taught.length)
    throw new InputError('no-examples', 'There is no example to learn from. Give one to three records of a page.');
  for (const page of taught) confirmExamples(page, fields);
  const others = read.filter(({ tree, examples }) => !examples.length && !stateOfPage(tree)).map(({ tree }) => tree);

  const learned = learnFrom(taught, spread(others, MAX_UNLABELLED_PAGES), known);
  if (!learned)
    throw new InputError(
      'nothing-learned',
      'The examples are on the page, but no rule finds them. Check that each is one record, or give others.',
    );
  const rules = { ...known, layouts: [learned.layout] };
  const unread = taught.filter(({ tree }) => !applyLayout(rules, learned.layout, tree).length);
  const second = unread.length ? learnFrom(unread, [], known) : undefined;
  if (second) rules.layouts.push(second.layout);
  const disagreeing = learned.notes.filter(({ code }) => code === 'examples-disagree');
  const notes = [
    ...uniqueBy([...disagreeing, ...exampleNotes(rules, taught), ...learned.notes], ({ field }) => field),
    ...lackNotes(
      rules,
      taught.flatMap(({ examples }) => examples),
    ),
  ];
  return newWrapper(rules, notes, [...taught.map(({ tree }) => tree), ...others]);
}
