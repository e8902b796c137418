import { load } from 'cheerio/slim';
import type { Page } from '../engine/page/page.js';
import { encodeForm, withEncodedQuery } from '../engine/page/query.js';
import type { PageRequest } from './client.js';
import { formEncoding, legacyEncoding } from './decode.js';
import { isSameSite, resolveLink } from './links.js';
import type { CrawlSettings } from './settings.js';

/** Makes the request that searches a site for a keyword. */
export type Search = (keyword: string) => PageRequest;

const TEXT_BOX = 'input[name]:is(:not([type]), [type=text i], [type=search i])';
/** A form with one of these logs in, subscribes or sends a message, and must never be submitted. */
const PERSONAL = 'textarea, input:is([type=password i], [type=email i], [type=file i], [type=tel i], [name*=mail i])';
const QUERY_NAME = /^(?:q|s|k|kw|qu|query|term|terms|text)$/i;
const SEARCH_WORD = /search|keyword|query|find|such|recherch|busca|cerca|zoek/i;

export function searchByTemplate(template: string, base: string, encoding?: string): Search {
  return (keyword) => {
    // What is beyond ASCII is left for later, as the keyword may stand in the path or in the query.
    const filled = template.replaceAll('{keyword}', keyword.replace(/[\0-\x7f]+/g, encodeURIComponent));
    return { url: new URL(withEncodedQuery(filled, encoding), base).href };
  };
}

/** The page's own search form, filled in as a browser would. */
export function searchByForm(page: Page): Search | undefined {
  const $ = load(page.html);
  const base = resolveLink($('base[href]').attr('href') ?? '', page.url) ?? page.url;
  for (const element of $('form')) {
    const form = $(element);
    const box = form.find(TEXT_BOX).first();
    const name = box.attr('name');
    const action = resolveLink(form.attr('action') || page.url, base);
    if (!name || !action || !isSameSite(action, page.url) || form.find(PERSONAL).length > 0) continue;
    const isPost = form.attr('method')?.toLowerCase() === 'post';
    const hints = [
      name,
      box.attr('type'),
      box.attr('placeholder'),
      ...['action', 'role', 'id', 'class'].map((key) => form.attr(key)),
    ];
    // A POST may change something, so a short field name alone is not enough for it.
    if (!SEARCH_WORD.test(hints.join(' ')) && (isPost || !QUERY_NAME.test(name))) continue;
    const fields = form.serializeArray().map((field): [string, string] => [field.name, field.value]);
    return (keyword) => {
      const query = new URLSearchParams(fields);
      query.set(name, keyword);
      const body = encodeForm(query, formEncoding(page, form.attr('accept-charset')));
      if (!isPost) return { url: `${action.split('?')[0]}?${body}` };
      const headers = { 'content-type': 'application/x-www-form-urlencoded' };
      return { url: action, method: 'POST', headers, body };
    };
  }
  return undefined;
}

/** The site's `search` template, or else the first search form on one of `pages`. */
export function findSearch(site: CrawlSettings, pages: Page[]): Search | undefined {
  if (site.search)
    return searchByTemplate(site.search, site.start[0], legacyEncoding(site.charset) ?? pages[0]?.encoding);
  for (const page of pages) {
    const search = searchByForm(page);
    if (search) return search;
  }
  return undefined;
}
