/*
 * The one matcher of the engine's words. Texts, class names, ids and JSON keys are all brought to one form: words in
 * lower case, without accents or punctuation. So a phrase is listed once, as people write it.
 */

// prettier-ignore
export type Language =
  | 'en' | 'de' | 'fr' | 'es' | 'it' | 'pt' | 'nl' | 'sv' | 'da' | 'no' | 'fi' | 'pl' | 'cs' | 'hu' | 'ro'
  | 'el' | 'tr' | 'ru' | 'uk' | 'ar' | 'he' | 'id' | 'vi' | 'th' | 'ja' | 'zh' | 'ko';

/**
 * Phrases by language, with commas between them. `#` stands for any number, and `*` for part of a word. Those under
 * `markup` count only in names.
 */
export type Words = Partial<Record<Language | 'markup', string>>;

export interface Meaning {
  /** A text holds one of the phrases, as whole words. */
  in(text: string): boolean;
  /** A text is one of the phrases and no more. */
  is(text: string): boolean;
  starts(text: string): boolean;
  ends(text: string): boolean;
  /** A class list, an id or a key holds one of the phrases: `old price` is in `card__oldPrice` and in `oldprice`. */
  names(name: string | undefined): boolean;
}

/** These scripts do not set all words apart, so each character counts as one. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}`;
const WORD = new RegExp(String.raw`[[\p{L}\p{M}]--[${UNSPACED}]]+|[${UNSPACED}%]|\p{Nd}+(?:[.,]\p{Nd}+)*`, 'gv');
const ASCII_WORD = /[a-z]+|%|\d+(?:[.,]\d+)*/g;
const ACCENTS = /[\u0300-\u036f\u064b-\u0655\u00ad]/g;
const MAX_REMEMBERED = 5000;
const MAX_REMEMBERED_LENGTH = 300;

function wordsOf(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  const plain = text.normalize('NFKD').replace(ACCENTS, '').normalize('NFC').toLowerCase();
  return plain.replaceAll('ı', 'i').replaceAll('ς', 'σ').match(WORD) ?? [];
}

/** A site says the same few things in every record. */
export function remembering<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let result = known.get(text);
    if (result !== undefined) return result;
    result = compute(text);
    if (known.size >= MAX_REMEMBERED) known.clear();
    // A slice of a page, kept as a key, would keep the whole page alive.
    if (text.length <= MAX_REMEMBERED_LENGTH) known.set(structuredClone(text), result);
    return result;
  };
}

const textForm = remembering((text) => ` ${wordsOf(text).join(' ')} `);

/** No phrase reaches from one class of a list into the next. */
const nameForm = remembering((list) =>
  list
    .split(/\s+/)
    .map((name) => ` ${wordsOf(name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')).join(' ')} `)
    .join('|'),
);

function patternOf(phrase: string, space: string): string {
  if (phrase.trim()[0] === '*') return `[^ ]*${patternOf(phrase.trim().slice(1), space)}`;
  const partOf = (part: string): string =>
    part === '#'
      ? `${space}\\d[\\d.,]*`
      : part === '*'
        ? '[^ ]*'
        : wordsOf(part)
            .map((word) => space + word)
            .join('');
  return phrase
    .split(/([#*])/)
    .map(partOf)
    .join('')
    .slice(space.length);
}

function compile(lists: string[], space: string, before: string, after: string): (form: string) => boolean {
  let pattern: RegExp | undefined;
  const build = (): RegExp => {
    const phrases = lists.flatMap((list) => list.split(',')).map((phrase) => patternOf(phrase, space));
    return new RegExp(`${before} (?:${phrases.filter(Boolean).join('|') || '(?!)'}) ${after}`);
  };
  return (form) => (pattern ??= build()).test(form);
}

/** Makes a meaning of its words. Several tables may be given, so that one meaning can take in another's words. */
export function meaning(...tables: Words[]): Meaning {
  const spoken = tables.flatMap((table) => Object.values({ ...table, markup: '' }));
  const inText = (before: string, after: string): ((text: string) => boolean) => {
    const matches = compile(spoken, ' ', before, after);
    return (text) => matches(textForm(text));
  };
  const inName = compile(tables.flatMap(Object.values), ' ?', '', '');
  return {
    in: inText('', ''),
    is: inText('^', '$'),
    starts: inText('^', ''),
    ends: inText('', '$'),
    names: (name) => Boolean(name) && inName(nameForm(name as string)),
  };
}
