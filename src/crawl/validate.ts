import { validateHeaderName, validateHeaderValue } from 'node:http';
import { createRequire } from 'node:module';
import { load } from 'cheerio/slim';
import type { CssNode } from 'css-tree';
import { succeeds } from '../config/building-blocks.js';
import type { Problem } from '../config/consistency.js';
import { isCharset } from './decode.js';
import { placeholdersIn } from './pagination.js';
import type { CrawlSettings } from './settings.js';

const isSelector = (text: string): boolean => succeeds(() => load('<a></a>')(text)) && !text.includes('<');

/** Those of CSS that can pick out a list or a button, and Playwright's own. cheerio has others, such as `:contains`. */
const BROWSER_PSEUDO_CLASS =
  /^(?:not|is|where|has|scope|root|empty|(?:first|last|only|nth|nth-last)-(?:child|of-type)|(?:en|dis)abled|checked|(?:any-)?link|defined|lang|dir|required|optional|visible|has-text|text|text-is|text-matches|nth-match|above|below|(?:left|right)-of|near)$/i;

/** A rendered page is searched by Playwright. */
function isBrowserSelector(text: string): boolean {
  // Loading it takes a tenth of a second, which every command would otherwise pay.
  const { find, parse }: typeof import('css-tree') = createRequire(import.meta.url)('css-tree');
  const isUnknown = (node: CssNode): boolean =>
    node.type === 'PseudoElementSelector' ||
    (node.type === 'PseudoClassSelector' && !BROWSER_PSEUDO_CLASS.test(node.name)) ||
    (node.type === 'IdSelector' && /^-?\d/.test(node.name));
  const read = (): CssNode => parse(text, { context: 'selectorList' });
  // The parser lets a selector end in a combinator.
  return /[^\s,>+~]\s*$/.test(text) && succeeds(read) && !find(read(), isUnknown);
}

/** What a schema cannot see. No message repeats a value that may be a secret. */
export function crawlProblems(site: CrawlSettings): Problem[] {
  const problems: Problem[] = [];
  const demand = (holds: boolean, path: string[], message: string): unknown =>
    holds || problems.push({ path, message });
  const { pagination = 'auto', search, charset, render, follow } = site;

  const isPagination =
    placeholdersIn(pagination).length > 0 || (isSelector(pagination) && !/^(?:https?:|[/?])/.test(pagination));
  demand(
    isPagination,
    ['pagination'],
    'must be auto, none, a CSS selector for the next link, or a URL with {page} in it, or with a {cursor} of the last reply',
  );
  demand(search?.includes('{keyword}') ?? true, ['search'], 'must have {keyword} where the search term goes');
  demand(
    charset === undefined || isCharset(charset),
    ['charset'],
    'must name a charset, such as utf-8 or windows-1252',
  );
  for (const name of ['waitFor', 'loadMore'] as const) {
    const selector = typeof render === 'object' ? render[name] : undefined;
    const message = 'must be a CSS selector that a browser knows. To go by text, write button:has-text("More")';
    demand(selector === undefined || isBrowserSelector(selector), ['render', name], message);
  }
  for (const name of ['include', 'exclude'] as const) {
    const areAnchored = (follow?.[name] ?? []).every((pattern) => /^(?:[/*]|https?:)/.test(pattern));
    demand(areAnchored, ['follow', name], 'takes patterns that begin with / or *, such as /category/*');
  }
  for (const kind of ['headers', 'cookies'] as const) {
    for (const [name, value] of Object.entries(site[kind] ?? {})) {
      const isSendable = succeeds(() => [validateHeaderName(name), validateHeaderValue(name, value)]);
      demand(isSendable, [kind, name], 'holds a line break or another character that HTTP does not allow there');
    }
  }
  const hasPassword = site.start.some((url) => URL.parse(url)?.username);
  demand(!hasPassword, ['start'], 'must not hold a user name or password: put them under auth');
  demand(!URL.parse(site.login?.url ?? '')?.username, ['login', 'url'], 'must not hold a user name: put it under form');
  return problems;
}
