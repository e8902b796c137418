import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { FetchError } from './fetch-error.js';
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

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

const CAUSES: Record<string, string> = {
  ENOTFOUND: 'no host has that name',
  EAI_AGAIN: 'its name could not be looked up',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  UND_ERR_SOCKET: 'the connection was closed early',
  ETIMEDOUT: 'the connection timed out',
  UND_ERR_CONNECT_TIMEOUT: 'the connection timed out',
  EHOSTUNREACH: 'there is no route to its host',
  ENETUNREACH: 'there is no route to its host',
  CERT_HAS_EXPIRED: 'its certificate has expired',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another name',
};

/** Counts bytes as they come out of the decompressor, so a small body that unpacks without end is stopped at once. */
export async function readBody(source: Readable, encoding: string, url: string, maxBytes: number): Promise<Buffer> {
  const decompressor = DECOMPRESSORS.get(encoding.toLowerCase())?.();
  // Errors reach the loop below through the last stream.
  const stream = decompressor ? pipeline(source, decompressor, () => {}) : source;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new FetchError('page-too-large', `${url} is larger than limits.maxPageBytes (${maxBytes} bytes).`, url);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

/** OpenSSL and the HTTP parser have hundreds of codes, with messages that are for their own developers. */
function causeOf({ code = '', name, message }: NodeJS.ErrnoException): string {
  if (code in CAUSES) return CAUSES[code];
  if (/CERT|SIGNATURE/.test(code)) return 'its certificate is not signed by an authority that this machine trusts';
  if (/^(ERR_SSL|ERR_TLS|EPROTO$)/.test(code))
    return 'no secure connection could be made. If the site has no HTTPS, use http://';
  return name === 'HTTPParserError' ? 'its answer is not HTTP' : message || code;
}

function unreachable(url: string, error: unknown): FetchError {
  return new FetchError('unreachable', `${url} could not be fetched: ${causeOf(error as Error)}.`, url);
}

/** One request and its answer, within the limits of time and size. Follows no redirect. */
export async function exchange(request: Exchange, settings: FetchSettings): Promise<Resource & { cookies: string[] }> {
  const { url, dispatcher, signal, ...message } = request;
  signal?.throwIfAborted();
  const timeoutMs = limitOf(settings, 'requestTimeoutMs');
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    const path = url.pathname + url.search;
    const answer = await dispatcher.request({ ...message, origin: url.origin, path, signal: stop.signal });
    const { 'set-cookie': cookies = [], ...others } = answer.headers;
    const headers = Object.fromEntries(Object.entries(others).map(([name, value]) => [name, String(value)]));
    const status = answer.statusCode;
    const hasNoBody = status === 304 || headers['content-length'] === '0';
    const encoding = hasNoBody ? '' : (headers['content-encoding'] ?? '');
    const body = await readBody(answer.body, encoding, url.href, limitOf(settings, 'maxPageBytes'));
    return { url: url.href, status, headers, body, cookies: [cookies].flat() };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof FetchError) throw error;
    if (!stop.signal.aborted) throw unreachable(url.href, error);
    throw new FetchError('timeout', `${url} took longer than limits.requestTimeoutMs (${timeoutMs} ms).`, url.href);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
