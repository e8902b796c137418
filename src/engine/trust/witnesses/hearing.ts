import { groupBy, spread } from '../../page/statistics.js';
import { textOf } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { recognise, sameValues } from '../../profile/known-records.js';
import { identityOf, isFull } from '../../profile/lexicon.js';
import { columnOf, count, countOf, type Counter } from '../../profile/totals.js';
import { settingOf, usualIn, type Trait } from '../../profile/traits.js';
import { SHAPE_SEPARATOR, answerFor, type Wrapper } from '../../profile/wrapper.js';
import { textsOf, valueFields, type Price, type RecordText, type ValueField } from '../../values/fields.js';
import { parseValue } from '../../values/parse-value.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { isDoubt, valueRead, type Candidate, type Doubt } from '../../wrapper/doubt.js';
import { formatOf, readTree, type Extracted, type PageReading } from '../../wrapper/extract.js';
import { asidesAmong } from './asides.js';
import { choiceWitnesses } from './choices.js';
import { otherSetting } from './page-setting.js';
import { priceWitnesses } from './prices.js';
import { pastVouchesFor, type Testimony, type Witnesses } from './testimony.js';

/*
 * Every price and choice needs a witness. Its setting is described as traits, and where the site has had them all the
 * value stands, which is quick. Otherwise its type's witnesses give a testimony on the new traits, and for those that stay
 * open the record's past is asked. What is left is a doubt.
 */

/** A page's records, with a doubt among the problems for each value that has no witness. `data` still holds that value. */
export interface Hearing extends PageReading {
  asides: FoundRecord[];
  knownAs: (record: Extracted) => RecordText | undefined;
  /** Records that stay, though they stand among the asides. */
  strayed: Set<FoundRecord>;
  /** For each field, what the values that had a witness add to its column. Only when asked for. */
  lessons: Record<string, { shapes: Counter; counts: Counter }>;
}

/** One record's value of the field that is being heard. */
interface Case {
  record: FoundRecord;
  extracted: Extracted;
  traits: Trait[];
}

const MAX_CARD_LENGTH = 400;
const MAX_TRAITS_IN_SHAPE = 6;
const COMPARED_RECORDS = 2;
const TWO_READINGS = 'two readings that fit the examples';

const namesOf = (traits: Trait[]): string[] => traits.map(({ name }) => name);

function doubtOf(
  { record, extracted }: Case,
  field: string,
  cause: Doubt['cause'],
  news: string[],
  { candidates, read, alone, reason }: Omit<Testimony, 'open'>,
): Doubt {
  const [hit] = record.values[field] ?? Object.values(record.values)[0];
  const text = textsOf(extracted.text, field)[0] ?? '';
  const shape = [...new Set(news)].slice(0, MAX_TRAITS_IN_SHAPE).join(SHAPE_SEPARATOR);
  const message = text ? `"${text}" ${reason}` : `No ${field} was read, but the record ${reason}`;
  const card = textOf(record.territory.tree, settingOf(record, hit.node)).slice(0, MAX_CARD_LENGTH);
  return { code: 'doubtful-value', field, text, message, cause, shape, card, candidates, read, alone };
}

/** Puts a candidate, or nothing, in the place of what the rules read. */
function settle({ record, extracted }: Case, name: string, candidate?: Candidate): void {
  const { node } = (record.values[name] ?? Object.values(record.values)[0])[0];
  for (const part of [record.values, extracted.text, extracted.data]) delete part[name];
  extracted.problems = extracted.problems.filter(({ field }) => field !== name);
  if (!candidate) return;
  record.values[name] = [{ node, text: candidate.text, share: 1 }];
  [extracted.text[name], extracted.data[name]] = [candidate.text, candidate.value];
}

/** The first pages are taken for right, but for a few values that the pages themselves contradict. */
function firstWitnessed(name: string, cases: Case[], { hear }: Witnesses): Case[] {
  const alike = [...groupBy(cases, ({ traits }) => namesOf(traits).join()).values()];
  const isSound = ([{ record, extracted, traits }]: Case[]): boolean =>
    !traits.length || !hear(record, extracted, traits).contradicted;
  const sound = alike.length > 1 ? alike.filter(isSound).flat() : cases;
  // Of a field that few records have, such as an old price, the empty ones say nothing.
  const valued = (some: Case[]): number => some.filter(({ record }) => record.values[name]).length;
  return 2 * valued(sound) > valued(cases) ? sound : cases;
}

