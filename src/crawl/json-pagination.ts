import { isEmptyReply, listsIn } from '../engine/page/json-reply.js';
import type { Page } from '../engine/page/page.js';
import { FetchError } from './fetch-error.js';
import { isSameSite, resolveLink } from './links.js';
import { fillTemplate, pageNumberIn, placeholdersIn, withParameter } from './pagination.js';

/** A value that a reply has beside its records. */
interface Member {
  /** The keys that lead to it, in lower case and without punctuation: `meta nextcursor`. */
  path: string;
  key: string;
  value: string | number | boolean | null;
}

const MAX_DEPTH = 5;
const NEXT_ADDRESS = /next(?:page)?(?: ?(?:url|uri|link|href))?$/;
const CURSOR = /(?:^| )(?:next ?(?:page)?(?:cursor|token|offset|key)?|endcursor|after|cursor|continuation(?:token)?)$/;
const HAS_MORE = /(?:^| )(?:has(?:more|next)\w*|more)$/;
const LAST_PAGE = /(?:^| )(?:totalpages|pagecount|lastpage|pages|nbpages)$/;
const PAGE_NUMBER = /(?:^| )(?:(?:current)?page(?:number|index|no)?|number)$/;
const OFFSET = /^(?:offset|skip|start_?(?:index|at)?)$/i;
const TOTAL = /(?:^| )total(?:count|items|results|records)?$/;
/** Feeds of shop platforms that are paged by `page`, and do not say so. */
const PAGED_FEED = /\/products\.json$/;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const plain = (key: string): string => key.toLowerCase().replace(/[^a-z\d]/g, '');
const isGiven = ({ value }: Member): boolean => value !== null && value !== '' && typeof value !== 'boolean';

export function jsonOf({ html }: Page): object | undefined {
  if (!/^\s*[[{]/.test(html.slice(0, 200))) return undefined;
  try {
    return JSON.parse(html) as object;
  } catch {
    return undefined;
  }
}

/** A list holds records, whose own `next` is not the reply's, unless it is one of links that each have a `rel`. */
function membersOf(value: unknown, keys: string[] = []): Member[] {
  if (!isObject(value))
    return [{ path: keys.map(plain).join(' '), key: keys.at(-1)!, value: value as Member['value'] }];
  const entries = Array.isArray(value)
    ? value.flatMap((link): [string, unknown][] => (typeof link?.rel === 'string' ? [[link.rel, link]] : []))
    : Object.entries(value);
  return keys.length < MAX_DEPTH ? entries.flatMap(([key, inner]) => membersOf(inner, [...keys, key])) : [];
}

/** A list of filters beside the records may have a flag of its own. */
function saysNoMore(members: Member[]): boolean {
  const flags = members.flatMap(({ path, value }) => (HAS_MORE.test(path) ? [value] : []));
  return flags.includes(false) && !flags.includes(true);
}

/** A bare `cursor` may be the one that was sent, so it comes last. */
function cursorOf(members: Member[]): Member | undefined {
  const cursors = members.filter(({ path }) => CURSOR.test(path));
  const named = cursors.filter(({ path }) => /next|end|after/.test(path));
  return (named.length > 0 ? named : cursors).find(isGiven);
}

/** APIs take a cursor under the name that they give it, less the `next`. */
function parameterOf({ key, value }: Member): string {
  const name = key.replace(/^next[_-]?(.?)/i, (_, first: string) => first.toLowerCase());
  return /^end_?cursor$/i.test(name) ? 'after' : name || (typeof value === 'number' ? 'page' : 'cursor');
}

const recordCountOf = (json: object): number => Math.max(0, ...listsIn(json).map(({ length }) => length));

/** A reply that was asked for from an offset, or says where it starts, goes on after its last record. */
function nextByOffset(json: object, members: Member[], url: string): { next?: string; by?: 'guess' } | undefined {
  const sent = [...new URL(url).searchParams].map(([key, value]) => ({ key, value }));
  const offset = [...sent, ...members].find(({ key, value }) => OFFSET.test(key) && /^\d{1,7}$/.test(String(value)));
  if (!offset) return undefined;
  const next = Number(offset.value) + recordCountOf(json);
  // A `start` may count from 1.
  const total = members.find(({ path }) => TOTAL.test(path))?.value;
  const isOver = typeof total === 'number' && (/^start/i.test(offset.key) ? next > total : next >= total);
  return isOver ? {} : { next: withParameter(url, offset.key, next), by: 'guess' };
}

/** The address in a `Link` header's `rel="next"` (RFC 8288). */
export function nextByHeader({ url, headers }: Page): string | undefined {
  for (const [, href, parameters] of (headers?.link ?? '').matchAll(/<([^>]*)>([^<]*)/g)) {
    const [, quoted, bare] = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))/i.exec(parameters) ?? [];
    const next = /(?:^|\s)next(?:\s|$)/i.test(quoted ?? bare ?? '') ? resolveLink(href, url) : undefined;
    if (next && isSameSite(next, url)) return next;
  }
  return undefined;
}

