import { escapeAttribute, escapeText } from 'entities';
import { InputError } from './input-error.js';
import type { Page } from './page.js';

/*
 * A JSON reply is written out as markup, so that all that works on a page works on it, selectors included. Each member
 * is a `<json>` element whose class is its key, and the items of the array `offers` have the class `offers-item`.
 */

const OPENING = /^\s*(?:\{\s*["}]|\[\s*[[{"\]])/;
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|[\w.+-]+/g;
const MAX_KEY_LENGTH = 60;
const MAX_LIST_DEPTH = 5;
/** Ordinary replies are about three times as long as markup. */
const MAX_GROWTH = 10;

export const looksLikeJson = (text: string): boolean => OPENING.test(text);

export function isJson(text: string): boolean {
  try {
    JSON.parse(text.trim());
    return true;
  } catch {
    return false;
  }
}

/** The lists of a reply, but for one of links that each have a `rel`. */
export function listsIn(value: unknown, depth = 0): unknown[][] {
  if (Array.isArray(value)) return value.some((link) => link?.rel) ? [] : [value];
  if (typeof value !== 'object' || value === null || depth >= MAX_LIST_DEPTH) return [];
  return Object.values(value).flatMap((inner) => listsIn(inner, depth + 1));
}

/** A reply that has its list, with nothing in it. An error has no list, or says that it is one. */
export function isEmptyReply(json: object): boolean {
  const lists = listsIn(json);
  const { error, success, ok } = json as Record<string, unknown>;
  return lists.length > 0 && lists.every((list) => list.length === 0) && !error && (success ?? ok) !== false;
}

/** A fourth decimal tells that the point of `1.299` does not group thousands, as it may on a page. */
const unambiguous = (literal: string): string => (/^-?[1-9]\d{0,2}\.\d{3}$/.test(literal) ? `${literal}0` : literal);

/**
 * Gives undefined for a text that is not JSON. It is read from its tokens, for parsing would round long identifiers and
 * reorder keys. A string of HTML that `isWhole` stays markup: "load more" replies bring their records so.
 */
export function jsonAsMarkup(
  { url, html: json }: Page,
  isWhole: (html: string) => boolean,
  maxBytes: number,
): string | undefined {
  if (!isJson(json)) return undefined;
  const contentOf = (text: string): string =>
    /^\s*<[a-z!]/i.test(text) && /<\/[a-z]/i.test(text) && !/<\/?json/i.test(text) && isWhole(text)
      ? text
      : escapeText(text);
  const outer: string[] = [];
  let [key, markup] = ['reply', ''];
  for (const [token, string, colon] of json.matchAll(TOKEN)) {
    const opening = `<json class="${key}">`;
    if (colon) key = escapeAttribute((JSON.parse(string) as string).slice(0, MAX_KEY_LENGTH).replace(/\s/g, '_'));
    else if (token === '{' || token === '[') {
      markup += opening;
      outer.push(key);
      if (!key.endsWith('-item')) key += '-item';
    } else if (token === '}' || token === ']') {
      markup += '</json>';
      key = outer.pop() as string;
    } else if (token !== 'null' && token !== '""') {
      markup += `${opening}${string ? contentOf(JSON.parse(string) as string) : unambiguous(token)}</json>`;
    }
    if (markup.length > MAX_GROWTH * maxBytes) {
      throw new InputError('page-too-large', `${url} holds too many values. Raise the limit maxPageBytes to read it.`);
    }
  }
  return markup;
}
