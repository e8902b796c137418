import { isDeepStrictEqual } from 'node:util';
import { answerTo } from '../../src/changes/answered.js';
import { digestOf } from '../../src/changes/digest.js';
import { keyReader } from '../../src/changes/record-key.js';
import type { CrawlContext } from '../../src/crawl/crawler.js';
import { extract } from '../../src/engine/extract.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { answerDoubt } from '../../src/engine/profile/answers.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { pastVouchesFor } from '../../src/engine/trust/past.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { Doubt } from '../../src/engine/wrapper/doubt.js';
import type { ValueDoubt } from '../../src/lifecycle/doubt.js';
import type { Run } from '../../src/lifecycle/run.js';
import { readGroups } from '../../src/store/records.js';
import { saveLearned } from '../../src/store/versions.js';
import { linkField, pickFields } from '../site.js';
import type { Turn } from '../turn.js';
import type { Doubted, Gathered } from './gather.js';
import { readOwnPages } from './own-page.js';

/** Gives the record as it was last published. */
export type PastOf = (doubted: Doubted['sample'][number]) => Promise<RecordData | undefined>;

/** The budget of own pages in a run: so many for each of so many shapes, and as many to learn their rules from. */
const PAGES_A_SHAPE = 3;
const SHAPES_A_RUN = 3;
/** Own pages that settled nothing are tried again in one run of so many. */
const RUNS_BETWEEN_LOOKS = 10;

const idOf = ({ field, shape }: Doubt): string => digestOf([field, shape]).slice(0, 8);

const unanswered = (doubted: Doubted[], { profile }: Wrapper): Doubted[] =>
  doubted.filter(({ sample: [{ doubt }] }) => !doubt.refused && !answerTo(doubt, profile.answers));

/** Where a whole page may be someone else's, so may the next one. */
const isOfOneValue = ({ sample: [{ doubt }] }: Doubted): boolean => doubt.cause === 'setting';

async function remember(
  turn: Turn,
  wrapper: Wrapper,
  doubt: Doubt,
  candidate: string,
  witness: string,
): Promise<Wrapper> {
  const { context, site, state } = turn;
  const answered = answerDoubt(wrapper, doubt, candidate);
  await turn.commit([saveLearned(site, state.current!, answered)]);
  context.log.info({ site: site.name, field: doubt.field, card: doubt.card, witness }, 'Doubt settled');
  return answered;
}

/** Answers for the shapes in which most values are what they were. */
export async function settleByPast(turn: Turn, wrapper: Wrapper, doubted: Doubted[], pastOf: PastOf): Promise<Wrapper> {
  for (const { sample } of unanswered(doubted, wrapper)) {
    const pasts = sample.map(async (each) => ({ doubt: each.doubt, last: (await pastOf(each))?.[each.doubt.field] }));
    const [{ doubt }] = sample;
    if (pastVouchesFor(await Promise.all(pasts)) && doubt.read !== undefined)
      wrapper = await remember(turn, wrapper, doubt, doubt.read, 'past');
  }
  return wrapper;
}

