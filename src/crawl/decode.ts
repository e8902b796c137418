import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import type { Page } from '../engine/page/page.js';
import type { Resource } from './exchange.js';

/** The standard stops at 1,024 bytes, but browsers also honour a `<meta charset>` that comes after a long script. */
const SNIFFED_BYTES = 16_384;
const BYTE_ORDER_MARK_BYTES = 3;

/** An unknown label leaves the default in force, whichever that is. */
export function isCharset(userEncoding: string): boolean {
  const under = (defaultEncoding: string): string => getEncoding(new Uint8Array(), { userEncoding, defaultEncoding });
  return under('utf-8') === under('koi8-r');
}

/** Decodes as a browser does: byte-order mark, then the header if it names a known charset, then `<meta>`. */
export function decodePage({ url, status, headers, body }: Resource, charset?: string): Page {
  const label = charset ?? /charset\s*=\s*["']?([^\s"';,]+)/i.exec(headers['content-type'] ?? '')?.[1];
  const maxBytes = label && isCharset(label) ? BYTE_ORDER_MARK_BYTES : SNIFFED_BYTES;
  const html = decodeBuffer(body, { transportLayerEncodingLabel: label, defaultEncoding: 'utf-8', maxBytes });
  return { url, html, status, headers };
}
