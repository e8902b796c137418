import type { BrowserContext, Request, Route } from 'playwright-core';
import type { Client, Manners } from './client.js';
import { errorOfStatus, FetchError } from './fetch-error.js';
import type { Page } from '../engine/page/page.js';

/** A fetched page. One in a legacy encoding is shown from its bytes, as its scripts and their queries follow it. */
export interface Document extends Page {
  bytes?: Buffer;
}

/** What a page has asked for since it was opened. */
export interface Traffic {
  pending: Set<Request>;
  isOwnData(request: Request): boolean;
  lastActiveAt: number;
  /** Of the page's requests for its own site's data. */
  failures: FetchError[];
}

const NOT_NEEDED = new Set(['image', 'media', 'font', 'ping', 'eventsource', 'manifest']);
/** These are checked against robots.txt like pages. Scripts and styles are part of the page that names them. */
const DATA = new Set(['document', 'xhr', 'fetch']);
/** The client sets these itself, for each hop of a redirect. */
const CLIENTS_OWN = new Set(['cookie', 'user-agent', 'accept-encoding', 'content-length', 'host', 'connection']);
/** These describe the bytes as they travelled, not as they are handed over. */
const TRANSPORT = new Set(['content-encoding', 'content-length', 'transfer-encoding']);

function without(names: Set<string>, headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.has(name)));
}

/** Keeps the browser's cookies in step with the client's, since scripts send some back in a header against forgery. */
function shareCookies(
  context: BrowserContext,
  client: Client,
): {
  toBrowser(url: string): Record<string, string>;
  fromScripts(url: string): Promise<Record<string, string>>;
} {
  const latest = new Map<string, string>();
  const given = new Set<string>();
  return {
    toBrowser(url) {
      const lines = client.scriptCookies(url).flatMap((cookie) => {
        const id = `${cookie.domain} ${cookie.path} ${cookie.key}`;
        if (latest.get(id) === cookie.value) return [];
        latest.set(id, cookie.value);
        given.add(`${cookie.key}=${cookie.value}`);
        return String(cookie);
      });
      return lines.length > 0 ? { 'set-cookie': lines.join('\n') } : ({} as Record<string, string>);
    },
    async fromScripts(url) {
      const pairs = (await context.cookies(url)).map(({ name, value }) => `${name}=${value}`);
      const cookie = pairs.filter((pair) => !given.has(pair) && /^[ -~]*$/.test(pair)).join('; ');
      return cookie ? { cookie } : ({} as Record<string, string>);
    },
  };
}

/** Answers a browser's requests through the site's client, beginning with `document`, which is fetched already. */
export async function carryTraffic(
  context: BrowserContext,
  document: Document,
  client: Client,
  manners?: Manners,
): Promise<Traffic> {
  const { host } = new URL(document.url);
  const isOwnData = (request: Request): boolean =>
    DATA.has(request.resourceType()) && new URL(request.url()).host === host;
  const traffic: Traffic = { pending: new Set(), isOwnData, lastActiveAt: Date.now(), failures: [] };
  const cookies = shareCookies(context, client);
  let opened = false;

  async function forward(route: Route, request: Request): Promise<void> {
    const headers = { ...without(CLIENTS_OWN, request.headers()), ...(await cookies.fromScripts(request.url())) };
    const asked = {
      url: request.url(),
      method: request.method(),
      headers,
      body: request.postDataBuffer() ?? undefined,
      isIncidental: !isOwnData(request),
    };
    const { url, status, body, ...answer } = await client.request(asked, isOwnData(request) ? manners : undefined);
    if (status >= 400 && isOwnData(request)) traffic.failures.push(errorOfStatus(url, status));
    await route.fulfill({
      status,
      body,
      headers: { ...without(TRANSPORT, answer.headers), ...cookies.toBrowser(request.url()) },
    });
  }

  async function answer(route: Route, request: Request): Promise<void> {
    if (NOT_NEEDED.has(request.resourceType())) return route.abort();
    if (!opened) {
      opened = true;
      const { url, html, encoding, bytes } = document;
      const [charset, body] = encoding && bytes ? [encoding, bytes] : ['utf-8', html];
      return route.fulfill({ contentType: `text/html; charset=${charset}`, body, headers: cookies.toBrowser(url) });
    }
    traffic.pending.add(request);
    try {
      await forward(route, request);
    } catch (error) {
      if (error instanceof FetchError && isOwnData(request)) traffic.failures.push(error);
      await route.abort();
    } finally {
      traffic.pending.delete(request);
      traffic.lastActiveAt = Date.now();
    }
  }

  // A route that is answered after its page has closed throws, and no one waits for it any more.
  await context.route('**/*', (route, request) => answer(route, request).catch(() => {}));
  return traffic;
}
