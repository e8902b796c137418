import type { FetchSettings } from './settings.js';

/** The name under which robots.txt can address Rewrap. */
export const ROBOT_NAME = 'Rewrap';

const DEFAULT_HEADERS = {
  'user-agent': `${ROBOT_NAME}/1 (catalog monitor; obeys robots.txt)`,
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
  'accept-encoding': 'gzip, br',
};

/** Any other header of a site's may be a secret. */
const HARMLESS = ['user-agent', 'accept', 'accept-language'];

export interface SiteHeaders {
  forUrl(url: URL): Record<string, string>;
  userAgent: string;
}

/** A site's headers, cookies and password go to the origins of `ownUrls` and to their HTTPS twins, and nowhere else. */
export function siteHeaders({ headers = {}, cookies = {}, auth }: FetchSettings, ownUrls: string[]): SiteHeaders {
  const given = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  const foreign = { ...DEFAULT_HEADERS, ...Object.fromEntries(given.filter(([name]) => HARMLESS.includes(name))) };
  const own: Record<string, string> = { ...DEFAULT_HEADERS, ...Object.fromEntries(given) };
  const cookie = joinCookies(own.cookie, ...Object.entries(cookies).map(([name, value]) => `${name}=${value}`));
  if (cookie) own.cookie = cookie;
  if (auth) own.authorization = basicAuthorization(auth.username, auth.password);
  const origins = new Set(
    ownUrls.map((url) => new URL(url)).flatMap(({ origin, host }) => [origin, `https://${host}`]),
  );
  return { forUrl: (url) => (origins.has(url.origin) ? own : foreign), userAgent: own['user-agent'] };
}

export const basicAuthorization = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

const nameOf = (cookie: string): string => cookie.split('=')[0].trim();

/** Joins `Cookie` headers. A cookie in a later one takes the place of those with its name in the earlier ones. */
export function joinCookies(...headers: (string | undefined)[]): string {
  let cookies: string[] = [];
  for (const header of headers) {
    const newer = header?.split(/;\s*/).filter(Boolean) ?? [];
    const renewed = new Set(newer.map(nameOf));
    cookies = [...cookies.filter((cookie) => !renewed.has(nameOf(cookie))), ...newer];
  }
  return cookies.join('; ');
}
