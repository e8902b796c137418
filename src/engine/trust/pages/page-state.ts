import type { Page } from '../../page/page.js';
import { pageTitle, visibleText } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { findTyped } from '../../values/find.js';
import type { Reason } from '../verdict.js';
import { NOTICES, type Notice } from './notices.js';

/** What a visitor sees of a page. */
export interface PageView {
  title: string;
  text: string;
}

export interface PageState {
  state: 'unavailable' | 'empty';
  reason: Reason;
}

/** Characters of text. A notice is most of a brief page; on a longer one the same words are a footer or a record. */
const BRIEF = 700;
const BARE = 140;
const BLANK = 20;
/**
 * With more than this a page is a catalog, whatever else it says. A notice may stand between the site's own menus and
 * footer, and an empty listing keeps its filters and delivery charges too.
 */
const LIMITS = { unavailable: { characters: 3000, prices: 2 }, empty: { characters: 20_000, prices: 5 } };
const DELIVERY_TERMS = /(?:delivery|shipping|versand|livraison|envío|orders?)\D* (?:over|above|from|ab|dès|de) $/i;
const MOST_DATES = 5;
const LOGIN_TITLE = /log ?in|sign[ -]?in|anmeld|connexion|sesión|accedi|вход/i;

const STATUS_CAUSES: Record<number, string> = {
  401: 'the site asks for a login',
  403: 'the site refuses access',
  404: 'the page does not exist',
  410: 'the page is gone',
  429: 'the site asks for fewer requests',
  503: 'the site is down or overloaded',
};

/** Headers by which a firewall says that it answered in place of the site. */
const CHALLENGE_HEADERS: Record<string, RegExp> = {
  'cf-mitigated': /challenge/i,
  'x-amzn-waf-action': /challenge|captcha/i,
  'x-vercel-mitigated': /challenge|deny/i,
};

/** Markup that only a challenge page has. Scripts that the same vendors add to ordinary pages are not here. */
const CHALLENGE_MARKUP =
  /cf-browser-verification|_cf_chl_opt|id=["']?challenge-form|captcha-delivery\.com|id=["']?px-captcha|_Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)|AwsWafIntegration\.\w+|id=["']?sec-if-cpt|anubis_challenge|<form[^>]{0,200}action=[^ >]{0,200}captcha/i;
const CAPTCHA_WIDGET = /class=["'][^"']{0,80}\b(?:g-recaptcha|h-captcha|cf-turnstile)\b/i;
const PASSWORD_BOX = /<input[^>]{0,300}type=["']?password/i;
const SCRIPT = /<script/i;
const NOSCRIPT = /<noscript[^>]{0,200}>(?:(?!<\/noscript)[^]){0,600}javascript/i;

/** What the response says of itself, whatever its body holds. */
export function refusedByServer({ url, status, headers = {} }: Page): Reason | undefined {
  const challenge = Object.keys(CHALLENGE_HEADERS).find((name) => CHALLENGE_HEADERS[name].test(headers[name] ?? ''));
  if (challenge) {
    const found = `${challenge}: ${headers[challenge]}`;
    return { code: 'robot-check', message: `${url} answered with a robot check (${found}).`, found };
  }
  if (status === undefined || status < 400) return undefined;
  const cause = STATUS_CAUSES[status] ?? (status >= 500 ? 'the site has a fault' : 'the site refused the request');
  return { code: 'http-status', message: `${url} answered HTTP ${status}: ${cause}.`, expected: 200, found: status };
}

/** Prices that may be a record's. Those of an empty basket or of delivery are on every page of a shop. */
function countPrices(text: string): number {
  return findTyped('price', text).filter(({ start, end, marked }) => {
    const price = text.slice(start, end);
    const isPrice = (marked || /[.,]\d\d$/.test(price)) && /[1-9]/.test(price);
    return isPrice && !DELIVERY_TERMS.test(text.slice(Math.max(0, start - 40), start));
  }).length;
}

function wordsOf(notice: Notice, title: string, text: string, prices: number): string | undefined {
  const limits = LIMITS[notice.state];
  if (text.length > limits.characters || prices > limits.prices) return undefined;
  // A priced page that is named "Access Denied" sells a book.
  if (prices > 0 && notice.state === 'unavailable') return notice.plain.exec(text)?.[0];
  const words =
    title.split(/ [|–—:·-] /).find((part) => notice.title?.test(part.trim())) ??
    (notice.plain.exec(text) ?? (text.length <= BRIEF ? notice.hint?.exec(text) : null))?.[0];
  return words && findTyped('date', text).filter((date) => date.marked).length <= MOST_DATES ? words : undefined;
}

function noticeInMarkup(html: string, title: string, text: string): string | undefined {
  if (text.length > BRIEF) return undefined;
  if (CHALLENGE_MARKUP.test(html)) return 'robot-check';
  if ((text.length < BARE || LOGIN_TITLE.test(title)) && PASSWORD_BOX.test(html)) return 'login-wall';
  if (text.length >= BARE) return undefined;
  if (CAPTCHA_WIDGET.test(html)) return 'robot-check';
  return NOSCRIPT.test(html) || (text.length < BLANK && SCRIPT.test(html)) ? 'needs-javascript' : undefined;
}

function stateOf({ state, code, what }: Notice, url: string, words?: string): PageState {
  const message = `${url} ${what}${words ? `: it says "${words}"` : ''}.`;
  return { state, reason: { code, message, ...(words && { found: words }) } };
}

/** Tells a robot check, login wall, error page or empty listing from a page that may hold records. */
export function classifyPage(page: Page, view: PageView): PageState | undefined {
  const refusal = refusedByServer(page);
  if (refusal) return { state: 'unavailable', reason: refusal };
  const text = view.text.replace(/\s+/g, ' ').replaceAll('’', "'").trim();
  if (text.length > LIMITS.empty.characters) return undefined;
  const prices = countPrices(text);

  const inMarkup = prices === 0 ? noticeInMarkup(page.html, view.title, text) : undefined;
  for (const notice of NOTICES) {
    const words = wordsOf(notice, view.title, text, prices);
    if (words || notice.code === inMarkup) return stateOf(notice, page.url, words);
  }
  if (text) return undefined;
  return { state: 'unavailable', reason: { code: 'blank-page', message: `${page.url} shows no text at all.` } };
}

function classify(tree: Tree): PageState | undefined {
  const { page } = tree;
  if (tree.listsNothing && !refusedByServer(page))
    return { state: 'empty', reason: { code: 'nothing-listed', message: `${page.url} lists nothing.` } };
  return classifyPage(page, { title: pageTitle(tree), text: visibleText(tree) });
}

/** Says so if a page is a robot check, an error page or an empty listing. */
export const stateOfPage = (tree: Tree): PageState | undefined => tree.memo(classify);
