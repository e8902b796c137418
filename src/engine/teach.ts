import { extract } from './extract.js';
import { fill } from './fill.js';
import { learn, type LearnOptions } from './learn.js';
import { missingFrom, notFound, placeExamples, type MissingValue } from './match/examples/place-examples.js';
import { withEmbeddedJson } from './page/embedded-json.js';
import type { InputError } from './page/input-error.js';
import type { Page } from './page/page.js';
import { parsePage } from './page/parse.js';
import { best } from './page/statistics.js';
import type { Tree } from './page/tree.js';
import { sameValues } from './profile/known-records.js';
import type { Wrapper } from './profile/wrapper.js';
import { isGroup, textsOf, type Fields, type RecordText } from './values/fields.js';
import { lackedFields, type Note } from './wrapper/wrapper.js';

type Options = Omit<LearnOptions, 'pages'>;

/** A wrapper, and the pages that showed its examples. */
export interface Lesson {
  wrapper: Wrapper;
  pages: Page[];
}

/** An example on the page that shows most of it. */
interface Sought {
  record: RecordText;
  page: Page;
  tree: Tree;
  missing: MissingValue[];
}

const without = (record: RecordText, names: string[]): RecordText =>
  Object.fromEntries(Object.entries(record).filter(([name]) => !names.includes(name)));

/** Learns from examples that are somewhere on these pages, and fills the parts of a product that they leave out. */
export function teach(options: Options, examples: RecordText[], pages: Page[]): Lesson {
  const placed = placeExamples(options.fields, examples, pages, options.limits);
  return {
    wrapper: fill(learn({ ...options, pages: placed }), pages),
    pages: placed.filter((page) => page.examples.length > 0).map(({ examples: _, ...page }) => page),
  };
}

/** The texts that say which record an example is. They do not move, as a price, a date or a picture does. */
const namesOf = (fields: Fields, record: RecordText): string[] =>
  Object.keys(fields).filter((name) => name in record && !isGroup(fields[name]) && fields[name].type === 'text');

/** The example with the values that its record has now. */
function refreshed({ record, page, missing }: Sought, wrapper: Wrapper): RecordText[] {
  const isSame = (text: RecordText, name: string): boolean =>
    sameValues({ type: 'text' }, textsOf(text, name), textsOf(record, name));
  const shown = extract(wrapper, page).filter(({ text }) =>
    namesOf(wrapper.fields, record).every((name) => !text[name] || isSame(text, name)),
  );
  if (shown.length !== 1 || missing.some(({ name }) => !shown[0].text[name])) return [];
  return [{ ...record, ...Object.fromEntries(missing.map(({ name }) => [name, shown[0].text[name]])) }];
}

/** Like `teach`, for examples of which some values have moved, or some records have gone, since they were typed. */
export function teachFromStale(options: Options, examples: RecordText[], pages: Page[]): Lesson {
  const { fields } = options;
  const trees = pages.map((page) => withEmbeddedJson(parsePage(page, options.limits)));
  const missingNames = ({ record, missing }: Sought): number =>
    missing.filter(({ name }) => namesOf(fields, record).includes(name)).length;
  const sought = examples.map((record) => {
    const onEach = trees.map((tree, at) => ({
      record,
      page: pages[at],
      tree,
      missing: missingFrom(tree, fields, record),
    }));
    return best(onEach, (each) => -missingNames(each) - each.missing.length / 100)!;
  });
  const stale = sought.filter(({ missing }) => missing.length > 0);
  const whole = sought.filter((each) => !stale.includes(each)).map(({ record }) => record);
  const moved = stale.filter((each) => namesOf(fields, each.record).length > 0 && missingNames(each) === 0);
  const refusal = (): InputError => notFound(stale[0].tree, stale[0].missing[0]);
  if (stale.length === 0) return teach(options, examples, pages);
  if (whole.length + moved.length === 0) throw refusal();

  // An example that leaves a value out says that its record has none, so a field that moved is left out of all.
  const movedFields = moved.flatMap(({ missing }) => missing.map(({ name }) => name));
  const first = teach(
    options,
    whole.length > 0 ? whole : moved.map(({ record }) => without(record, movedFields)),
    pages,
  );
  const current = whole.length > 0 ? moved.flatMap((each) => refreshed(each, first.wrapper)) : [];
  const lesson = current.length > 0 ? teach(options, [...whole, ...current], pages) : first;
  if (stale.some(({ missing }) => missing.some(({ name }) => lackedFields(lesson.wrapper).includes(name))))
    throw refusal();

  const notes = stale.map(({ tree, missing: [{ name, value }] }): Note => ({
    code: 'example-stale',
    message: `The example's ${name} "${value}" is not on ${tree.page.url} now, so it was learned without it.`,
  }));
  return { ...lesson, wrapper: { ...lesson.wrapper, notes: [...lesson.wrapper.notes, ...notes] } };
}
