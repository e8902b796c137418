import { digestOf } from '../../src/changes/digest.js';
import type { SiteState } from '../../src/lifecycle/state.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { POSITIONS } from '../../src/engine/match/examples/example.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Lesson } from '../../src/engine/teach.js';
import { readPages, savePages } from '../../src/store/pages.js';
import { readStatus } from '../../src/store/site-status.js';
import { isGroup, type RecordText } from '../../src/engine/values/fields.js';
import { lackedFields } from '../../src/engine/wrapper/wrapper.js';
import type { JobContext } from '../context.js';
import { newFields, readSiteWrapper, type Site } from '../site.js';
import { examplesOf, isOthersExample, lessonOf, otherKey } from './first-version.js';
import { saveFound } from './found-settings.js';
import { installVersion, recordsOn, wakeWaitingSites } from './install-version.js';
import { reportingProblems } from './attempt.js';
import { teachingPages } from './teaching.js';
import { withTurn } from '../turn.js';

const positionOf = (example: RecordText, name: string): string | string[] | undefined =>
  (example[POSITIONS] as Record<string, string | string[]> | undefined)?.[name];

/** For each field that the examples give, a digest of its values and of the elements that they mean. */
function exampleDigests({ examples = [], fields }: Site): Record<string, string> {
  const given = Object.keys(fields).filter((name) => examples.some((example) => example[name] !== undefined));
  const saidOf = (name: string): unknown[] => [
    ...examples.map((example) => example[name]),
    ...examples.flatMap((example) => positionOf(example, name) ?? []),
  ];
  return Object.fromEntries(given.map((name) => [name, digestOf(saidOf(name))]));
}

/**
 * The fields whose examples have not been learned from, or were so for another type, or for a rule that `wrapper` has
 * dropped since. Taking a field or all the examples away asks for nothing, and nor does a rollback.
 */
function changedExamples(site: Site, { examples = {}, current, versions }: SiteState, wrapper?: Wrapper): string[] {
  const unruled = wrapper
    ? newFields(wrapper, site).filter((name) => current === versions || name in wrapper.fields)
    : [];
  const given = Object.entries(exampleDigests(site));
  return given.flatMap(([name, digest]) => (examples[name] === digest && !unruled.includes(name) ? [] : name));
}

/** A shop that shows none of its site's examples has noted them as seen, and does without. */
export const awaitsLearning = (site: Site, state: SiteState, wrapper?: Wrapper): boolean =>
  site.examples !== undefined &&
  (changedExamples(site, state, wrapper).length > 0 || (state.current === undefined && !site.partOf));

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
  }
  requireValues({ wrapper, pages }, names);
  return { wrapper, pages };
}

/** A rule that gives no value of its field's type would take the field from every record. */
function requireValues({ wrapper, pages }: Lesson, names: string[]): void {
  const records = recordsOn(pages, wrapper);
  const name = names.find((each) => records.every((data) => data[each] === undefined));
  if (name)
    throw new InputError('example-not-found', `No rule was found for "${name}". Do its examples fit its type?`, name);
}

async function learnSite(context: JobContext, site: Site): Promise<void> {
  const { redis } = context;
  const { state } = await readStatus(redis, site);
  const current = await readSiteWrapper(redis, site, state.current);
  const changed = changedExamples(site, state, current);
  if (!awaitsLearning(site, state, current)) return;

  const { records, named } = examplesOf(site);
  const stored = await readPages(redis, site, 'examples');
  const fresh = await teachingPages(context, site, named);
  const unruled = current ? [...newFields(current, site), ...lackedFields(current)] : [];
  const onlyAdds = current && changed.every((name) => unruled.includes(name) && !isGroup(site.fields[name]));

  // The site has moved on since the examples were typed, but the pages that showed them were kept.
  const lesson = await firstOf([
    ...(onlyAdds ? [() => learnFields(context, site, changed, records, { wrapper: current, pages: fresh })] : []),
    () => lessonOf(context, site, fresh, 'teach'),
    ...(stored.length > 0 ? [() => lessonOf(context, site, [...stored, ...fresh], 'teach')] : []),
    () => lessonOf(context, site, fresh, 'teachFromStale'),
  ]).catch((error: unknown) => {
    if (!isOthersExample(site, error)) throw error;
  });
  if (lesson)
    requireValues(
      lesson,
      unruled.filter((name) => changed.includes(name)),
    );
  if (lesson) await saveFound(redis, site.name, otherKey(site, lesson.wrapper));
  await withTurn(context, site, 'learning', async (turn) => {
    if (turn.state.current !== state.current) return;
    turn.state.examples = exampleDigests(site);
    if (!lesson) return turn.commit().then(() => context.queues.add('adapt', site.name));
    const { wrapper, pages } = lesson;
    if (current) turn.state.amendments.push({ cause: 'correction', fields: onlyAdds ? changed : undefined, runs: 0 });
    const evidence = wrapper.notes.map((note) => ({ ...note, supports: false }));
    const candidate = { wrapper, origin: 'examples' as const, evidence, pages, approved: true };
    await installVersion(turn, candidate, [await savePages(site, 'examples', pages)]);
  });
}

/** Makes a version from a site's examples, if it has none or they have changed. */
export async function learn(context: JobContext, site: Site): Promise<void> {
  await reportingProblems(context, site, () => learnSite(context, site));
  // Sites that waited for this one to be learned need wait no longer, even if it could not be.
  await wakeWaitingSites(context, site);
}
