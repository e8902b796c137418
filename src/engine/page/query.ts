import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';

/* A browser writes a query in the encoding of the page that it comes from, and a path always in UTF-8. */

/** The URL standard's "application/x-www-form-urlencoded percent-encode set". */
const ESCAPED_IN_FORMS = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';
const QUERY = /^([^?#]*\?)([^#]*)/;

const encodeParameter = (text: string, encoding = 'utf-8', spaceAsPlus = false): string =>
  percentEncodeAfterEncoding(encoding, text, ESCAPED_IN_FORMS, spaceAsPlus);

export const encodeForm = (values: Iterable<[string, string]>, encoding?: string): string =>
  [...values].map((pair) => pair.map((text) => encodeParameter(text, encoding, true)).join('=')).join('&');

/** A link as the page wrote it, ready for `URL`, which knows only UTF-8. */
export function withEncodedQuery(href: string, encoding?: string): string {
  if (!encoding) return href;
  const encode = (text: string): string => encodeParameter(text, encoding);
  return href.replace(QUERY, (_, path: string, query: string) => path + query.replace(/[^\0-\x7f]+/g, encode));
}
