import type { TreeBuilder } from './tree-builder.js';

/*
 * Finds the tags and texts of a page as the HTML standard's tokenizer does. A general tokenizer takes a step for every
 * character. This one leaps over text, scripts and attribute values, which are nine tenths of a page, with `indexOf`.
 */

const [BANG, QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER, QUESTION] = [...'!"\'/=>?'].map((sign) => sign.charCodeAt(0));
const COMMENT_END = /--!?>/g;

const isSpace = (code: number): boolean => code <= 32 && (code === 32 || (code >= 9 && code <= 13 && code !== 11));
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const endsName = (code: number): boolean => code === GREATER || code === SLASH || isSpace(code);

function endOfName(html: string, at: number): number {
  while (at < html.length && !endsName(html.charCodeAt(at))) at++;
  return at;
}

function skipSpace(html: string, at: number): number {
  while (at < html.length && isSpace(html.charCodeAt(at))) at++;
  return at;
}

/** Where a sign stands next, or else the end of the page. */
function nextOf(html: string, sign: string, from: number): number {
  const at = html.indexOf(sign, from);
  return at < 0 ? html.length : at;
}

function nextMatch(html: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(html)?.index ?? html.length;
}

/** Adds four offsets for each attribute of a start tag to `slots`, and gives the offset of the tag's `>`. */
function scanAttributes(html: string, at: number, slots: number[]): number {
  while (at < html.length) {
    let code = html.charCodeAt(at);
    if (code === GREATER) return at;
    const name = at++;
    if (code === SLASH || isSpace(code)) continue;
    while (at < html.length && (code = html.charCodeAt(at)) !== EQUALS && !endsName(code)) at++;
    const nameEnd = at;
    at = skipSpace(html, at);
    if (html.charCodeAt(at) !== EQUALS) {
      slots.push(name, nameEnd, 0, 0);
      continue;
    }
    const value = (at = skipSpace(html, at + 1));
    code = html.charCodeAt(at);
    if (code === QUOTE || code === APOSTROPHE) {
      at = nextOf(html, code === QUOTE ? '"' : "'", at + 1);
      slots.push(name, nameEnd, value + 1, at++);
    } else {
      while (at < html.length && (code = html.charCodeAt(at)) !== GREATER && !isSpace(code)) at++;
      slots.push(name, nameEnd, value, at);
    }
  }
  return html.length;
}

/** Reads a start tag, and the raw text after it if it has any. Gives the offset at which markup goes on. */
function scanStartTag(html: string, start: number, builder: TreeBuilder): number {
  const nameEnd = endOfName(html, start + 2);
  const firstSlot = builder.slots.length;
  const end = scanAttributes(html, nameEnd, builder.slots);
  if (end >= html.length) return end + 1;
  const rawTextEnd = builder.startTag(start, nameEnd, end, firstSlot);
  if (!rawTextEnd) return end + 1;
  const next = nextMatch(html, rawTextEnd, end + 1);
  if (next > end + 1) builder.text(end + 1, next);
  return next;
}

/** Gives the offset after a comment, a doctype, or anything else that browsers take for a comment. */
function skipComment(html: string, start: number): number {
  if (!html.startsWith('<!--', start)) return nextOf(html, '>', start) + 1;
  return nextOf(html, '>', nextMatch(html, COMMENT_END, start + 2)) + 1;
}

export function scan(html: string, builder: TreeBuilder): void {
  let textStart = 0;
  for (let at = html.indexOf('<'); at >= 0; at = html.indexOf('<', at)) {
    const code = html.charCodeAt(at + 1);
    const opens = isLetter(code);
    if (!opens && code !== SLASH && code !== BANG && code !== QUESTION) {
      at++;
      continue;
    }
    if (at > textStart) builder.text(textStart, at);
    if (opens) at = scanStartTag(html, at, builder);
    else if (code === SLASH && isLetter(html.charCodeAt(at + 2))) {
      const nameEnd = endOfName(html, at + 3);
      builder.endTag(at, nameEnd);
      at = (html.charCodeAt(nameEnd) === GREATER ? nameEnd : nextOf(html, '>', nameEnd)) + 1;
    } else at = skipComment(html, at);
    textStart = at;
  }
  if (textStart < html.length) builder.text(textStart, html.length);
  builder.finish(textStart > html.length);
}
