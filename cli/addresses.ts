import { statSync } from 'node:fs';
import { readAddresses, refuseUnlessUsable, skippedText } from '../src/config/addresses.js';
import { tell } from './terminal.js';

/** No host ends so, and a mistyped file must not be looked up as one. */
const FILE_NAME = /^(?!https?:)[^]*\.(?:csv|tsv|txt|xlsx?|ods)$/i;

const isFile = (typed: string): boolean =>
  FILE_NAME.test(typed) || (!/^https?:/i.test(typed) && Boolean(statSync(typed, { throwIfNoEntry: false })?.isFile()));

/** The arguments, with each file's addresses in its place. */
export function withListed(typed: string[]): string[] {
  return typed.flatMap((each) => {
    if (!isFile(each)) return each;
    const list = readAddresses(each);
    refuseUnlessUsable(list);
    for (const { line, text } of list.skipped) tell(`${each}, line ${line}: ${skippedText(text)}`);
    return list.urls;
  });
}