/** Rules for one field of own pages, from those of records whose list values are sound. They may not show it at all. */
async function ownPageWrapper(
  { context, site }: Turn,
  fetching: CrawlContext,
  { soundRecords }: Gathered,
  field: string,
): Promise<Wrapper | undefined> {
  const taught = soundRecords.filter(({ text }) => text[field] !== undefined);
  const pages = [...(await readOwnPages(site, fetching, taught))].map(([{ text }, page]) => ({
    ...page,
    examples: [{ [field]: text[field] }],
  }));
  if (pages.length < 2) return undefined;
  const { overrides: _ofLists, ...settings } = site.settings;
  const fields = pickFields(site.fields, (name) => name === field);
  return context.engine.run('learn', { ...settings, fields, pages }).catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

/** The one candidate that the own pages of a shape's records show, where such pages show that field and in their usual way. */
async function candidateOnOwnPages(
  { site }: Turn,
  fetching: CrawlContext,
  reader: Wrapper,
  { sample }: Doubted,
): Promise<string | undefined> {
  const asked = sample.slice(0, PAGES_A_SHAPE);
  const votes = [...(await readOwnPages(site, fetching, asked))].map(([{ doubt }, page]) => {
    const shown = extract(reader, page)[0]?.data[doubt.field];
    return doubt.candidates.filter(({ value }) => isDeepStrictEqual(value, shown)).map(({ id }) => id);
  });
  if (votes.length * 2 <= asked.length) return undefined;
  const agreed = votes[0].filter((id) => votes.every((ids) => ids.includes(id)));
  return agreed.length === 1 ? agreed[0] : undefined;
}

async function settleByOwnPages(
  turn: Turn,
  wrapper: Wrapper,
  gathered: Gathered,
  fetching: CrawlContext,
): Promise<Wrapper> {
  const { state } = turn;
  const isDue = ({ sample: [{ doubt }] }: Doubted): boolean =>
    state.runs % RUNS_BETWEEN_LOOKS === 0 || !state.valueDoubts?.some(({ id }) => id === idOf(doubt));
  const readers = new Map<string, Wrapper | undefined>();
  for (const doubted of unanswered(gathered.doubted, wrapper)
    .filter(isOfOneValue)
    .filter(isDue)
    .slice(0, SHAPES_A_RUN)) {
    const [{ doubt }] = doubted.sample;
    if (!readers.has(doubt.field))
      readers.set(doubt.field, await ownPageWrapper(turn, fetching, gathered, doubt.field));
    const reader = readers.get(doubt.field);
    const candidate = reader && (await candidateOnOwnPages(turn, fetching, reader, doubted));
    if (candidate !== undefined) wrapper = await remember(turn, wrapper, doubt, candidate, 'own page');
  }
  return wrapper;
}

/** Makes one question of each shape that is still in doubt. The caller commits. */
export async function askAbout(
  { state }: Turn,
  wrapper: Wrapper,
  run: Run,
  doubted: Doubted[],
  pastOf: PastOf,
): Promise<void> {
  const earlier = state.valueDoubts ?? [];
  const open = unanswered(doubted, wrapper).map(async ({ count, sample }): Promise<ValueDoubt> => {
    // A record with a last value gives a person more to go by.
    const pasts = await Promise.all(sample.slice(0, PAGES_A_SHAPE).map(pastOf));
    const at = Math.max(0, pasts.findIndex(Boolean));
    const { doubt, url } = sample[at];
    const { field, shape, cause, message, card, candidates } = doubt;
    const id = idOf(doubt);
    const since = earlier.find((each) => each.id === id)?.since ?? run.at;
    return { id, since, records: count, url, message, field, shape, cause, card, candidates, last: pasts[at]?.[field] };
  });
  const asked = await Promise.all(open);
  // A run that missed pages may have missed the records in question.
  const unseen = earlier.filter((doubt) => !run.complete && !asked.some(({ id }) => id === doubt.id));
  state.valueDoubts = [...asked, ...unseen.filter((doubt) => !answerTo(doubt, wrapper.profile.answers))];

  const refused = doubted.filter(({ sample }) => sample[0].doubt.refused);
  for (const {
    count,
    sample: [{ doubt }],
  } of [...unanswered(doubted, wrapper), ...refused].slice(0, SHAPES_A_RUN)) {
    const message = `Records that keep their last ${doubt.field}: ${count}. ${doubt.message}`;
    run.warnings.push({ code: doubt.refused ? 'refused-values' : 'doubtful-values', message });
  }
}

/**
 * Settles a list run's doubts by the records' past and, with `fetching`, by their own pages, and asks about the rest.
 * Returns the wrapper with the answers, which are stored.
 */
export async function settleDoubts(
  turn: Turn,
  wrapper: Wrapper,
  run: Run,
  gathered: Gathered,
  fetching?: CrawlContext,
): Promise<Wrapper> {
  const { context, site, state } = turn;
  const keyOf = keyReader(site.key, state.shape?.keyGeneration);
  const link = linkField(site) ?? '';
  const pastOf: PastOf = async ({ doubt, data }) => {
    const read = doubt.candidates.find(({ id }) => id === doubt.read)?.value ?? '';
    const [stored] = await readGroups(context.redis, site, [keyOf({ [doubt.field]: read, ...data }) ?? '']);
    return (stored.length === 1 ? stored[0] : stored.find((each) => link in data && each.data[link] === data[link]))
      ?.data;
  };
  wrapper = await settleByPast(turn, wrapper, gathered.doubted, pastOf);
  if (fetching) wrapper = await settleByOwnPages(turn, wrapper, gathered, fetching);
  await askAbout(turn, wrapper, run, gathered.doubted, pastOf);
  return wrapper;
}
