import { load } from 'cheerio/slim';
import type { Page } from '../page/page.js';
import { isSameSite, resolveLink, type Link, type PageLinks } from './links.js';

const NEXT_WORDS = [
  '(?:go to )?(?:the )?next(?: page| results?| \\d+(?: \\p{L}+)?)?',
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
const POSITION = /[?&;](?:\w*(?:start|offset|from|skip|cursor|after|page)\w*)=/i;

export const isTemplate = (pagination: string): boolean => pagination.includes('{page}');

export function pageNumberIn(url: string): number | undefined {
  const found = PAGE_NUMBER.exec(url);
  return found ? Number(found[1]) : undefined;
}

const looksPaged = (url: string): boolean => PAGE_NUMBER.test(url) || POSITION.test(url);

/** The links of a pager lead to the same listing, so `follow` leaves them to pagination. */
export function isPagerLink({ text, href }: Link): boolean {
  return !/\p{L}/u.test(text) && text !== '' && looksPaged(href);
}

/** A template that is only a query keeps the listing's other parameters. */
export function fillTemplate(template: string, listingUrl: string, number: number): string | undefined {
  const filled = template.replaceAll('{page}', String(number));
  if (!filled.startsWith('?')) return resolveLink(filled, listingUrl);
  const url = new URL(listingUrl);
  for (const [name, value] of new URLSearchParams(filled)) url.searchParams.set(name, value);
  return url.href;
}

export function nextBySelector(page: Page, base: string, selector: string): string | undefined {
  const found = load(page.html)(selector).first();
  const href = found.attr('href') ?? found.find('[href]').attr('href') ?? found.closest('a').attr('href');
  return href === undefined ? undefined : resolveLink(href, base);
}

/** The same listing with a counter or a query added, unlike a link to the brand "Next" or to the next product. */
function continues(current: string, url: string): boolean {
  const stem = (address: string): string =>
    new URL(address).pathname.replace(/(?:\/index)?(?:[/_-]\d{1,4})?(?:\.\w+|\/)?$/, '');
  return looksPaged(url) || stem(url) === stem(current);
}

/** The next page of a listing, by the surest sign that the page gives. `number` is this page's, counted from 1. */
export function findNextPage(current: string, { base, links }: PageLinks, number: number): string | undefined {
  const says = (pattern: RegExp) => (link: Link) => pattern.test(link.text.trim()) || pattern.test(link.label.trim());
  const numbered = new Set(links.filter(({ text }) => text.trim() === String(number + 1)).map(({ href }) => href));
  const isContinuation = (url: string): boolean => continues(current, url);
  // A bare number may as well be a shoe size, so its address must hold a page number or a position.
  const isNumbered = (url: string): boolean => looksPaged(url) || (isContinuation(url) && !url.includes('?'));
  const signs: [(link: Link) => boolean, (url: string) => boolean][] = [
    [({ rel }) => /\bnext\b/i.test(rel), () => true],
    [says(SAYS_NEXT), looksPaged],
    [({ href }) => numbered.has(href), isNumbered],
    [(link) => numbered.has(link.href) && says(SAYS_NEXT)(link), () => true],
    [says(SAYS_NEXT), isContinuation],
    [({ names }) => NAMED_NEXT.test(names), isContinuation],
    [says(SINGLE_ARROW), isContinuation],
    [says(DOUBLE_ARROW), isContinuation],
  ];
  for (const [fits, isPlausible] of signs) {
    const urls = links.filter(fits).flatMap(({ href }) => resolveLink(href, base) ?? []);
    const next = urls.find((url) => url !== current && isSameSite(url, current) && isPlausible(url));
    if (next) return next;
  }
  return undefined;
}