/** Raises the doubts of one field's setting, and gives the values that stand as the rules read them. */
function witnessed(wrapper: Wrapper, hearing: Hearing, name: string, cases: Case[], { hear }: Witnesses): Case[] {
  const isUsual = usualIn(columnOf(wrapper.profile, name).shapes ?? {});
  const standing: Case[] = [];
  const doubts: { each: Case; doubt: Doubt; isSlight: boolean }[] = [];
  for (const each of cases) {
    const { record, extracted, traits } = each;
    const answer = wrapper.profile.answers && answerFor(wrapper, name, namesOf(traits));
    if (!answer && traits.every(isUsual)) {
      standing.push(each);
      continue;
    }
    const testimony = hear(
      record,
      extracted,
      traits.filter((trait) => !isUsual(trait)),
    );
    const answered = testimony.candidates.find(({ id }) => id === answer?.candidate);
    const chosen = answered ?? testimony.chosen;
    if (answer?.candidate === null) settle(each, name);
    else if (chosen && chosen.id !== testimony.read) settle(each, name, chosen);
    else if (chosen || !testimony.open.length) standing.push(each);
    else
      doubts.push({
        each,
        doubt: doubtOf(each, name, 'setting', namesOf(testimony.open), testimony),
        isSlight: Boolean(testimony.slight),
      });
  }
  for (const alike of groupBy(doubts, ({ doubt }) => doubt.shape).values()) {
    const pasts = alike.map(({ each, doubt }) => {
      const last = textsOf(hearing.knownAs(each.extracted) ?? {}, name);
      const isSame = sameValues(wrapper.fields[name] as ValueField, last, [doubt.text]);
      return { doubt, last: isSame ? valueRead(doubt) : last[0] };
    });
    // A new record often has a new class or line at its price. That is a sign only where a price changes with it.
    const isNew = alike[0].isSlight && !isFull(wrapper.lexicon) && pasts.every(({ last }) => last === undefined);
    if (isNew || pastVouchesFor(pasts)) standing.push(...alike.map(({ each }) => each));
    else for (const { each, doubt } of alike) each.extracted.problems.push(doubt);
  }
  return standing;
}

/** Doubts the prices that stand where they always did, but in a new currency or on a page that may be someone else's. */
function doubtForeign(wrapper: Wrapper, tree: Tree, hearing: Hearing, name: string, cases: Case[]): void {
  const { currencies } = columnOf(wrapper.profile, name);
  const hasCurrency = Object.keys(currencies).length > 0;
  const setting = otherSetting(wrapper, tree, hearing, name, hearing.knownAs);
  for (const each of cases) {
    const { data, text, problems } = each.extracted;
    const value = data[name] as Price | undefined;
    const isStated = value?.currency === wrapper.settings.currency;
    const isForeign = hasCurrency && value?.currency && !isStated && !countOf(currencies, value.currency);
    if (!value || !(isForeign || setting)) continue;
    const [cause, news] = isForeign
      ? (['currency', [`is in ${value.currency}`]] as const)
      : (['page', setting!.changes] as const);
    const answer = answerFor(wrapper, name, [...news]);
    if (answer?.candidate) continue;
    const candidates = [{ id: 'read', text: text[name] as string, value }];
    const reason = isForeign
      ? `${news[0]}, which is new on this site`
      : `may be someone else's: its page ${news.join(' and ')}`;
    const doubt = doubtOf(each, name, cause, [...news], { candidates, read: 'read', alone: !setting?.certain, reason });
    each.extracted.problems = [
      ...problems.filter((problem) => !isDoubt(problem) || problem.field !== name),
      answer ? { ...doubt, refused: true } : doubt,
    ];
  }
}

/** Where the examples fit two readings and these differ, nothing is guessed: a person says which is meant, once. */
function doubtRivals(wrapper: Wrapper, { layout }: Hearing, each: Case): void {
  for (const [name, rival] of Object.entries(each.record.rivals ?? {})) {
    const [read] = each.record.values[name] ?? [];
    if (!read || wrapper.settings.overrides?.[name]) continue;
    const field = wrapper.fields[name] as ValueField;
    const format = formatOf(layout.records.fields[name], wrapper.settings);
    const candidates = Object.entries({ read, rival }).flatMap(([id, { text }]): Candidate[] => {
      const parsed = parseValue(field, text, format, wrapper.settings.choices?.[name]);
      return 'value' in parsed ? [{ id, text, value: parsed.value }] : [];
    });
    if (candidates.length < 2 || sameValues(field, [read.text], [rival.text])) continue;
    const answer = answerFor(wrapper, name, [TWO_READINGS]);
    if (answer)
      settle(
        each,
        name,
        candidates.find(({ id }) => id === answer.candidate),
      );
    else {
      const doubt = doubtOf(each, name, 'examples', [TWO_READINGS], {
        candidates,
        read: 'read',
        alone: false,
        reason: `is one of ${TWO_READINGS}`,
      });
      each.extracted.problems = [...each.extracted.problems.filter(({ field }) => field !== name), doubt];
    }
  }
}

