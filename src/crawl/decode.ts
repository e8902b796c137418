import { isUtf8 } from 'node:buffer';
import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer';
import type { Page } from '../engine/page/page.js';
import type { Resource } from './exchange.js';

/** The standard stops at 1,024 bytes, but browsers also honour a `<meta charset>` that comes after a long script. */
const SNIFFED_BYTES = 16_384;
const BYTE_ORDER_MARK_BYTES = 3;

/** The standard's name for a label, in lower case. Labels that it maps to `replacement` name nothing readable. */
function encodingNamed(label: string): string | undefined {
  const name = normalizeEncoding(label);
  return name && name !== 'replacement' ? name : undefined;
}

export const isCharset = (label: string): boolean => encodingNamed(label) !== undefined;

/** What `Page.encoding` is for a label. Queries from a page in UTF-16 are in UTF-8. */
export function legacyEncoding(label = ''): string | undefined {
  const name = encodingNamed(label);
  return name?.startsWith('utf-') ? undefined : name;
}

/** A form is sent in the first encoding that it accepts, or else in its page's. */
export const formEncoding = (page: Page, acceptCharset?: string): string | undefined =>
  acceptCharset === undefined ? page.encoding : legacyEncoding(acceptCharset.split(/[\s,]+/).find(isCharset));

/** A page in UTF-8 may have a stray byte, but most of its letters beyond ASCII are sound. */
function isMisread(body: Buffer, html: string): boolean {
  if (isUtf8(body)) return false;
  const beyondAscii = html.replace(/[\0-\x7f]+/g, '');
  return 2 * beyondAscii.replaceAll('\ufffd', '').length < beyondAscii.length;
}

/** Decodes as a browser does: byte-order mark, then the header if it names a known charset, then `<meta>`. */
export function decodePage({ url, status, headers, body }: Resource, charset?: string): Page {
  const label = encodingNamed(
    charset ?? /charset\s*=\s*["']?([^\s"';,]+)/i.exec(headers['content-type'] ?? '')?.[1] ?? '',
  );
  const maxBytes = label ? BYTE_ORDER_MARK_BYTES : SNIFFED_BYTES;
  const sniffed = getEncoding(body, { transportLayerEncodingLabel: label, defaultEncoding: 'utf-8', maxBytes });
  const name = encodingNamed(sniffed) ?? 'utf-8';
  const page: Page = { url, html: new TextDecoder(name).decode(body), status, headers };
  if (legacyEncoding(name)) page.encoding = name;
  if (name === 'utf-8' && !charset && isMisread(body, page.html)) page.isMisread = true;
  return page;
}
