import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync, type InflateRaw } from 'node:zlib';
import { isCharset } from './decode.js';
import { FetchError, tooLarge } from './fetch-error.js';

interface Bound {
  maxOutputLength: number;
}

/** What servers write for a body that they did not compress. Some write its charset. */
const NO_CODING = /^(?:|identity|none|binary|[78]bit|text|plain)$/;
/** RFC 1952, 2.3. */
const GZIP = { headerBytes: 10, trailerBytes: 8, hasCheck: 2, hasExtra: 4, hasName: 8, hasComment: 16 };

export const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;
/** RFC 1950, 2.2. */
const isZlib = (bytes: Buffer): boolean => (bytes[0] & 0x0f) === 8 && (bytes[0] * 256 + bytes[1]) % 31 === 0;

function endOfMember(bytes: Buffer, bound: Bound): number {
  const flags = bytes[3];
  let at = GZIP.headerBytes;
  if (flags & GZIP.hasExtra) at += 2 + bytes[at] + bytes[at + 1] * 256;
  if (flags & GZIP.hasName) at = bytes.indexOf(0, at) + 1;
  if (flags & GZIP.hasComment) at = bytes.indexOf(0, at) + 1;
  if (flags & GZIP.hasCheck) at += 2;
  const { engine } = inflateRawSync(bytes.subarray(at), { ...bound, info: true }) as unknown as { engine: InflateRaw };
  return at + engine.bytesWritten + GZIP.trailerBytes;
}

/** Browsers ignore what a script prints after the compressed page. Node takes it for a further, damaged part. */
function gunzip(bytes: Buffer, bound: Bound): Buffer {
  try {
    return gunzipSync(bytes, bound);
  } catch (error) {
    const end = endOfMember(bytes, bound);
    if (isGzip(bytes.subarray(end))) throw error;
    return gunzipSync(bytes.subarray(0, end), bound);
  }
}

/** Servers mix up the three wrappings of this one format, and its first bytes tell which it is. */
function inflate(bytes: Buffer, bound: Bound): Buffer {
  if (isGzip(bytes)) return gunzip(bytes, bound);
  return isZlib(bytes) ? inflateSync(bytes, bound) : inflateRawSync(bytes, bound);
}

const DECOMPRESSORS = new Map<string, (bytes: Buffer, bound: Bound) => Buffer>([
  ['gzip', inflate],
  ['x-gzip', inflate],
  ['deflate', inflate],
  ['br', brotliDecompressSync],
]);

/** Undoes a `Content-Encoding`, and stops as soon as more than `maxBytes` come out. */
export function decompress(body: Buffer, contentEncoding: string, url: string, maxBytes: number): Buffer {
  const codings = contentEncoding.split(',').map((coding) => coding.trim().toLowerCase());
  return codings.reduceRight((bytes, coding) => {
    if (bytes.length === 0 || NO_CODING.test(coding)) return bytes;
    const decompressor = DECOMPRESSORS.get(coding);
    if (!decompressor && isCharset(coding)) return bytes;
    if (!decompressor) {
      const remedy = 'If the site has an Accept-Encoding under headers, remove it';
      const message = `${url} came with Content-Encoding "${coding}", and Rewrap reads gzip, deflate and br. ${remedy}.`;
      throw new FetchError('unknown-compression', message, url);
    }
    try {
      return decompressor(bytes, { maxOutputLength: maxBytes });
    } catch (error) {
      throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(url, maxBytes) : error;
    }
  }, body);
}