function lessonOf(name: string, standing: Case[], { agreement }: Witnesses): Hearing['lessons'][string] {
  const [shapes, counts]: Counter[] = [{}, {}];
  const sure = standing.filter(({ extracted }) => !extracted.problems.some((problem) => problem.field === name));
  for (const { traits } of sure) for (const trait of traits) shapes[trait.name] = 1;
  const valued = sure.filter(({ extracted }) => name in extracted.data);
  for (const { record, extracted } of agreement ? spread(valued, COMPARED_RECORDS) : []) {
    for (const [what, amount] of Object.entries(agreement!(record, extracted))) count(counts, what, amount);
  }
  return { shapes, counts };
}

function withoutAsides(wrapper: Wrapper, tree: Tree, hearing: Hearing): void {
  const { found, records, knownAs } = hearing;
  const asides = wrapper.profile.setting && asidesAmong(wrapper.profile.setting, tree, found);
  if (!asides?.size) return;
  const nameOf = ({ text }: Extracted): string => identityOf(text, wrapper.key);
  const listed = new Set(records.filter((_, index) => !asides.has(found[index])).map(nameOf));
  // One of the shop's own records that has moved there is still on offer.
  const stays = records.map(
    (record, index) => !asides.has(found[index]) || (knownAs(record) && !listed.has(nameOf(record))),
  );
  hearing.asides = found.filter((_, index) => !stays[index]);
  hearing.strayed = asides;
  hearing.found = found.filter((_, index) => stays[index]);
  hearing.records = records.filter((_, index) => stays[index]);
}

/** Reads a page and asks the witnesses of each value. With `learns`, also notes what the page would teach. */
export function hearPage(wrapper: Wrapper, tree: Tree, learns: boolean): Hearing {
  const reading = readTree(wrapper, tree);
  const address = reading.layout.records.anchor ? undefined : tree.page.url;
  const known = new Map<Extracted, RecordText | undefined>();
  const knownAs = (record: Extracted): RecordText | undefined => {
    if (!known.has(record)) known.set(record, recognise(wrapper, record.text, address));
    return known.get(record);
  };
  const hearing: Hearing = { ...reading, asides: [], knownAs, strayed: new Set(), lessons: {} };
  withoutAsides(wrapper, tree, hearing);
  for (const [name, { type, many }] of hearing.found.length ? valueFields(wrapper.fields) : []) {
    const { shapes } = columnOf(wrapper.profile, name);
    if (many || (type !== 'price' && type !== 'choice') || wrapper.settings.ignore?.includes(name)) continue;
    if (!shapes && !learns) continue;
    const witnesses = (type === 'price' ? priceWitnesses : choiceWitnesses)(wrapper, hearing, name, knownAs);
    const cases = hearing.found.map((record, index): Case => {
      const extracted = hearing.records[index];
      const isInvalid = record.values[name] && !(name in extracted.data);
      return { record, extracted, traits: isInvalid ? [] : witnesses.traits(record, extracted) };
    });
    const standing = shapes
      ? witnessed(wrapper, hearing, name, cases, witnesses)
      : firstWitnessed(name, cases, witnesses);
    if (shapes && type === 'price') doubtForeign(wrapper, tree, hearing, name, cases);
    if (learns) hearing.lessons[name] = lessonOf(name, standing, witnesses);
  }
  hearing.found.forEach((record, index) => {
    if (record.rivals) doubtRivals(wrapper, hearing, { record, extracted: hearing.records[index], traits: [] });
  });
  return hearing;
}

/** The records as they may be used: without the values that are in doubt. */
export function withoutDoubted(records: Extracted[]): Extracted[] {
  for (const { data, problems } of records)
    for (const problem of problems) if (isDoubt(problem)) delete data[problem.field];
  return records;
}
