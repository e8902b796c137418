import { OTHER_AMOUNT } from '../page/cues.js';
import { CUES, labelBefore, type Cue } from '../profile/surroundings.js';
import { ratio } from '../profile/totals.js';
import { mean, share } from '../page/statistics.js';
import { nodeText } from '../page/text.js';
import { NONE } from '../page/tree.js';
import { isAttribute, isWholeLine, lifted, outerNode, type Cell } from '../columns/cells.js';
import type { Entry } from '../columns/columns.js';
import type { FieldKnowledge } from './knowledge.js';
import type { Observation } from './observations.js';
import type { Signals } from './signal.js';

const NAMING_WORDS = ['title', 'name', 'heading', 'headline'];
const IN_FORCE_WORDS = ['sale', 'our', 'your', 'now', 'current', 'special', 'final', 'actual'];
const ASIDE_WORDS =
  /^(?:list|old|was|retail|regular|rrp|save|savings?|shipping|used|related|similar|recommend\w*|also|carousel|sidebar|breadcrumbs?|crumb|nav\w*|menu|footer|ratings?|reviews?|filter|facet|sponsored|ads?|more|compare|cart|unit|month\w*)$/;
const CARRIED_CUES: Cue[] = ['heading', 'link', 'bold', 'inTitle'];

const cueRate = ({ sample }: Observation, cue: Cue): number => share(sample, ({ cues }) => cues.includes(cue));
const sameWord = (word: string, name: string): boolean =>
  word === name || (name.length > 3 && word.length > 3 && (word.includes(name.slice(0, 6)) || name.startsWith(word)));

/** How many of the words that tell this field's name from the other fields' are among `words`. */
function named({ nameWords }: FieldKnowledge, words: string[]): number {
  return share(nameWords, (name) => words.some((word) => sameWord(word, name)));
}

const aliased = ({ aliases }: FieldKnowledge, words: string[]): number =>
  Math.max(0, ...words.map((word) => aliases.get(word) ?? 0));

function blocksInside({ tree, node, to }: Cell): number {
  let blocks = 0;
  for (let at = node + 1; at < to; at++) if (tree.tag[at].block && at < to - 1) blocks++;
  return blocks;
}

function textsInside({ tree, node, to }: Cell): number {
  let texts = 0;
  for (let at = node; at < to; at++) if (tree.isText(at)) texts++;
  return texts;
}

/** Whether words run on into the cell from its inline siblings, as they do around a highlighted search term. */
function runsOn({ tree, node, kind }: Cell): boolean {
  if (kind === 'line' || kind[0] === '@' || tree.tag[node].block) return false;
  return [tree.previousSibling(node), tree.nextSibling(node)].some(
    (sibling) =>
      sibling !== NONE &&
      !tree.tag[sibling].block &&
      tree.end[sibling] - sibling < 6 &&
      /\p{L}{2}.*[^:]$/u.test(nodeText(tree, sibling)),
  );
}

/** Whether a value's text runs from one element into the next with no space, as "9.50" and "Free" do. */
function isGlued({ cell, text }: Entry): boolean {
  const { tree, node, to } = cell;
  const parts: string[] = [];
  for (let at = node; at < to; at++) if (tree.isText(at)) parts.push(nodeText(tree, at));
  return parts.some((part, index) => {
    const seam = `${parts[index - 1]?.slice(-1)}${part[0]}`;
    return (
      index > 0 &&
      /^(?:\d\p{L}|\p{L}\d|\p{Ll}\p{Lu})$/u.test(seam) &&
      text.includes(parts[index - 1].slice(-4) + part.slice(0, 4))
    );
  });
}

/** Whether a line break or a block cuts through a value. */
function spansLines({ cell: { tree, node, to, kind }, text }: Entry): boolean {
  let [before, broken] = [false, false];
  for (let at = node; at < to && kind[0] !== '@'; at++) {
    if (tree.tag[at].block) broken = before;
    else if (tree.isText(at) && text.includes(nodeText(tree, at).slice(0, 20))) {
      if (broken) return true;
      before = true;
    }
  }
  return false;
}

