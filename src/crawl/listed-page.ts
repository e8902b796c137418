import { escapeAttribute } from 'entities';
import type { Page } from '../engine/page/page.js';

const HEAD = /<head\b[^>]*>|<html\b[^>]*>(?!\s*<head)/i;

/**
 * A product's page under the address that a person listed, which names its record and may select a variant, wherever a
 * redirect led. Its links still resolve as they did.
 */
export function asListed(page: Page, url: string): Page {
  if (url.split('#')[0] === page.url || /<base\b/i.test(page.html)) return { ...page, url };
  return { ...page, url, html: page.html.replace(HEAD, (tag) => `${tag}<base href="${escapeAttribute(page.url)}">`) };
}
