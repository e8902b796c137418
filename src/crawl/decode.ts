import { decodeBuffer } from 'encoding-sniffer';
import type { Page } from '../page/page.js';
import type { Resource } from './exchange.js';

/** The standard stops at 1,024 bytes, but browsers also honour a `<meta charset>` that comes after a long script. */
const SNIFFED_BYTES = 16_384;

/** Decodes as a browser does: byte-order mark, then the header if it names a known charset, then `<meta>`. */
export function decodePage({ url, status, headers, body }: Resource, charset?: string): Page {
  const html = decodeBuffer(body, {
    userEncoding: charset,
    transportLayerEncodingLabel: /charset\s*=\s*["']?([^\s"';,]+)/i.exec(headers['content-type'] ?? '')?.[1],
    defaultEncoding: 'utf-8',
    maxBytes: SNIFFED_BYTES,
  });
  return { url, html, status, headers };
}