/** How the page presents the values, and what it calls them. */
export const MARKUP_SIGNALS: Signals = {
  ...Object.fromEntries(CUES.map((cue) => [cue, (observation: Observation) => cueRate(observation, cue)])),
  ...Object.fromEntries(
    CARRIED_CUES.map((cue) => [
      `${cue}AsBefore`,
      (observation: Observation) =>
        cueRate(observation, cue) * mean(observation.known.columns.map((usual) => ratio(usual, cue, 'sampled'))),
    ]),
  ),
  attribute: ({ sample }) => Number(isAttribute(sample[0].cell)),
  altText: ({ sample }) => Number(sample[0].cell.kind === '@alt'),
  imageAsBefore: ({ sample, known }) =>
    Number(
      (sample[0].cell.kind === '@src') ===
        share(known.values, (value) => /\.(?:jpe?g|png|gif|webp|avif|svg)\b/i.test(value)) > 0.5,
    ),
  looseText: ({ sample }) => Number(sample[0].cell.kind === 'text'),
  line: ({ sample }) => Number(sample[0].cell.kind === 'line'),
  trimmed: ({ candidate }) => Number(candidate.cut === 'trimmed'),
  fragment: ({ candidate }) => Number(candidate.cut === 'fragment'),
  typedPart: ({ candidate }) => Number(candidate.cut === 'typed'),
  split: ({ candidate }) => Number(candidate.cut === 'split'),
  partOfCell: ({ sample }) => mean(sample.map(({ cell, text }) => Math.max(0, 1 - text.length / cell.text.length))),
  blocksInside: ({ sample }) =>
    mean(sample.map(({ cell }) => (isAttribute(cell) ? 0 : Math.min(1, blocksInside(cell) / 2)))),
  textsInside: ({ sample }) =>
    mean(sample.map(({ cell }) => (isAttribute(cell) ? 0 : Math.min(1, (textsInside(cell) - 1) / 4)))),
  glued: ({ sample }) => share(sample, isGlued),
  spansLines: ({ sample }) => share(sample, spansLines),
  wholeLine: ({ sample }) =>
    share(
      sample,
      ({ cell, text }) => text === cell.text && (cell.tree.tag[outerNode(cell)].block || isWholeLine(lifted(cell))),
    ),
  runsOn: ({ sample }) => share(sample, ({ cell }) => runsOn(cell)),
  namedByMarkup: ({ sample, known }) => mean(sample.map(({ markupWords }) => named(known, markupWords))),
  namedByElement: ({ sample, known }) => mean(sample.map(({ nearWords }) => named(known, nearWords))),
  namedByLabel: ({ sample, known }) => mean(sample.map(({ labelWords }) => named(known, labelWords))),
  aliasInMarkup: ({ sample, known }) => mean(sample.map(({ markupWords }) => aliased(known, markupWords))),
  aliasInLabel: ({ sample, known }) => mean(sample.map(({ labelWords }) => aliased(known, labelWords))),
  namedAsOtherField: ({ sample, known, knowledge }) =>
    mean(
      sample.map(({ nearWords, labelWords }) => {
        const words = [...nearWords, ...labelWords];
        const others = knowledge.fields.filter((other) => other !== known && other.field.type !== 'url');
        return Math.max(0, ...others.map((other) => named(other, words) - named(known, words)));
      }),
    ),
  introducedAsOther: ({ sample, known }) =>
    known.field.type === 'price'
      ? share(sample, ({ cell, text }) =>
          OTHER_AMOUNT.test(cell.text.split(text)[0].slice(-24) || labelBefore(cell.tree, cell.node)),
        )
      : 0,
  namedAsTitle: ({ sample, known, knowledge }) =>
    Number(known === knowledge.lead) *
    share(sample, ({ markupWords, labelWords }) =>
      [...markupWords, ...labelWords].some((word) => NAMING_WORDS.includes(word)),
    ),
  namedInForce: ({ sample, known }) =>
    Number(known.field.type === 'price') *
    share(sample, ({ markupWords, labelWords }) =>
      [...markupWords, ...labelWords].some((word) => IN_FORCE_WORDS.includes(word)),
    ),
  namedAside: ({ sample }) =>
    share(sample, ({ nearWords, labelWords }) => [...nearWords, ...labelWords].some((word) => ASIDE_WORDS.test(word))),
};
