import { EDITIONS, PACK, SECOND_HAND, SEVERAL, SIZE, UNITS } from '../engine/vocabulary/quantities.js';

/**
 * What a title states, each under what it counts: `pack=6 ml=330`, or `pack=1 x#=100 model=x100 100+=pro` for a model
 * number, whose parts are known only by the words beside them. It is a text, since there is one for every offer.
 */
export type Figures = string;

interface Token {
  text: string;
  /** No space stands between it and the token before, as in `X100` and `X-100`. */
  isJoined: boolean;
}

const TOKEN = /\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|["×]/gu;
/** The x of `6x330`, `2x Lamp`, `Lamp x 3` and `330 ml x6`, but not that of the model `X100`. */
const TIMES = /(?<=(?<!\p{L}-?\d*)\d ?)x(?!\p{L})|(?<= )x(?= \d)|(?<=\d ?\p{L}{1,2} ?)x(?=\d)|(?<=\d ?)\*(?= ?\d)/gu;
/** `Lamp x3` and `Lamp (3)`. A model has a capital X. */
const LAST_COUNT = / (?:x(\d\d?)|\((\d\d?)\))$/;
const FRACTION = /(?<![\d/.,])([13])[/⁄]([248])(?![\d/])/g;
const THOUSANDS = /^[1-9]\d{0,2}(?:[.,]\d{3})+$/;
const GARMENT_SIZE = /^(?:x*[sl]|m|[\d.,]+)$/;
/** No title needs more, and a page may offer a whole paragraph as one. */
const MAX_TOKENS = 60;
/** Of the letters before or after a model's digits. */
const MAX_AFFIX = 3;
/** Shops round what they convert: 55 inches are 138 to 140 cm. Such a value begins with `~`. */
const CONVERSION_ERROR = 0.03;

const isNumber = (token = ''): boolean => /^\d/.test(token);
const wordOrNothing = (token = ''): string => (isNumber(token) ? '' : token);

function tokensOf(title: string): Token[] {
  const plain = title
    .replace(/[″”]|''/g, '"')
    .replace(/[™®]/g, '')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(LAST_COUNT, ' × $1$2')
    .toLowerCase()
    .replace(TIMES, '×')
    .replace(FRACTION, (_, part, whole) => String(part / whole))
    .replace(/(?<= )\.(?=\d)/g, '0.')
    .replace(/(?<=\d)\+(?! ?\d)/g, ' plus')
    .replace(/\bfl\.? ?oz/g, 'floz')
    .replace(/\b(?:mark|mk) ?(?=i[iv])/g, '');
  return [...plain.matchAll(TOKEN)].slice(0, MAX_TOKENS).map(({ 0: text, index }) => ({
    text,
    isJoined: /[\p{L}\d]-?$/u.test(plain.slice(Math.max(0, index - 2), index)),
  }));
}

function numberOf(token: string, factor = 1): string {
  const value = Number(THOUSANDS.test(token) ? token.replace(/\D/g, '') : token.replace(',', '.')) * factor;
  return Number.isNaN(value) ? token.replaceAll(',', '.') : String(Number(value.toPrecision(15)));
}

/** The number at a place as a measure. In `120 x 60 cm` the unit is that of both. */
function measureAt(words: string[], at: number): [base: string, value: string] | undefined {
  let last = at;
  while (words[last + 1] === '×' && isNumber(words[last + 2])) last += 2;
  const unit = UNITS.get(words[last + 1]);
  if (!unit || (last > at && unit.base !== 'mm')) return undefined;
  const value = numberOf(words[at], unit.factor);
  if (unit.base === 'gb' && Number(value) % 1024 === 0) return ['gb', String((Number(value) / 1024) * 1000)];
  return [unit.base, Number.isInteger(Math.log10(unit.factor)) ? value : `~${value}`];
}

/** `6 x 330 ml`, `330 ml x 6` and `Acme 2x Lamp` are packs. `120 x 60 cm` and the `2x USB` of a long title are not. */
function isMultiplier(words: string[], at: number): boolean {
  const isContent = (unit: string | undefined): boolean => ['ml', 'g'].includes(UNITS.get(unit!)?.base ?? '');
  if (words[at + 1] === '×') return isNumber(words[at + 2]) ? isContent(words[at + 3]) : at <= 1 || !words[at + 2];
  return words[at - 1] === '×' && !isNumber(words[at - 2]) && (isContent(words[at - 2]) || !UNITS.has(words[at - 2]));
}

function isPackSize(words: string[], at: number): boolean {
  if (isMultiplier(words, at)) return true;
  const around = words.slice(Math.max(0, at - 2), at + 3);
  const own = Math.min(at, 2);
  return PACK.in(around.map((word, index) => (index !== own && isNumber(word) ? 'n' : word)).join(' '));
}

/** The `gr` of `500 gr` is no size. */
const isGarmentSize = (words: string[], at: number): boolean =>
  at > 0 && GARMENT_SIZE.test(words[at]) && SIZE.is(words[at - 1]) && !isNumber(words[at - 2]) && !measureAt(words, at);

/** What follows a model's digits: the `v` of `X100V`, `pro max`, or `none`. Undefined where a space leaves that open. */
function editionAfter([next, ...rest]: Token[]): string | undefined {
  const isAffix = next && /^\p{L}/u.test(next.text) && next.text.length <= MAX_AFFIX && !EDITIONS.has(next.text);
  if (isAffix && (!next.isJoined || (rest[0]?.isJoined && isNumber(rest[0].text)))) return undefined;
  const following = (isAffix || !next ? rest : [next, ...rest]).map(({ text }) => text);
  const editions = following.slice(
    0,
    [...following, ''].findIndex((word) => !EDITIONS.has(word)),
  );
  return [...(isAffix ? [next.text] : []), ...editions].join('') || 'none';
}

export function figuresOf(title: string): Figures {
  const tokens = tokensOf(title);
  const words = tokens.map(({ text }) => text);
  const kinds = new Map<string, Set<string>>();
  const add = (kind: string, value: string): void => void kinds.set(kind, (kinds.get(kind) ?? new Set()).add(value));
  tokens.forEach(({ text, isJoined }, at) => {
    if (isGarmentSize(words, at)) return add('size', numberOf(text));
    if (!isNumber(text)) return;
    const [before, after] = [wordOrNothing(words[at - 1]), wordOrNothing(words[at + 1])];
    const [number, measure] = [numberOf(text), measureAt(words, at)];
    const isCode = isJoined && before.length <= MAX_AFFIX && /^[a-z]/.test(before);
    if (!measure && isPackSize(words, at)) return add('pack', number);
    if (measure) add(...measure);
    else {
      if (before || !after) add(`${before}#`, number);
      if (after) add(`#${after}`, number);
    }
    if (isCode) add('model', before + number);
    const edition = isCode || (!measure && number.length > 1) ? editionAfter(tokens.slice(at + 1)) : undefined;
    if (edition) add(`${number}+`, edition);
  });
  // A title that names no pack sells one, so that a multipack under the single item's barcode is not taken for it.
  if (!kinds.has('pack')) add('pack', SEVERAL.in(title) ? 'several' : '1');
  // As a pack of its own kind, it differs from every title that does not say so.
  if (SECOND_HAND.in(title)) kinds.set('pack', new Set([...kinds.get('pack')!].map((size) => `${size}-used`)));
  return [...kinds].map(([kind, values]) => `${kind}=${[...values].sort().join(',')}`).join(' ');
}

const kindOf = (figure: string): string => figure.slice(0, figure.indexOf('='));
const valuesOf = (figure: string): string[] => figure.slice(figure.indexOf('=') + 1).split(',');

function areEqual(one: string, other: string): boolean {
  if ((one[0] === '~') === (other[0] === '~')) return one === other;
  return Math.abs(Number(one.replace('~', '')) / Number(other.replace('~', '')) - 1) <= CONVERSION_ERROR;
}

const holds = (values: string[], other: string): boolean => values.some((value) => areEqual(value, other));
const eitherHoldsAll = (one: string[], other: string[]): boolean =>
  other.every((value) => holds(one, value)) || one.every((value) => holds(other, value));

/** Beside its model's code a title may have others, such as `E27` or `IP65`, so one in common is enough. */
function agree(kind: string, one: string[], other: string[]): boolean {
  return kind === 'model' ? one.some((value) => other.includes(value)) : eitherHoldsAll(one, other);
}

/** Whether any two of them count the same thing differently. A title may leave out what another states. */
export function contradict(all: Iterable<Figures>): boolean {
  const distinct = new Set<string>();
  for (const figures of all) for (const figure of figures.split(' ')) distinct.add(figure);
  const stated = new Map<string, string[]>();
  for (const figure of distinct) {
    const kind = kindOf(figure);
    const earlier = stated.get(kind);
    if (earlier?.some((other) => !agree(kind, valuesOf(other), valuesOf(figure)))) return true;
    if (!earlier?.push(figure)) stated.set(kind, [figure]);
  }
  return false;
}

/** The stricter test, for offers that no identifier joins: one title has every number of the other, wherever it stands. */
export function haveSameNumbers(one: Figures, other: Figures): boolean {
  const numbersIn = (figures: Figures): string[] =>
    figures.split(' ').flatMap((figure) => (/^(?:pack|model|.*\+)=/.test(figure) ? [] : valuesOf(figure)));
  return one === other || (!contradict([one, other]) && eitherHoldsAll(numbersIn(one), numbersIn(other)));
}

/** A title's words and numbers, with each measure in one spelling. */
export function wordsOfTitle(title: string): string[] {
  const words = tokensOf(title).map(({ text }) => text);
  const spelled = words.flatMap((word, at) => {
    if (!isNumber(word)) return isNumber(words[at - 1]) && UNITS.has(word) ? [] : word;
    return measureAt(words, at)?.join('') ?? numberOf(word);
  });
  return [...new Set(spelled)].sort();
}
