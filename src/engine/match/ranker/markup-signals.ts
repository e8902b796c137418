import { isAttribute } from '../../columns/cells.js';
import { mean, share } from '../../page/statistics.js';
import { nodeText } from '../../page/text.js';
import { NONE } from '../../page/tree.js';
import type { Cue } from '../../profile/surroundings.js';
import { ratio } from '../../profile/totals.js';
import { amountsIn } from '../../values/amounts.js';
import { pricesOfRecord } from '../../wrapper/record-prices.js';
import type { Entry } from './candidates.js';
import { amountOf } from '../field-meanings.js';
import { aliased, named } from '../knowledge.js';
import type { Observation, Sampled, Signal, Signals } from './observations.js';

const cue =
  (wanted: Cue): Signal =>
  ({ sample }) =>
    share(sample, ({ cues }) => cues.includes(wanted));

/** A cue counts as far as the known sites give it to the field. */
const asBefore =
  (wanted: Cue): Signal =>
  (observation) =>
    cue(wanted)(observation) * mean(observation.known.columns.map((usual) => ratio(usual, wanted, 'sampled')));

/** Whether a line break or a block cuts through a value. */
function spansLines({ cell, text }: Entry): boolean {
  const { tree, node, to } = cell;
  let [before, broken] = [false, false];
  for (let at = node; at < to && !isAttribute(cell); at++) {
    const previous = at > node ? tree.previousSibling(at) : NONE;
    if (tree.tag[at].block || (previous !== NONE && tree.tag[previous].block)) broken = before;
    if (tree.isText(at) && text.includes(nodeText(tree, at).slice(0, 20))) {
      if (broken) return true;
      before = true;
    }
  }
  return false;
}

/** Whether an amount is a former price, a saving, an instalment or the like. */
function isOtherAmount({ cell: { tree, node }, text }: Entry): boolean {
  const around = amountsIn(tree, tree.rangeOf(tree.end[tree.parent[node]] - node < 40 ? tree.parent[node] : node));
  const same = around.filter(({ price }) => price.amount === amountOf(text));
  return same.length > 0 && same.every(({ role }) => role !== 'plain');
}

const ofPrice =
  (holds: (observation: Observation, value: Sampled) => boolean): Signal =>
  (observation) =>
    observation.known.meaning === 'price' ? share(observation.sample, (value) => holds(observation, value)) : 0;

/** How the page presents the values, and what it calls them. */
export const MARKUP_SIGNALS: Signals = {
  topHeading: (observation) => (observation.lead ? 0 : cue('topHeading')(observation)),
  bold: cue('bold'),
  hidden: cue('hidden'),
  inFrame: cue('frame'),
  headingAsBefore: asBefore('heading'),
  linkAsBefore: asBefore('link'),
  inTitleAsBefore: asBefore('inTitle'),
  attribute: ({ sample, known }) => Number(isAttribute(sample[0].cell) && known.field.type !== 'url'),
  line: ({ sample }) => Number(sample[0].cell.source === 'line'),
  // To take off a label is no risk.
  trimmed: ({ candidate, sample: [{ cell, text }] }) =>
    Number(candidate.cut === 'trimmed' && !/[:：] *$/.test(cell.text.split(text)[0])),
  fragment: ({ candidate }) => Number(candidate.cut === 'fragment'),
  partOfCell: ({ sample }) => mean(sample.map(({ cell, text }) => Math.max(0, 1 - text.length / cell.text.length))),
  largeCell: ({ sample }) =>
    mean(sample.map(({ cell }) => (isAttribute(cell) ? 0 : Math.min(1, Math.max(0, cell.to - cell.node - 2) / 12)))),
  spansLines: ({ sample }) => share(sample, spansLines),
  namedByMarkup: ({ sample, known }) => mean(sample.map(({ markupWords }) => named(known, markupWords))),
  namedByLabel: ({ sample, known }) => mean(sample.map(({ labelWords }) => named(known, labelWords))),
  aliasInMarkup: ({ sample, known }) => mean(sample.map(({ markupWords }) => aliased(known, markupWords))),
  aliasInLabel: ({ sample, known }) => mean(sample.map(({ labelWords }) => aliased(known, labelWords))),
  namedAsOtherField: ({ sample, known, knowledge }) => {
    const others = knowledge.fields.filter(({ field }) => field.type !== 'url');
    const gapIn = (words: string[]): number =>
      Math.max(0, ...others.map((other) => named(other, words) - named(known, words)));
    return mean(sample.map(({ markupWords, labelWords }) => gapIn([...markupWords.slice(0, 3), ...labelWords])));
  },
  otherAmount: ofPrice((_, value) => isOtherAmount(value)),
  inForce: ofPrice(
    ({ territories, candidate, knowledge }, { record, text }) =>
      !knowledge.single && pricesOfRecord(territories[record], candidate.scope).price?.price.amount === amountOf(text),
  ),
};
