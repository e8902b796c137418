import { sharedPart } from '../profile/counter.js';
import { meanShape, ratio, shapeDistance } from '../profile/totals.js';
import { mean, share, spread, sum } from '../page/statistics.js';
import { classesIn } from '../page/semantic-classes.js';
import { fold } from '../page/text.js';
import { nearestShape, shapeOf } from '../page/text-shape.js';
import { findTyped } from '../values/find.js';
import { isScannable } from '../wrapper/cut.js';
import { vocabularyOf, type FieldKnowledge } from './knowledge.js';
import { fragmentScore, lexiconMatch } from './lexicon-match.js';
import { structuredValues, type Observation } from './observations.js';
import { amountOf, type Signals } from './signal.js';

const LEXICON_SAMPLE = 3;

const shapeFit = ({ sample }: Observation, { shapes }: Pick<FieldKnowledge, 'shapes'>): number =>
  mean(sample.map(({ text }) => nearestShape(shapeOf(text), shapes)));
const distances = ({ column, known }: Observation): number[] =>
  known.columns.map((usual) => Math.min(5, shapeDistance(meanShape(column), usual)) / 5);
const lengthGap = ({ column, known }: Observation): number =>
  3 * (meanShape(column)[0] - mean(known.columns.map((usual) => meanShape(usual)[0])));
const otherFields = ({ knowledge, known }: Observation): FieldKnowledge[] =>
  knowledge.fields.filter((other) => other !== known && other.field.type !== 'url');
const wordShare = ({ sample }: Observation, holds: (word: string) => boolean): number =>
  mean(sample.map(({ text }) => share(vocabularyOf(text), holds)));
const isText = ({ known }: Observation): boolean => known.field.type === 'text';

const namesDay = (date: string): boolean => /\d\D+\d|\d{6}/.test(date);

const kindOfWord = (word: string): string =>
  /\d/.test(word) ? 'digits' : /^\p{Ll}/u.test(word) ? 'lower' : /^\p{L}/u.test(word) ? 'letter' : 'sign';

/** How differently a column's values and the known ones fall into some kinds. */
function kindGap({ all, known }: Observation, kindOf: (text: string) => string): number {
  if (known.field.type !== 'text') return 0;
  const [found, usual] = [spread(all, 30).map(({ text }) => text), spread(known.values, 40)].map((texts) =>
    texts.map(kindOf),
  );
  const shareIn = (kinds: string[], kind: string): number => share(kinds, (each) => each === kind);
  return sum([...new Set(found)].map((kind) => Math.max(0, shareIn(found, kind) - shareIn(usual, kind))));
}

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
    const lists = [knowledge.others, ...otherFields(observation)];
    return wordShare(
      observation,
      (word) => !known.vocabulary.has(word) && lists.some(({ vocabulary }) => vocabulary.has(word)),
    );
  },
  shape: (observation) => shapeFit(observation, observation.known),
  shapeOfOtherField: (observation) =>
    Math.max(
      0,
      ...otherFields(observation).map(
        (other) => shapeFit(observation, other) - shapeFit(observation, observation.known),
      ),
    ),
  shapeOfOtherText: (observation) => shapeFit(observation, observation.knowledge.others),
  nearestProfile: (observation) => Math.min(...distances(observation)),
  meanProfile: (observation) => mean(distances(observation)),
  skeleton: ({ column, known }) =>
    Math.max(...known.columns.map(({ skeletons }) => sharedPart(column.skeletons, skeletons))),
  longer: (observation) => Math.max(0, lengthGap(observation)),
  shorter: (observation) => Math.max(0, -lengthGap(observation)),
  targetPattern: ({ sample, known }) =>
    mean(
      spread(sample, 3).map(({ text }) =>
        known.targetPattern.length
          ? share(
              known.targetPattern,
              (
                (held) => (name: string) =>
                  held.includes(name)
              )(classesIn(text.slice(0, 60))),
            )
          : 1,
      ),
    ),
  looseEnds: ({ sample }) =>
    share(
      sample,
      ({ text }) => /^[,:;|/)\]\-–.]|[,:;|/([\-–]$/.test(text) || text.includes('(') !== text.includes(')'),
    ),
  unsplit: ({ all, known }) =>
    known.field.many
      ? Math.sqrt(share(spread(all, 40), ({ text }) => / and | & |[/;|，、~]|,.*,|\S \S+, \S+ \S/.test(text)))
      : 0,
  startGap: (observation) => kindGap(observation, (text) => kindOfWord(text.split(' ', 1)[0])),
  oneWordGap: (observation) => kindGap(observation, (text) => String(text.includes(' '))),
  vagueDate: ({ sample, known }) =>
    known.field.type === 'date'
      ? Math.max(0, share(spread(known.values, 8), namesDay) - share(sample, ({ text }) => namesDay(text)))
      : 0,
  labelInside: ({ sample }) => share(sample, ({ text }) => /^(?:[\p{L}\d .-]{2,22}:|by )/iu.test(text)),
  holdsPrice: (observation) =>
    isText(observation) ? share(observation.sample, ({ text }) => /\p{Sc} ?\d|\d ?\p{Sc}/u.test(text)) : 0,
  marked: ({ sample, known: { field } }) =>
    share(sample, ({ text }) => isScannable(field.type) && findTyped(field.type, text)[0]?.marked),
  magnitudeGap: ({ sample, known }) => {
    if (known.field.type !== 'price' && known.field.type !== 'number') return 0;
    const magnitude = mean(sample.map(({ text }) => Math.log1p(amountOf(text))));
    return (
      Math.min(3, ...known.columns.map((usual) => Math.abs(magnitude - ratio(usual, 'magnitude', 'described')))) / 3
    );
  },
  structured: ({ sample, known }) =>
    share(sample, ({ cell, text }) =>
      cell.tree.memo(structuredValues).has(known.field.type === 'price' ? String(amountOf(text)) : fold(text)),
    ),
};