/** The next page of a reply. It is a guess when the reply gives no address, and a `cursor` if it rests on one. */
export function nextInReply(json: object, url: string, number: number): { next?: string; by?: 'guess' | 'cursor' } {
  const members = membersOf(json);
  if (saysNoMore(members) || isEmptyReply(json)) return {};
  const address = members.find(
    ({ path, value }) => NEXT_ADDRESS.test(path) && /^(?:https?:|[/?])|\?\w+=/.test(String(value)),
  );
  const next = address && resolveLink(String(address.value), url);
  if (next && isSameSite(next, url)) return { next };
  // An API behind a proxy may name its inner host. That is not asked, but the list does go on.
  if (next) return { next: new URL(new URL(next).search, url).href, by: 'guess' };
  const cursor = cursorOf(members);
  if (cursor) return { next: withParameter(url, parameterOf(cursor), cursor.value), by: 'cursor' };
  const last = members.find(({ path, value }) => LAST_PAGE.test(path) && typeof value === 'number')?.value as
    number | undefined;
  const namesNoNext = ({ path, value }: Member): boolean => !value && (NEXT_ADDRESS.test(path) || CURSOR.test(path));
  const isOver = last === undefined ? members.some(namesNoNext) : number >= last;
  const { pathname, searchParams } = new URL(url);
  const byOffset = last === undefined && !searchParams.has('page') && nextByOffset(json, members, url);
  if (byOffset) return byOffset;
  const isPaged =
    last !== undefined ||
    searchParams.has('page') ||
    PAGED_FEED.test(pathname) ||
    members.some(({ path }) => path.endsWith('page') || HAS_MORE.test(path));
  if (isOver || !isPaged) return {};
  const countsFromZero = members.some(({ path, value }) => PAGE_NUMBER.test(path) && value === 0);
  const current = searchParams.has('page') ? pageNumberIn(url)! : countsFromZero ? 0 : number;
  return { next: withParameter(url, 'page', current + 1), by: 'guess' };
}

/** Fills a template from a reply: `{meta.next}` is the value there, and `{cursor}` whatever the reply calls its cursor. */
export function nextByCursor(template: string, page: Page, listingUrl: string, number: number): string | undefined {
  const json = jsonOf(page);
  const refuse = (why: string): FetchError =>
    new FetchError('no-cursor', `pagination takes a value from the last reply, but ${page.url} ${why}.`, page.url);
  if (!json) throw refuse('is not JSON');
  const members = membersOf(json);
  if (saysNoMore(members) || isEmptyReply(json)) return undefined;

  function valueOf(name: string): unknown {
    if (name === 'page') return number + 1;
    if (name === 'offset') {
      const sent = new URL(page.url).searchParams.get(/(\w+)=\{offset\}/.exec(template)?.[1] ?? '');
      return Number(sent) + recordCountOf(json!);
    }
    if (name === 'cursor') return cursorOf(members)?.value;
    const step = (value: unknown, key: string): unknown =>
      Array.isArray(value) ? value.at(Number(key)) : isObject(value) ? value[key] : undefined;
    const found = name.split('.').reduce(step, json);
    const [named, other] = [members.find(({ key }) => key === name), cursorOf(members)];
    if (found === undefined && !named && other) throw refuse(`has "${other.key}" and no "${name}"`);
    return found ?? named?.value;
  }

  const values = Object.fromEntries(placeholdersIn(template).map((name) => [name, valueOf(name) ?? '']));
  const isOver = Object.values(values).some((value) => value === '' || value === false);
  return isOver ? undefined : fillTemplate(template, listingUrl, values);
}
