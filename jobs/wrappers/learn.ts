import { digestOf } from '../../src/changes/digest.js';
import { toExamples } from '../../src/config/examples.js';
import type { SiteState } from '../../src/lifecycle/state.js';
import { POSITIONS } from '../../src/engine/match/examples/example.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Page } from '../../src/engine/page/page.js';
import { readPages, savePages } from '../../src/store/saved-pages.js';
import { readStatus } from '../../src/store/site-status.js';
import { isGroup, type RecordText } from '../../src/engine/values/fields.js';
import { extract } from '../../src/engine/extract.js';
import { lackedFields } from '../../src/engine/wrapper/wrapper.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { JobContext } from '../context.js';
import { keyFields, newFields, readSiteWrapper, type Site } from '../site.js';
import { installVersion } from './install-version.js';
import { reportingProblems } from '../harvest/problem.js';
import { teachingPages } from './teaching.js';
import { withTurn } from '../turn.js';

type Lesson = { wrapper: Wrapper; pages: Page[] };

const positionOf = (example: RecordText, name: string): string | string[] | undefined =>
  (example[POSITIONS] as Record<string, string | string[]> | undefined)?.[name];

/** For each field that the examples give, a digest of its values and of the elements that they mean. */
export function exampleDigests({ examples = [], fields }: Site): Record<string, string> {
  const given = Object.keys(fields).filter((name) => examples.some((example) => example[name] !== undefined));
  const saidOf = (name: string): unknown[] => [
    ...examples.map((example) => example[name]),
    ...examples.flatMap((example) => positionOf(example, name) ?? []),
  ];
  return Object.fromEntries(given.map((name) => [name, digestOf(saidOf(name))]));
}

/** The fields whose examples have not been learned from. Taking a field or all the examples away asks for nothing. */
export function changedExamples(site: Site, { examples = {} }: SiteState): string[] {
  return Object.entries(exampleDigests(site)).flatMap(([name, digest]) => (examples[name] === digest ? [] : name));
}

/** The first that succeeds, or else the first one's refusal. */
async function firstOf<Result>(ways: (() => Promise<Result>)[]): Promise<Result> {
  let refusal: InputError | undefined;
  for (const way of ways) {
    try {
      return await way();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}

async function learnWhole({ engine }: JobContext, site: Site, records: RecordText[], on: Page[]): Promise<Lesson> {
  const placed = await engine.run('placeExamples', site.fields, records, on);
  const wrapper = await engine.run('learn', {
    fields: site.fields,
    key: keyFields(site),
    ...site.settings,
    pages: placed,
  });
  return {
    wrapper,
    pages: placed.filter(({ examples }) => examples.length > 0).map(({ examples: _, ...page }) => page),
  };
}

/** Learns rules for `names` and leaves the others as they are, with all that repairs and healthy runs have added. */
async function learnFields(
  context: JobContext,
  site: Site,
  names: string[],
  records: RecordText[],
  known: Lesson,
): Promise<Lesson> {
  const { pages } = known;
  let { wrapper } = known;
  for (const name of names) {
    const widened = { ...wrapper, fields: { ...wrapper.fields, [name]: site.fields[name] } };
    const relearn = (record: RecordText) => (): Promise<Wrapper> =>
      context.engine.run(
        'relearnField',
        widened,
        name,
        record[name] as string | string[],
        pages,
        positionOf(record, name),
      );
    wrapper = await firstOf(records.filter((record) => record[name] !== undefined).map(relearn));
    const learned = wrapper;
    if (!pages.some((page) => extract(learned, page).some(({ data }) => data[name] !== undefined))) {
      throw new InputError('example-not-found', `No rule was found for "${name}".`, name);
    }
  }
  return { wrapper, pages };
}

async function learnSite(context: JobContext, site: Site): Promise<void> {
  const { redis } = context;
  const { state } = await readStatus(redis, site);
  const current = await readSiteWrapper(redis, site, state.current);
  const changed = changedExamples(site, state);
  if (!site.examples || (current && changed.length === 0)) return;

  const examples = toExamples(site.examples, site.recordFields);
  const records = examples.map(({ record }) =>
    Object.fromEntries(Object.entries(record).filter(([name]) => name in site.fields || name === POSITIONS)),
  );
  const named = examples.flatMap(({ page }) => page ?? []);
  const stored = await readPages(redis, site, 'examples');
  const fresh = await teachingPages(context, site, named);
  const unruled = current ? [...newFields(current, site), ...lackedFields(current)] : [];
  const onlyAdds = current && changed.every((name) => unruled.includes(name) && !isGroup(site.fields[name]));

  // The site has moved on since the examples were typed, but the pages that showed them were kept.
  const { wrapper, pages } = await firstOf([
    ...(onlyAdds ? [() => learnFields(context, site, changed, records, { wrapper: current, pages: fresh })] : []),
    () => learnWhole(context, site, records, fresh),
    ...(stored.length > 0 ? [() => learnWhole(context, site, records, [...stored, ...fresh])] : []),
  ]);
  await withTurn(context, site, 'learning', async (turn) => {
    if (turn.state.current !== state.current) return;
    turn.state.examples = exampleDigests(site);
    if (current) turn.state.amendments.push({ cause: 'correction', fields: onlyAdds ? changed : undefined, runs: 0 });
    const evidence = wrapper.notes.map((note) => ({ ...note, supports: false }));
    const candidate = { wrapper, origin: 'examples' as const, evidence, pages, approved: true };
    await installVersion(turn, candidate, [await savePages(site, 'examples', pages)]);
  });
}

/** Makes a version from a site's examples, if it has none or they have changed. */
export function learn(context: JobContext, site: Site): Promise<void> {
  return reportingProblems(context, site, () => learnSite(context, site));
}
