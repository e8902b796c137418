import { hides } from '../page/cues.js';
import { nodeText } from '../page/text.js';
import { NONE, type Tree } from '../page/tree.js';
import { FOR_SCREEN_READERS, NAMING_ATTRIBUTES, OLD_PRICE, STRUCK } from '../vocabulary/markup.js';
import { remembering, type Meaning } from '../vocabulary/meaning.js';
import * as words from '../vocabulary/prices.js';
import { closeness, type Piece, type WrittenAmount } from './written-amounts.js';

/** A `threshold` is also what delivery costs. An `other-offer` is a used item's price, or a member's. */
export type Role = 'plain' | 'former' | 'instalment' | 'unit' | 'saving' | 'threshold' | 'other-offer';

/** What is said of a plain amount that matters only beside another. */
export type Label = 'reduced' | 'current' | 'regular' | 'before-tax' | 'with-tax' | 'lowest';

export interface Sense {
  role: Role;
  /** What gave a role other than `plain`. A class is the least sure: some shops call every price `original-price`. */
  cue?: 'markup' | 'class' | 'words';
  label?: Label;
  /** A class or a label calls it a price. */
  named: boolean;
}

const REACH = 4;
const MAX_OWN_NODES = 20;
const MAX_OWN_TEXT = 70;
const MAX_LABEL_LENGTH = 60;
/** Classes such as `has-old-price` and `hover:line-through` do not describe the element as it stands. */
const NOT_DESCRIBING = /(?:^|\s)(?:\S*[:[]|(?:\S*[-_])?(?:no|not|has|with|without)[-_A-Z])\S*/g;

const HASH = /[a-z]\d+[a-z]/i;

const firstOf = <T>(table: [T, Meaning][], holds: (meaning: Meaning) => boolean): T | undefined =>
  table.find(([, meaning]) => holds(meaning))?.[0];

const LABELS: [Label, Meaning][] = [
  ['before-tax', words.BEFORE_TAX],
  ['lowest', words.LOWEST],
  ['reduced', words.REDUCED],
  ['regular', words.REGULAR],
  ['current', words.CURRENT],
];
const ROLES_IN_NAMES: [Role, Meaning][] = [
  ['former', STRUCK],
  ['former', OLD_PRICE],
  ['unit', words.UNIT_PRICE],
  ['instalment', words.INSTALMENT],
  ['saving', words.SAVE],
  ['threshold', words.SHIPPING],
  ['other-offer', words.OTHER_OFFER],
];

type Said = Partial<Pick<Sense, 'role' | 'label' | 'named'>>;

const saidByName = remembering((list): Said => {
  const name = list.replace(NOT_DESCRIBING, '').replace(/[a-z\d]+/gi, (part) => (HASH.test(part) ? '' : part));
  const holds = (meaning: Meaning): boolean => meaning.names(name);
  const named = holds(words.PRICE);
  const label = named && holds(words.PROMOTED) ? 'reduced' : firstOf(LABELS, holds);
  return { role: firstOf(ROLES_IN_NAMES, holds), label, named };
});

/** Where classes are generated, an element's own tag or the hook for its tests still says what it is. */
function namesOf(tree: Tree, element: number): string {
  const { name } = tree.tag[element];
  const hooks = NAMING_ATTRIBUTES.map((attribute) => tree.attribute(element, attribute) ?? '');
  return [name.includes('-') ? name : '', ...hooks].join(' ').trim();
}

/** A label of its own element may be a title or a badge, so it must end in the telling words. */
function roleBefore(text: string, inSentence: boolean): Role | undefined {
  const stem = text.replace(/[\p{L}\p{M}]+\P{L}*$/u, (last) =>
    words.PRICE.is(last) || words.FROM.is(last) ? '' : last,
  );
  const ends = (meaning: Meaning): boolean => meaning.ends(text) || meaning.ends(stem);
  const holds = (meaning: Meaning): boolean => (inSentence ? meaning.in(text) : ends(meaning));
  if (/^[-–]$/.test(text) && inSentence) return 'saving';
  if (words.MULTIBUY.ends(text)) return 'other-offer';
  if (ends(words.FORMER)) return 'former';
  if (ends(words.SAVE)) return 'saving';
  if (words.OVER.ends(text) || (words.SHIPPING.in(text) && words.FROM.ends(text))) return 'threshold';
  if (/(?<!\d)\+$/.test(text) || (ends(words.SHIPPING) && !words.FREE.in(text))) return 'threshold';
  if (
    holds(words.INSTALMENT) ||
    (words.PERIOD.is(text) && text[0] !== '/') ||
    /(?:^|\s)\d\d? ?[x×](?: \p{L}{2})?$/iu.test(text)
  ) {
    return 'instalment';
  }
  if (holds(words.UNIT_PRICE) || (text.endsWith('=') && words.MEASURE.ends(text))) return 'unit';
  return holds(words.OTHER_OFFER) ? 'other-offer' : undefined;
}

function saidBefore(text: string, inSentence: boolean): Said {
  const label = firstOf(LABELS, (meaning) => meaning.ends(text));
  return { role: roleBefore(text, inSentence), label, named: words.PRICE.ends(text) };
}
const beforeInSentence = remembering((text) => saidBefore(text, true));
const beforeApart = remembering((text) => saidBefore(text, false));

function saidAfter(text: string, inSentence: boolean): Said {
  const [, word = '', rest = ''] = /^[(*]? ?(\/|\p{L}+ )(.*)/u.exec(text) ?? [];
  const per = word === '/' || words.PER.is(word) ? rest.replace(/^[\d., ]+/, '') : '';
  const holds = (meaning: Meaning): boolean => (inSentence ? meaning.starts(text) : meaning.is(text));
  if (words.PERIOD.starts(per) || holds(words.PERIOD) || /^[x×] ?\d/.test(text)) return { role: 'instalment' };
  if (words.MEASURE.starts(per)) return { role: 'unit' };
  if (holds(words.OFF)) return { role: 'saving' };
  if (inSentence && holds(words.SHIPPING) && !words.FREE.in(text)) return { role: 'threshold' };
  if (holds(words.OTHER_OFFER) || words.OTHER_OFFER.in(per)) return { role: 'other-offer' };
  if (words.FORMER.is(text)) return { role: 'former' };
  return words.BEFORE_TAX.starts(text) || (text.startsWith('+') && words.TAX.starts(text))
    ? { label: 'before-tax' }
    : {};
}
const afterInSentence = remembering((text) => saidAfter(text, true));
const afterApart = remembering((text) => saidAfter(text, false));

/** The elements around an amount, from the inside out, that hold little else and no different amount. */
function ownElements(tree: Tree, node: number, rivals: number[]): number[] {
  const own: number[] = [];
  for (; node > 0 && own.length < REACH && tree.end[node] - node <= MAX_OWN_NODES; node = tree.parent[node]) {
    if (rivals.some((rival) => tree.holds(node, rival))) break;
    if (own.length > 0 && nodeText(tree, node).length > MAX_OWN_TEXT) break;
    own.push(node);
  }
  return own;
}

function isStruck(tree: Tree, node: number): boolean {
  for (let level = 0; node > 0 && level <= REACH; node = tree.parent[node], level++) {
    if (tree.tag[node].group === 'HTML_STRUCK' || tree.attribute(node, 'style')?.includes('line-through')) return true;
  }
  return false;
}

/** A text is no label if it is undisplayed, a link, a button or a heading, or lies nearer to another amount. */
function isLabelOf(tree: Tree, { node, text }: Piece, amount: number, other: number | undefined): boolean {
  if (node === amount) return true;
  const bond = closeness(tree, node, amount);
  if (bond === NONE || text.length > MAX_LABEL_LENGTH) return false;
  for (let above = tree.parent[node]; above > bond; above = tree.parent[above]) {
    const { name, group } = tree.tag[above];
    if (name === 'a' || name === 'button' || group === 'HTML_HEADING') return false;
    if (hides(tree, above) && !FOR_SCREEN_READERS.names(tree.attribute(above, 'class'))) return false;
  }
  return other === undefined || closeness(tree, node, other) <= bond;
}

function saidInWords(tree: Tree, amounts: WrittenAmount[], index: number): Said[] {
  const { first, last, before, after } = amounts[index];
  const [previous, next] = [amounts[index - 1], amounts[index + 1]];
  const said: Said[] = [];
  if (before && isLabelOf(tree, before, first, previous?.last)) {
    const inSentence = tree.holds(tree.parent[before.node], first) || before.text.endsWith(':');
    const text = before.text.slice(-MAX_LABEL_LENGTH);
    // A dash between two amounts is no minus.
    if (!/^[-–]$/.test(text) || before.node === first) said.push((inSentence ? beforeInSentence : beforeApart)(text));
  }
  if (after && isLabelOf(tree, after, last, undefined)) {
    const text = after.text.slice(0, MAX_LABEL_LENGTH);
    const sense = (tree.holds(tree.parent[after.node], last) ? afterInSentence : afterApart)(text);
    // Words between two amounts introduce the second, unless only a first can have them: "$20 Was $30", "$5 off $50".
    const lean =
      next?.before?.node === after.node
        ? closeness(tree, after.node, next.first) - closeness(tree, after.node, last)
        : -1;
    const introduces = sense.role
      ? lean >= 0 && !['instalment', 'unit', 'saving'].includes(sense.role)
      : lean > 0 || (lean === 0 && text.endsWith(':'));
    if (!introduces) said.push(sense);
  }
  // Of two amounts, the outer label tells whose the one between them is: "£10 ex VAT £12 inc VAT".
  const hasTax =
    (before &&
      (before.node === first || previous?.after?.node !== before.node) &&
      words.WITH_TAX.ends(before.text.slice(-MAX_LABEL_LENGTH))) ||
    (after && next?.before?.node !== after.node && words.WITH_TAX.starts(after.text.slice(0, MAX_LABEL_LENGTH)));
  if (!hasTax) return said;
  const isOwn = (before?.node === first && words.WITH_TAX.ends(before.text)) || after?.node === last;
  return [...said.filter(({ label }) => label !== 'before-tax'), isOwn ? { label: 'with-tax' } : {}];
}

/** What the page says of one of some amounts: by its markup first, and then by the words beside it. */
export function senseOf(tree: Tree, amounts: WrittenAmount[], index: number, node: number): Sense {
  const { price, text, first } = amounts[index];
  const rivals = amounts
    .slice(Math.max(0, index - REACH), index + REACH)
    .filter((other) => other.marked && other.price.amount !== price.amount)
    .map((other) => other.first);
  const own = ownElements(tree, node, rivals);
  const inNames = own.map((element) => saidByName(namesOf(tree, element)));
  const inWords = saidInWords(tree, amounts, index);
  // A class such as `sale` is also put on adverts, so it counts only on an element that holds no words.
  const isBare = (element: number): boolean => !/\p{L}{4}/u.test(nodeText(tree, element).replace(text, ''));
  const label =
    inWords.find((said) => said.label)?.label ??
    (tree.tag[node].name === 'ins'
      ? 'reduced'
      : inNames.find((said, level) => said.label && isBare(own[level]))?.label);
  // An element that holds a second amount still says that its own text is a price.
  const named = [inNames[0] ?? saidByName(namesOf(tree, node)), ...inNames, ...inWords].some((said) => said.named);
  if (isStruck(tree, tree.parent[first])) return { role: 'former', cue: 'markup', named };
  const [byName, byWords] = [inNames, inWords].map((all) => all.find((said) => said.role)?.role);
  if (byWords) return { role: byWords, cue: 'words', named };
  return byName ? { role: byName, cue: 'class', label, named } : { role: 'plain', label, named };
}
