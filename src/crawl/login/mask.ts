import { escapeUTF8 } from 'entities';
import type { SerializedCookieJar } from 'tough-cookie';
import type { Page } from '../../engine/page/page.js';

const MASK = '********';
/** A shorter cookie is a setting, not a session. */
const SHORTEST_TOKEN = 16;
/** Such a password could be part of a product's name or number, so it is masked only as an input's value. */
const COULD_BE_DATA = /^(?:\p{L}+|\d+|.{1,5})$/u;

/** The page without the secrets that it repeats, since pages are stored and shown. */
export function maskSecrets(page: Page, secrets: string[], jar?: SerializedCookieJar): Page {
  let { html } = page;
  for (const secret of secrets.filter(Boolean)) {
    const spellings = [secret, escapeUTF8(secret), encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)];
    const around = COULD_BE_DATA.test(secret) ? (text: string) => `value="${text}"` : (text: string) => text;
    for (const spelling of new Set(spellings)) html = html.replaceAll(around(spelling), around(MASK));
  }
  for (const { value = '', httpOnly } of jar?.cookies ?? []) {
    // In a link, the site needs it back.
    const masked = (found: string, at: number): string => (html[at - 1] === '=' ? found : MASK);
    if (httpOnly && value.length >= SHORTEST_TOKEN) html = html.replaceAll(value, masked);
  }
  return { ...page, html };
}
