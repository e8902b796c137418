import { matchAt } from './numeral.js';

/** Croatian is left out because its month names are those of other months in Polish and Czech. It needs a locale. */
const LANGUAGES = 'de fr es it pt nl sv da nb fi pl cs sk sl hu ro bg ru uk el tr id ca et lt lv ar he hi'.split(' ');
const ENGLISH = 'january february march april may june july august september october november december'.split(' ');

type MonthNames = Map<string, number>;

const fold = (word: string): string =>
  word
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f.]/g, '');

const english: MonthNames = new Map([
  ...ENGLISH.flatMap((name, index) => [[name, index + 1] as const, [name.slice(0, 3), index + 1] as const]),
  ['sept', 9],
]);
const byLanguage = new Map<string, MonthNames>();
let anyLanguage: MonthNames | undefined;

/** A month is spelt differently alone and after a day in many languages, so both forms are taken, long and short. */
function namesIn(language: string): MonthNames {
  let names = byLanguage.get(language);
  if (names) return names;
  byLanguage.set(language, (names = new Map()));
  for (const month of ['long', 'short'] as const) {
    for (const day of ['numeric', undefined] as const) {
      const format = new Intl.DateTimeFormat(language, { month, day, calendar: 'gregory', timeZone: 'UTC' });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find((part) => part.type === 'month')!.value;
        names.set(fold(name.replace(/^(?:de |d’)/, '')), index + 1);
      }
    }
  }
  return names;
}

/** Names that stand for different months in different languages are dropped. */
function namesInAnyLanguage(): MonthNames {
  const names: MonthNames = new Map();
  for (const language of LANGUAGES) {
    for (const [name, month] of namesIn(language)) names.set(name, (names.get(name) ?? month) === month ? month : 0);
  }
  return names;
}

/** 1 to 12. Other languages than English are loaded only once a word needs them. */
function monthNumber(word: string, language?: string): number | undefined {
  const name = fold(word);
  const known = (language ? namesIn(language).get(name) : undefined) ?? english.get(name);
  return known ?? ((anyLanguage ??= namesInAnyLanguage()).get(name) || undefined);
}

/** A date as a text writes it. */
export interface DateSpan {
  start: number;
  end: number;
  year: number;
  month?: number;
  day?: number;
  /** Set when `month` and `day` are two bare numbers in that order, and may be the other way round. */
  separator?: string;
  /** ISO 8601, from the `T` on. */
  time?: string;
  /** More than a number that could be a year. */
  marked: boolean;
}

const YEAR = String.raw`(?<year>[12]\d{3})`;
const ANY_YEAR = String.raw`(?<year>[12]\d{3}|\d\d)`;
const MONTH = String.raw`(?<month>\d\d?)`;
const DAY = String.raw`(?<day>\d\d?)`;
const NAME = String.raw`(?<!\p{L})(?<name>\p{L}[\p{L}\p{M}]{2,13})\.?`;
const ORDINAL = String.raw`(?:st|nd|rd|th|er|\.?[º°]|\.)?`;

/** The most precise first: a later spelling is sought only in the text that earlier ones left. */
const SPELLINGS = [
  String.raw`${YEAR}(?<mark>[-/.]) ?${MONTH}\k<mark> ?${DAY}`,
  String.raw`${MONTH}(?<separator>[-/.]) ?${DAY}\k<separator> ?${ANY_YEAR}`,
  String.raw`${DAY}${ORDINAL} ?(?:de |of |d['’])?${NAME},? ?(?:del? )?${YEAR}`,
  String.raw`${NAME} ?${DAY}${ORDINAL}(?: ?, ?| )${YEAR}`,
  String.raw`${DAY}(?<mark>[-/])${NAME}\k<mark>${ANY_YEAR}`,
  String.raw`${NAME}(?<mark>[-/])${DAY}\k<mark>${ANY_YEAR}`,
  String.raw`${YEAR} ?[年년] ?(?:${MONTH} ?[月월](?: ?${DAY} ?[日일])?)?`,
  String.raw`${DAY} (?:tháng|thg) ${MONTH}(?:,| năm) ${YEAR}`,
  String.raw`${YEAR}(?:\.? |-)${NAME}[ -]${DAY}`,
  String.raw`${DAY} ${NAME} '?(?<year>\d\d)$`,
  String.raw`${NAME} ${DAY}${ORDINAL}, '?(?<year>\d\d)$`,
  String.raw`${NAME}(?:,? |[-/])(?:del? |of )?${YEAR}`,
  String.raw`${YEAR}[-/](?<month>\d\d)(?![-/])`,
  String.raw`${MONTH}[-/.]${YEAR}`,
  String.raw`(?<bare>)(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)`,
  String.raw`(?<bare>)(?<year>1[4-9]\d\d|2[01]\d\d)`,
].map((spelling) => new RegExp(String.raw`(?<!\d[-–/.]|\d(?=\d))(?:${spelling})(?!(?<=\d)[.:]?\d)`, 'gu'));

