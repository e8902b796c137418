import { load } from 'cheerio/slim';
import type { Page } from '../engine/page/page.js';
import { withEncodedQuery } from '../engine/page/query.js';
import type { Tree } from '../engine/page/tree.js';
import { isSameSite, linkLabel, linkText, resolveLink, type Link, type PageLinks } from './links.js';

const NEXT_WORDS = [
  '(?:go to )?(?:the )?next(?: ?page| results?| \\d+(?: \\p{L}+)?)?',
  '(?:load|show|view|see) more(?: products| results| items)?|more results|older(?: posts| entries)?',
  'weiter|vor(?:wärts)?|nächste(?: seite)?|(?:page )?suivante?|(?:página )?siguiente|(?:pagina )?successiv[ao]|avanti',
  'próxim[ao](?: página)?|seguinte|volgende(?: pagina)?|nästa(?: sida)?|næste(?: side)?|neste(?: side)?|seuraava',
  'następna(?: strona)?|další|sonraki|далее|впер[её]д|следующая(?: страница)?|次へ|次のページへ?|次|下一[页頁]|다음(?: 페이지)?',
];
const SAYS_NEXT = new RegExp(`^[^\\p{L}\\d]*(?:${NEXT_WORDS.join('|')})[^\\p{L}\\d]*$`, 'iu');
const NAMED_NEXT = /(?:^|[\s_-])next(?:$|[\s_-]|page|link|btn|button)|[a-z]Next\b/;
const SINGLE_ARROW = /^[›>→❯⟩▶►]$/;
/** Beside a single arrow it means "last", so it comes after it. */
const DOUBLE_ARROW = /^(?:»|>>|››)$/;

const PAGE_NUMBER =
  /[?&;/_-](?:p|pg|pn|paged?|page_?(?:no|num|number|index)|seite|pagina|strona)[=/_-]?(\d+)(?![\da-z])/i;
const POSITION = /[?&;]\w{0,20}(?:start|offset|from|skip|cursor|after|page)\w{0,20}=/i;

const PLACEHOLDER = /\{([\w@.:-]+)\}/g;

export const placeholdersIn = (pagination: string): string[] =>
  [...pagination.matchAll(PLACEHOLDER)].map(([, name]) => name);
/** The next address needs a value from the last reply. */
export const takesCursor = (pagination: string): boolean => placeholdersIn(pagination).some((name) => name !== 'page');
/** The next address needs only a page number. */
export const isTemplate = (pagination: string): boolean => pagination.includes('{page}') && !takesCursor(pagination);

export const saysNext = (text: string): boolean => SAYS_NEXT.test(text) || SINGLE_ARROW.test(text);

export function pageNumberIn(url: string): number | undefined {
  const found = PAGE_NUMBER.exec(url);
  return found ? Number(found[1]) : undefined;
}

const looksPaged = (url: string): boolean => PAGE_NUMBER.test(url) || POSITION.test(url);

/** The links of a pager lead to the same listing, so `follow` leaves them to pagination. */
export function isPagerLink(tree: Tree, link: Link): boolean {
  return looksPaged(link.href) && /^\P{L}+$/u.test(linkText(tree, link));
}

/** The other parameters stay byte for byte. `searchParams.set` would write them all anew, as UTF-8. */
export function withParameter(address: string, name: string, value: unknown): string {
  const url = new URL(address);
  const pairs = url.search.slice(1).split('&').filter(Boolean);
  const isNamed = (pair: string): boolean => new URLSearchParams(pair).has(name);
  const at = pairs.findIndex(isNamed);
  const others = pairs.filter((pair) => !isNamed(pair));
  others.splice(at < 0 ? others.length : at, 0, String(new URLSearchParams({ [name]: String(value) })));
  url.search = others.join('&');
  return url.href;
}

/** A template that is only a query keeps the listing's other parameters. */
export function fillTemplate(
  template: string,
  listingUrl: string,
  values: Record<string, unknown>,
): string | undefined {
  const filled = template.replace(PLACEHOLDER, (_, name: string) => encodeURIComponent(String(values[name])));
  if (!filled.startsWith('?')) return resolveLink(filled, listingUrl);
  return [...new URLSearchParams(filled)].reduce((url, [name, value]) => withParameter(url, name, value), listingUrl);
}

export function nextBySelector(page: Page, base: string, selector: string): string | undefined {
  const found = load(page.html)(selector).first();
  const href = found.attr('href') ?? found.find('[href]').attr('href') ?? found.closest('a').attr('href');
  return href === undefined ? undefined : resolveLink(withEncodedQuery(href, page.encoding), base);
}

/** The same listing with a counter or a query added, unlike a link to the brand "Next" or to the next product. */
function continues(current: string, url: string): boolean {
  const stem = (address: string): string =>
    new URL(address).pathname.replace(/(?:\/index)?(?:[/_-]\d{1,4})?(?:\.\w+|\/)?$/, '');
  return looksPaged(url) || stem(url) === stem(current);
}

/** The next page of a listing, by the surest sign that the page gives. `number` is this page's, counted from 1. */
export function findNextPage({ tree, base, links }: PageLinks, number: number): string | undefined {
  const current = tree.page.url;
  const firstOf = (candidates: Link[], isPlausible: (url: string) => boolean = () => true): string | undefined =>
    candidates
      .flatMap(({ href }) => resolveLink(href, base) ?? [])
      .find((url) => url !== resolveLink('', current) && isSameSite(url, current) && isPlausible(url));
  const having = (name: string, pattern: RegExp): Link[] =>
    links.filter(({ node }) => pattern.test(tree.attribute(node, name) ?? ''));
  const declared = firstOf(having('rel', /\bnext\b/i));
  if (declared) return declared;

  const texts = links.map((link) => linkText(tree, link));
  const saying = (pattern: RegExp): Link[] =>
    links.filter((link, at) => pattern.test(texts[at]) || pattern.test(linkLabel(tree, link)));
  const named = saying(SAYS_NEXT);
  const numbered = links.filter((_, at) => texts[at] === String(number + 1));
  const numberedHrefs = new Set(numbered.map(({ href }) => href));
  const isContinuation = (url: string): boolean => continues(current, url);
  return (
    firstOf(named, looksPaged) ??
    // A bare number may as well be a shoe size, so its address must hold a page number or a position.
    firstOf(numbered, (url) => looksPaged(url) || (isContinuation(url) && !url.includes('?'))) ??
    firstOf(named.filter(({ href }) => numberedHrefs.has(href))) ??
    firstOf(named, isContinuation) ??
    firstOf([...having('class', NAMED_NEXT), ...having('id', NAMED_NEXT)], isContinuation) ??
    firstOf([...saying(SINGLE_ARROW), ...saying(DOUBLE_ARROW)], isContinuation)
  );
}
