import { mean, share, spread, sum } from '../../page/statistics.js';
import { fold } from '../../page/text.js';
import type { Shape } from '../../page/text-shape.js';
import { meanShape, shapeDistance } from '../../profile/totals.js';
import { findTyped } from '../../values/find.js';
import { mayBeSeveral } from './candidates.js';
import { fullerText, isStatedAs, statedList } from '../statements.js';
import { vocabularyOf } from '../knowledge.js';
import { fragmentScore, lexiconMatch } from './lexicon-match.js';
import type { Observation, Signals } from './observations.js';

const LEXICON_SAMPLE = 3;
const FAR_FROM_PROFILE = 5;

const isText = ({ known }: Observation): boolean => known.field.type === 'text';
const shapeIn = ({ sample }: Observation): Shape =>
  sample[0].shape.map((_, part) => mean(sample.map(({ shape }) => shape[part]))) as Shape;
const wordShare = ({ sample }: Observation, holds: (word: string) => boolean): number =>
  mean(sample.map(({ text }) => share(vocabularyOf(text), holds)));

/** How differently a column's values and the known ones fall into some kinds. */
function kindGap({ all, known }: Observation, kindOf: (text: string) => unknown, count: number = 24): number {
  const [found, usual] = [all.map(({ text }) => text), known.values].map((texts) => spread(texts, count).map(kindOf));
  const shareIn = (kinds: unknown[], kind: unknown): number => share(kinds, (each) => each === kind);
  return sum([...new Set(found)].map((kind) => Math.max(0, shareIn(found, kind) - shareIn(usual, kind))));
}

const kindOfStart = (text: string): number => [/^\S*\d/, /^\p{Ll}/u, /^\p{L}/u].findIndex((kind) => kind.test(text));
const typeIn = (text: string): string | undefined =>
  (['price', 'date'] as const).find(
    (type) => /\d/.test(text) && findTyped(type, text.slice(0, 120)).some(({ marked }) => marked || type === 'date'),
  );
const kindOfFile = (address: string): number =>
  [/\.(?:jpe?g|png|gif|webp|avif|svg)\b/i, /\.(?:pdf|docx?)\b/i].findIndex((kind) => kind.test(address));

/** The content model's score. */
export const f1 = (observation: Observation): number =>
  isText(observation)
    ? mean(
        observation.sample.map(({ text, cell }) =>
          observation.known.contentModel(text, Math.min(3, Math.max(0, cell.to - cell.node - 2))),
        ),
      )
    : 0;

/** The lexicon's score. */
export const f2 = ({ sample, known }: Observation): number =>
  known.field.type === 'url'
    ? 0
    : mean(spread(sample, LEXICON_SAMPLE).map(({ text }) => lexiconMatch(text, known.entries)));

/** What the values themselves say. */
export const CONTENT_SIGNALS: Signals = {
  fragmentScore: (observation) => fragmentScore(f1(observation), f2(observation)),
  knownValues: ({ all, known }) =>
    known.field.type === 'price' ? 0 : share(spread(all, 40), ({ text }) => known.folded.has(fold(text))),
  knownWords: (observation) => wordShare(observation, (word) => observation.known.vocabulary.has(word)),
  foreignWords: (observation) => {
    const { known, knowledge } = observation;
    const lists = [
      knowledge.otherWords,
      ...knowledge.fields.flatMap((each) => (each.field.type === 'url' ? [] : each.vocabulary)),
    ];
    return wordShare(observation, (word) => !known.vocabulary.has(word) && lists.some((words) => words.has(word)));
  },
  unlikeProfile: (observation) => {
    const shape = shapeIn(observation);
    const gaps = observation.known.columns.map((usual) => Math.min(1, shapeDistance(shape, usual) / FAR_FROM_PROFILE));
    return (mean(gaps) + Math.min(...gaps)) / 2;
  },
  shorter: (observation) =>
    3 * Math.max(0, mean(observation.known.columns.map((usual) => meanShape(usual)[0])) - shapeIn(observation)[0]),
  otherStart: (observation) => (isText(observation) ? kindGap(observation, kindOfStart) : 0),
  otherType: (observation) =>
    isText(observation) || observation.known.field.type === 'price' ? kindGap(observation, typeIn, 6) : 0,
  otherFile: (observation) => (observation.known.field.type === 'url' ? kindGap(observation, kindOfFile) : 0),
  cutShort: ({ all, territories }) =>
    Math.sqrt(share(spread(all, 24), ({ record, text }) => fullerText(territories[record], text))),
  unsplit: (observation) => (observation.known.field.many ? Math.sqrt(kindGap(observation, mayBeSeveral)) : 0),
  statedAsField: ({ sample, known, lead }) =>
    share(sample, ({ cell, text }) => isStatedAs(known, !lead, cell.tree, text)),
  partOfStated: ({ candidate, known }) =>
    mean(
      spread(known.field.many ? candidate.entries.filter((own) => own.length) : [], 4).map((own) => {
        const { length } =
          statedList(
            own[0].cell.tree,
            own.map(({ text }) => text),
          ) ?? own;
        return Math.sqrt(Math.abs(length - own.length) / Math.max(length, own.length));
      }),
    ),
};
