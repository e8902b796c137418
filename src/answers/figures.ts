import { PACK, SEVERAL, UNITS } from '../engine/vocabulary/quantities.js';

/**
 * The numbers in a title, each under what it counts: `pack=6 ml=330`, or `pack=1 wh#=1000 #xm=1000 xm#=5` for a model
 * number, whose parts are known only by the words beside them. It is a text, since there is one for every offer.
 */
export type Figures = string;

const TOKEN = /\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|["×]/gu;
/** The x of `6x330`, `2x Lamp`, `Lamp x 3` and `330 ml x6`, but not that of the model `X100`. */
const TIMES = /(?<=(?<!\p{L}-?\d*)\d ?)x(?!\p{L})|(?<= )x(?= \d)|(?<=\d ?\p{L}{1,2} ?)x(?=\d)/gu;
const THOUSANDS = /^[1-9]\d{0,2}(?:[.,]\d{3})+$/;
/** No title needs more, and a page may offer a whole paragraph as one. */
const MAX_TOKENS = 60;

const isNumber = (token = ''): boolean => /^\d/.test(token);
const wordOrNothing = (token = ''): string => (isNumber(token) ? '' : token);

function tokensOf(title: string): string[] {
  const plain = title
    .replace(/[″”]|''/g, '"')
    .replace(/[™®]/g, '')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
  return (plain.replace(TIMES, '×').match(TOKEN) ?? []).slice(0, MAX_TOKENS);
}

function numberOf(token: string, factor = 1): string {
  const value = Number(THOUSANDS.test(token) ? token.replace(/\D/g, '') : token.replace(',', '.')) * factor;
  return Number.isNaN(value) ? token.replaceAll(',', '.') : String(Number(value.toPrecision(15)));
}

/** `6 x 330 ml`, `330 ml x 6` and `2x Lamp` are packs. `120 x 60 cm` is not. */
function isMultiplier(tokens: string[], at: number): boolean {
  const isContent = (unit: string | undefined): boolean => ['ml', 'g', 'oz'].includes(UNITS.get(unit!)?.base ?? '');
  if (tokens[at + 1] === '×') return isNumber(tokens[at + 2]) ? isContent(tokens[at + 3]) : at === 0;
  return (
    tokens[at - 1] === '×' && !isNumber(tokens[at - 2]) && (isContent(tokens[at - 2]) || !UNITS.has(tokens[at - 2]))
  );
}

function isPackSize(tokens: string[], at: number): boolean {
  if (isMultiplier(tokens, at)) return true;
  const around = tokens.slice(Math.max(0, at - 2), at + 3);
  const own = Math.min(at, 2);
  return PACK.in(around.map((token, index) => (index !== own && isNumber(token) ? 'n' : token)).join(' '));
}

export function figuresOf(title: string): Figures {
  const tokens = tokensOf(title);
  const kinds = new Map<string, Set<string>>();
  const add = (kind: string, value: string): unknown => kinds.set(kind, (kinds.get(kind) ?? new Set()).add(value));
  tokens.forEach((token, at) => {
    if (!isNumber(token)) return;
    const [before, after] = [wordOrNothing(tokens[at - 1]), wordOrNothing(tokens[at + 1])];
    const unit = UNITS.get(after);
    if (unit) add(unit.base, numberOf(token, unit.factor));
    else if (isPackSize(tokens, at)) add('pack', numberOf(token));
    else {
      if (before || !after) add(`${before}#`, numberOf(token));
      if (after) add(`#${after}`, numberOf(token));
    }
  });
  // A title that names no pack sells one, so that a multipack under the single item's barcode is not taken for it.
  if (!kinds.has('pack')) add('pack', SEVERAL.in(title) ? 'several' : '1');
  return [...kinds].map(([kind, values]) => `${kind}=${[...values].sort().join(',')}`).join(' ');
}

const valuesOf = (figure: string): string[] => figure.slice(figure.indexOf('=') + 1).split(',');
const holdsAll = (values: string[], others: string[]): boolean => others.every((other) => values.includes(other));
const eitherHoldsAll = (one: string[], other: string[]): boolean => holdsAll(one, other) || holdsAll(other, one);

/** Whether any two of them count the same thing differently. A title may leave out what another states. */
export function contradict(all: Iterable<Figures>): boolean {
  const distinct = new Set<string>();
  for (const figures of all) for (const figure of figures.split(' ')) distinct.add(figure);
  const stated = new Map<string, string[]>();
  for (const figure of distinct) {
    const kind = figure.slice(0, figure.indexOf('='));
    const earlier = stated.get(kind);
    if (earlier?.some((other) => !eitherHoldsAll(valuesOf(other), valuesOf(figure)))) return true;
    if (!earlier?.push(figure)) stated.set(kind, [figure]);
  }
  return false;
}

/** The stricter test, for offers that no identifier joins: one title has every number of the other, wherever it stands. */
export function haveSameNumbers(one: Figures, other: Figures): boolean {
  const numbersIn = (figures: Figures): string[] =>
    figures.split(' ').flatMap((figure) => (figure.startsWith('pack=') ? [] : valuesOf(figure)));
  return one === other || (!contradict([one, other]) && eitherHoldsAll(numbersIn(one), numbersIn(other)));
}

/** A title's words and numbers, with each measure in one spelling. */
export function wordsOfTitle(title: string): string[] {
  const tokens = tokensOf(title);
  const words = tokens.flatMap((token, at) => {
    if (!isNumber(token)) return isNumber(tokens[at - 1]) && UNITS.has(token) ? [] : token;
    const unit = UNITS.get(tokens[at + 1]);
    return numberOf(token, unit?.factor) + (unit?.base ?? '');
  });
  return [...new Set(words)].sort();
}
