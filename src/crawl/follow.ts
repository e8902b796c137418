import { isSameSite, type PageLinks } from './links.js';
import { isPagerLink } from './pagination.js';
import type { FollowSettings } from './settings.js';

/** A path that resolving would leave as it is. Most of a page's links are such, and parsing them all is slow. */
const PLAIN_PATH = /^(?:\/[\w~-][\w.~-]*)+\/?(?:\?[\w.~=&%-]+)?$/;

/** `*` stands for any text. Done without a regular expression, which several stars would make slow. */
export function patternMatcher(pattern: string): (text: string) => boolean {
  const [head, ...parts] = pattern.split('*');
  const tail = parts.pop();
  return (text) => {
    if (tail === undefined) return text === head;
    if (!text.startsWith(head)) return false;
    let at = head.length;
    for (const part of parts) {
      at = text.indexOf(part, at);
      if (at < 0) return false;
      at += part.length;
    }
    return text.length - at >= tail.length && text.endsWith(tail);
  };
}

/** A pattern may be written over the path or the whole address, and with its letters escaped or not. */
function anyOf(patterns: string[]): (origin: string, path: string) => boolean {
  const matchers = patterns.map((pattern) => {
    const matches = patternMatcher(pattern.replace(/[^\x21-\x7e]+/g, encodeURIComponent));
    return /^https?:/.test(pattern)
      ? (origin: string, path: string) => matches(origin + path)
      : (_: string, path: string) => matches(path);
  });
  return (origin, path) => matchers.some((matches) => matches(origin, path));
}

/** Gives the address that a link leads to, if it is to be followed. */
export function follower(
  { include, exclude = [] }: FollowSettings,
  base: string,
): (href: string) => string | undefined {
  const [isIncluded, isExcluded] = [anyOf(include), anyOf(exclude)];
  const wanted = (origin: string, path: string): string | undefined =>
    isIncluded(origin, path) && !isExcluded(origin, path) ? origin + path : undefined;
  const baseOrigin = new URL(base).origin;
  return (href) => {
    if (PLAIN_PATH.test(href)) return wanted(baseOrigin, href);
    const url = URL.parse(href, base);
    return url && /^https?:$/.test(url.protocol) ? wanted(url.origin, url.pathname + url.search) : undefined;
  };
}

export function linksToFollow(follow: FollowSettings, { tree, base, links }: PageLinks): string[] {
  const leadsTo = follower(follow, base);
  const urls = new Set<string>();
  for (const link of links) {
    const url = leadsTo(link.href);
    if (url && tree.tag[link.node].name === 'a' && !isPagerLink(tree, link)) urls.add(url);
  }
  return [...urls].filter((url) => isSameSite(url, tree.page.url));
}
