import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { decompress } from './decompress.js';
import { FetchError, tooLarge } from './fetch-error.js';
import { limitOf, type FetchSettings } from './settings.js';

export interface Resource {
  url: string;
  status: number;
  /** Names in lower case. Cookies are left out, as pages are stored and shown. */
  headers: Record<string, string>;
  body: Buffer;
}

export interface Exchange {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string | Buffer;
  dispatcher: Dispatcher;
  signal?: AbortSignal;
}

interface Received {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A compressed body is first measured at this size, and again at each doubling, lest it unpack without end. */
const FIRST_MEASURED_BYTES = 256 * 1024;

const PROXY_REFUSED = 'the proxy wants another user name or password (HTTP status 407)';

const CAUSES: Record<string, string> = {
  ENOTFOUND: 'no host has that name',
  EAI_AGAIN: 'its name could not be looked up',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  UND_ERR_SOCKET: 'the connection was closed early',
  ETIMEDOUT: 'the connection timed out',
  UND_ERR_CONNECT_TIMEOUT: 'the connection timed out',
  UND_ERR_HEADERS_OVERFLOW: 'its headers are larger than a browser accepts',
  EHOSTUNREACH: 'there is no route to its host',
  ENETUNREACH: 'there is no route to its host',
  CERT_HAS_EXPIRED: 'its certificate has expired',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another name',
};

/** OpenSSL and the HTTP parser have hundreds of codes, with messages that are for their own developers. */
function causeOf({ code = '', name, message }: NodeJS.ErrnoException): string {
  if (code in CAUSES) return CAUSES[code];
  if (code.startsWith('Z_') || code.startsWith('ERR__ERROR_')) return 'its compressed body is damaged or cut short';
  if (/CERT|SIGNATURE/.test(code)) return 'its certificate is not signed by an authority that this machine trusts';
  if (/^(ERR_SSL|ERR_TLS|EPROTO$)/.test(code))
    return 'no secure connection could be made. If the site has no HTTPS, use http://';
  return name === 'HTTPParserError' ? 'its answer is not HTTP' : message || code;
}

const encodingOf = (headers: IncomingHttpHeaders): string => String(headers['content-encoding'] ?? '');

/** By undici's own callbacks: a stream and an abort signal for each answer cost more than reading a small page. */
function receive({ url, dispatcher, signal, ...message }: Exchange, settings: FetchSettings): Promise<Received> {
  const [timeoutMs, maxBytes] = [limitOf(settings, 'requestTimeoutMs'), limitOf(settings, 'maxPageBytes')];
  const chunks: Buffer[] = [];
  let [size, measuredAt] = [0, FIRST_MEASURED_BYTES];
  let head: Omit<Received, 'body'>;
  let running: Dispatcher.DispatchController | undefined;
  let failure: Error | undefined;

  return new Promise((resolve, reject) => {
    const abort = (): void => fail(signal!.reason);
    const timer = setTimeout(() => {
      fail(new FetchError('timeout', `${url} took longer than limits.requestTimeoutMs (${timeoutMs} ms).`, url.href));
    }, timeoutMs);
    signal?.addEventListener('abort', abort);

    function release(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }

    function fail(error: Error): void {
      if (failure) return;
      release();
      reject((failure = error));
      running?.abort(error);
    }

    function measure(): void {
      measuredAt *= 2;
      try {
        decompress(Buffer.concat(chunks), encodingOf(head.headers), url.href, maxBytes);
      } catch (error) {
        // zlib's own errors say only that the rest is yet to come.
        if (error instanceof FetchError && error.code === 'page-too-large') fail(error);
      }
    }

    const target = { origin: url.origin, path: url.pathname + url.search, headersTimeout: 0, bodyTimeout: 0 };
    dispatcher.dispatch(
      { ...message, ...target },
      {
        onRequestStart: (controller) => (failure ? controller.abort(failure) : void (running = controller)),
        onResponseStart: (_, status, headers) => void (head = { status, headers }),
        onResponseData(_, chunk) {
          chunks.push(chunk);
          if ((size += chunk.length) > maxBytes) fail(tooLarge(url.href, maxBytes));
          else if (size > measuredAt && encodingOf(head.headers)) measure();
        },
        onResponseEnd() {
          release();
          resolve({ ...head, body: Buffer.concat(chunks, size) });
        },
        onResponseError(_, error) {
          running = undefined;
          fail(error);
        },
      },
    );
  });
}

/** The status of a redirect or an error holds whatever its body is. */
function contentOf({ status, headers, body }: Received, url: string, maxBytes: number): Buffer {
  try {
    return decompress(body, encodingOf(headers), url, maxBytes);
  } catch (error) {
    if (status < 300) throw error;
    return Buffer.alloc(0);
  }
}

/** One request and its answer, within the limits of time and size. Follows no redirect. */
export async function exchange(request: Exchange, settings: FetchSettings): Promise<Resource & { cookies: string[] }> {
  const url = request.url.href;
  request.signal?.throwIfAborted();
  try {
    const received = await receive(request, settings);
    const { status } = received;
    const { 'set-cookie': cookies = [], ...others } = received.headers;
    if (status === 407) throw new Error(PROXY_REFUSED);
    const headers: Record<string, string> = {};
    // A server and the proxy before it often both add the same line.
    for (const [name, value] of Object.entries(others)) {
      const values = Array.isArray(value) ? [...new Set(value)] : [value];
      if (name === 'location' && values.length > 1 && status >= 300) throw new Error('it redirects to two addresses');
      headers[name] = values.join(', ');
    }
    const body = contentOf(received, url, limitOf(settings, 'maxPageBytes'));
    return { url, status, headers, body, cookies: [cookies].flat() };
  } catch (error) {
    request.signal?.throwIfAborted();
    if (error instanceof FetchError) throw error;
    throw new FetchError('unreachable', `${url} could not be fetched: ${causeOf(error as Error)}.`, url);
  }
}
