import { isSameSite, resolveLink, type PageLinks } from './links.js';
import { isPagerLink } from './pagination.js';
import type { FollowSettings } from './settings.js';

/** `*` stands for any text. Done without a regular expression, which several stars would make slow. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [head, ...parts] = pattern.split('*');
  const tail = parts.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head)) return false;
  let at = head.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - at >= tail.length && text.endsWith(tail);
}

/** A pattern may be written over the path or the whole address, and with its letters escaped or not. */
export function isFollowed({ include, exclude = [] }: FollowSettings, url: string): boolean {
  const path = url.slice(url.indexOf('/', 'https://'.length));
  const fits = (pattern: string): boolean => {
    const escaped = pattern.replace(/[^\x21-\x7e]+/g, encodeURIComponent);
    return matchesPattern(escaped, /^https?:/.test(pattern) ? url : path);
  };
  return include.some(fits) && !exclude.some(fits);
}

export function linksToFollow(follow: FollowSettings, pageUrl: string, { base, links }: PageLinks): string[] {
  const hrefs = new Set(links.filter((link) => !isPagerLink(link)).map(({ href }) => href));
  const urls = new Set([...hrefs].flatMap((href) => resolveLink(href, base) ?? []));
  return [...urls].filter((url) => isFollowed(follow, url) && isSameSite(url, pageUrl));
}
