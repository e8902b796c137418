import { Parser } from 'htmlparser2';
import type { Page } from '../page/page.js';

/** An `<a>` or a `<link>`, as the page wrote it. */
export interface Link {
  href: string;
  rel: string;
  text: string;
  /** Its `aria-label`, its `title`, or the `alt` of its image. */
  label: string;
  /** Its class and id. */
  names: string;
}

export interface PageLinks {
  /** What relative links are resolved against: the final URL, or `<base>`. */
  base: string;
  links: Link[];
}

const MAX_TEXT = 200;

export function readLinks({ url, html }: Page): PageLinks {
  const links: Link[] = [];
  let base: string | undefined;
  let open: Link | undefined;
  new Parser({
    onopentag(name, attributes) {
      const { href, rel = '' } = attributes;
      if (name === 'img' && open) open.label ||= attributes.alt ?? '';
      if (href === undefined) return;
      if (name === 'base') base ??= resolveLink(href, url);
      if (name !== 'a' && !(name === 'link' && /\bnext\b/i.test(rel))) return;
      const label = attributes['aria-label'] ?? attributes.title ?? '';
      const link = { href, rel, text: '', label, names: `${attributes.class ?? ''} ${attributes.id ?? ''}` };
      links.push(link);
      if (name === 'a') open = link;
    },
    ontext(text) {
      if (open && open.text.length < MAX_TEXT) open.text += text.trim() && ` ${text.trim()}`;
    },
    onclosetag(name) {
      if (name === 'a') open = undefined;
    },
  }).end(html);
  return { base: base ?? url, links };
}

/** The absolute address without its fragment, or undefined for what is no web page. */
export function resolveLink(href: string, base: string): string | undefined {
  const url = URL.parse(href, base);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  url.hash = url.username = url.password = '';
  return url.href;
}

/** Whether two addresses are on one host, with or without `www.`. */
export function isSameSite(one: string, other: string): boolean {
  const hostOf = (url: string): string => new URL(url).host.replace(/^www\./, '');
  return hostOf(one) === hostOf(other);
}