const MAY_HOLD_A_DATE = /\d{4}|\d[-/.,] ?'?\d|\d[-/ ]\D{3,15}\d\d/;
const TIME =
  /(?:T|,? (?:at |um |à |a las |às |[-–@|] )?)(\d\d?)(?:[:h](\d\d)(:\d\d(?:\.\d+)?)?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?(?: ?(Z|UTC|GMT)(?![a-z]))?(?: ?([+-](?:0\d|1[0-4]))(?::?(00|30|45))?(?![\d:]))?/iy;

/** Without a clock, two digits follow POSIX: 69 to 99 are in the 1900s. */
const fullYear = (year: string): number => Number(year) + (year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900);

export const twoDigits = (number: number): string => String(number).padStart(2, '0');

export function isOnCalendar(year: number, month = 1, day = 1): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= new Date(Date.UTC(year, month, 0)).getUTCDate();
}

function readTime(text: string, span: DateSpan): void {
  const match = matchAt(TIME, text, span.end);
  if (!match) return;
  const [whole, hours, minutes = '00', seconds = '', half, utc, offsetHours, offsetMinutes = '00'] = match;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  if (Number(hours) > 23 || Number(minutes) > 59 || Number(seconds.slice(1)) >= 60) return;
  // Without seconds or a zone's name, "10:00-12:00" is a span of time.
  const hasOffset = offsetHours && (seconds || utc || whole[0] === 'T');
  const offset = hasOffset ? `${offsetHours}:${offsetMinutes}` : utc ? 'Z' : '';
  span.time = `T${twoDigits(hour)}:${minutes}${seconds}${offset === '+00:00' ? 'Z' : offset}`;
  span.end += whole.length;
}

function toSpan(text: string, match: RegExpExecArray, language?: string): DateSpan | undefined {
  const { name, separator, bare, ...digits } = match.groups!;
  const month = name ? monthNumber(name, language) : digits.month ? Number(digits.month) : undefined;
  if (name && !month) return undefined;
  const year = fullYear(digits.year);
  const day = digits.day ? Number(digits.day) : undefined;
  if (!isOnCalendar(year, month, day) && !(separator && isOnCalendar(year, day, month))) return undefined;
  const end = match.index + match[0].trimEnd().length;
  const span = { start: match.index, end, year, month, day, separator, marked: bare === undefined };
  if (day) readTime(text, span);
  return span;
}

/** The dates in a text, in order. `text` must have been through `withPlainDigits`. */
export function findDateSpans(text: string, language?: string): DateSpan[] {
  if (!MAY_HOLD_A_DATE.test(text)) return [];
  const spans: DateSpan[] = [];
  // Patterns that ignore the case of all Unicode's letters take very long to compile.
  const lower = text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  let taken: Uint8Array | undefined;
  for (const spelling of SPELLINGS) {
    spelling.lastIndex = 0;
    for (let match = spelling.exec(lower); match; match = spelling.exec(lower)) {
      const overlaps = taken?.subarray(match.index, spelling.lastIndex).includes(1);
      const span = overlaps ? undefined : toSpan(text, match, language);
      if (!span) continue;
      if (span.end - span.start === text.length) return [span];
      spans.push(span);
      (taken ??= new Uint8Array(text.length)).fill(1, span.start, span.end);
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}
