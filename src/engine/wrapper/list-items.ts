import { AND_OTHERS, CREDIT } from '../vocabulary/lists.js';

/* What is true of lists in running text on any site, above all of lists of people. */

const NAME_SUFFIX = /^(?:[JS]r|II|III|IV|Ph\.? ?D|M\.?D|Esq|Inc|Ltd|LLC)\b/;
const NAME = /^\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|d[aeiu]|del|der|v[ao]n|l[ae])){1,4}$/u;
const NAME_SEPARATOR = /,? (?:and|&) |[,;] /;

export const isCredit = (word: string): boolean => CREDIT.is(word);
/** Two to five capitalised words. */
export const isFullName = (text: string): boolean => NAME.test(text);

/** "Jr." belongs to the item before its comma. */
export const continuesItem = (text: string): boolean => NAME_SUFFIX.test(text);
export const isItem = (text: string): boolean => /[\p{L}\p{N}]/u.test(text) && !AND_OTHERS.is(text);

/** Takes the site's own role words, and well-known ones, off the end of an item. */
export function withoutRoles(item: string, roles: string[]): string {
  const words = item.split(' ');
  const isRole = (word: string): boolean => roles.includes(word.toLowerCase()) || word.split(/[・·]/).every(isCredit);
  while (words.length > 1 && isRole(words.at(-1) as string)) words.pop();
  return words.join(' ');
}

/** Splits only where every part is a full name, so that "Marsh, Ida" and "Reed & Sons" stay whole. */
export function splitNames(item: string): string[] {
  const parts = item.split(NAME_SEPARATOR).filter(isItem);
  return parts.length > 0 && parts.every(isFullName) && !parts.some(continuesItem) ? parts : [item];
}
