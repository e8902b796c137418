import { isDeepStrictEqual } from 'node:util';
import { answerTo } from '../../src/changes/change.js';
import { digestOf } from '../../src/changes/digest.js';
import { keyReader } from '../../src/changes/record-key.js';
import type { CrawlContext } from '../../src/crawl/crawler.js';
import { extract } from '../../src/engine/extract.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { answerDoubt, type Wrapper } from '../../src/engine/profile/wrapper.js';
import { pastVouchesFor } from '../../src/engine/trust/witnesses/testimony.js';
import type { Price, RecordData } from '../../src/engine/values/fields.js';
import { undercuts } from '../../src/engine/values/price-in-force.js';
import { valueRead, type Doubt } from '../../src/engine/wrapper/doubt.js';
import type { ValueDoubt } from '../../src/lifecycle/doubt.js';
import type { Run } from '../../src/lifecycle/run.js';
import { readGroups } from '../../src/store/records.js';
import { saveLearned } from '../../src/store/versions.js';
import { linkField, pickFields } from '../site.js';
import type { Turn } from '../turn.js';
import type { Doubted, Gathered } from './read/gather.js';
import { readOwnPages } from './fetch/own-pages.js';

/** Gives the record as it was last published. */
export type PastOf = (doubted: Doubted['sample'][number]) => Promise<RecordData | undefined>;

/** The witnesses that cost requests and time are asked of so many shapes in a run, and again in one run of so many. */
const SHAPES_A_RUN = 3;
const RUNS_BETWEEN_LOOKS = 10;
const PAGES_A_SHAPE = 3;
const MAX_WARNINGS = 3;

const idOf = ({ field, shape }: Doubt): string => digestOf([field, shape]).slice(0, 8);

const unanswered = (doubted: Doubted[], { profile }: Wrapper): Doubted[] =>
  doubted.filter(({ sample: [{ doubt }] }) => !doubt.refused && !answerTo(doubt, profile.answers));

/** Gives the id of the candidate that it speaks for in all the values of one shape, if there is one. */
type Witness = (doubted: Doubted) => Promise<string | undefined>;

function agreedCandidate(votes: { doubt: Doubt; shown: RecordData[string] | undefined }[]): string | undefined {
  const [first = [], ...others] = votes.map(({ doubt, shown }) =>
    doubt.candidates.filter(({ value }) => isDeepStrictEqual(value, shown)).map(({ id }) => id),
  );
  const agreed = first.filter((id) => others.every((ids) => ids.includes(id)));
  return agreed.length === 1 ? agreed[0] : undefined;
}

