import { textsOf } from '../values/fields.js';
import { tallyOf } from '../page/statistics.js';
import type { Wrapper } from '../profile/wrapper.js';

/** A word in more of the records than this finds the same page again. */
const MAX_SHARE = 0.5;
const FUNCTION_WORDS = new Set([
  'with',
  'from',
  'your',
  'that',
  'this',
  'about',
  'into',
  'avec',
  'pour',
  'para',
  'eine',
  'oder',
]);

/** Words from the lexicon for a site's search: each should bring a page of records, and other ones than the rest. */
export function searchKeywords(wrappers: Wrapper[], count: number): string[] {
  let titles = wrappers
    .flatMap(({ lexicon, layouts }) => lexicon.records.flatMap((record) => textsOf(record, layouts[0].records.lead)))
    .map((title) => new Set(title.toLowerCase().match(/\p{sc=Han}{2}|\p{L}{4,}/gu)));
  const limit = Math.max(1, MAX_SHARE * titles.length);
  const keywords: string[] = [];
  while (keywords.length < count) {
    const usable = [...tallyOf(titles.flatMap((words) => [...words]))].filter(
      ([word, uses]) => uses <= limit && !FUNCTION_WORDS.has(word),
    );
    const [keyword] = usable.sort((one, other) => other[1] - one[1])[0] ?? [];
    if (!keyword) break;
    keywords.push(keyword);
    titles = titles.filter((words) => !words.has(keyword));
  }
  return keywords;
}
