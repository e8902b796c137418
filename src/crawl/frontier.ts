import type { Page } from '../engine/page/page.js';
import type { Tree } from '../engine/page/tree.js';
import { withoutTracking } from '../engine/values/url.js';
import type { PageRequest } from './client.js';
import { follower, linksToFollow } from './follow.js';
import { jsonOf, nextByCursor, nextByHeader, nextInReply } from './json-pagination.js';
import { readLinks } from './links.js';
import type { Onward } from './page-memory.js';
import { fillTemplate, findNextPage, isTemplate, nextBySelector, pageNumberIn, takesCursor } from './pagination.js';
import { DEFAULT_FOLLOW_DEPTH, type CrawlSettings } from './settings.js';

/** A run of pages joined by pagination: a category, or the results of one search. */
export interface Listing {
  url: string;
  /** Links followed from a start page. */
  depth: number;
  /** Its pages so far. */
  ids: Set<string>;
  keys: Set<string>;
  digests: Set<string>;
  /** Pages in a row whose records could not be read. */
  unread: number;
}

export interface Target extends PageRequest {
  /** How it was found. A `guess` is a next page that no link names, so it may well not exist. */
  via: 'start' | 'search' | 'link' | 'next' | 'guess' | 'sitemap';
  /** Identifies it within a run, and from one run to the next. */
  id: string;
  listing: Listing;
  /** Its place in the listing, from 0. */
  index: number;
  /** Its address was made from a value in the reply before it. */
  isByCursor?: boolean;
}

function idOf({ url, body }: PageRequest): string {
  return withoutTracking(url.split('#')[0]) + (body === undefined ? '' : ` ${body}`);
}

export function firstPage(request: PageRequest, via: Target['via'], depth = 0): Target {
  const listing = {
    url: request.url,
    depth,
    ids: new Set<string>(),
    keys: new Set<string>(),
    digests: new Set<string>(),
    unread: 0,
  };
  return { ...request, via, id: idOf(request), listing, index: 0 };
}

export function laterPage({ listing, index }: Target, url: string, via: 'next' | 'guess'): Target {
  return { url, via, id: idOf({ url }), listing, index: index + 1 };
}

export function findOnward(
  { pagination = 'auto', follow }: CrawlSettings,
  target: Target,
  page: Page,
  parse: () => Tree,
): Onward {
  const seeksNext = pagination !== 'none' && !isTemplate(pagination);
  if (!seeksNext && !follow) return {};
  const links = readLinks(parse());
  const onward: Onward = follow ? { follow: linksToFollow(follow, links) } : {};
  if (!seeksNext) return onward;
  const number = Math.max(pageNumberIn(target.listing.url) ?? 1, 1) + target.index;
  if (takesCursor(pagination))
    return { ...onward, next: nextByCursor(pagination, page, target.listing.url, number), by: 'cursor' };
  if (pagination !== 'auto') return { ...onward, next: nextBySelector(page, links.base, pagination) };
  const [json, stated] = [jsonOf(page), nextByHeader(page)];
  if (json) return { ...onward, ...(stated ? { next: stated } : nextInReply(json, page.url, number)) };
  return { ...onward, next: findNextPage(links, number) ?? stated };
}

export function nextPage({ pagination = 'auto' }: CrawlSettings, target: Target, onward: Onward): Target | undefined {
  const { next, by } = onward;
  if (!isTemplate(pagination)) {
    return next ? { ...laterPage(target, next, by === 'guess' ? by : 'next'), isByCursor: by === 'cursor' } : undefined;
  }
  const { url: listingUrl } = target.listing;
  const url = fillTemplate(pagination, listingUrl, { page: (pageNumberIn(listingUrl) ?? 1) + target.index + 1 });
  return url ? laterPage(target, url, 'guess') : undefined;
}

export function followedPages({ follow }: CrawlSettings, { listing }: Target, onward: Onward): Target[] {
  if (!follow || listing.depth >= (follow.depth ?? DEFAULT_FOLLOW_DEPTH)) return [];
  return (onward.follow ?? []).map((url) => firstPage({ url }, 'link', listing.depth + 1));
}

/** A sitemap names its pages itself, so no links are followed from them. */
export function mappedPages({ follow, start }: CrawlSettings, urls: string[]): Target[] {
  const wanted = follow ? urls.filter(follower(follow, start[0])) : urls;
  return wanted.map((url) => firstPage({ url }, 'link', Infinity));
}
