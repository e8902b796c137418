import { setMaxListeners } from 'node:events';
import { CookieJar, type Cookie } from 'tough-cookie';
import type { Page } from '../engine/page/page.js';
import { guardedAgent, resolvePublic } from './address-guard.js';
import { exchange, type Resource } from './exchange.js';
import { FetchError } from './fetch-error.js';
import { openProxy } from './proxy.js';
import { limitOf, type FetchSettings } from './settings.js';
import { joinCookies, siteHeaders } from './site-headers.js';

export interface PageRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** A page's script, style or advert, which tells nothing of the session. */
  isIncidental?: boolean;
}

/** Consulted around every hop of a request: robots.txt and the host's pace. */
export interface Manners {
  before(url: URL): Promise<void>;
  after(answer: Resource): Promise<void>;
}

/** Speaks HTTP for one site: its headers, its proxy, and the cookies that it sets along the way. */
export interface Client {
  settings: FetchSettings;
  userAgent: string;
  signal?: AbortSignal;
  /** Follows redirects, and returns the last answer whatever its status. `jar` takes the place of its own cookies. */
  request(request: PageRequest, manners?: Manners, jar?: CookieJar): Promise<Resource>;
  /** The cookies that the site has set, and lets its scripts read. */
  scriptCookies(url: string, jar?: CookieJar): Cookie[];
  /** The page as it may be stored and shown. */
  mask(page: Page): Page;
  close(): Promise<void>;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export function webUrl(text: string, base?: string): URL {
  const url = URL.parse(text, base);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new FetchError('bad-url', `"${text}" is not an http:// or https:// address.`, text);
  }
  url.hash = url.username = url.password = '';
  return url;
}

/** A proxy makes the connection itself, so names are checked beforehand. One that only the proxy knows passes. */
async function refusePrivate(...hosts: string[]): Promise<void> {
  for (const host of hosts) {
    await resolvePublic(host).catch((error: unknown) => {
      if (error instanceof FetchError) throw error;
    });
  }
}

/** Servers send UTF-8 in `Location`, and headers are read as Latin-1. */
function redirected(request: PageRequest, { url, status, headers }: Resource): PageRequest {
  const location = headers.location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  const target = webUrl(location, url).href;
  if (status < 307 && request.body !== undefined) return { url: target };
  if (new URL(target).origin === new URL(url).origin || !request.headers) return { ...request, url: target };
  const { cookie: _, authorization: __, ...others } = request.headers;
  return { ...request, url: target, headers: others };
}

export function openClient(settings: FetchSettings, ownUrls: string[], signal?: AbortSignal): Client {
  const site = siteHeaders(settings, ownUrls);
  const proxy = settings.proxy ? openProxy(settings.proxy) : undefined;
  const dispatcher = proxy?.dispatcher ?? guardedAgent(settings.allowPrivateNetwork);
  let ownJar: CookieJar | undefined;
  if (signal) setMaxListeners(0, signal);

  async function hop(url: URL, request: PageRequest, jar?: CookieJar): Promise<Resource> {
    const { method = 'GET', body } = request;
    if (proxy && !settings.allowPrivateNetwork) await refusePrivate(proxy.hostname, url.hostname);
    const given = site.forUrl(url);
    const headers = { ...given, ...request.headers };
    const cookie = joinCookies(given.cookie, (jar ?? ownJar)?.getCookieStringSync(url.href), request.headers?.cookie);
    if (cookie) headers.cookie = cookie;
    const { cookies, ...answer } = await exchange({ url, method, headers, body, dispatcher, signal }, settings);
    for (const line of cookies)
      (jar ?? (ownJar ??= new CookieJar())).setCookieSync(line, url.href, { ignoreError: true });
    return answer;
  }

  async function request(first: PageRequest, manners?: Manners, jar?: CookieJar): Promise<Resource> {
    const maxRedirects = limitOf(settings, 'maxRedirects');
    let next = first;
    for (let redirects = 0; redirects <= maxRedirects; redirects++) {
      const url = webUrl(next.url);
      await manners?.before(url);
      const answer = await hop(url, next, jar);
      await manners?.after(answer);
      if (!REDIRECTS.has(answer.status) || !answer.headers.location) return answer;
      next = redirected(next, answer);
    }
    const message = `${first.url} redirects more often than limits.maxRedirects (${maxRedirects}).`;
    throw new FetchError('too-many-redirects', message, first.url);
  }

  return {
    settings,
    userAgent: site.userAgent,
    signal,
    request,
    scriptCookies: (url, jar = ownJar) => jar?.getCookiesSync(url, { http: false, allPaths: true }) ?? [],
    mask: (page) => page,
    close: async () => void (await proxy?.close()),
  };
}
