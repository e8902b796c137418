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
export function monthNumber(word: string, language?: string): number | undefined {
  const name = fold(word);
  const known = (language ? namesIn(language).get(name) : undefined) ?? english.get(name);
  return known ?? ((anyLanguage ??= namesInAnyLanguage()).get(name) || undefined);
}