function noneIfRefused(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

/**
 * Reads the field on the records' own pages, by rules learned from the pages of records that are not in doubt. Those
 * rules have their own witnesses, so a page with the same new shape as its card says nothing.
 */
function ownPages({ context, site }: Turn, { soundRecords }: Gathered, fetching: CrawlContext): Witness {
  const readers = new Map<string, Wrapper | undefined>();

  async function readerOf(field: string): Promise<Wrapper | undefined> {
    const taught = await readOwnPages(
      site,
      fetching,
      soundRecords.filter(({ text }) => field in text),
    );
    if (taught.size < 2) return undefined;
    const pages = [...taught].map(([{ text }, page]) => ({ ...page, examples: [{ [field]: text[field] }] }));
    const { overrides: _ofLists, ...settings } = site.settings;
    const fields = pickFields(site.fields, (name) => name === field);
    return context.engine.run('learn', { ...settings, fields, pages }).catch(noneIfRefused);
  }

  return async ({ sample }) => {
    const { field } = sample[0].doubt;
    if (!readers.has(field)) readers.set(field, await readerOf(field));
    const reader = readers.get(field);
    if (!reader) return undefined;
    const asked = sample.slice(0, PAGES_A_SHAPE);
    const pages = [...(await readOwnPages(site, fetching, asked))];
    if (pages.length * 2 <= asked.length) return undefined;
    return agreedCandidate(pages.map(([{ doubt }, page]) => ({ doubt, shown: extract(reader, page)[0]?.data[field] })));
  };
}

/** A repair goes by known values, and the old price of a sale is one. */
function mayBeOldPrice({ candidates }: Doubt, id: string): boolean {
  const prices = candidates.flatMap((each) =>
    typeof each.value === 'object' ? { ...each, price: each.value as Price } : [],
  );
  const chosen = prices.find((each) => each.id === id);
  return chosen !== undefined && prices.some((other) => undercuts(other, chosen));
}

/** Where most records have the new shape, a trusted repair tells which of its values is the field. The rules stay. */
function repairOfField({ context, site }: Turn, wrapper: Wrapper, { sample: pages, tally }: Gathered): Witness {
  const keyOf = keyReader(site.key);

  return async ({ count, sample }) => {
    if (site.config.repair !== 'auto' || count * 2 < tally.records || pages.length === 0) return undefined;
    const proposal = await context.engine.run('repair', wrapper, pages).catch(noneIfRefused);
    if (!proposal?.trusted) return undefined;
    const records = pages.flatMap((page) => extract(proposal.wrapper!, page));
    const repaired = new Map(records.map(({ data }) => [keyOf(data), data]));
    const votes = sample
      .filter(({ data }) => keyOf(data) && repaired.has(keyOf(data)))
      .map(({ doubt, data }) => ({ doubt, shown: repaired.get(keyOf(data))![doubt.field] }));
    const id = agreedCandidate(votes);
    return id !== undefined && votes.some(({ doubt }) => mayBeOldPrice(doubt, id)) ? undefined : id;
  };
}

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

async function settleBySecondWitnesses(
  turn: Turn,
  wrapper: Wrapper,
  gathered: Gathered,
  fetching: CrawlContext,
): Promise<Wrapper> {
  const { state } = turn;
  const witnesses = { 'own page': ownPages(turn, gathered, fetching), repair: repairOfField(turn, wrapper, gathered) };
  const due = unanswered(gathered.doubted, wrapper).filter(({ sample: [{ doubt }] }) => {
    const isNew = !state.valueDoubts?.some(({ id }) => id === idOf(doubt));
    // Where a whole page may be someone else's, so may every other page of the site.
    return doubt.cause === 'setting' && (isNew || state.runs % RUNS_BETWEEN_LOOKS === 0);
  });
  for (const doubted of due.slice(0, SHAPES_A_RUN)) {
    for (const [name, witness] of Object.entries(witnesses)) {
      const candidate = await witness(doubted);
      if (candidate === undefined) continue;
      wrapper = await remember(turn, wrapper, doubted.sample[0].doubt, candidate, name);
      break;
    }
  }
  return wrapper;
}

/** Makes one question of each shape that is still in doubt. The caller commits. */
async function askAbout(
  { state }: Turn,
  wrapper: Wrapper,
  run: Run,
  doubted: Doubted[],
  pastOf: PastOf,
): Promise<void> {
  const earlier = state.valueDoubts ?? [];
  const open = unanswered(doubted, wrapper).map(async ({ count, sample }): Promise<ValueDoubt> => {
    // A record with a last value gives a person more to go by.
    const pasts = await Promise.all(sample.map(pastOf));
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
  } of [...unanswered(doubted, wrapper), ...refused].slice(0, MAX_WARNINGS)) {
    const message = `Records that keep their last ${doubt.field}: ${count}. ${doubt.message}`;
    run.warnings.push({ code: doubt.refused ? 'refused-values' : 'doubtful-values', message });
  }
}

function pastByKey({ context, site, state }: Turn): PastOf {
  const keyOf = keyReader(site.key, state.shape?.keyGeneration);
  const link = linkField(site) ?? '';
  return async ({ doubt, data }) => {
    const [stored] = await readGroups(context.redis, site, [
      keyOf({ [doubt.field]: valueRead(doubt) ?? '', ...data }) ?? '',
    ]);
    const own = stored.length === 1 ? stored : stored.filter((each) => link in data && each.data[link] === data[link]);
    return own[0]?.data;
  };
}

/**
 * Settles a run's doubts by the records' past and, with `fetching`, by their own pages or a repair, and asks about the
 * rest. Returns the wrapper with the answers, which are stored.
 */
export async function settleDoubts(
  turn: Turn,
  wrapper: Wrapper,
  run: Run,
  gathered: Gathered,
  { fetching, pastOf = pastByKey(turn) }: { fetching?: CrawlContext; pastOf?: PastOf } = {},
): Promise<Wrapper> {
  wrapper = await settleByPast(turn, wrapper, gathered.doubted, pastOf);
  // A detail page is its record's own page, and has no key by which a repair could vote.
  if (fetching && !turn.site.list) wrapper = await settleBySecondWitnesses(turn, wrapper, gathered, fetching);
  await askAbout(turn, wrapper, run, gathered.doubted, pastOf);
  return wrapper;
}
